"""aes rules: turn a grader into if-then rules, and hold it against a rubric."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from aes.cli.grading_options import add_grading_options, grading_options
from aes.cli.inputs import add_input_options, essays_from
from aes.cli.run_options import add_run_options, run_options
from aes.cli.terminal import tell


def configure(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="for the page, tables and drawings")
    which = parser.add_mutually_exclusive_group().add_argument
    which(
        "--model",
        metavar="DIR|builtin",
        help="a grader (default: learn from the marks; without any, builtin)",
    )
    which("--builtin", metavar="en|zh", help="the built-in grader of this language")
    add("--rubric", type=Path, metavar="FILE", help="a TOML rubric to hold the grader against")
    add("--resamples", type=int, default=50, metavar="N", help="trees grown for recurrence (default: 50)")
    add("--report-language", metavar="en|zh", help="the language of the rules (default: the essays' own)")
    add_grading_options(parser, kind=None, prior=False)
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.files.replacement import check_folder, protect
    from aes.grading.model import Model
    from aes.grading.rubric import Rubric
    from aes.languages.wording import Message
    from aes.rules.extraction import extract_rules
    from aes.rules.page import write_rules

    essays = list(essays_from(args))
    if args.rubric:
        protect(args.rubric)
    check_folder(args.output, "rules")
    found = extract_rules(
        essays,
        model=Model.builtin(args.builtin) if args.builtin else args.model,
        rubric=args.rubric and Rubric.load(args.rubric, args.encoding),
        resamples=args.resamples,
        **grading_options(args),
        **run_options(args),
    )
    page = write_rules(found, args.output, args.report_language)
    tell(page.lead, Message("terminal.open", path=args.output / "index.html"))
    return int(any(essay.problem for essay in essays))
