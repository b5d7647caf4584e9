"""The report's files, read without a browser."""

import re
from dataclasses import replace
from html import unescape

import pytest

import aes
from aes import AesError, Essay
from aes.cli import main
from aes.core.analysis import Analysis, SetAside
from aes.grading.scored import Explanation, Override, Scored
from aes.report.fragments import Fragments
from aes.report.reasons import reasons_for
from aes.report.wording import report_wording
from aes.report.writer import open_report


def write(folder, scores, language=None):
    with open_report(folder, language) as report:
        for scored in scores:
            report.add(scored)
    return [page.read_text("utf-8") for page in [folder / "index.html", *sorted(folder.glob("essays/*"))]]


def section(page, name):
    return re.search(rf'<section id="{name}">.*?</section>', page, re.DOTALL)[0]


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def test_the_command_writes_linked_pages_in_each_essays_language(examples, tmp_path):
    arguments = ["score", examples / "essays", "-o", tmp_path / "s.csv", "--report", tmp_path / "r"]
    assert main(list(map(str, arguments))) == 0
    pages = sorted((tmp_path / "r").rglob("*.html"))
    assert len(pages) == 13
    languages = [re.search(r'<html lang="(\w+)"', page.read_text("utf-8"))[1] for page in pages]
    assert languages == ["en"] * 6 + ["zh"] * 6 + ["en"]
    for page in pages:
        html = page.read_text("utf-8")
        for link in re.findall(r'<\w+ [^>]*?(?:href|src)="([^"]*)"', html):
            assert f'id="{link[1:]}"' in html if link.startswith("#") else (page.parent / link).is_file()


def test_the_printed_reasons_add_up_to_the_raw_score(example_scores, tmp_path):
    for scored, page in zip(example_scores, write(tmp_path / "r", example_scores)[1:], strict=True):
        cells = re.findall(r'<td class="number">(.*?)</td>', section(page, "reasons"))
        *parts, total = (round(100 * float(cell.replace("−", "-"))) for cell in cells)
        assert len(parts) > 2
        assert sum(parts) == total == round(100 * scored.raw_score)


def test_rounding_loses_no_hundredth_and_a_deduction_is_a_reason():
    contributions = {"words": 0.104, "sentences": 0.1, "claims": 0.004, "chains": 0.004, "commas": -0.016}
    values = dict.fromkeys(contributions, 2.0)
    explanation = Explanation(3.004, contributions, values, {"repeats": -0.5})
    reasons = reasons_for(explanation, values | {"words": 1.0})
    amounts = {reason.name: reason.amount for reason in reasons.rows}
    assert (reasons.base, reasons.total, amounts["repeats"]) == (3.0, 2.7, -0.5)
    assert sum(amounts.values()) == pytest.approx(-0.3)
    assert [detail.feature.name for detail in reasons.rows[0].details] == ["words"]
    assert (reasons.raised_by, reasons.lowered_by) == (["length"], ["repeats"])


def test_no_reason_contradicts_its_own_numbers():
    amount_value_typical = {
        "criterion_grammar": (0.4, 4.5, 3.5),
        "criterion_vocabulary": (-0.02, 3.6, 3.5),  # Above typical, yet it lowers the score.
        "spelling_errors": (-0.2, 3.0, 1.0),
        "idioms": (0.05, 2.0, 1.0),  # It pulls against its row.
        "grammar_slips": (-0.05, 0.0, 1.0),  # Fewer than typical, yet it lowers the score.
        "missing_capitals": (-0.05, 0.501, 0.5),  # As written, it is typical.
    }
    amounts, values, typical = (
        {name: own[n] for name, own in amount_value_typical.items()} for n in range(3)
    )
    reasons = reasons_for(Explanation(3.0, amounts, values), typical)
    assert [(row.name, row.amount, [each.feature.name for each in row.details]) for row in reasons.rows] == [
        ("criterion_grammar", 0.4, []),
        ("finer_language", -0.27, ["spelling_errors"]),
    ]


def test_every_row_and_weakness_has_its_words():
    say = report_wording("en")
    assert say["rows"].keys() - {"criteria"} == say["in_words"].keys()
    assert say["weaknesses"].keys() | {"go_further"} == say["feedback"]["targets"].keys()


def test_why_opens_with_two_sentences_and_the_criteria_and_folds_the_rest_away(example_scores):
    opening, folded = Fragments(example_scores[0], "en").why().split("<details>")
    assert re.search(r'class="in-short">([^<]*)', opening)[1].count(".") == 2
    assert "Evidence" in opening
    assert "Raw score" in folded


def test_fragments_need_no_inline_style_or_script(example_scores):
    for scored in (*example_scores, Scored(Essay("short", "<b>Hi</b>"), Analysis("not_an_essay"))):
        pieces = Fragments(scored, "zh")
        html = pieces.marked_text() + pieces.argument_map() + pieces.criteria() + pieces.why()
        assert "aes-text" in html
        assert not re.search(r"<style|<script|style=|<b>Hi", html)


def test_her_criterion_marks_stand_beside_the_machines_and_count_in_her_class(example_scores, tmp_path):
    def in_class(name, mark):
        essay = replace(example_scores[0].essay, columns={"class": name})
        return replace(example_scores[0], essay=essay, override=Override(None, None, "", {"evidence": mark}))

    one, two, five = (Override(str(mark), float(mark)) for mark in (1, 2, 5))
    index, page, *_ = write(tmp_path / "r", [in_class("9A", one), in_class("9A", five), in_class("9B", two)])
    machines = example_scores[0].criteria["evidence"].mark
    assert f"✎ 1 / 5 machine: {machines}" in words(section(page, "reasons"))
    assert "All classes 3 essays 9A 2 essays 9B 1 essay" in words(index)
    assert "Evidence 2.7 3.0 2.0" in words(index)


