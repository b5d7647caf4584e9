"""A real Dask scheduler and two worker processes, on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

import aes
from aes.grading.model import BUILTIN

pytestmark = pytest.mark.slow
distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, the workers' processes, and the folder that holds all that they write."""
    folder = tmp_path_factory.mktemp("workers")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **options) as local:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address]
        command += ["--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard", "--local-directory=."]
        command += ["--dashboard-address=127.0.0.1:0"]
        environment = os.environ | {"AES_CACHE_DIR": str(folder / "cache")}
        workers = [subprocess.Popen(command, cwd=folder, env=environment) for _ in range(2)]
        try:
            local.wait_for_workers(2, timeout=120)
            yield local.scheduler_address, workers, folder
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_the_output_is_a_local_runs_though_a_worker_is_killed(
    cluster, exam, exam_scores, empty_cache, tmp_path, wait_until
):
    address, workers, folder = cluster
    model = aes.Model.load(shutil.copytree(BUILTIN / "en", tmp_path / "model"))

    def essays():
        for number, essay in enumerate(aes.read_essays(exam)):
            if number == 30:
                # From here on the workers have only what they were sent.
                shutil.rmtree(tmp_path / "model")
                with distributed.Client(address) as client:
                    wait_until(lambda: any(client.has_what().values()))
                    holder = next(worker for worker, results in client.has_what().items() if results)
                    # It takes finished results with it, as well as the jobs that it has in hand.
                    os.kill(client.run(os.getpid, workers=[holder])[holder], signal.SIGKILL)
            yield essay

    aes.write_scores(essays(), tmp_path / "scores.csv", model, cluster=address)
    assert sum(worker.poll() is None for worker in workers) == 1
    assert (tmp_path / "scores.csv").read_bytes() == exam_scores
    assert not (folder / "cache").exists()
    assert len(list(empty_cache.glob("cached-features/*/*"))) == 48


def test_a_worker_with_other_code_is_refused(cluster, example_essays, empty_cache, monkeypatch):
    monkeypatch.setattr("aes.pipeline.cluster.code_fingerprint", lambda: "another release")
    with pytest.raises(aes.AesError, match="same releases"):
        aes.score(example_essays[:1], cluster=cluster[0])


def test_a_dead_scheduler_gives_a_message_and_no_traceback(exam, empty_cache, tmp_path, wait_until):
    dask = [sys.executable, "-m", "dask"]
    options = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0", "--scheduler-file=at"]
    scheduler = subprocess.Popen([*dask, "scheduler", "--port=0", *options], cwd=tmp_path)
    worker = subprocess.Popen([*dask, "worker", "--no-nanny", "--nthreads=1", *options], cwd=tmp_path)
    try:
        wait_until(lambda: any(path.read_text().endswith("}") for path in tmp_path.glob("at")))
        address = json.loads((tmp_path / "at").read_text())["address"]
        command = [sys.executable, "-m", "aes", "score", exam, "--cluster", address]
        run = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")
        wait_until(lambda: any(empty_cache.glob("cached-features/*/*")))
        scheduler.kill()
        _, messages = run.communicate()
    finally:
        for process in (scheduler, worker):
            process.kill()
            process.wait()
    assert run.returncode == 2
    assert "has gone" in messages
    assert "Traceback" not in messages
