"""Remake docs/images/essay-page.png, the top of an example essay's page, with the built-in grader."""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

import aes

ROOT = Path(__file__).parents[1]
ESSAY = ROOT / "examples" / "essays" / "en-03.txt"
PICTURE = ROOT / "docs" / "images" / "essay-page.png"
WIDTH = 1040


def main() -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report = Path(scratch, "report")
        aes.score(ESSAY, report=report)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.goto((report / "essays" / "00001.html").as_uri())
        height = page.evaluate("document.getElementById('reasons').offsetTop")
        shot = page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})
    PICTURE.parent.mkdir(exist_ok=True)
    Image.open(BytesIO(shot)).convert("RGB").quantize(256).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
