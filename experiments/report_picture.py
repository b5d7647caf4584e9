"""Remake the pictures of an example essay's page and of its feedback sheet, with the built-in grader."""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page, sync_playwright

import aes

ROOT = Path(__file__).parents[1]
ESSAY = ROOT / "examples" / "essays" / "en-03.txt"
PICTURES = ROOT / "docs" / "images"
WIDTH, SHEET_WIDTH, HEIGHT = 1040, 800, 1400


def save(page: Page, name: str, width: int, height: int) -> None:
    shot = page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": width, "height": height})
    Image.open(BytesIO(shot)).convert("RGB").quantize(256).save(PICTURES / name, optimize=True)


def main() -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report, sheets = Path(scratch, "report"), Path(scratch, "sheets")
        aes.score(ESSAY, report=report, feedback=sheets)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.goto((report / "essays" / "00001.html").as_uri())
        save(page, "essay-page.png", WIDTH, HEIGHT)
        page.set_viewport_size({"width": SHEET_WIDTH, "height": 800})
        page.goto((sheets / f"{ESSAY.stem}.html").as_uri())
        save(page, "feedback-sheet.png", SHEET_WIDTH, HEIGHT)


if __name__ == "__main__":
    main()
