"""aes mine: find the essays' arguments."""

from argparse import ArgumentParser, Namespace

from aes.cli.inputs import add_force_option, add_input_options, essays_from
from aes.cli.run_options import add_run_options, run_options
from aes.cli.terminal import tell, terminal_language


def configure(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="PATH", help="a .jsonl file, or a folder for brat")
    add("--format", choices=("jsonl", "brat"), help="(default: brat if the output has no extension)")
    add("--miner", metavar="DIR", help="an argument miner (default: each language's built-in one)")
    add_force_option(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.scoring.exports import write_arguments

    essays = essays_from(args)
    summary = write_arguments(
        essays, args.output, miner=args.miner, format=args.format, force=args.force, **run_options(args)
    )
    tell(summary.describe(terminal_language()))
    return summary.exit_status
