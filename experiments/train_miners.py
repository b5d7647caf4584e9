"""Carry out the runs of miner_plan.py, ship the chosen miners, and write reports/miner_runs.md.

A run whose figures are already in `--runs` is skipped. All of them take under an hour on a GPU, and days on
two processor cores.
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
INTRODUCTION = """# What each choice is worth to the miner

Made by `python experiments/train_miners.py --corpora DIR` on one H100; `experiments/miner_plan.py` defines
each run, and [docs/miner.md](../docs/miner.md#measures) each measure. Figures are F1 in percent, from one
seed: differences under 1.5 points are noise. Labels in our scheme are **model-labelled**, so nothing here can
be compared with figures on CEAMC.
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


def report(runs: Path) -> None:
    parts = [INTRODUCTION]
    for table in TABLES:
        figures = {name: json.loads((runs / f"{name}.json").read_bytes()) for name in table.runs}
        rows = [
            {"run": f"`{name}`"} | {heading: str(found[key]) for heading, key in table.columns.items()}
            for name, found in figures.items()
        ]
        parts += [
            f"## {table.title}\n",
            f"{table.note}\n",
            markdown(pd.DataFrame([*rows, *table.published]).fillna("")),
        ]
    (ROOT / "reports" / "miner_runs.md").write_text("\n".join(parts), "utf-8")


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--runs", type=Path, default=ROOT / "runs", metavar="DIR", help="(default: runs/)")
    parser.add_argument(
        "--ship", action="store_true", help="replace the built-in miners; refit the graders next"
    )
    args = parser.parse_args()
    args.runs.mkdir(exist_ok=True)
    if missing := [name for name in RUNS if not (args.runs / f"{name}.json").exists()]:
        loaded = load(args.corpora)
        for name in missing:
            execute(name, RUNS[name], loaded, args.runs)
    if args.ship:
        ship(args.runs)
    report(args.runs)


if __name__ == "__main__":
    main()
