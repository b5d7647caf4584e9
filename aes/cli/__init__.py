"""The command line. Each command is a module with `configure(parser)` and `run(args) -> exit status`.

A command's module imports heavy libraries inside `run`, so that `--help` is quick.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from aes import __version__
from aes.core.errors import AesError

COMMANDS = {
    "score": "score essays",
    "train": "fit a grader to marked essays",
    "evaluate": "measure a grader's agreement with people",
    "ablate": "measure what each group of features adds",
    "rules": "turn a grader into if-then rules and hold it against a rubric",
    "compare": "compare how two groups of essays argue",
    "mine": "find the essays' arguments",
    "features": "write the essays' features",
    "miner": "train or evaluate an argument miner",
    "cache": "show or clear the cache",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="aes", description="Score essays by reading their argument.")
    parser.add_argument("--version", action="version", version=f"aes {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in words[:1]:
            module = import_module(f"aes.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        return args.run(args)
    except (AesError, OSError) as error:
        print(f"aes {args.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"aes {args.command}: interrupted. Run the same command to carry on.", file=sys.stderr)
        return 130
