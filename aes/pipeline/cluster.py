"""The workers of a Dask cluster. They are sent the miner, the word tables and essays, and keep no essay."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.languages.wording import Message
from aes.pipeline.fingerprint import code_fingerprint
from aes.pipeline.steps import Job

try:
    from distributed import Client, Future, KilledWorker, Worker, WorkerPlugin, get_worker
    from distributed.client import ClosedClientError
except ImportError as error:
    raise AesError(Message("running.cluster.needs_dask")) from error

_SECONDS_TO_WAIT_FOR_A_WORKER = 60
_JOBS_BETWEEN_COUNTS = 500

# Closing a client whose scheduler has gone cancels its try at reconnecting, which Dask logs as an error.
logging.getLogger("distributed.client").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))
)


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = address
        try:
            self._client = Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise AesError(
                Message("running.cluster.no_scheduler", address=address, cause=str(error))
            ) from error
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_TO_WAIT_FOR_A_WORKER)
        except TimeoutError as error:
            self.close()
            raise AesError(Message("running.cluster.no_workers", address=address)) from error
        self.size = self._jobs = 0
        self._sent: set[str] = set()

    def submit(self, job: Job) -> Callable[[], Analysis]:
        with self._while_connected():
            self._send(job.recipe.fingerprint, job.recipe.miner)
            self._send(job.recipe.tables.fingerprint, job.recipe.tables.folder)
            if self._jobs % _JOBS_BETWEEN_COUNTS == 0:  # Workers come and go.
                self.size = sum(self._client.nthreads().values())
            self._jobs += 1
            future = self._client.submit(_run, replace(job, cache=None), code_fingerprint(), pure=False)
        return lambda: self._result(job, future)

    def close(self) -> None:
        self._client.close()

    def _send(self, fingerprint: str, folder: Path) -> None:
        if fingerprint not in self._sent:
            files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
            self._client.register_plugin(_SharedFolder(fingerprint, files))
            self._sent.add(fingerprint)

    def _result(self, job: Job, future: Future) -> Analysis:
        try:
            with self._while_connected():
                return future.result()
        except KilledWorker:
            return job.failure("it ended every worker that it was sent to, perhaps for lack of memory")

    @contextmanager
    def _while_connected(self) -> Iterator[None]:
        try:
            yield
        except (CancelledError, ClosedClientError) as error:
            raise AesError(Message("running.cluster.gone", address=self._address)) from error


class _SharedFolder(WorkerPlugin):
    """Puts a miner or word tables on every worker, also on those that join later."""

    idempotent = True

    def __init__(self, fingerprint: str, files: dict[str, bytes]) -> None:
        self.name = f"aes-{fingerprint}"
        self._fingerprint, self._files = fingerprint, files

    def setup(self, worker: Worker) -> None:
        folder = _folder_on(worker, self._fingerprint)
        folder.mkdir(exist_ok=True)
        for name, content in self._files.items():
            (folder / name).write_bytes(content)


def _folder_on(worker: Worker, fingerprint: str) -> Path:
    return Path(worker.local_directory, f"aes-{fingerprint}")


def _run(job: Job, code: str) -> Analysis:
    worker = get_worker()
    if code != code_fingerprint():
        raise AesError(Message("running.cluster.other_release", address=worker.address))
    recipe = job.recipe
    tables = replace(recipe.tables, folder=_folder_on(worker, recipe.tables.fingerprint))
    miner = _folder_on(worker, recipe.fingerprint)
    return replace(job, recipe=replace(recipe, miner=miner, tables=tables)).run()
