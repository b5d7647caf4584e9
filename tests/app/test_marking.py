"""Marks, what the grader learns from them, and the queue for review."""

import pytest

from aes.app.scheme import Scheme
from aes.app.store import essays, marks
from aes.app.store.roll import OUT_OF_LINE
from aes.app.work import analysing, learning


def test_the_machines_mark_is_hidden_everywhere_until_she_has_given_hers(few):
    essay = few.essay("001")
    assert few.entry("001").proposed is not None
    assert "stays hidden" in few.text(essay, "machine")
    assert "Mark this essay first" in few.text(f"{essay}/why")
    assert not few.page().find_class("mark")
    assert not few.page(essay).find_class("verdict")
    assert few.download("/marks.csv").decode().splitlines()[1] == "001,,,,Not marked,,,"
    few.mark("001", "4")
    assert few.page(essay).find_class("verdict")
    assert "first guess" in few.text(essay, "machine")
    assert "The mark that stands is 4" in few.text(f"{essay}/why")


def test_ten_marks_bring_proposals_on_her_scale(teacher, class_files, class_marks):
    grades = {label: "DCBA"[int(mark) - 1] for label, mark in class_marks.items()}
    teacher.create(class_files, kind="grades", grades="A, B, C, D")
    teacher.mark_next(9, grades)
    assert not teacher.roll.proposed
    assert "very short" not in teacher.text("/review")
    teacher.mark_next(1, grades)
    shown = [mark.text_content().split() for mark in teacher.page().xpath("//span[@class='mark proposed']")]
    assert len(shown) == 14
    assert all(mark in "ABCD" and word == "proposal" for mark, word in shown)
    assert all(entry.mark_text == grades[entry.label] for entry in teacher.roll.hers)


def test_criteria_are_proposed_one_by_one_and_add_up(teacher, class_essays, class_files):
    teacher.create(
        class_files, kind="criteria", criterion=["Ideas", "语言", ""], criterion_out_of=["4", "5", ""]
    )
    assert "语言" in teacher.mark("001", ["3", ""])["error"]
    teacher.mark_next(
        10, {essay.id: [essay.columns["score"], essay.columns["score2"]] for essay in class_essays}
    )
    roll = teacher.roll
    assert len(roll.proposed) == 14
    for proposal in map(roll.proposal, roll.proposed):
        assert list(proposal.criteria) == ["Ideas", "语言"]
        assert sum(proposal.criteria.values()) == proposal.score
    assert "Ideas" in teacher.text(f"/essays/{roll.proposed[0].id}/why")
    assert teacher.download("/feedback.zip")


def test_marks_that_are_all_the_same_are_explained(teacher, class_files, class_marks):
    teacher.create(class_files)
    teacher.mark_next(10, dict.fromkeys(class_marks, "3"))
    assert not teacher.roll.proposed
    assert "all the same" in teacher.text()


def test_the_record_counts_only_what_was_proposed_before_each_first_mark(taught):
    assert "nothing to count yet" in taught.text("/learning", "closeness")
    one, other = taught.roll.proposed[:2]
    wrong = 1 if other.proposed > 2 else 4
    taught.mark(one.label, f"{one.proposed:g}")
    taught.mark(other.label, str(wrong))
    taught.wait()
    taught.mark(other.label, f"{other.proposed:g}")
    taught.wait()
    latest = marks.predictions(taught.store, taught.id)[-2:]
    assert [(each.given, each.predicted) for each in latest] == [(one.proposed,) * 2, (wrong, other.proposed)]
    assert "1 of 2the same as your mark" in taught.text("/learning", "closeness")


def test_a_mark_out_of_line_waits_in_review_until_she_confirms_it(teacher, class_files, class_marks):
    teacher.create(class_files)
    teacher.mark_next(24, class_marks)
    best = max(teacher.roll.entries, key=lambda entry: entry.raw_score)
    teacher.mark(best.label, "1")
    teacher.wait()
    assert teacher.roll.concerns[best.id] == [OUT_OF_LINE]
    assert "You gave 1. Your other marks suggest" in teacher.text("/review", "out_of_line")
    teacher.post(f"{teacher.path}/essays/{best.id}/checked")
    assert best.id not in teacher.roll.concerns
    assert teacher.entry(best.label).mark_text == "1"


def test_a_second_tab_is_told_what_it_would_replace(few):
    seen = few.seen(few.essay("001"))
    few.mark("001", "3", "From the first tab", seen)
    assert few.mark("001", "3", "From the first tab", seen)["status"] == 200
    refused = few.mark("001", "2", "From the second", seen)
    assert refused["status"] == 409
    assert "mark 3 and the note: From the first tab" in refused["error"]
    assert few.entry("001").mark_text == "3"
    few.mark("001", "2", "From the second", refused["seen"])
    assert (few.entry("001").mark_text, few.entry("001").note) == ("2", "From the second")


