"""What a student is told, and the sheets that say it."""

import csv
import re
from dataclasses import replace
from html import unescape

import pytest

import aes
from aes.cli import main
from aes.core.analysis import Analysis, Slip
from aes.grading.scored import Override
from aes.report.advice import Finding
from aes.report.gains import choose_targets
from aes.report.sheets import render_sheet

ADDED = "Last winter our caretaker counted forty broken lockers along the science corridor."


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html.partition("<body>")[2])).split())


def sheet(scored, **options):
    return render_sheet(scored, aes.feedback_for(scored), **options)


def run(*arguments):
    return main(list(map(str, arguments)))


def test_every_scored_essay_gets_a_strength_and_targets_that_quote_their_own_passages(example_scores):
    without_criteria = [replace(scored, criteria={}, traits={}) for scored in example_scores]
    without_argument = [
        replace(s, analysis=replace(s.analysis, argument=aes.Argument())) for s in example_scores
    ]
    for scored in (*example_scores, *without_criteria, *without_argument):
        feedback = aes.feedback_for(scored)
        assert feedback.language == scored.analysis.language
        assert feedback.strength
        assert 1 <= len(feedback.targets) <= 2
        assert len({remark.key for remark in feedback.remarks}) == len(feedback.remarks)
        for remark in feedback.remarks:
            passage = " ".join(scored.essay.text[slice(*remark.span)].split())
            assert passage.startswith(remark.quote.removesuffix("…"))


def test_targets_come_from_where_there_is_most_to_gain_by_her_marks_too(example_scores):
    def chosen(*at_the_top):
        hers = {
            name: Override("5", 5.0) if name in at_the_top else Override("1", 1.0) for name in scored.traits
        }
        return [
            each.kind
            for each in choose_targets(found, replace(scored, override=Override(None, None, "", hers)))
        ]

    scored = example_scores[0]
    kinds = ["weak_evidence", "no_evidence", "grammar"]
    found = [Finding(kind, 10 * n, 10 * n + 5) for n, kind in enumerate(kinds)]
    assert chosen("grammar") == ["weak_evidence", "grammar"]
    assert chosen("evidence", "development") == ["grammar", "weak_evidence"]
    found.append(Finding("copied", 90, 95))
    assert chosen("grammar") == ["copied", "weak_evidence"]


def test_a_teachers_edits_replace_and_remove_remarks_on_the_sheet(example_scores):
    scored = example_scores[0]
    feedback = aes.feedback_for(scored)
    edited = feedback.edited({feedback.strength.key: None, feedback.targets[0].key: "Ask <Mr Li>."})
    assert (edited.strength, edited.targets[0].span) == (None, feedback.targets[0].span)
    shown = words(render_sheet(scored, edited))
    assert "Ask <Mr Li>." in shown
    assert not any(old in shown for old in (feedback.targets[0].heading, feedback.strength.sentence, "★"))


def test_the_sheet_gives_her_marks_and_note_and_can_leave_marks_off(example_scores):
    hers = Override("2.5", 2.5, "See me.", {"evidence": Override("1", 1.0)})
    scored = replace(example_scores[0], override=hers)
    assert "Your teacher's mark 2.5 / 6" in words(sheet(scored))
    assert "Evidence 1 / 5" in words(sheet(scored))
    bare = words(sheet(scored, marks=False))
    assert "See me." in bare
    assert not re.search(r"2\.5|/ [56]", bare)


def test_a_story_that_the_teacher_must_mark_by_hand_shows_no_machine_mark(example_scores):
    story = replace(example_scores[0], flags=("not_an_argument",))
    assert not re.search("/ [56]", words(sheet(story)))
    assert "This reads like a story" in words(sheet(story))


def test_an_essay_without_a_score_gets_a_sheet_without_the_teachers_reason():
    scan = aes.Scored(aes.Essay("scan", ""), Analysis("unreadable", "It is a scan."))
    assert words(sheet(scan)).endswith("Please ask your teacher about it.")
    assert "Your teacher's mark 4" in words(sheet(replace(scan, override=Override("4", 4.0))))


