"""aes compare: compare how two groups of essays argue."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from aes.cli.inputs import add_input_options, essays_from, named_input
from aes.cli.run_options import add_run_options, run_options
from aes.cli.terminal import tell

_KEYWORDS = ("column", "by", "between", "scale", "window", "permutations", "miner")


def configure(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="for the page and tables")
    add("--score-column", dest="column", default="score", metavar="NAME", help="the column of marks")
    add("--by", metavar="COLUMN", help="the column that holds the groups (default: high against low marks)")
    add("--between", nargs=2, metavar=("A", "B"), help="each group's value or values, as in 5,6 1,2")
    add("--scale", help='the order of unusual grades, as in "fail<pass<merit"')
    add("--window", type=int, default=4, metavar="N", help="components that count as together (default: 4)")
    add("--permutations", type=int, default=9999, metavar="N", help="shuffles in the test (default: 9999)")
    add("--miner", metavar="DIR", help="an argument miner (default: the built-in ones)")
    add("--report-language", metavar="en|zh", help="the language of the page (default: the essays' own)")
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.comparison.comparing import compare
    from aes.comparison.page import write_comparison
    from aes.files.replacement import check_folder
    from aes.languages.wording import Message

    essays = list(essays_from(args))
    check_folder(args.output, "comparison")
    found = compare(essays, **{name: vars(args)[name] for name in _KEYWORDS}, **run_options(args))
    page = write_comparison(replace(found, source=named_input(args)), args.output, args.report_language)
    tell(page.lead, Message("terminal.open", path=args.output / "index.html"))
    return int(any(essay.problem for essay in essays))
