"""Whole journeys in a real browser, the Chromium on PATH, against the real server."""

import shutil
import subprocess
import sys
import zipfile
from urllib.parse import urlsplit

import openpyxl
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")]
PATIENCE = 60_000


class App:
    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, "-m", "aes", "app", str(folder), "--no-browser"]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture(scope="module")
def app(session_cache, tmp_path_factory):
    running = App(tmp_path_factory.mktemp("app") / "marking")
    yield running
    running.kill()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)
    expect.set_options(timeout=None)


@pytest.fixture
def page(browser, app):
    """No script may fail, and nothing may be refused by the content security policy."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, locale="en")
    context.set_default_timeout(PATIENCE)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    opened = context.new_page()
    opened.goto(app.address)
    yield opened
    context.close()
    assert not faults


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name):
    with page.expect_navigation():
        page.get_by_text(name, exact=True).first.click()


def downloaded(page, name, folder):
    with page.expect_download() as download:
        page.get_by_text(name, exact=True).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_from_a_folder_to_finished_marks(page, class_files, class_marks, tmp_path):
    (folder := tmp_path / "9B").mkdir()
    for name, text in (class_files | {"scan.pdf": "%PDF broken"}).items():
        (folder / name).write_text(text, encoding="utf-8")
    click(page, "New assignment")
    page.get_by_label("Name", exact=True).fill("Uniforms")
    page.get_by_label("Choose a folder").set_input_files(folder)
    page.get_by_text("Create assignment").click()
    expect(page.get_by_role("alert")).to_contain_text("Give full marks")
    page.get_by_label("Full marks", exact=True).fill("4")
    click(page, "Create assignment")
    expect(page.locator("#unreadable")).to_contain_text("scan")
    expect(page.locator(".working")).to_have_count(0)

    click(page, "Start marking")
    given = {}
    for number in range(10):
        expect(page.locator("#machine")).to_contain_text("stays hidden")
        label = page.locator("h1").inner_text()
        given[label] = int(class_marks[label])
        page.keyboard.type(class_marks[label])
        if number == 0:
            page.keyboard.press("Tab")
            page.keyboard.type("Well [done]")
        press(page, "Control+Enter" if number == 0 else "Enter")
        expect(page.locator("#saved")).to_contain_text(f"Saved: {label}, {given[label]}.")
    expect(page.locator("#machine .proposed").first).to_contain_text("proposal")
    page.keyboard.press("=")
    given[page.locator("h1").inner_text()] = int(page.locator("[name=mark]").input_value())
    press(page, "Enter")
    click(page, "Learning")
    expect(page.locator("#closeness")).to_contain_text("1 of 1")
    expect(page.locator("#record")).to_contain_text("learned from 11")

    click(page, "Finish")
    with page.expect_navigation():
        page.get_by_role("button", name="Accept").last.click()
    rows = list(openpyxl.load_workbook(downloaded(page, "Download for Excel", tmp_path)).active.values)[1:]
    assert {row[0]: row[3] for row in rows if row[4] == "Teacher"} == given
    assert sum(row[4] == "Accepted proposal" for row in rows) == 13
    with zipfile.ZipFile(downloaded(page, "Download sheets", tmp_path)) as sheets:
        assert "Well [done]" in sheets.read(f"{next(iter(given))}.html").decode()

    page.set_viewport_size({"width": 360, "height": 740})
    for screen in "Essays", "Mark", "Review", "Learning", "Settings", "Finish":
        with page.expect_navigation():
            page.locator("#screens").get_by_text(screen).click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, screen
    page.get_by_text("Delete this assignment").click()
    page.get_by_label("Yes, delete").check()
    click(page, "Delete for good")
    expect(page.get_by_role("status")).to_contain_text("has been deleted")


def test_two_tabs_and_a_killed_server_lose_nothing(page, app, wait_until):
    click(page, "24 essays in English")
    click(page, "001")
    other = page.context.new_page()
    other.goto(page.url)
    page.locator("[name=mark]").fill("3")
    click(page, "Save")
    other.locator("[name=mark]").fill("2")
    other.locator("[name=note]").fill("Second thoughts")
    other.keyboard.press("Control+Enter")
    expect(other.get_by_role("alert")).to_contain_text("It now has the mark 3")

    workers = psutil.Process(app.process.pid).children(recursive=True)
    app.kill()
    wait_until(lambda: not any(one.is_running() and one.status() != "zombie" for one in workers))
    other.keyboard.press("Control+Enter")
    expect(other.get_by_role("alert")).to_contain_text("does not answer")
    app.start()
    other.keyboard.press("Control+Enter")
    expect(other.get_by_role("alert")).to_contain_text("Open the address")
    expect(other.locator("[name=note]")).to_have_value("Second thoughts")

    page.goto(app.address)
    page.goto(other.url)
    expect(page.locator("[name=mark]")).to_have_value("3")
    press(other, "Control+Enter")
    page.reload()
    expect(page.locator("[name=note]")).to_have_value("Second thoughts")
    expect(page.locator("[name=mark]")).to_have_value("2")


def test_late_work_is_dropped_in_chinese(page, examples):
    click(page, "6 essays in Chinese")
    click(page, "中文")
    text = (examples / "essays" / "zh-01.txt").read_text(encoding="utf-8")
    with page.expect_navigation():
        page.evaluate(
            """text => {
                const dataTransfer = new DataTransfer();
                dataTransfer.items.add(new File([text], "王芳.txt"));
                document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
            }""",
            text,
        )
    expect(page.locator("#essays tr").last).to_contain_text("几乎相同： zh-01")
    click(page, "English")


def test_it_listens_on_loopback_only_and_once_for_a_folder(app):
    listening = [
        one.laddr for one in psutil.Process(app.process.pid).net_connections() if one.status == "LISTEN"
    ]
    assert listening == [("127.0.0.1", urlsplit(app.address).port)]
    second = subprocess.run(app.command, capture_output=True, text=True)
    assert (second.returncode, "already running" in second.stderr) == (2, True)
