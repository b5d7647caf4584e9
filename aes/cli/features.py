"""aes features: write the essays' features."""

from argparse import ArgumentParser, Namespace

from aes.cli.grading_options import comma_list
from aes.cli.inputs import add_force_option, add_input_options, essays_from
from aes.cli.run_options import add_run_options, run_options
from aes.cli.terminal import tell, terminal_language


def configure(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="TABLE", help="a .csv, .tsv, .xlsx or .jsonl file (default: print CSV)")
    add("--groups", type=comma_list, metavar="A,B", help="feature groups (default: all)")
    add("--model", metavar="DIR|builtin", help="gives the miner and the content scores (default: builtin)")
    add("--miner", metavar="DIR", help="an argument miner, in place of a model; leaves the content group out")
    add_force_option(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.scoring.exports import write_features

    choices = {"groups": args.groups, "model": args.model, "miner": args.miner}
    summary = write_features(essays_from(args), args.output, **choices, force=args.force, **run_options(args))
    tell(summary.describe(terminal_language()))
    return summary.exit_status
