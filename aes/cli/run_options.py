"""The options of every command that analyses essays."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aes.pipeline.options import RunOptions


def add_run_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("where the work is done")
    where = group.add_mutually_exclusive_group()
    where.add_argument("--workers", type=int, metavar="N", help="processes (default: one for each core)")
    where.add_argument("--cluster", metavar="ADDRESS", help="send the work to this Dask scheduler")
    group.add_argument("--device", default="cpu", help="where the miner runs: cpu (default), cuda or cuda:N")


def run_options(args: Namespace) -> "RunOptions":
    return {"workers": args.workers, "device": args.device, "cluster": args.cluster, "progress": True}
