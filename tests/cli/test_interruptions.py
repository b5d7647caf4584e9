"""Real processes that are killed, race each other, run out of disk or meet damaged files."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

import aes
from aes.cli import main
from aes.core.analysis import Analysis
from aes.grading.model import BUILTIN
from aes.pipeline.steps import Job
from aes.pipeline.workers import Workers

pytestmark = pytest.mark.slow


def start(*words, **options):
    command = [sys.executable, "-m", "aes", *map(str, words)]
    return psutil.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", **options)


def entries(cache):
    return [path for path in cache.rglob("*") if path.is_file()]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_leaves_no_process_and_the_same_command_carries_on(
    exam, exam_scores, empty_cache, tmp_path, wait_until
):
    (output := tmp_path / "out" / "scores.csv").parent.mkdir()
    output.write_text("last year's scores")
    words = ["score", exam, "-o", output, "--force", "--workers", 2]
    run = start(*words)
    wait_until(lambda: len(entries(empty_cache / "cached-features")) >= 3)
    children = run.children(recursive=True)
    run.kill()
    assert len(children) >= 2
    wait_until(lambda: all(map(is_gone, children)))
    run.communicate()
    assert output.read_text() == "last year's scores"

    done = {path: path.stat().st_ino for path in entries(empty_cache)}
    assert main(list(map(str, words))) == 0
    assert output.read_bytes() == exam_scores
    assert sorted(path.name for path in output.parent.iterdir()) == [".scores-csv-aes", "scores.csv"]
    assert {path: path.stat().st_ino for path in done} == done, "finished work was done again"


def test_ctrl_c_while_the_workers_start_prints_no_traceback(exam, empty_cache, wait_until):
    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background job ignores it.

    run = start("score", exam, "--workers", 2, preexec_fn=as_in_a_terminal)
    wait_until(lambda: sum("--process-name" in child.cmdline() for child in run.children()) == 2)
    time.sleep(0.1)  # They are now importing.
    os.killpg(run.pid, signal.SIGINT)
    _, messages = run.communicate()
    assert run.returncode == 130
    assert "Traceback" not in messages


def test_two_runs_at_once_over_a_damaged_cache(exam, exam_scores, session_cache, empty_cache, tmp_path):
    shutil.copytree(session_cache, empty_cache)
    for number, path in enumerate(sorted(entries(empty_cache))):
        whole = path.read_bytes()
        path.write_bytes([b"", whole[:-9], whole[:50] + b"\0" * 20 + whole[70:], whole][number % 4])
    runs = [start("score", exam, "-o", tmp_path / "scores.csv", "--workers", 1) for _ in range(2)]
    for run in runs:
        _, messages = run.communicate()
        assert run.returncode == 0, messages
    assert (tmp_path / "scores.csv").read_bytes() == exam_scores


def test_a_full_disk_gives_a_clear_error_and_keeps_the_old_output(examples, run_aes, empty_cache, tmp_path):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (output := tmp_path / "out" / "scores.csv").parent.mkdir()
    output.write_text("last year's scores")
    result = run_aes(
        "score", examples / "essays" / "en-01.txt", "-o", output, "--force", preexec_fn=fill_the_disk
    )
    assert result.returncode == 2
    assert "Cannot write the cache" in result.stderr
    assert "too large" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr
    assert [path.read_text() for path in output.parent.iterdir()] == ["last year's scores"]
    assert entries(empty_cache) == []


def test_any_damaged_file_of_a_model_is_named(examples, tmp_path, capsys):
    aes.Model.load(BUILTIN / "en").save(model := tmp_path / "model")
    files = [path for path in entries(model) if not path.name.startswith(".")]
    assert len(files) > 5
    for path in files:
        whole = path.read_bytes()
        path.write_bytes(whole[: len(whole) // 2])
        assert main(["score", str(examples / "essays"), "--model", str(model)]) == 2
        printed = capsys.readouterr()
        assert not printed.out
        assert "damaged" in printed.err
        assert path.name in printed.err
        path.write_bytes(whole)


def test_an_essay_that_kills_its_worker_costs_only_itself():
    class Fragile(Job):
        def run(self):
            if self.essay.id == "fatal":
                signal.raise_signal(signal.SIGKILL)
            return Analysis(digest=self.essay.id)

        def failure(self, cause):
            return Analysis("failed", cause)

    def submit(name):
        return workers.submit(Fragile(aes.Essay(name, ""), None, None))

    workers = Workers(2)
    try:
        results = [wait() for wait in [submit(name) for name in ("a", "fatal", "b")]] + [submit("c")()]
    finally:
        workers.close()
    assert [result.digest or result.status for result in results] == ["a", "failed", "b", "c"]
