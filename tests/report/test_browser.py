"""The report in a real browser: the Chromium on PATH."""

import io
import shutil
from dataclasses import replace

import pypdfium2
import pytest
from playwright.sync_api import expect, sync_playwright

import aes
from aes.core.argument import Argument, Component, Relation
from aes.grading.scored import Override
from aes.report.writer import open_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")]
MARKUP = '</title></svg></script><script>window.ran=1</script><img src=x onerror="window.ran=1">{{7*7}}&amp;'
ESSAYS = 130
LONG_MAP = 70


def with_long_map(scored):
    sentences = [f"Reason number {number} is a good one." for number in range(100, 100 + LONG_MAP)]
    size = len(sentences[0]) + 1
    parts = tuple(Component(size * n, size * (n + 1) - 1, "claim") for n in range(LONG_MAP))
    argument = Argument((), parts, tuple(Relation(n, 0, ("positive",)) for n in range(1, LONG_MAP)))
    analysis = replace(scored.analysis, argument=argument, set_aside=(), slips=())
    return replace(scored, essay=replace(scored.essay, text=" ".join(sentences)), analysis=analysis)


def with_everything(scored):
    """A draft, two targets and a note of a dozen lines: as much as a sheet has to hold."""
    essay = replace(scored.essay, drafts=(scored.essay.text[: len(scored.essay.text) // 3],))
    note = (
        "Please come and see me about this. " * 30
        if scored.analysis.language == "en"
        else "请来找我谈一谈。" * 60
    )
    return replace(scored, essay=essay, flags=("off_topic",), override=Override("2", 2.0, note))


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
            columns = {"name": "Ngozi Adé"} if number == 7 else {"class": f"9{'AB'[number // 10 % 2]}"}
            essay = replace(scored.essay, id=f"pupil {number}", columns=columns)
            pages.add(replace(scored, essay=essay, flags=flags))
        pages.add(blank)
    with open_report(folder.with_name("long")) as pages:
        pages.add(with_long_map(example_scores[0]))
    fullest = [with_everything(scored) for scored in (example_scores[4], example_scores[10])]
    sheets = [(scored, aes.feedback_for(scored, min_length=2000)) for scored in (*fullest, marked_up)]
    aes.write_sheets(sheets, folder.with_name("sheets"))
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
        page.goto((report / name).resolve().as_uri())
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
        page.click("#essays th:has-text('Raw score')")
        assert [float(cell) for cell in column(page, 4)] == expected[:100]
    page.fill("#search", "zoe")
    assert [name[:3] for name in column(page, 1, "a")] == ["Zoë"]
    for words in ("ade", "pupil 7 ngozi"):
        page.fill("#search", words)
        assert column(page, 1) == ["Ngozi Adé pupil 7 · 谈诚信"]
    page.click("[data-show=flagged]")
    page.click("#essays th:has-text('Student')")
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
    for place in ("h1", "header", ".note", ".writing", "#part-2 .label", "#map li li .relation"):
        assert MARKUP in page.text_content(place)
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 1, 0]
    page = visit("index.html")
    assert column(page, 1, "a")[0] == MARKUP
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 1, 0]
    page = visit("../sheets/whole-class.html")
    assert MARKUP in page.text_content(".sheet:last-child h1")
    assert page.evaluate("[window.ran, document.scripts.length, document.images.length]") == [None, 0, 0]


def test_next_previous_and_back_keep_the_order_and_filter(visit):
    page = visit("index.html")
    page.select_option("#filter", "flagged")
    page.select_option("#class", "9A")
    for _ in range(2):
        page.click("#essays th:has-text('Student')")
    listed = [f"pupil {number}" for number in range(120, 0, -20)]
    assert column(page, 1, "a") == listed
    page.click("#essays >> text=pupil 120")
    assert page.is_hidden("[rel=prev]")
    for link, expected in (("next", 100), ("next", 80), ("prev", 100)):
        with page.expect_navigation():
            page.click(f"[rel={link}]")
        assert page.inner_text("h1") == f"pupil {expected}"
    assert page.inner_text("#place") == "2 of 6 in this list"
    page.click("#back")
    expect(page.locator(":focus")).to_have_text("pupil 100")
    assert column(page, 1, "a") == listed
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.go_back()
    expect(page.locator("#essays tbody a")).to_have_text(listed)


def test_keyboard_focus_never_hides_under_the_sticky_heading(visit):
    page = visit("index.html")
    page.locator("#essays tbody a").nth(60).focus()
    for _ in range(40):
        page.keyboard.press("Shift+Tab")
        heading = page.locator("#essays th").first.bounding_box()
        assert page.locator(":focus").bounding_box()["y"] >= heading["y"] + heading["height"]


def test_nothing_overflows_a_narrow_screen(visit):
    for name in (
        "index.html",
        "../sheets/whole-class.html",
        *(f"essays/{n:05}.html" for n in (1, 6, 12, ESSAYS)),
    ):
        page = visit(name)
        page.set_viewport_size({"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") == 320, name


def printed(page):
    sides = pypdfium2.PdfDocument(io.BytesIO(page.pdf(format="A4")))
    return [" ".join(side.get_textpage().get_text_range().split()) for side in sides]


def test_printing_gives_every_row_and_an_essays_reasons_before_its_text(visit):
    assert f"pupil {ESSAYS - 1}" in "".join(printed(visit("index.html")))
    front, back = printed(visit("essays/00002.html"))
    assert "Why this score" in front
    assert "Map of the argument" in back


def test_a_long_map_is_printed_whole(visit):
    text = " ".join(printed(visit("../long/essays/00001.html")))
    assert text.count("supports → 1") == LONG_MAP - 1


def test_the_fullest_feedback_fits_one_side_and_each_student_starts_a_new_one(visit):
    sides = printed(visit("../sheets/whole-class.html"))
    assert [side[:4] for side in sides[:5]] == ["Feed", "Your", "作文评语", "你的作文", "Feed"]
    assert "Since your last draft" in sides[0]
    assert "ask your teacher" in sides[0]