def test_slips_are_underlined_and_the_essay_is_shown_whole(example_scores):
    scored = example_scores[0]
    start, end = re.search(r"(\w+)\W*$", scored.essay.text).span(1)
    html = sheet(replace(scored, analysis=replace(scored.analysis, slips=(Slip(start, end, "spelling"),))))
    writing = html.partition('<div class="writing"')[2].partition(">")[2]
    assert re.findall("<u [^>]*>(.*?)</u>", writing) == [scored.essay.text[start:end]]
    shown = unescape(re.sub(r'<span class="sign">.</span>|<[^>]*>', "", writing))
    assert shown.split() == scored.essay.text.split()


def test_a_second_draft_is_told_what_changed(example_scores):
    def changes(draft, text):
        [scored] = aes.score_essays([aes.Essay("a", text, drafts=("An older one.", draft))])
        return {remark.kind: remark for remark in aes.feedback_for(scored).changes}

    text = example_scores[0].essay.text.strip()
    assert changes(text, f"{text} {ADDED}")["added"].quote == ADDED
    assert "cut" in changes(f"{text} {ADDED}", text)
    assert list(changes(text, f"{text}\n")) == ["unchanged"]
    corrected = changes(f"{text} {ADDED.replace('broken', 'brokn')}", f"{text} {ADDED}")
    assert {"reworded", "fewer_slips"} <= set(corrected)
    assert "developing your ideas" in changes(text[: len(text) // 3], text)["better"].sentence
    assert list(changes("?", text)) == ["added"]


def test_chinese_length_is_in_characters_and_a_minimum_is_a_target(example_scores):
    scored = example_scores[6]
    count = int(re.fullmatch(r"(\d+) 字", aes.feedback_for(scored).length)[1])
    assert 0.9 < count / len(re.findall("[一-鿿]", scored.essay.text)) <= 1.01
    assert "too_short" not in [target.kind for target in aes.feedback_for(scored, min_length=count).targets]
    [short] = [t for t in aes.feedback_for(scored, min_length=count + 1).targets if t.kind == "too_short"]
    assert f"{count} 字（不计标点），要求不少于 {count + 1} 字" in short.sentence
    assert "不是考试分数" in sheet(scored)


def test_the_command_writes_sheets_that_name_nobody_else_and_link_nowhere(example_essays, tmp_path):
    names = {"../a": "Ann Lee", "index": "Bo Chen", "whole-class": "Cy Ray"}
    rows = [{"id": key, "name": name, "text": example_essays[0].text} for key, name in names.items()]
    aes.write_table(rows, tmp_path / "copies.csv")
    folder = tmp_path / "sheets"
    assert run("score", tmp_path / "copies.csv", "-o", tmp_path / "s.csv", "--feedback", folder) == 0
    assert "near_copy" in (tmp_path / "s.csv").read_text("utf-8")
    pages = {path.name: path.read_text("utf-8") for path in folder.glob("*.html")}
    named = {file: [name for name in names.values() if name in html] for file, html in pages.items()}
    assert named == {
        "_._a.html": ["Ann Lee"],
        "index_.html": ["Bo Chen"],
        "whole-class_.html": ["Cy Ray"],
        "whole-class.html": list(names.values()),
    }
    jargon = rf"<a |href|SHAP|[Rr]aw score|grader|nearly the same|{aes.Model.builtin('en').hash}"
    assert not any(re.search(jargon, html) for html in pages.values())


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--no-marks"], "Add --feedback"),
        (["--feedback", "f", "--min-length", "0"], "1 or more"),
        (["--report", "r", "--feedback", "r/f"], "a folder of their own"),
    ],
)
def test_options_that_cannot_work_are_refused(options, advice, examples, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert run("score", examples / "essays/en-01.txt", *options) != 0
    assert advice in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_gradebook_gets_the_same_feedback_as_the_sheet(examples, example_scores, tmp_path):
    (tmp_path / "book.csv").write_text("id,Mark (out of 6),Feedback\nen-01,,\n")
    filled = tmp_path / "filled.csv"
    assert run("score", examples / "essays/en-01.txt", "--fill", tmp_path / "book.csv", "-o", filled) == 0
    with filled.open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert row["Feedback"] == aes.feedback_for(example_scores[0]).as_text()
    assert "Next step: “" in row["Feedback"]
    returned = replace(example_scores[0], override=Override("4", 4.0, f"Good.\n{row['Feedback']}"))
    assert aes.feedback_for(returned).note == "Good."
