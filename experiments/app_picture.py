"""Remake docs/images/app.png: the marking app on the example class, after ten of its marks."""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from app_speed import Run
from PIL import Image
from playwright.sync_api import sync_playwright

import aes
from aes.app.store.roll import MARKS_TO_LEARN, Roll

ROOT = Path(__file__).parents[1]
PICTURE = ROOT / "docs" / "images" / "app.png"


def main() -> None:
    marks = {essay.id: essay.columns["score"] for essay in aes.read_essays(ROOT / "examples" / "class.csv")}
    with TemporaryDirectory() as scratch, Run(Path(scratch)) as run, sync_playwright() as playwright:
        path = run.post("/example", language="en")
        run.wait()
        for _ in range(MARKS_TO_LEARN):
            entry = Roll.of(run.store, 1).to_mark[0]
            run.post(f"{path}/essays/{entry.id}", mark=marks[entry.label], seen=entry.seen)
        run.wait()
        best = max(Roll.of(run.store, 1).proposed, key=lambda entry: entry.raw_score)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 820}, locale="en")
        page.goto(run.address)
        page.goto(f"{run.origin}{path}/essays/{best.id}")
        shot = page.screenshot()
    Image.open(BytesIO(shot)).convert("RGB").quantize(256).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
