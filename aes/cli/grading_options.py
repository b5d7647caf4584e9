"""The options of every command that fits graders."""

from argparse import ArgumentParser, Namespace
from typing import Any

from aes.grading import KINDS


def add_grading_options(
    parser: ArgumentParser, *, kind: str | None = "boosted", groups: bool = True, prior: bool = True
) -> None:
    """`kind` is the default of --grader; None leaves that option out."""
    group = parser.add_argument_group("the grader")
    group.add_argument(
        "--score-column", dest="column", default="score", metavar="NAME", help="the column of marks"
    )
    group.add_argument(
        "--scale", help='1-6, 0-10:0.5 or "fail<pass<merit" (default: the plainest that holds the marks)'
    )
    if kind:
        group.add_argument("--grader", dest="kind", choices=KINDS, default=kind, help=f"(default: {kind})")
        group.add_argument(
            "--deep",
            action="store_true",
            help="also read each essay with a base-size encoder: slower, and a download of up to 500 MB",
        )
    if groups:
        group.add_argument("--groups", type=comma_list, metavar="A,B", help="feature groups (default: all)")
    group.add_argument("--miner", metavar="DIR", help="an argument miner (default: the built-in one)")
    if prior:
        group.add_argument(
            "--no-prior", dest="prior", action="store_false", help="do not build on the built-in grader"
        )


def grading_options(args: Namespace) -> dict[str, Any]:
    """The keywords for `train` and its like."""
    return {
        name: vars(args)[name]
        for name in ("column", "scale", "kind", "groups", "deep", "miner", "prior")
        if name in args
    }


def comma_list(text: str) -> list[str]:
    return [item.strip() for item in text.replace("，", ",").split(",") if item.strip()]
