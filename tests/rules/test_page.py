import html
import re
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import aes
from aes.features.catalogue import CATALOGUE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def essays(examples):
    return [replace(essay, id=MARKUP + essay.id) for essay in aes.read_essays(examples / "class.csv")]


@pytest.fixture(scope="module")
def found(essays, examples):
    return aes.extract_rules(
        essays, model="builtin", rubric=examples / "rubrics/argument-en.toml", resamples=2
    )


def grades(page):
    """The HTML under each grade's heading."""
    parts = re.split("<h3>(.+?)</h3>", page.html().partition('id="section-3"')[0])
    return dict(zip(parts[1::2], map(html.unescape, parts[2::2]), strict=True))


def test_every_grade_has_its_description_its_rules_and_examples_that_meet_them(found, essays, tmp_path):
    page = aes.write_rules(found, tmp_path / "out")
    by_grade, table = grades(page), pd.read_csv(tmp_path / "out/essays.csv", index_col="id")
    assert list(by_grade) == [f"Grade {grade}" for grade in range(6, 0, -1)]
    for grade, description in found.audit.rubric.levels.items():
        assert description in by_grade[f"Grade {grade}"]
    for rule in found.study.tree.rules:
        own = by_grade[f"Grade {rule.grade:g}"].split(f"Rule {rule.number}. ")[1].split("<b>Rule ")[0]
        examples = re.findall(r"Example: (.+?) \(grade", own)
        assert set(table["rule"][examples]) == {rule.number}
        assert next(essay.text for essay in essays if essay.id == examples[0]) in own
    assert MARKUP not in page.html()


def test_the_printed_conditions_on_criteria_are_those_of_the_marks_that_scoring_shows(
    found, essays, tmp_path
):
    aes.write_rules(found, tmp_path / "out")
    names = {CATALOGUE[f"criterion_{name}"].describe("en"): name for name in found.study.grader.criteria}
    marks = pd.DataFrame(
        {shown: scored.criteria[name].score for shown, name in names.items()}
        for scored in aes.score_essays(essays)
    )
    marks["the sum of the criteria"] = marks.sum(axis=1)
    met, checked = pd.read_csv(tmp_path / "out/essays.csv")["rule"], 0
    for number, text in pd.read_csv(tmp_path / "out/rules.csv")[["rule", "text"]].to_numpy():
        pattern = rf"({'|'.join(marks)}) is ([\d.]*\d)( or more| or less| to ([\d.]*\d))?"
        for name, first, kind, last in re.findall(pattern, text):
            low = -np.inf if kind == " or less" else float(first)
            high = np.inf if kind == " or more" else float(last or first)
            assert marks[name][met == number].between(low, high).all()
            checked += 1
    assert checked


def test_no_rule_speaks_of_likeness_whatever_the_grader(essays, tmp_path):
    tree = aes.train(essays, kind="tree", prior=False)
    for options in {}, {"model": tree}, {"model": aes.train(essays, groups=["content"])}:
        aes.write_rules(aes.extract_rules(essays, resamples=0, **options), tmp_path / "out")
        files = [*(tmp_path / "out").glob("*rules.csv"), *(tmp_path / "out").glob("*.svg")]
        assert not [file.name for file in files if re.search("likeness|closeness", file.read_text("utf-8"))]


def test_a_fine_scale_goes_by_the_rubrics_bands_and_other_levels_are_kept_apart(essays, found, tmp_path):
    out_of_60 = [replace(essay, columns={"score": str(int(essay.columns["score"]) * 9)}) for essay in essays]
    rubric = replace(found.audit.rubric, levels={"0-29": "Weak.", "30-60": "Strong."})
    fine = aes.extract_rules(out_of_60, rubric=rubric, scale="0-60", resamples=0)
    assert list(grades(aes.write_rules(fine, tmp_path / "out"))) == ["Grades 30 to 60", "Grades 0 to 29"]
    other = aes.write_rules(replace(found, audit=replace(found.audit, rubric=rubric)), tmp_path / "out")
    assert "not marks on this grader" in other.html() and "Strong." in other.html()


def test_a_chinese_page_has_no_english(example_essays, examples, tmp_path):
    chinese = [essay for essay in example_essays if essay.id.startswith("zh")]
    found = aes.extract_rules(chinese, rubric=examples / "rubrics/argument-zh.toml", resamples=2)
    body = aes.write_rules(found, tmp_path / "out").html().partition("<main>")[2]
    words = set(re.findall("[A-Za-z_]{2,}", re.sub("<details.+?</details>|<.+?>", "", body, flags=re.DOTALL)))
    assert words <= {"QWK", "SHAP", "CSV", "csv", "essays", "aes", "train", "rubric"}


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
def test_verdicts_stay_in_view_on_a_phone_and_an_example_opens(found, tmp_path):
    aes.write_rules(found, tmp_path / "out")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(offline=True, viewport={"width": 360, "height": 700})
        page.goto((tmp_path / "out/index.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.locator(".outcome").count() == 7 + len(found.rules)
        assert not page.locator("details div").first.is_visible()
        page.locator("summary").first.click()
        assert page.locator("details div").first.is_visible()
