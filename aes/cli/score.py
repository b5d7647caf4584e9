"""aes score: score essays."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from aes.cli.inputs import add_force_option, add_input_options, essays_from
from aes.cli.run_options import add_run_options, run_options
from aes.cli.terminal import tell, terminal_language


def configure(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add = parser.add_argument
    add("--model", metavar="DIR|builtin", help="a model from `aes train` (default: each language's own)")
    add("-o", "--output", metavar="TABLE", help="a .csv, .tsv, .xlsx or .jsonl file (default: print CSV)")
    add("--report", metavar="DIR", help="also write pages that explain each score")
    add("--report-language", metavar="en|zh", help="the language of the pages (default: each essay's own)")
    add("--feedback", metavar="DIR", help="also write a sheet for each student, and one to print them all")
    add("--no-marks", action="store_true", help="leave the mark and the criteria off the students' sheets")
    add("--min-length", type=int, metavar="N", help="point out essays of under N words, or 字 in Chinese")
    add("--overrides", metavar="TABLE", help="marks and notes by a person; the output keeps both marks")
    add("--fill", metavar="SHEET", help="your gradebook; -o is then a copy of it with the marks filled in")
    add("--fill-column", metavar="NAME", help="the gradebook's column for the marks, if several could be it")
    add_force_option(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.core.errors import AesError
    from aes.languages.wording import Message
    from aes.report.sheets import WHOLE_CLASS
    from aes.scoring.batch import write_scores

    if args.no_marks and not args.feedback:
        raise AesError(Message("feedback.no_marks_needs_feedback"))
    summary = write_scores(
        essays_from(args),
        args.output,
        args.model,
        report=args.report,
        report_language=args.report_language,
        feedback=args.feedback,
        feedback_marks=not args.no_marks,
        min_length=args.min_length,
        overrides=args.overrides,
        overrides_encoding=args.encoding,
        fill=args.fill,
        fill_column=args.fill_column,
        reason_language=terminal_language(),
        force=args.force,
        **run_options(args),
    )
    tell(summary.describe(terminal_language()))
    if args.report:
        tell(Message("terminal.open", path=Path(args.report, "index.html")))
    if args.feedback:
        tell(Message("feedback.written", folder=args.feedback, path=Path(args.feedback, WHOLE_CLASS)))
    return summary.exit_status
