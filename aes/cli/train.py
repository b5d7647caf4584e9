"""aes train: fit a grader to marked essays."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from aes.cli.grading_options import add_grading_options, comma_list, grading_options
from aes.cli.inputs import add_input_options, essays_from
from aes.cli.run_options import add_run_options, run_options
from aes.cli.terminal import tell


def configure(parser: ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the model's folder")
    parser.add_argument(
        "--traits",
        type=comma_list,
        default=[],
        metavar="A,B",
        help="more columns of marks to learn; NAME=1-5 states a column's scale",
    )
    parser.add_argument(
        "--total",
        metavar="sum|separate|A=2,B=1",
        help="the score is the traits' sum, is learned by itself, or is their sum with these weights "
        "(default: sum, if it is so on every row or there is no score)",
    )
    parser.add_argument(
        "--rubric", type=Path, metavar="FILE", help="a TOML rubric whose directions and weights to obey"
    )
    add_grading_options(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.files.replacement import check_folder, protect
    from aes.grading.rubric import Rubric
    from aes.grading.training import train
    from aes.languages.wording import Message

    if args.rubric:
        protect(args.rubric)
    check_folder(args.output, "grader")
    rubric = args.rubric and Rubric.load(args.rubric, args.encoding)
    essays = list(essays_from(args))
    traits = {
        name.strip(): scale or None for name, _, scale in (trait.partition("=") for trait in args.traits)
    }
    name = args.output.resolve().name
    model = train(
        essays,
        traits=traits,
        total=args.total,
        rubric=rubric,
        name=name,
        **grading_options(args),
        **run_options(args),
    )
    model.save(args.output)
    tell(model.describe(), Message("training.use_it", folder=args.output))
    return int(any(essay.problem for essay in essays))
