"""Time a whole process, and watch the memory of it and its children."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SECONDS_BETWEEN_SAMPLES = 0.2


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: int
    """The peak of the resident memory of all its processes. Pages that they share count once for each."""
    error: str
    """The last line of its messages, if it ended with an error."""


def time_python(*words: object, cache: Path) -> Timing:
    command = [sys.executable, *map(str, words)]
    peak, before, start = 0, os.times(), time.perf_counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8") as messages:
        environment = os.environ | {"AES_CACHE_DIR": str(cache)}
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages, env=environment)
        ended = threading.Event()

        def watch() -> None:
            nonlocal peak
            while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
                with suppress(psutil.NoSuchProcess):
                    root = psutil.Process(process.pid)
                    peak = max(peak, sum(one.memory_info().rss for one in (root, *root.children(True))))

        threading.Thread(target=watch).start()
        process.wait()
        seconds, after = time.perf_counter() - start, os.times()
        ended.set()
        messages.seek(0)
        error = (messages.read().splitlines() or ["killed"])[-1] if process.returncode else ""
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{seconds:7.1f} s {peak / 1e6:5.0f} MB  {' '.join(command[1:])} {error}", file=sys.stderr)
    return Timing(seconds, cpu, round(peak / 1e6), error)
