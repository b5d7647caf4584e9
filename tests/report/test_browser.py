"""The report in a real browser: the Chromium on PATH."""

import io
import shutil
from dataclasses import replace

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright

import aes
from aes.core.argument import Argument, Component, Relation
from aes.grading.scored import Override
from aes.report.writer import open_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
MARKUP = '</title></svg></script><script>window.ran=1</script><img src=x onerror="window.ran=1">{{7*7}}&amp;'
ESSAYS = 130


@pytest.fixture(scope="module")
def report(example_scores, tmp_path_factory):
    """Page 1 has markup wherever a user's text goes, and the last essay has no score."""
    text = (
        f"{MARKUP} is what we should all learn at school. {example_scores[0].essay.text.split(maxsplit=1)[1]}"
    )
    first, second = text.index("\n"), len(text.rstrip())
    parts = (Component(0, first, "claim"), Component(second - 20, second, MARKUP))
    argument = Argument((), parts, (Relation(1, 0, (MARKUP,)),))
    essay = aes.Essay(MARKUP, text, "en", title=MARKUP, prompt=f"Discuss {MARKUP}")
    marked_up, blank = aes.score_essays([essay, aes.Essay("Zoë" + "_" * 90, "")], explain=True)
    # As a user's own miner might label it. The built-in grader would mine such an argument afresh.
    marked_up = replace(marked_up, analysis=replace(marked_up.analysis, argument=argument))
    folder = tmp_path_factory.mktemp("browser") / "report"
    with open_report(folder) as pages:
        pages.add(replace(marked_up, override=Override(None, None, MARKUP)))
        for number in range(2, ESSAYS):
            scored = example_scores[number % len(example_scores)]
            flags = ("off_topic",) if number % 10 == 0 else ()
            pages.add(replace(scored, essay=replace(scored.essay, id=f"pupil {number}"), flags=flags))
        pages.add(blank)
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, report):
    """Opens a page offline. No page may raise an error or ask for anything but the report's own pages."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))

    def open_page(name):
        page.goto((report / name).as_uri())
        return page

    yield open_page
    page.close()
    assert faults == []


def column(page, number, selector=""):
    return page.locator(f"#essays tbody td:nth-child({number}) {selector}").all_text_contents()


def test_the_table_sorts_searches_and_filters_all_essays_not_only_those_on_show(visit):
    page = visit("index.html")
    assert page.inner_text("#showing") == f"Showing 100 of {ESSAYS}"
    page.click("#more")
    assert len(column(page, 1)) == ESSAYS
    raw = sorted(float(cell) for cell in column(page, 4) if cell)
    for expected in (raw, raw[::-1]):
        page.click("th:has-text('Raw score')")
        assert [float(cell) for cell in column(page, 4)] == expected[:100]
    page.fill("#search", "zoe")
    assert [name[:3] for name in column(page, 1, "a")] == ["Zoë"]
    page.click("[data-show=flagged]")
    page.click("th:has-text('Essay')")
    assert [name for name in column(page, 1, "a") if name != MARKUP] == [f"pupil {n}0" for n in range(1, 13)]
    page.click("#essays >> text=pupil 120")
    assert page.inner_text("h1") == "pupil 120"
    assert "may not answer the prompt" in page.inner_text(".notice")


def test_the_map_leads_to_the_text_where_each_part_is_named_in_words(visit):
    page = visit("essays/00012.html")
    assert page.is_hidden(".notice")
    box = page.locator("#map a").last
    name = box.locator(".name").text_content()
    box.click()
    assert page.inner_text(":target .label").split() == name.split()


def test_users_text_stays_text(visit):
    page = visit("essays/00001.html")
    assert page.title() == MARKUP
    for place in ("h1", "header p", ".note", ".writing", "#part-2 .label", "#map a:last-child .relation"):
        assert MARKUP in page.text_content(place)
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 0, 0]
    page = visit("index.html")
    assert column(page, 1, "a")[0] == MARKUP
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 1, 0]


def test_nothing_overflows_a_narrow_screen(visit):
    for name in ("index.html", *(f"essays/{number:05}.html" for number in (1, 6, 12, ESSAYS))):
        page = visit(name)
        page.set_viewport_size({"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") == 320, name


def test_printing_gives_every_row_and_an_essays_reasons_before_its_text(visit):
    def printed(name):
        sheets = pypdfium2.PdfDocument(io.BytesIO(visit(name).pdf(format="A4")))
        return [sheet.get_textpage().get_text_range() for sheet in sheets]

    assert f"pupil {ESSAYS - 1}" in "".join(printed("index.html"))
    front, back = printed("essays/00002.html")
    assert "Raw score" in front
    assert "Map of the argument" in back
