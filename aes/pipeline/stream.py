"""Run the essays' jobs a little ahead of whoever reads the results, so that memory does not grow."""

import re
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from operator import length_hint
from typing import Protocol

from tqdm import tqdm

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.languages.wording import Message, unknown_choice
from aes.mining.deep import DeepReader
from aes.mining.miner import Miner
from aes.pipeline.cache import Cache
from aes.pipeline.jobs import SettingsFor, job_for, recall, remember
from aes.pipeline.steps import Job

_JOBS_WORTH_A_WORKER = 12
"""Starting a process takes about as long as analysing this many essays."""
_LOOK_AHEAD = 64
_LOOK_AHEAD_FOR_A_WORKER = 8


class Pool(Protocol):
    size: int

    def submit(self, job: Job) -> Callable[[], Analysis]:
        """Start a job, and return the function that waits for its result."""

    def close(self) -> None: ...


@dataclass
class _Place:
    """An essay in the queue."""

    essay: Essay
    work: Job | Analysis
    wait: Callable[[], Analysis] | None = None


def stream(
    essays: Iterable[Essay],
    settings_for: SettingsFor,
    *,
    workers: int | None = None,
    device: str = "cpu",
    cluster: str | None = None,
    progress: bool = False,
) -> Generator[tuple[Essay, Analysis], None, None]:
    if workers is not None and workers < 1:
        raise AesError(Message("running.too_few_workers", workers=workers))
    if not re.fullmatch(r"cpu|cuda(:\d+)?", device):
        raise unknown_choice("device", device, ("cpu", "cuda", "cuda:N"))
    if workers and cluster:
        raise AesError(Message("running.workers_and_cluster"))
    total = length_hint(essays)
    queue = _Queue(settings_for, workers, device, cluster, total)
    # A log file gets a line now and then, not ten a second.
    interval = 0.1 if sys.stderr and sys.stderr.isatty() else 10
    try:
        with tqdm(total=total or None, unit="essay", mininterval=interval, disable=not progress) as bar:
            for pair in queue.run(essays):
                bar.update()
                yield pair
    finally:
        queue.close()


class _Queue:
    def __init__(
        self, settings_for: SettingsFor, workers: int | None, device: str, cluster: str | None, total: int
    ) -> None:
        self._settings_for, self._workers, self._device, self._cluster = (
            settings_for,
            workers,
            device,
            cluster,
        )
        self._total = total
        self._cache = Cache()
        self._places: deque[_Place] = deque()
        self._pool: Pool | None = None
        self._fetched: set[tuple[type, str]] = set()
        self._jobs = 0

    def run(self, essays: Iterable[Essay]) -> Iterator[tuple[Essay, Analysis]]:
        places = self._places
        for essay in essays:
            self._add(essay)
            room = _LOOK_AHEAD + _LOOK_AHEAD_FOR_A_WORKER * (self._pool.size if self._pool else 0)
            while places and (len(places) > room or isinstance(places[0].work, Analysis)):
                yield self._take()
        while places:
            yield self._take()

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def _add(self, essay: Essay) -> None:
        work = job_for(essay, self._settings_for, self._device, self._cache)
        if isinstance(work, Job):
            work = recall(work, self._cache) or work
        self._places.append(_Place(essay, work))
        if isinstance(work, Analysis):
            return
        if not self._cluster:
            self._fetch_encoders(work)
        self._jobs += 1
        if self._pool:
            self._places[-1].wait = self._pool.submit(work)
        elif pool := self._start_pool(work):
            self._pool = pool
            for place in self._places:
                if isinstance(place.work, Job):
                    place.wait = pool.submit(place.work)

    def _fetch_encoders(self, job: Job) -> None:
        """Once, here, and not by every worker at the same time."""
        language = job.recipe.language
        needed: list[Miner | DeepReader] = [self._settings_for(language).miner] if job.needs_miner else []
        if job.reads_deeply:
            needed.append(DeepReader.shared(language))
        for reader in needed:
            if (type(reader), language) not in self._fetched:
                reader.fetch()
                self._fetched.add((type(reader), language))

    def _start_pool(self, job: Job) -> Pool | None:
        if self._cluster:
            from aes.pipeline.cluster import Cluster

            return Cluster(self._cluster)
        if self._jobs != 2 * _JOBS_WORTH_A_WORKER:
            return None
        from aes.pipeline.workers import Workers, default_workers

        size = self._workers or default_workers(self._device, deep=job.reads_deeply)
        if self._total:
            size = min(size, self._total // _JOBS_WORTH_A_WORKER)
        return Workers(size) if size > 1 else None

    def _take(self) -> tuple[Essay, Analysis]:
        place = self._places.popleft()
        if isinstance(place.work, Analysis):
            return place.essay, place.work
        analysis = (place.wait or place.work.run)()
        remember(place.work, analysis, self._cache)
        return place.essay, analysis
