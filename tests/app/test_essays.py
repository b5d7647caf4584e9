"""Getting essays in, and out again."""

import io
import zipfile

import pytest

from aes.app.store import uploads
from aes.app.store.database import FILE_NAME, Store
from aes.app.work.background import attempt
from aes.app.work.jobs import analysis_jobs
from aes.core.errors import AesError


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_files_a_folder_and_a_platforms_zip_are_read(teacher, class_files):
    one, two, three, four = list(class_files.values())[:4]
    moodle = zipped({"Cy Diaz_501_assignsubmission_file/essay.txt": three})
    teacher.create({"9B/Ann Lee.txt": one, "9B/王芳.txt": two, "9B/.DS_Store": "x", "download.zip": moodle})
    teacher.post(f"{teacher.path}/paste", student="Di", text=four)
    teacher.wait()
    found = {entry.who: entry.status for entry in teacher.roll.entries}
    assert found == dict.fromkeys(["Ann Lee", "王芳", "Cy Diaz", "Di"], "ok")
    assert not list(teacher.store.passing.iterdir())


def test_no_file_name_becomes_a_path(teacher, class_files, tmp_path):
    names = ["../../a.txt", f"{tmp_path}/b.txt", "..\\c.txt", "d" * 400 + ".txt"]
    teacher.create(zip(names, class_files.values(), strict=False))
    assert [entry.status for entry in teacher.roll.entries] == ["ok"] * 4
    assert not list(tmp_path.rglob("*.txt"))


def test_an_unreadable_file_says_what_to_do_and_can_be_replaced(teacher, class_files):
    teacher.create({"Ann.docx": b"PK broken", "Bob.txt": b"\0\xff\x01\x02" * 50, "Cy.zip": b"no"})
    listed = teacher.text(part="unreadable")
    assert "3 essays could not be read" in listed
    assert "--" not in listed
    assert ".aes-passing" not in teacher.text()
    for label, given in (
        ("Ann", {"text": class_files["001.txt"]}),
        ("Bob", {"files": {"b.txt": class_files["002.txt"]}}),
    ):
        path = f"{teacher.essay(label)}/text"
        assert teacher.post(teacher.path + path, seen=teacher.seen(path), **given)["status"] == 200
    teacher.wait()
    assert [entry.label for entry in teacher.roll.unreadable] == ["Cy"]


def test_a_download_that_is_given_again_adds_only_what_is_new(teacher, class_files):
    one, two, three, four = list(class_files.values())[:4]
    teacher.create({"Ann.txt": one, "Bob.txt": "", "Cy.txt": two})
    teacher.mark("Ann", "4")
    teacher.mark("Cy", "2")
    teacher.post(f"{teacher.path}/files", {"Ann.txt": one, "Bob.txt": three, "Cy.txt": four})
    teacher.wait()
    found = {entry.label: (entry.status, entry.mark_text) for entry in teacher.roll.entries}
    assert found == {"Ann": ("ok", "4"), "Bob": ("ok", None), "Cy": ("ok", "2"), "Cy (2)": ("ok", None)}
    assert "same_name" in teacher.roll.concerns[teacher.entry("Cy (2)").id]


def test_late_work_that_bears_on_an_earlier_decision_is_not_passed_over(teacher, class_files):
    teacher.create({"Ann.docx": b"broken", "Bob.txt": class_files["002.txt"]})
    teacher.mark("Ann", "absent")
    teacher.post(f"{teacher.path}/files", {"Ann.txt": class_files["001.txt"], "Bob.docx": b"broken"})
    teacher.wait()
    assert "text_changed" in teacher.roll.concerns[teacher.entry("Ann").id]
    assert [entry.label for entry in teacher.roll.unreadable] == ["Bob (2)"]


def test_a_near_copy_names_the_other_essay(few, class_files):
    few.post(f"{few.path}/paste", student="Copier", text=class_files["002.txt"] + " Thank you.")
    few.wait()
    assert "nearly the same as 002" in few.text(few.essay("Copier"), "concerns")


def test_an_essay_can_be_marked_before_it_is_analysed(few, class_files):
    few.post(f"{few.path}/paste", student="Late", text=class_files["004.txt"])
    assert "Analysed 3 of 4" in few.text()
    assert class_files["004.txt"][:40] in few.text(few.essay("Late"))
    assert few.mark("Late", "2")["status"] == 200


def test_a_stopped_analysis_says_why_and_can_be_taken_up(few, class_files):
    few.post(f"{few.path}/paste", student="Late", text=class_files["004.txt"])
    [job] = analysis_jobs(few.store, 1)
    job.give_up(attempt(lambda: 1 / 0))
    assert not analysis_jobs(few.store, 1)
    assert "ZeroDivisionError" in few.text()
    few.post(f"{few.path}/retry")
    few.wait()
    assert few.entry("Late").status == "ok"


def test_the_limits_on_an_upload_are_stated(few, monkeypatch):
    few.app.config["MAX_CONTENT_LENGTH"] = 1000
    answer = few.post(f"{few.path}/files", {"a.txt": "a" * 2000})
    assert (answer["status"], "5,000 files and 500 MB" in answer["error"]) == (413, True)
    monkeypatch.setattr(uploads, "MOST_FILES", 1)
    assert few.post(f"{few.path}/files", {"a.txt": "a", "b.txt": "b"})["status"] == 400


def test_deleting_an_assignment_leaves_none_of_its_text(few, class_files):
    few.mark("001", "3", "A private note")
    few.post(f"{few.path}/files", {"unread.txt": class_files["004.txt"]})
    assert few.post(f"{few.path}/delete")["status"] == 400
    few.post(f"{few.path}/delete", sure="1")
    left = b"".join(path.read_bytes() for path in few.store.folder.rglob("*") if path.is_file())
    for words in "A private note", class_files["001.txt"][:30], class_files["004.txt"][:30]:
        assert words.encode() not in left
    assert few.client.get(few.path).status_code == 404


def test_a_file_of_a_newer_format_or_a_damaged_one_is_left_alone(teacher, tmp_path):
    teacher.store.run("PRAGMA user_version = 99")
    with pytest.raises(AesError, match="format 99"):
        Store.open(teacher.store.folder)
    (damaged := tmp_path / FILE_NAME).write_text("Not a database, but long enough. " * 9)
    with pytest.raises(AesError, match="cannot be read"):
        Store.open(tmp_path)
    assert damaged.read_text().startswith("Not a database")