def test_least_certain_says_which_border_and_leaves_out_a_clear_mark(example_scores, tmp_path):
    def queue(raw):
        doubtful = replace(example_scores[0], flags=(), score=2.0, raw_score=raw, range=(2.0, 2.0))
        return words(section(write(tmp_path / "r", [doubtful] * 3)[0], "attention"))

    assert "Given 2, but on the border of 1 and 2" in queue(1.55)
    assert "on the border of 2 and 3" in queue(2.45)
    assert "Least certain" not in queue(2.05)


def test_what_to_reteach_counts_essays_and_quotes_them(example_scores, tmp_path):
    sound = example_scores[0]
    repeated = replace(
        sound.analysis, set_aside=(SetAside(*sound.analysis.argument.sentences[1], "repeated"),)
    )
    index = write(tmp_path / "r", [replace(sound, analysis=repeated)] * 3 + example_scores[6:7])[0]
    start, _ = sound.analysis.argument.sentences[1]
    assert "Text is repeated 3 essays · 75%" in words(section(index, "reteach"))
    assert sound.essay.text[start : start + 30] in words(section(index, "reteach"))


def test_chinese_pages_count_characters_warn_of_the_mark_and_give_reasons_in_chinese(
    example_scores, tmp_path
):
    [blank] = aes.score_essays([Essay("空", " ")])
    index, page, unscored = write(tmp_path / "r", [example_scores[6], blank])
    assert "这不是考试分数" in index
    assert "这不是考试分数" in section(page, "score")
    assert re.search(r"\d+ 字", words(page.partition("<header>")[2].partition("</header>")[0]))
    assert not re.search(
        "[a-z]{3}", words(re.search('<div class="notice">.*?</div>', unscored, re.DOTALL)[0])
    )
    assert "exam mark" not in write(tmp_path / "r", example_scores[:1])[0]


def test_ids_never_choose_a_path(example_scores, tmp_path):
    ids = ["../../up", str(tmp_path / "absolute"), "index", "CON", "a\udcff", "x" * 500, "Li", "li"]
    scores = [replace(example_scores[0], essay=replace(example_scores[0].essay, id=name)) for name in ids]
    write(tmp_path / "deep" / "r", scores)
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.html")}
    assert written == {"deep/r/index.html", *(f"deep/r/essays/0000{n}.html" for n in range(1, 9))}


def test_pages_are_written_as_scores_arrive_and_a_failed_run_leaves_the_old_report(example_scores, tmp_path):
    before = write(tmp_path / "r", example_scores[:1])
    with pytest.raises(KeyboardInterrupt), open_report(tmp_path / "r") as report:
        for scored in example_scores[:3]:
            report.add(scored)
        assert len(list(report.folder.glob("essays/*"))) == 2
        raise KeyboardInterrupt
    assert (tmp_path / "r" / "index.html").read_text("utf-8") == before[0]


def test_unscored_and_flagged_essays_come_first_until_a_person_marks_them(example_scores, tmp_path):
    scan = Scored(Essay("scan", ""), Analysis("unreadable", "It is a scan."))
    first, second, third = (replace(scored, flags=()) for scored in example_scores[:3])
    marked = Override("6", 6.0, "Fine work.")
    scores = [
        first,
        replace(second, flags=("off_topic",)),
        replace(third, flags=("off_topic",), override=marked),
        scan,
        replace(scan, essay=Essay("on paper", ""), override=marked),
    ]
    index, *pages = write(tmp_path / "r", scores)
    assert re.findall(r"essays/0000(\d)", section(index, "attention"))[:2] == ["4", "2"]
    assert not re.search(r"essays/0000[35]", section(index, "attention"))
    assert 'aria-label="6: 2 essays"' in index
    assert f"Teacher's mark 6 Machine's mark {third.mark} out of 6" in words(section(pages[2], "score"))
    assert "Fine work." in pages[2]
    assert "It is a scan." in pages[3]


def test_a_near_copy_found_later_reaches_the_page_already_written(example_scores, tmp_path):
    with open_report(tmp_path / "r") as report:
        for scored in example_scores[:3]:
            report.add(scored)
        report.flag_near_copy(0, 2)
    assert 'Compare it with <a href="../essays/00003.html">' in (tmp_path / "r/essays/00001.html").read_text(
        "utf-8"
    )
    assert "nearly the same" in section((tmp_path / "r/index.html").read_text("utf-8"), "attention")


def test_one_language_can_be_asked_for_and_both_have_every_word(example_scores, tmp_path):
    def keys(table):
        return {key: keys(v) for key, v in table.items()} if isinstance(table, dict) else type(table)

    assert keys(report_wording("en")) == keys(report_wording("zh"))
    index, page = write(tmp_path / "r", example_scores[:1], "zh")
    assert "班级报告" in index
    assert "为什么得这个分" in page
    with pytest.raises(AesError, match="en, zh"):
        write(tmp_path / "other", [], "fr")


def test_a_batch_with_no_score_at_all_still_has_a_class_page(tmp_path):
    index, _ = write(tmp_path / "r", [Scored(Essay("empty", " "), Analysis("blank", "It is blank."))])
    assert "1 essay: 0 scored, 1 not scored" in words(index)
