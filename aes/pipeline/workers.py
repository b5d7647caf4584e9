"""Worker processes on this machine."""

import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from multiprocessing import resource_tracker
from typing import TypeVar

import psutil
from loky import ProcessPoolExecutor, cpu_count

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.languages.wording import Message
from aes.pipeline.steps import Job

_BYTES_FOR_A_WORKER = 600_000_000
_BYTES_FOR_A_DEEP_ENCODER = 600_000_000
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
) | {"TOKENIZERS_PARALLELISM": "false"}
_ROOM_TO_GROW = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}
"""Bytes. Loading a second language's miner is no leak, though loky's default would take it for one."""
_MOST_CRASHES_IN_A_ROW = 3
_Result = TypeVar("_Result")


def default_workers(device: str, deep: bool = False) -> int:
    """One for each core that we may use and have the memory for. One process is enough to feed a GPU."""
    if device != "cpu":
        return 1
    each = _BYTES_FOR_A_WORKER + (_BYTES_FOR_A_DEEP_ENCODER if deep else 0)
    return max(1, min(cpu_count(), psutil.virtual_memory().available // each))


class Workers:
    """Processes of one thread each, which do not slow one another down when the cores are shared."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._all = start_processes(size)
        self._spare = start_processes(1)
        self._crashes = 0

    def submit(self, job: Job) -> Callable[[], Analysis]:
        """Start a job, and return the function that waits for its result."""
        try:
            future = submit_to(self._all, job.run)
        except BrokenExecutor:
            self._all = start_processes(self.size)
            future = submit_to(self._all, job.run)
        return lambda: self._result(job, future)

    def close(self) -> None:
        for executor in (self._all, self._spare):
            executor.shutdown(kill_workers=True)

    def _result(self, job: Job, future: Future[Analysis]) -> Analysis:
        try:
            analysis = future.result()
        except BrokenExecutor:
            # A worker's death fails every waiting job. Running each alone shows whether it was the cause.
            try:
                analysis = submit_to(self._spare, job.run).result()
            except BrokenExecutor:
                return self._crashed(job)
        self._crashes = 0
        return analysis

    def _crashed(self, job: Job) -> Analysis:
        self._crashes += 1
        if self._crashes == _MOST_CRASHES_IN_A_ROW:
            raise AesError(Message("running.workers_die"))
        self._spare = start_processes(1)
        return job.failure("its worker process died, perhaps for lack of memory")


def start_processes(size: int) -> ProcessPoolExecutor:
    """Its processes start with the first job. Unlike multiprocessing's, they never import `__main__`."""
    return ProcessPoolExecutor(
        size, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD | _ROOM_TO_GROW
    )


def submit_to(executor: ProcessPoolExecutor, work: Callable[[], _Result]) -> Future[_Result]:
    """Hold Ctrl-C back meanwhile: new workers inherit that, and so are deaf to it even as they start."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        return executor.submit(work)
    resource_tracker.ensure_running()  # Starting it lets the signal through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        return executor.submit(work)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent and psutil.pid_exists(parent):
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
