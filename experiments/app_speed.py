"""Time the marking app over HTTP, as a browser uses it, with 300 and with 3,000 essays."""

import io
import json
import os
import subprocess
import sys
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self
from urllib.request import HTTPCookieProcessor, Request, build_opener

import corpora
import numpy as np
import pandas as pd
import psutil
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.test import encode_multipart

from aes import Essay
from aes.app.store.database import Store
from aes.app.store.roll import Roll
from aes.pages import markdown

REPORT = Path(__file__).parents[1] / "reports" / "app_speed.md"
DIFFERENT_ESSAYS = 300
MARKS_BEFORE, TIMED_MARKS = 30, 5
CRITERIA = ("Ideas", "Evidence", "Structure", "Style")
CASES = {"300 essays": (300, ()), "300, four criteria": (300, CRITERIA), "3,000 essays": (3000, ())}
PAGES = {"class": "", "review": "/review", "learning": "/learning", "finish": "/finish"}
METHOD = f"""# The speed of the marking app

Made by `python experiments/app_speed.py --corpora DIR` on {{cores}} cores, at a load average of {{load:.1f}}.
Each cell has seconds: **the median by the clock / the longest by the clock / the mean processor time**.

The real server is asked over HTTP, after {MARKS_BEFORE} marks, for each of {TIMED_MARKS} more. The longest
time of a page is usually its first. New proposals are timed from sending a mark until every essay has its new
one. The essays are {DIFFERENT_ESSAYS} of PERSUADE. The 3,000 are ten copies of each under other names, so all
of them wait in Review as near-copies. The four criteria each get the essay's overall mark. The first analysis
is not timed here: it is that of [scoring](speed.md).

"""


class Run:
    """A server on a folder of its own, and the times of what is asked of it."""

    def __init__(self, folder: Path) -> None:
        command = [sys.executable, "-m", "aes", "app", str(folder), "--no-browser"]
        self.server = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.address = self.server.stdout.readline().strip()
        self.origin, self.store = self.address.partition("/?")[0], Store(folder)
        self.browser = build_opener(HTTPCookieProcessor())
        self.browser.open(self.address).read()
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.server.terminate()
        self.server.wait()

    def get(self, path: str) -> None:
        self.browser.open(self.origin + path).read()

    def post(self, path: str, **fields: object) -> str:
        boundary, body = encode_multipart(MultiDict(fields))
        headers = {"Accept": "application/json", "Content-Type": f"multipart/form-data; boundary={boundary}"}
        return json.load(self.browser.open(Request(self.origin + path, body, headers)))["next"]

    def wait(self) -> None:
        unfinished = """SELECT 1 FROM assignments WHERE changes != changes_learned
            UNION SELECT 1 FROM uploads WHERE outcome IS NULL
            UNION SELECT 1 FROM essays WHERE status = 'waiting'"""
        while self.store.first(unfinished):
            time.sleep(0.05)

    @contextmanager
    def timing(self, step: str, *, in_background: bool = False) -> Iterator[None]:
        def processor() -> float:
            total = 0.0
            for process in self.server.children(recursive=True) if in_background else [self.server]:
                with suppress(psutil.NoSuchProcess):
                    total += sum(process.cpu_times()[:2])
            return total

        used, start = processor(), time.perf_counter()
        yield
        self.times[step].append((time.perf_counter() - start, processor() - used))


def multiply(store: Store, times: int) -> None:
    """Copy the analysed essays within the store, which is quicker than reading each again."""
    with store.writing():
        for row in store.all("SELECT * FROM essays"):
            text = dict(store.one("SELECT * FROM texts WHERE essay = ?", row["id"]))
            for number in range(1, times):
                copy = store.put("essays", **dict(row) | {"id": None, "label": f"{row['label']}/{number}"})
                store.put("texts", **text | {"essay": copy})


def measure(run: Run, essays: Sequence[Essay], size: int, criteria: Sequence[str]) -> None:
    students = {f"pupil {number}": essay for number, essay in enumerate(essays)}
    with zipfile.ZipFile(download := io.BytesIO(), "w") as archive:
        for name, essay in students.items():
            archive.writestr(f"{name}.txt", essay.text)
    download.seek(0)
    scheme = {"kind": "criteria", "criterion": list(criteria), "criterion_out_of": ["6"] * len(criteria)}
    scheme = scheme if criteria else {"kind": "points", "full_marks": "6"}
    path = run.post("/assignments/new", name="Speed", files=FileStorage(download, "class.zip"), **scheme)
    run.wait()
    multiply(run.store, size // len(essays))

    def mark_next(step: str) -> str:
        entry = Roll.of(run.store, 1).to_mark[0]
        marks = [students[entry.label.partition("/")[0]].columns["score"]] * max(len(criteria), 1)
        with run.timing(step):
            return run.post(f"{path}/essays/{entry.id}", mark=marks, note="Good.", seen=entry.seen)

    for _ in range(MARKS_BEFORE):
        mark_next("")
    run.wait()
    for _ in range(TIMED_MARKS):
        with run.timing("New proposals", in_background=True):
            following = mark_next("Save a mark")
            with run.timing("Page: an essay, during the refit"):
                run.get(following)
            run.wait()
        essay = following.partition("?")[0]
        pages = {"feedback": f"{essay}/feedback", "reasons": f"{essay}/why"}
        for name, own in (pages | {name: path + own for name, own in PAGES.items()}).items():
            with run.timing(f"Page: {name}"):
                run.get(own)
    if size == len(essays):
        for name, own in ("the marks sheet", "/marks.xlsx"), ("the feedback sheets", "/feedback.zip"):
            with run.timing(f"Download {name}"):
                run.get(path + own)
    del run.times[""]


def cell(times: Sequence[tuple[float, float]]) -> str:
    clock, processor = np.array(times).T
    return f"{np.median(clock):.2f} / {clock.max():.2f} / {processor.mean():.2f}"


def main() -> None:
    essays = corpora.persuade(corpora.parser(__doc__).parse_args().corpora, "test")[:DIFFERENT_ESSAYS]
    columns = {}
    for case, (size, criteria) in CASES.items():
        with TemporaryDirectory() as scratch, Run(Path(scratch)) as run:
            measure(run, essays, size, criteria)
        columns[case] = {step: cell(times) for step, times in run.times.items()}
        print(case, columns[case], file=sys.stderr)
    table = markdown(
        pd.DataFrame(columns)
        .reindex(next(iter(columns.values())))
        .fillna("not timed")
        .rename_axis("Step")
        .reset_index()
    )
    REPORT.write_text(
        METHOD.format(cores=os.cpu_count(), load=psutil.getloadavg()[1]) + table, encoding="utf-8"
    )


if __name__ == "__main__":
    main()
