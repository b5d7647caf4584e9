"""Time the commands and measure their memory, into reports/speed.md. Run it on a quiet machine."""

import os
import platform
import re
import shlex
import subprocess
import time
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import corpora
import pandas as pd
from loky import cpu_count
from stopwatch import Timing, time_python

import aes
from aes import Essay
from aes.files.table_writing import write_table
from aes.pages import markdown

REPORT = Path(__file__).parents[1] / "reports" / "speed.md"
ENCODERS = {"en": "FacebookAI/roberta-base", "zh": "google-bert/bert-base-chinese"}
EXAM = 500_000
API = "import aes, sys; aes.score(sys.argv[1])"
COMMANDS = {
    "score, uncached": "score {essays} -o {out}.csv",
    "score, cached": "score {essays} -o {out}.csv",
    "aes.score(), cached": API,
    "score --report": "score {essays} -o {out}.csv --report {out}",
    "mine": "mine {essays} -o {out}.jsonl",
    "features": "features {essays} -o {out}.csv",
    "train": "train {essays} -o {out}",
    "evaluate": "evaluate {essays} -o {out} --folds 5",
    "rules": "rules {essays} -o {out}",
    "compare": "compare {essays} -o {out}",
    "ablate": "ablate {essays} -o {out} --folds 5",
}


class Bench:
    def __init__(self, args: Namespace, folder: Path) -> None:
        self.args, self.folder = args, folder
        self.essays = {"en": corpora.persuade(args.corpora), "zh": corpora.chinese(args.corpora)}
        for essays in self.essays.values():
            Random(0).shuffle(essays)
            essays.sort(key=lambda essay: essay.columns["split"] != "test")

    def table(self, essays: Iterable[Essay]) -> Path:
        rows = (
            {"id": n, "prompt": e.prompt, "title": e.title, "score": e.columns["score"], "text": e.text}
            for n, e in enumerate(essays)
        )
        write_table(rows, path := self.folder / "essays.csv")
        return path

    def score(self, essays: Iterable[Essay]) -> Timing:
        """With an empty cache."""
        with TemporaryDirectory(dir=self.folder) as cache:
            words = "score", self.table(essays), "-o", self.folder / "scores.csv"
            timing = time_python("-m", "aes", *words, cache=Path(cache))
        if timing.error:
            raise SystemExit(timing.error)
        return timing


def throughput(bench: Bench) -> str:
    rows = []
    for language, essays in bench.essays.items():
        sample = essays[: bench.args.essays]
        timing = bench.score(sample)
        rate, reference = len(sample) / timing.seconds, reference_rate(language, sample, bench)
        core_hours = EXAM * timing.cpu_seconds / len(sample) / 3600
        rows.append(
            {
                "language": language,
                "essays/s": f"{rate:.1f}",
                "encoder pass, essays/s": f"{reference:.2f}",
                "ratio (target 20)": f"{rate / reference:.1f}",
                "peak MB (target 1,500)": timing.megabytes,
                f"{EXAM:,} essays: hours here": f"{EXAM / rate / 3600:.1f}",
                "core-hours": f"{core_hours:.1f}",
            }
        )
    return (
        f"`aes score` on {bench.args.essays} uncached essays, whole process, against one pass of a base-size "
        f"encoder ({', '.join(ENCODERS.values())}) in PyTorch on all cores, whose loading is not counted.\n\n"
    ) + markdown(pd.DataFrame(rows))


def reference_rate(language: str, essays: list[Essay], bench: Bench) -> float:
    """Essays a second of the least that a fine-tuned transformer scorer must do."""
    if bench.args.reference:
        command = [*shlex.split(bench.args.reference), language, str(bench.table(essays))]
        return float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()[-1])
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(ENCODERS[language])
    encoder = AutoModel.from_pretrained(ENCODERS[language]).eval()
    seconds = []
    with torch.inference_mode():
        for essay in essays[:21]:
            start = time.perf_counter()
            windows = tokenizer(essay.text, truncation=True, max_length=512, return_overflowing_tokens=True)
            for window in windows.input_ids:
                encoder(torch.tensor([window]))
            seconds.append(time.perf_counter() - start)
    return len(seconds[1:]) / sum(seconds[1:])  # The first warms up.


def startup(bench: Bench) -> str:
    helps = [time_python("-m", "aes", "--help", cache=bench.folder).seconds for _ in range(3)]
    rows = [("`aes --help`", median(helps), "0.1")]
    for language, essays in bench.essays.items():
        seconds = median(bench.score([essay]).seconds for essay in essays[:3])
        rows.append((f"`aes score`, one uncached essay ({language})", seconds, "2.5"))
    return "The median of three.\n\n" + markdown(pd.DataFrame(rows, columns=["command", "seconds", "target"]))


