"""Where the work is done."""

from typing import TypedDict


class RunOptions(TypedDict, total=False):
    """Keywords of every function that analyses essays."""

    workers: int | None
    """Processes on this machine. By default one for each core; 1 works in the calling process."""
    device: str
    """Where the miner runs: "cpu" (the default) or "cuda"."""
    cluster: str | None
    """The address of a Dask scheduler, whose workers then do the work."""
    progress: bool
    """Whether to draw a progress bar on standard error. Off by default."""
