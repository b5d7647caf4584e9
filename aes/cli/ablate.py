"""aes ablate: measure what each group of features adds."""

from argparse import ArgumentParser, Namespace

from aes.cli.evaluation_options import add_evaluation_options, run_and_write
from aes.cli.grading_options import add_grading_options
from aes.cli.run_options import add_run_options


def configure(parser: ArgumentParser) -> None:
    add_evaluation_options(parser, model=False)
    add_grading_options(parser, prior=False)
    add_run_options(parser)


def run(args: Namespace) -> int:
    from aes.evaluation.ablation import ablate

    return run_and_write(ablate, args)