def length(bench: Bench) -> str:
    def milliseconds(work: Callable[..., Iterable[object]], essays: list[Essay]) -> int:
        with TemporaryDirectory(dir=bench.folder) as cache:
            os.environ["AES_CACHE_DIR"] = cache
            start = time.process_time()
            list(work(essays, workers=1))
            return round(1000 * (time.process_time() - start) / len(essays))

    rows = []
    for language, essays in bench.essays.items():
        first, *usual = [essay for essay in essays if essay.prompt == essays[0].prompt][:21]
        milliseconds(aes.analyse, [first])  # Loads the models.
        long = [replace(first, text="\n\n".join(essay.text for essay in usual[n::2])) for n in range(2)]
        cases = {"usual": usual, "10 times as long": long}
        for name, some in list(cases.items()):
            bare = [replace(essay, text=re.sub(r"[^\w ']", " ", essay.text)) for essay in some]
            cases[f"{name}, no punctuation or line ends"] = bare
        rows += [
            (language, name, milliseconds(aes.mine, some), milliseconds(aes.analyse, some))
            for name, some in cases.items()
        ]
    return (
        "CPU milliseconds an essay, for twenty essays alone and joined in tens. The Chinese ones differ in "
        "topic, so the whole analysis sets part of a joined one aside unmined.\n\n"
    ) + markdown(pd.DataFrame(rows, columns=["language", "essay", "mining it all", "whole analysis"]))


def commands(bench: Bench) -> str:
    table = {"command": [f"`{name}`" for name in COMMANDS]}
    for size in bench.args.sizes:
        essays, cache = bench.table(bench.essays["en"][:size]), bench.folder / f"cache-{size}"
        table[f"{size:,}"] = cells = []
        for number, line in enumerate(COMMANDS.values()):
            if size == max(bench.args.sizes) and line.split()[0] in bench.args.skip:
                cells.append("not measured")
                continue
            words = [word.format(essays=essays, out=f"{cache}-{number}") for word in line.split()]
            timing = time_python(
                *(["-c", API, essays] if line == API else ["-m", "aes", *words]), cache=cache
            )
            rate = f", {size / timing.seconds:.0f}/s" if size > 1 else ""
            outcome = "refused: too few essays" if "Too few" in timing.error else f"failed: {timing.error}"
            cells.append(
                f"{timing.seconds:.1f} s{rate}, {outcome if timing.error else f'{timing.megabytes} MB'}"
            )
    return (
        "By the number of English essays. Each column starts with an empty cache, which the commands below "
        "the first then share. The target for cached scoring is 500 essays a second.\n\n"
    ) + markdown(pd.DataFrame(table))


def memory(bench: Bench) -> str:
    distinct = bench.essays["en"][: bench.args.distinct]
    small, large = (bench.score(islice(cycle(distinct), size)).megabytes for size in bench.args.memory_sizes)
    fewer, more = bench.args.memory_sizes
    return (
        f"`aes score` peaks at {small} MB for {fewer:,} essays and {large} MB for {more:,}: "
        f"{large / small:.2f} times (target 1.3). Both start with an empty cache. There are {len(distinct):,}"
        " different texts, which then come again under new ids and are served from the cache.\n"
    )


SECTIONS: dict[str, Callable[[Bench], str]] = {
    section.__name__: section for section in (throughput, startup, length, commands, memory)
}


def write_section(name: str, text: str) -> None:
    """The other sections keep their last results."""
    parts = re.split(
        r"^## (\w+)\n\n", REPORT.read_text("utf-8") if REPORT.exists() else "", flags=re.MULTILINE
    )
    machine = f"Measured on {cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}."
    sections = dict(zip(parts[1::2], parts[2::2], strict=True)) | {name.title(): f"{text}\n{machine}\n"}
    top = (
        "# Speed and memory\n\nBy `python experiments/speed.py --corpora DIR`, on PERSUADE and the Chinese "
        "corpus, `test` essays first. Memory is the sum over all of a command's processes.\n"
    )
    titles = [title for title in map(str.title, SECTIONS) if title in sections]
    REPORT.write_text(
        top + "".join(f"\n## {title}\n\n{sections[title].strip()}\n" for title in titles), "utf-8"
    )


def main() -> None:
    parser = corpora.parser(__doc__)
    add = parser.add_argument
    add("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    add("--reference", metavar="COMMAND", help="given LANGUAGE ESSAYS.csv, it prints an encoder's essays/s")
    add("--essays", type=int, default=500, help="throughput: how many in each language")
    add("--sizes", type=int, nargs="+", default=[1, 100, 5000], help="commands: the numbers of essays")
    add(
        "--skip",
        nargs="+",
        default=[],
        metavar="COMMAND",
        help="commands: leave these out at the largest size",
    )
    add("--memory-sizes", type=int, nargs=2, default=[2000, 20000], help="memory: the numbers of essays")
    add("--distinct", type=int, default=2000, help="memory: how many different texts")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        bench = Bench(args, Path(folder))
        for name in args.sections:
            print(text := SECTIONS[name](bench))
            write_section(name, text)


if __name__ == "__main__":
    main()