def test_marks_are_read_as_people_type_them(few):
    for typed in "5", "2.5", "three", "nan", "1e9", "-", "9" * 400, "":
        assert few.mark("001", typed)["status"] == 400, typed
    assert "Use 1 to 4" in few.mark("001", "7")["error"]
    for typed, kept in (
        (" ３ ", ("3", 3)),
        ("2/4", ("2", 2)),
        ("absent", ("absent", None)),
        ("", (None, None)),
    ):
        few.mark("001", typed)
        assert few.entry("001").mark[:2] == kept


@pytest.mark.parametrize(
    "fields",
    [
        {"name": " "},
        {"full_marks": "lots"},
        {"full_marks": "0"},
        {"full_marks": "7.3"},
        {"full_marks": "9" * 100},
        {"pass_mark": "11"},
        {"kind": "grades", "grades": "A"},
        {"kind": "grades", "grades": "A, a"},
        {"kind": "criteria", "criterion": ["Ideas", "ideas"], "criterion_out_of": ["5", "5"]},
        {"kind": "criteria", "criterion": ["Ideas", "Style"], "criterion_out_of": ["5", ""]},
        {"kind": "kept", "kept_grader": "../marking"},
    ],
)
def test_a_wrong_scheme_gets_a_message_and_makes_nothing(teacher, fields):
    answer = teacher.post("/assignments/new", **{"name": "A", "kind": "points", "full_marks": "10"} | fields)
    assert answer["status"] == 400
    assert "--" not in answer["error"]
    assert not teacher.store.all("SELECT * FROM assignments")


def test_grades_of_her_own_are_taken_best_first():
    assert Scheme.of_grades("Secure, Developing, Emerging").scale.labels == (
        "Emerging",
        "Developing",
        "Secure",
    )


def test_the_scale_can_change_only_if_her_marks_hold_on_it(few):
    few.mark("001", "4")
    settings = {"name": "Uniforms", "kind": "points", "seen": few.seen("/settings")}
    assert "4" in few.post(f"{few.path}/settings", full_marks="3", **settings)["error"]
    assert few.post(f"{few.path}/settings", full_marks="10", **settings)["status"] == 200
    assert few.post(f"{few.path}/settings", full_marks="20", **settings)["status"] == 409
    assert (few.roll.assignment.scheme.scale.maximum, few.entry("001").mark_text) == (10, "4")


def test_text_that_was_set_aside_can_be_restored(teacher, class_files):
    text = class_files["001.txt"]
    teacher.create({"Ann.txt": f"{text}\n\n{max(text.splitlines(), key=len)}"})
    entry, path = teacher.entry("Ann"), teacher.essay("Ann")
    assert teacher.roll.concerns == {entry.id: ["repeated"]}
    [form] = teacher.page(path).get_element_by_id("set-aside").forms
    teacher.post(form.action, **form.fields)
    teacher.wait()
    assert not teacher.roll.concerns
    assert teacher.entry("Ann").builtin_score != entry.builtin_score
    [form] = teacher.page(path).get_element_by_id("set-aside").forms
    teacher.post(form.action, **form.fields)
    teacher.wait()
    assert teacher.entry("Ann").builtin_score == entry.builtin_score


@pytest.mark.parametrize("module", [analysing, learning])
def test_work_on_a_text_that_has_been_replaced_meanwhile_is_dropped(few, monkeypatch, module):
    entry, score_essays = few.entry("001"), module.score_essays

    def replacing_meanwhile(*given, **options):
        essays.replace_text(few.store, entry.id, "Newer.", essays.get(few.store, entry.id).seen)
        return score_essays(*given, **options)

    few.store.run("DELETE FROM proposals")
    monkeypatch.setattr(module, "score_essays", replacing_meanwhile)
    if module is analysing:
        analysing.analyse_essays(few.store, [entry.id])
    else:
        learning.propose(few.store, few.id)
    assert (few.entry("001").status, few.entry("001").proposed) == ("waiting", None)


def test_the_deeper_reading_is_offered_with_its_size(few):
    assert " MB download" in few.text("/learning", "deep")


@pytest.mark.downloads
@pytest.mark.slow
def test_the_deeper_reading_takes_over_once_every_essay_has_been_read(teacher, class_files, class_marks):
    teacher.create(list(class_files.items())[:11])
    teacher.post(f"{teacher.path}/deep", deep="1")
    teacher.mark_next(10, class_marks)
    assert "use the deeper reading" in teacher.text("/learning", "deep")
    assert len(teacher.roll.proposed) == 1
    assert "proposal" in teacher.text(f"/essays/{teacher.roll.proposed[0].id}/why")


def test_a_refit_analyses_no_essay_again(teacher, class_files, class_marks, empty_cache, monkeypatch):
    teacher.create(list(class_files.items())[:11])
    monkeypatch.delattr("aes.pipeline.steps.Job.run")
    teacher.mark_next(10, class_marks)
    assert len(teacher.roll.proposed) == 1
