"""Time the writing of a report of 10,000 essays, and its class page in Chromium."""

import shutil
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from corpora import parser, persuade
from playwright.sync_api import sync_playwright

import aes
from aes.grading.scored import Scored
from aes.pages import markdown
from aes.report.writer import open_report

REPORT = Path(__file__).parents[1] / "reports" / "report_speed.md"
ESSAYS = 10_000
DIFFERENT_ESSAYS = 100
ACTIONS = {
    "Sort by name": "document.querySelector('#essays th').click()",
    "Sort by raw score": "document.querySelector('#essays th:nth-child(4)').click()",
    "Search": "search.value = 'pupil 77'; search.dispatchEvent(new Event('input'))",
}


def write(scores: list[Scored], folder: Path) -> dict[str, str]:
    start = time.process_time()
    with open_report(folder) as report:
        for number, scored in enumerate(islice(cycle(scores), ESSAYS)):
            report.add(replace(scored, essay=replace(scored.essay, id=f"pupil {number * 7919 % ESSAYS}")))
    seconds = time.process_time() - start
    return {
        "Write all the pages": f"{seconds:.0f} s ({ESSAYS / seconds:.0f} essays a second)",
        "Size of the folder": f"{sum(page.stat().st_size for page in folder.rglob('*.html')) / 1e6:.0f} MB",
        "Size of the class page": f"{(folder / 'index.html').stat().st_size / 1e6:.1f} MB",
    }


def browse(index: Path) -> dict[str, str]:
    """By the processor time of the page's main thread, which other work on the machine does not stretch."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def seconds() -> float:
            page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        page.goto(index.as_uri(), timeout=0)
        times = {"Open the class page": seconds()}
        for name, script in ACTIONS.items():
            before = seconds()
            page.evaluate(script)
            times[name] = seconds() - before
    return {name: f"{spent:.2f} s" for name, spent in times.items()}


def main() -> None:
    essays = persuade(parser(__doc__).parse_args().corpora, "test")[:DIFFERENT_ESSAYS]
    scores = list(aes.score_essays(essays, explain=True))
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "report")
        figures = write(scores, folder) | browse(folder / "index.html")
    REPORT.write_text(
        f"# A report of {ESSAYS:,} essays\n\n"
        f"Made by `python experiments/report_speed.py --corpora DIR`, from {DIFFERENT_ESSAYS} PERSUADE "
        "essays scored once and\nrepeated under new names. Times are processor time on one core, "
        "and leave out the\nscoring and its SHAP values. The browser is headless Chromium.\n\n"
        + markdown(pd.DataFrame(figures.items(), columns=["Step", "Measured"])),
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
