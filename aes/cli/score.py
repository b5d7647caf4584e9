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
    add("--overrides", metavar="TABLE", help="marks and notes by a person; the output keeps both marks")
    add("--fill", metavar="SHEET", help="your gradebook; -o is then a copy of it with the marks filled in")
    add("--fill-column", metavar="NAME", help="the gradebook's column for the marks, if several could be it")
    add_force_option(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.languages.wording import Message
    from aes.scoring.batch import write_scores

    summary = write_scores(
        essays_from(args),
        args.output,
        args.model,
        report=args.report,
        report_language=args.report_language,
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
    return summary.exit_status
