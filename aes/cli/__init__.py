"""The command line. Each command is a module with `configure(parser)` and `run(args) -> exit status`.

A command's module imports heavy libraries inside `run`, so that `--help` is quick.
"""

import argparse
import errno
import sys
from collections.abc import Sequence
from importlib import import_module

from aes import __version__
from aes.cli.terminal import tell, telling_the_log
from aes.core.errors import AesError

COMMANDS = {
    "app": "mark a class in your browser",
    "score": "score essays",
    "train": "fit a grader to marked essays",
    "evaluate": "measure a grader's agreement with people",
    "ablate": "measure what each group of features adds",
    "rules": "turn a grader into if-then rules and hold it against a rubric",
    "compare": "compare how two groups of essays argue",
    "mine": "find the essays' arguments",
    "features": "write the essays' features",
    "label": "have a language model label essays' arguments",
    "miner": "train or evaluate an argument miner",
    "cache": "show or clear the cache",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The status is 0 for success, 1 if some essays failed, and 2 for a wrong call."""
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
        with telling_the_log():
            return args.run(args)
    except (AesError, OSError, KeyboardInterrupt) as error:
        tell(_complaint(args.command, error))
        return 130 if isinstance(error, KeyboardInterrupt) else 2


def _complaint(command: str, error: BaseException) -> str:
    from aes.languages.wording import DEFAULT_LANGUAGE, Message, message_of, wording

    if isinstance(error, KeyboardInterrupt):
        return Message("terminal.interrupted", command=command)
    cause = message_of(error)
    if isinstance(error, OSError):
        code = errno.errorcode.get(error.errno or 0)
        if code in wording(DEFAULT_LANGUAGE, "terminal")["system"]:
            cause = Message(f"terminal.system.{code}")
            if error.filename:
                cause = Message("terminal.at_path", path=error.filename, error=cause)
    return Message("terminal.failed", command=command, error=cause)
