import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import aes
from aes.files.table_writing import write_table

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """Tests never touch the user's cache. They share one, so that each example is mined once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AES_CACHE_DIR", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """A cache of this test's own. Its folder does not exist yet."""
    monkeypatch.setenv("AES_CACHE_DIR", str(folder := tmp_path / "cache"))
    return folder


@pytest.fixture(scope="session")
def examples():
    """The examples/ folder."""
    return EXAMPLES


@pytest.fixture(scope="session")
def example_essays():
    """The example essays of both languages."""
    return list(aes.read_essays([EXAMPLES / "essays"]))


@pytest.fixture(scope="session")
def example_table(session_cache, example_essays):
    """Their feature table, with every group. Copy it before changing it."""
    return aes.feature_table(example_essays)


@pytest.fixture(scope="session")
def example_scores(session_cache, example_essays):
    """Their `Scored`, by the built-in graders and with explanations."""
    return list(aes.score_essays(example_essays, explain=True))


@pytest.fixture(scope="session")
def run_aes(session_cache):
    """Run a command in a process of its own. `aes.cli.main([...])` is much quicker where that is enough."""

    def run(*words, env=(), **options):
        command = [sys.executable, "-m", "aes", *map(str, words)]
        environment = os.environ | dict(env)
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, **options)

    return run


@pytest.fixture(scope="session")
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait


@pytest.fixture(scope="session")
def exam(tmp_path_factory):
    """A table of 48 short, different English essays: enough for worker processes to start."""
    essays = aes.read_essays(EXAMPLES / "class.csv")
    halves = [(f"{essay.id}{n}", half) for essay in essays for n, half in enumerate(_halves(essay.text))]
    path = tmp_path_factory.mktemp("exam") / "exam.csv"
    write_table(({"id": name, "text": text} for name, text in halves), path)
    return path


@pytest.fixture(scope="session")
def exam_scores(session_cache, exam):
    """The bytes that `aes score` writes for it, undisturbed and in one process."""
    aes.write_scores(aes.read_essays(exam), path := exam.with_name("scores.csv"), workers=1)
    return path.read_bytes()


def _halves(text):
    words = text.split(" ")[:120]
    return " ".join(words[: len(words) // 2]), " ".join(words[len(words) // 2 :])
