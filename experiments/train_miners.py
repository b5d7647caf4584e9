"""Carry out the runs of miner_plan.py, ship the chosen miners, and write reports/miner_runs.md.

A run that is finished in `--runs` is skipped, and those outside `--only` keep their recorded figures. Each
takes minutes on a GPU, and from 20 minutes to hours on a processor.
"""

import gzip
import json
import shutil
from pathlib import Path

import corpora
import miner_data
import pandas as pd
from miner_plan import CROSS_FITTING, RUNS, SHIPPED, TABLES
from miner_runs import execute

from aes.grading.model import BUILTIN
from aes.pages import markdown

ROOT = Path(__file__).parents[1]
FIGURES = ROOT / "reports" / "miner_runs.json"
INTRODUCTION = """# What each choice is worth to the miner

Each row is one training run. The figures are F1 in percent, by
[the miner's measures](../docs/miner.md#measures). They come from one seed, so differences under 1.5 points
are noise. In all but the last table the labels are **model-labelled**, and the figures cannot be compared
with published ones on CEAMC.

`python experiments/train_miners.py --corpora DIR --only RUN` repeats a run. All but the last table were made
on one H100, with slightly different decoding weights from the shipped ones. That moves the English miner's
figures by up to 0.6.
"""


def load(folder: Path) -> dict[str, list[miner_data.Entry]]:
    loaded = {"aaec": miner_data.aaec(folder), "zh-written": miner_data.written("zh")}
    for language in SHIPPED:
        coarse = miner_data.coarse(folder, language)
        loaded[language] = miner_data.in_scheme(folder, language)
        loaded |= {f"{language}-coarse": coarse, f"{language}-added": miner_data.added(coarse, language)}
    return loaded


def ship(runs: Path) -> None:
    for language, name in SHIPPED.items():
        shutil.rmtree(BUILTIN / language / "miner", ignore_errors=True)
        shutil.copytree(runs / name, BUILTIN / language / "miner")
    mined = [
        item for name in CROSS_FITTING for item in json.loads((runs / f"{name}.mined").read_bytes()).items()
    ]
    lines = "".join(json.dumps({"id": key, **argument}) + "\n" for key, argument in sorted(mined))
    (miner_data.ADDED_LABELS / "zh-cross-fitted.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0))


def report(figures: dict[str, dict[str, float]]) -> None:
    parts = [INTRODUCTION]
    for table in TABLES:
        rows = [
            {"miner": description}
            | {
                heading: str(figures.get(name, {}).get(key, "not run"))
                for heading, key in table.columns.items()
            }
            | {"run": f"`{name}`"}
            for name, description in table.runs.items()
        ]
        shown = markdown(pd.DataFrame([*rows, *table.published]))
        parts += [f"## {table.title}\n", f"{table.note}\n", shown]
    FIGURES.with_suffix(".md").write_text("\n".join(parts), "utf-8")
    lines = (f" {json.dumps(name)}: {json.dumps(found)}" for name, found in figures.items())
    FIGURES.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def main() -> None:
    parser = corpora.parser(__doc__)
    add = parser.add_argument
    add("--only", nargs="*", choices=RUNS, default=list(RUNS), metavar="RUN", help="(default: all)")
    add("--runs", type=Path, default=ROOT / "runs", metavar="DIR", help="for miners and checkpoints")
    add("--ship", action="store_true", help="replace the built-in miners; refit the graders next")
    args = parser.parse_args()
    args.runs.mkdir(exist_ok=True)
    figures = json.loads(FIGURES.read_bytes())
    loaded = load(args.corpora) if args.only else {}
    for name in args.only:
        if not (result := args.runs / f"{name}.json").exists():
            execute(name, RUNS[name], loaded, args.runs)
        figures[name] = json.loads(result.read_bytes())
    if args.ship:
        ship(args.runs)
    report(figures)


if __name__ == "__main__":
    main()
