"""Accepting proposals, feedback, the downloads and the kept grader."""

import csv
import io
import zipfile

import aes
from aes.app.store.feedback import Editable


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def sheets_of(teacher):
    archive = zipfile.ZipFile(io.BytesIO(teacher.download("/feedback.zip")))
    return {name: archive.read(name).decode() for name in archive.namelist()}


def accept(teacher):
    return teacher.post(f"{teacher.path}/accept", with_doubtful="1", seen=teacher.seen("/finish"))


def test_a_proposal_becomes_a_mark_only_when_she_accepts_it(taught, class_marks):
    proposed = {entry.label: f"{entry.proposed:g}" for entry in taught.roll.proposed}
    book = "ID,Mark (out of 4),Feedback\n" + "".join(f"{label},,\n" for label in class_marks)
    assert taught.post(f"{taught.path}/gradebook", {"book.csv": book})["status"] == 200
    hers = {label: "" if label in proposed else mark for label, mark in class_marks.items()}
    before = rows_of(taught.download("/marks.csv"))
    assert {row["ID"]: row["Mark"] for row in before} == hers
    assert {row["ID"]: row["Proposal (not accepted)"] for row in before if not row["Mark"]} == proposed
    assert {
        row["ID"]: row["Mark (out of 4)"] for row in rows_of(taught.download("/gradebook/filled"))
    } == hers

    accept(taught)
    taught.wait()
    assert taught.roll.grader.marks == 10
    after = rows_of(taught.download("/marks.csv"))
    assert {row["ID"]: row["Mark"] for row in after if row["Given by"] == "Accepted proposal"} == proposed
    filled = rows_of(taught.download("/gradebook/filled"))
    assert {row["ID"]: row["Mark (out of 4)"] for row in filled} == hers | proposed
    assert all(row["Feedback"] for row in filled)
    taught.post(f"{taught.path}/withdraw")
    assert rows_of(taught.download("/marks.csv")) == before


def test_proposals_that_have_changed_unseen_are_not_accepted(taught):
    seen = taught.seen("/finish")
    taught.store.run("UPDATE proposals SET score = 5 - score")
    assert taught.post(f"{taught.path}/accept", seen=seen)["status"] == 409
    assert not taught.roll.accepted


def test_a_gradebook_that_does_not_fit_is_explained_without_options(few):
    few.mark("001", "3")
    for book, said in (
        ("ID,Essay 1,Essay 2\n001,,\n", "Type one of these headings: Essay 1, Essay 2"),
        ("ID,Mark (out of 20)\n001,\n", "out of 20, but this assignment is marked 1 to 4"),
        ("ID,Mark\nx,\n", "None of its rows matches"),
    ):
        error = few.post(f"{few.path}/gradebook", {"book.csv": book})["error"]
        assert said in error
        assert "--" not in error and ".aes-passing" not in error


def test_her_feedback_reaches_the_sheet_and_outlasts_a_new_analysis(few, class_files):
    few.mark("001", "3", "=1+1 <b>Well argued</b>")
    path, entry = f"{few.essay('001')}/feedback", few.entry("001")
    offered, seen = Editable.of(few.store, entry.id).offered, few.seen(path)
    edits = {
        f"sentence:{offered.strength.key}": "",
        f"sentence:{offered.targets[0].key}": "See me on Friday.",
    }
    assert few.post(few.path + path, seen=seen, **edits)["status"] == 200
    assert few.post(few.path + path, seen=seen, **dict.fromkeys(edits, "Other"))["status"] == 409
    sheet = sheets_of(few)["001.html"]
    assert "See me on Friday." in sheet
    assert "&lt;b&gt;Well argued" in sheet
    assert offered.strength.sentence[:25] not in sheet
    assert rows_of(few.download("/marks.csv"))[0]["Note"].startswith("'=1+1")

    path = f"{few.essay('001')}/text"
    few.post(few.path + path, seen=few.seen(path), text=class_files["009.txt"])
    few.wait()
    assert "See me on Friday." in sheets_of(few)["001.html"]
    assert few.entry("001").mark_text == "3"
    assert "text_changed" in few.roll.concerns[entry.id]


def test_a_kept_grader_gives_the_proposals_to_the_command_and_the_next_assignment(
    taught, class_essays, class_files, class_marks
):
    proposed = {entry.label: entry.proposed for entry in taught.roll.entries}
    taught.post(f"{taught.path}/keep")
    essays = [aes.Essay(essay.id, essay.text) for essay in class_essays]
    table = aes.score(essays, taught.store.graders / "Uniforms")
    assert dict(zip(table["id"], table["score"], strict=True)) == proposed

    taught.create(class_files, kind="kept", kept_grader="Uniforms")
    taught.mark_next(5, class_marks)
    assert len(taught.roll.proposed) == 19
    assert all(entry.proposed == proposed[entry.label] for entry in taught.roll.proposed)
