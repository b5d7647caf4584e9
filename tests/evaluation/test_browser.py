"""The studies' pages in a real browser, from a class that is double-marked and answers two prompts."""

import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

import aes

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")]
PAGES = [f"{study}-{language}" for study in ("evaluate", "ablate", "compare") for language in ("en", "zh")]
PHONE, PAPER = 360, 700
"""Widths in pixels. The second is that of A4 within its margins."""
ALLOWED_IN_CHINESE = {"QWK", "SMD", "PRMSE", "AUC", "CSV", "SVG", "PDF", "aes", "class", "csv", "score"}
"""Abbreviations that the page defines, kinds of file, and the input's own names."""


@pytest.fixture(scope="module")
def folder(examples, tmp_path_factory):
    essays = list(aes.read_essays(examples / "class.csv"))
    # Named in Chinese, so that any English in a Chinese page is the page's own.
    names = dict(zip(dict.fromkeys(essay.prompt for essay in essays), "甲乙", strict=True))
    essays = [
        replace(
            essay,
            columns={**essay.columns, "prompt_name": names[essay.prompt], "性别": "男女"[n % 2] if n else ""},
        )
        for n, essay in enumerate(essays)
    ]
    essays.append(replace(essays[0], id="099", text=""))
    evaluation = aes.evaluate(essays, by=["性别"], gaming=2, kind="linear", folds=3)
    ablation = aes.ablate(essays, groups=["length", "support", "quality"], kind="linear", folds=3)
    comparison = aes.compare(essays, permutations=99)
    made = tmp_path_factory.mktemp("studies")
    for language in "en", "zh":
        evaluation.page(language).write(made / f"evaluate-{language}")
        ablation.page(language).write(made / f"ablate-{language}")
        aes.write_comparison(comparison, made / f"compare-{language}", language)
    return made


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM).new_page()


def visit(tab, folder, name, width, media="screen"):
    tab.set_viewport_size({"width": width, "height": 740})
    tab.emulate_media(media=media)
    tab.goto((folder / name / "index.html").as_uri())


def right_edge(tab, selector):
    return max(tab.eval_on_selector_all(selector, "all => all.map(one => one.getBoundingClientRect().right)"))


@pytest.mark.parametrize("name", PAGES)
def test_the_input_and_the_verdicts_are_in_view_on_a_phone(tab, folder, name):
    visit(tab, folder, name, PHONE)
    assert "class.csv" in tab.inner_text(".source")
    assert tab.locator(".lead").bounding_box()["y"] < 250
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert (
        right_edge(
            tab, ".lead, .outcome, svg, th:text-matches('^(Verdict|Result|Stronger in|结论|结果|哪组更强)$')"
        )
        <= PHONE
    )


@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_cut_off_in_print(tab, folder, name):
    visit(tab, folder, name, PAPER, "print")
    assert right_edge(tab, "table, svg") <= PAPER


@pytest.mark.parametrize("name", PAGES)
def test_every_link_leads_to_a_file(tab, folder, name):
    visit(tab, folder, name, PAPER)
    links = tab.eval_on_selector_all("section a", "all => all.map(one => one.getAttribute('href'))")
    assert any(link.endswith(".svg") for link in links)
    assert [link for link in links if not (folder / name / link).is_file()] == []


@pytest.mark.parametrize("name", PAGES[1::2])
def test_a_chinese_page_has_no_english(tab, folder, name):
    visit(tab, folder, name, PAPER)
    assert set(re.findall(r"[A-Za-z_]{3,}", tab.inner_text("main"))) <= ALLOWED_IN_CHINESE


def test_a_disagreement_opens_its_essay(tab, folder):
    visit(tab, folder, "evaluate-en", PHONE)
    link = tab.locator("td a").first
    essay_id = link.inner_text()
    link.click()
    assert essay_id in tab.inner_text("main")
    assert "People gave this essay" in tab.inner_text("main")
