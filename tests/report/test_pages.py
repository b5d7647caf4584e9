"""The report's files, read without a browser."""

import re
from dataclasses import replace
from html import unescape

import pytest

from aes import AesError, Essay
from aes.cli import main
from aes.core.analysis import Analysis
from aes.grading.scored import Explanation, Override, Scored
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
    assert (
        main(
            [
                "score",
                str(examples / "essays"),
                "-o",
                str(tmp_path / "s.csv"),
                "--report",
                str(tmp_path / "r"),
            ]
        )
        == 0
    )
    pages = sorted((tmp_path / "r").rglob("*.html"))
    assert len(pages) == 13
    languages = [re.search(r'<html lang="(\w+)"', page.read_text("utf-8"))[1] for page in pages]
    assert languages == ["en"] * 6 + ["zh"] * 6 + ["en"]
    for page in pages:
        html = page.read_text("utf-8")
        for link in re.findall(r'(?:href|src)="([^"]*)"', html):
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
    reasons = reasons_for(
        Explanation(3.004, contributions, values, {"repeats": -0.5}), values | {"words": 1.0}
    )
    amounts = {reason.group: reason.amount for reason in reasons.groups}
    assert (reasons.base, reasons.total, amounts["repeats"]) == (3.0, 2.7, -0.5)
    assert sum(amounts.values()) == pytest.approx(-0.3)
    assert [detail.feature.name for detail in reasons.groups[0].details] == ["words"]
    assert (reasons.raised_most, reasons.lowered_most) == (["length"], ["repeats"])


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
