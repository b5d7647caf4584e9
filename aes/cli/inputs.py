"""The options of every command that reads essays."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aes.files.essays import Essays

_ROLES = ("id", "text", "prompt", "title", "language")
_KEYWORDS = ("scores", "where", "language", "prompt", "encoding", *(f"{role}_column" for role in _ROLES))


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a folder, ZIP or file of essays, a table, or an argument file",
    )
    add = parser.add_argument_group("reading").add_argument
    add("--scores", action="append", metavar="TABLE", help="a marks sheet, joined by id, file name or name")
    add("--where", action="append", metavar="COLUMN=VALUE", help="keep only these rows; also A,B and !=")
    add("--language", metavar="en|zh", help="the language of all the essays (default: detect it for each)")
    add("--prompt", metavar="TEXT|FILE", help="the task's wording, a file with it, or a sheet of wordings")
    add("--encoding", metavar="NAME", help="of files that are not UTF-8, such as gbk (default: detect it)")
    for role in _ROLES:
        add(f"--{role}-column", metavar="NAME", help=f"the column with the {role}, if its name is unusual")


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace the output table even if it is edited or not from aes"
    )


def essays_from(args: argparse.Namespace) -> "Essays":
    from aes.files.opening import read_essays

    return read_essays(args.inputs, **{keyword: getattr(args, keyword) for keyword in _KEYWORDS})


def named_input(args: argparse.Namespace) -> str:
    """What a page calls the input: its files, and any conditions on its rows."""
    from aes.languages.wording import Message, some_of

    names = some_of([Path(path).resolve().name for path in (*args.inputs, *(args.scores or ()))], 5)
    return Message("pages.where", names=names, conditions=", ".join(args.where)) if args.where else names
