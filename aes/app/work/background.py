"""Run the jobs in other processes, so that pages stay quick and a crash in a reader takes nothing with it."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from functools import partial

from aes.app.store.database import GoneError, Store
from aes.app.work.jobs import Job, analysis_jobs, grader_jobs
from aes.core.errors import AesError
from aes.languages.wording import Message, message_of
from aes.pipeline.workers import default_workers, start_processes, submit_to

_log = logging.getLogger(__name__)
_MOST_ANALYSERS = 4
_SECONDS_BETWEEN_LOOKS = 1.0


class Background:
    """Two lanes, so that new proposals never wait behind a long analysis."""

    def __init__(self, store: Store) -> None:
        analysers = min(max(default_workers("cpu") - 1, 1), _MOST_ANALYSERS)
        self._lanes = [
            _Lane(partial(grader_jobs, store), 1, self.wake),
            _Lane(partial(analysis_jobs, store), analysers, self.wake),
        ]

    def start(self) -> None:
        for lane in self._lanes:
            lane.start()

    def wake(self) -> None:
        """Look for work now."""
        for lane in self._lanes:
            lane.called.set()

    def stop(self) -> None:
        """Drop the work that is under way. It is still in the store's queue."""
        for lane in self._lanes:
            lane.stop()


def attempt(work: Callable[[], None]) -> str:
    """Do the work, and return why it failed, if it did."""
    # The library's warnings about a training set are no news for a terminal that nobody watches.
    logging.getLogger("aes").addHandler(_SILENCE)
    try:
        work()
    except GoneError:
        return ""
    except AesError as error:
        return message_of(error)
    except Exception as error:
        return Message("app.errors.background", cause=f"{type(error).__name__}: {error}")
    return ""


_SILENCE = logging.NullHandler()


class _Lane(threading.Thread):
    def __init__(self, find_jobs: Callable[[int], list[Job]], size: int, after: Callable[[], None]) -> None:
        super().__init__(daemon=True)
        self.called = threading.Event()
        self._find_jobs, self._size, self._after = find_jobs, size, after
        self._processes = start_processes(size)
        self._is_stopping = False

    def run(self) -> None:
        while not self._is_stopping:
            self.called.clear()
            try:
                if jobs := self._find_jobs(self._size):
                    self._do(jobs)
                    self._after()
                    continue
            except sqlite3.Error as error:
                _log.warning(Message("app.errors.not_written", cause=str(error)))
            self.called.wait(_SECONDS_BETWEEN_LOOKS)

    def stop(self) -> None:
        self._is_stopping = True
        self._processes.shutdown(kill_workers=True)

    def _do(self, jobs: list[Job]) -> None:
        # A process may have been killed by chance, so the jobs get a second try.
        problems = self._try(jobs) or self._try(jobs) or [Message("app.errors.crashed")] * len(jobs)
        for job, problem in zip(jobs, problems, strict=True):
            if problem and not self._is_stopping:
                job.give_up(problem)

    def _try(self, jobs: list[Job]) -> list[str] | None:
        """Each job's problem, or None if a process died."""
        try:
            futures = [submit_to(self._processes, partial(attempt, job.run)) for job in jobs]
            return [future.result() for future in futures]
        except (BrokenExecutor, RuntimeError):
            if not self._is_stopping:
                self._processes = start_processes(self._size)
            return None
