"""What `aes evaluate` and `aes ablate` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from aes.cli.grading_options import grading_options
from aes.cli.inputs import add_input_options, essays_from, named_input
from aes.cli.run_options import run_options
from aes.cli.terminal import tell
from aes.core.errors import AesError


def add_evaluation_options(parser: ArgumentParser, *, model: bool) -> None:
    add_input_options(parser)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="for the page and the CSV tables"
    )
    parser.add_argument(
        "--report-language", metavar="en|zh", help="the language of the page (default: the essays' own)"
    )
    group = parser.add_argument_group("what is tested (default: 5 folds)")
    add = group.add_mutually_exclusive_group().add_argument
    if model:
        add("--model", metavar="DIR|builtin", help="a saved grader, on the essays that it has not seen")
    add("--folds", type=_count_or_column, metavar="N|COLUMN", help="how many folds, or the column with them")
    add("--cross-prompt", action="store_true", help="leave one prompt out at a time")
    add("--test", metavar="COLUMN=A,B", help="test on these essays and train on the rest")
    group.add_argument(
        "--prompt-scale",
        action="append",
        default=[],
        metavar="PROMPT=SCALE",
        help="the scale of one prompt, such as 2=1-6; repeat it for each",
    )


def run_and_write(measure: Callable[..., Any], args: Namespace, **own: Any) -> int:
    """Call `evaluate` or `ablate`, and write its page."""
    from aes.files.replacement import check_folder
    from aes.languages import get_language
    from aes.languages.wording import Message

    essays = list(essays_from(args))
    check_folder(args.output, args.command)
    language = args.report_language and get_language(args.report_language).code
    keywords = grading_options(args) | {name: vars(args)[name] for name in ("folds", "cross_prompt", "test")}
    if args.prompt_scale:
        if args.scale or not all("=" in stated for stated in args.prompt_scale):
            raise AesError(Message("terminal.scale_twice"))
        keywords["scale"] = dict(stated.rsplit("=", 1) for stated in args.prompt_scale)
    result = measure(essays, **keywords, **own, **run_options(args))
    page = replace(result, source=named_input(args)).page(language)
    path = page.write(args.output)
    verdicts = page.verdicts.items if page.verdicts else ()
    lines = (
        f"[{verdict.outcome}] {verdict.subject}\n    {verdict.text}"
        for verdict in verdicts
        if verdict.state != "good"
    )
    tell(*result.notes, page.lead, *lines, Message("terminal.open", path=path))
    return int(any(essay.problem for essay in essays))


def _count_or_column(text: str) -> int | str:
    return int(text) if text.removeprefix("-").isdecimal() else text
