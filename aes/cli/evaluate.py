"""aes evaluate: measure a grader's agreement with people."""

from argparse import ArgumentParser, Namespace

from aes.cli.evaluation_options import add_evaluation_options, run_and_write
from aes.cli.grading_options import add_grading_options, comma_list
from aes.cli.run_options import add_run_options


def configure(parser: ArgumentParser) -> None:
    add_evaluation_options(parser, model=True)
    add = parser.add_argument_group("the people").add_argument
    add(
        "--raters",
        type=comma_list,
        metavar="A,B",
        help="two raters' columns, or only the second's if the score is the first's (default: score2)",
    )
    add(
        "--by",
        type=comma_list,
        default=[],
        metavar="A,B",
        help="compare the writers' groups in these columns",
    )
    parser.add_argument(
        "--gaming",
        type=int,
        default=20,
        metavar="N",
        help="essays to try each gaming change on (default: 20)",
    )
    add_grading_options(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.evaluation.evaluate import evaluate

    return run_and_write(evaluate, args, model=args.model, raters=args.raters, by=args.by, gaming=args.gaming)
