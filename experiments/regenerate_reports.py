"""Regenerate reports/ from the shipped models, by running each experiment in a process of its own."""

import subprocess
import sys
import time
from pathlib import Path

import corpora

HERE = Path(__file__).parent
EXPERIMENTS = (
    "miner_accuracy",
    "language",
    "accuracy",
    "peer",
    "quality",
    "nguyen_litman",
    "argument_sources",
    "rules",
    "networks",
    "safeguards",
    "gaming",
    "advice",
    "marking_order",
    "app_speed",
    "report_speed",
    "speed",
)


def main() -> int:
    parser = corpora.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=EXPERIMENTS, default=EXPERIMENTS, help="(default: all)")
    args = parser.parse_args()
    if not args.corpora.is_dir():
        parser.error(f"there is no folder {args.corpora}")
    started, failed = time.time(), []
    for name in args.only:
        print(f"Running {name}", file=sys.stderr)
        if subprocess.run([sys.executable, HERE / f"{name}.py", "--corpora", args.corpora]).returncode:
            failed.append(name)
    untouched = [path.name for path in (HERE.parent / "reports").iterdir() if path.stat().st_mtime < started]
    for what, names in (("Not rewritten", untouched), ("Failed", failed)):
        if names:
            print(f"{what}: {', '.join(sorted(names))}", file=sys.stderr)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
