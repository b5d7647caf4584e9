import io
import zipfile

import pytest

from aes import read_essays
from aes.languages.wording import translated

FIRST = "Cars should be banned from the centre of our town. " * 6
LAST = "Buses are cleaner and quieter than cars, so we need more of them. " * 6
RECEIPT = (
    "Name: {name}\r\nAssignment: Essay 1\r\n\r\nSubmission Field:\r\n{typed}\r\n"
    "\r\nComments:\r\nThere are no student comments for this assignment.\r\n\r\nFiles:\r\n"
)
NOTHING_TYPED = "There is no student submission text data for this assignment."


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.fixture(params=["as it comes", "unpacked"])
def download(tmp_path, request):
    def download(files, name="download", **options):
        (path := tmp_path / f"{name}.zip").write_bytes(zipped(files))
        if request.param == "unpacked":
            with zipfile.ZipFile(path) as archive:
                archive.extractall(path := tmp_path / name)
        return {essay.id: essay for essay in read_essays(path, **options)}

    return download


def student(essay):
    return tuple(essay.columns[cell] for cell in ("name", "class", "student_id", "late", "platform"))


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(download, joint):
    essays = download(
        {
            f"Ann Lee_501_assignsubmission_file{joint}essay.txt": LAST,
            f"Ann Lee_501_assignsubmission_onlinetext{joint}onlinetext.html": "<p>It is attached.</p>",
            f"Participant_502_assignsubmission_onlinetext{joint}onlinetext.html": "<p>One.</p><p>Two.</p>",
        },
        name="9B",
    )
    ann, blind = essays.values()
    assert (ann.id, ann.text, ann.flags) == ("Ann Lee_501", LAST, ())
    assert student(ann) == ("Ann Lee", "9B", "501", "", "moodle")
    assert (blind.text, blind.name) == ("One.\n\nTwo.", "")


def test_a_download_with_one_student(download):
    assert list(download({"Ann Lee_501_assignsubmission_file/essay.txt": LAST})) == ["Ann Lee_501"]


def test_canvas(download):
    essays = download(
        {
            "leeann_3101_9999_z.txt": FIRST,
            "leeann_LATE_3101_10000_a_b.txt": LAST,
            "diazbo_3102_text.html": "<h1>Essay 1: Bo Diaz</h1><div><p>Typed.</p></div>",
            "foxcy_3103_link.html": "<a href='http://a.example'>Click</a>",
            "LATE_anon_x7Kq2_10002_essay.txt": FIRST,
        }
    )
    ann, bo = essays["leeann_3101"], essays["diazbo_3102"]
    assert (ann.text, ann.drafts, student(ann)) == (LAST, (FIRST,), ("leeann", "", "3101", "yes", "canvas"))
    assert (bo.text, student(bo)) == ("Typed.", ("Bo Diaz", "", "3102", "no", "canvas"))
    assert "link" in essays["foxcy_3103"].problem
    assert student(essays["anon_x7Kq2"]) == ("", "", "x7Kq2", "yes", "canvas")


@pytest.mark.parametrize(
    "names",
    [
        ["essay_2024_101_ann", "essay_2024_102_bo"],
        ["essay_9_101_ann", "essay_9_102_bo"],
        ["essay_1_101_ann", "essay_2_102_bo", "essay_3_103_cy"],
        ["ann_12_20240901_essay", "bo_13_20240902_essay"],
        ["ann", "bo", "cy_12_345_essay"],
        ["2024001-张三/作文", "2024002-李四/作文"],
        ["Working files/a/b/c", "Working files/d/e/f"],
    ],
)
def test_the_ids_of_plain_folders_stay_as_they_are(download, names):
    essays = download({"notes/x.txt": FIRST} | {f"{name}.txt": FIRST for name in names})
    assert set(essays) == {"notes/x", *names}


def test_blackboard(download):
    ann, bo = "Essay_1_a_lee_attempt_2025-03-0", "Essay_1_bd2_attempt_2025-03-01-10-00-00"
    receipt = RECEIPT.format(name="Ann Lee (a_lee)", typed=NOTHING_TYPED)
    essays = download(
        {
            f"{ann}1-09-00-00.txt": receipt,
            f"{ann}1-09-00-00_z.txt": FIRST,
            f"{ann}2-08-00-00.txt": receipt,
            f"{ann}2-08-00-00_a.txt": LAST,
            f"{bo}.txt": RECEIPT.format(name="Bo Diaz (bd2)", typed="<p>One.</p><p>Two.</p>"),
        }
    )
    assert [(essay.text, essay.drafts, student(essay)) for essay in essays.values()] == [
        (LAST, (FIRST,), ("Ann Lee", "", "a_lee", "", "blackboard")),
        ("One.\n\nTwo.", (), ("Bo Diaz", "", "bd2", "", "blackboard")),
    ]


def test_teams(download):
    essays = download(
        {
            "9B - Student Work/Submitted files/Ann Lee/Cars/Version 2/essay.txt": FIRST,
            "9B - Student Work/Submitted files/Ann Lee/Cars/Version 10/essay.txt": LAST,
            "9B - Student Work/Working files/Ann Lee/Cars/essay.txt": "A start.",
            "9B - Student Work/Working files/Bo Diaz/Cars/essay.txt": FIRST,
        }
    )
    ann = essays["Ann Lee/Cars"]
    assert (ann.text, ann.drafts) == (LAST, ("A start.", FIRST))
    assert student(ann) == ("Ann Lee", "9B", "", "", "teams")
    assert "has not handed it in" in essays["Bo Diaz/Cars"].problem


def test_xuexitong(download):
    files = {"2024001-张三.zip": zipped({"作文/a.txt": LAST}), "2024002-李四.zip": b"cut short"}
    zhang, li = download(files, name="高一3班-议论文").values()
    assert (zhang.id, zhang.text) == ("2024001-张三", LAST)
    assert student(zhang) == ("张三", "高一3班", "2024001", "", "xuexitong")
    assert li.name == "李四"
    assert "压缩包已损坏" in translated(li.problem, "zh")


def test_a_draft_is_never_scored_in_place_of_an_unreadable_last_submission(download):
    (essay,) = download({"leeann_3101_90001_a.txt": FIRST, "leeann_3101_90002_a.pages": LAST}).values()
    assert essay.text == ""
    assert "a.pages: .pages files cannot be read" in essay.problem


@pytest.mark.parametrize(
    ("files", "flags", "problem"),
    [
        ({"a.txt": LAST, "a.html": f"<p>{LAST}</p>"}, (), ""),
        ({"a.txt": LAST, "chart.png": "x"}, ("several_files",), ""),
        ({"a.txt": LAST * 4, "sources.txt": FIRST}, ("several_files",), ""),
        ({"part1.txt": FIRST, "part2.txt": LAST}, (), "several documents: part1.txt, part2.txt"),
        ({"note.txt": "See my photo.", "page.jpg": "x"}, (), "It is a picture"),
    ],
)
def test_files_that_are_handed_in_together(download, files, flags, problem):
    folder = "Ann Lee_501_assignsubmission_file"
    (essay,) = download({f"{folder}/{name}": text for name, text in files.items()}).values()
    assert essay.flags == flags
    assert problem in essay.problem
    assert essay.text.startswith(LAST.strip()) == (not problem)


def test_downloads_in_one_input_are_told_apart(download):
    inner = zipped({"Ann Lee_501_assignsubmission_file/a.txt": LAST})
    essays = download({"9A.zip": inner, "9B.zip": inner})
    assert {id_: essay.class_name for id_, essay in essays.items()} == {
        "9A/Ann Lee_501": "9A",
        "9B/Ann Lee_501": "9B",
    }


@pytest.mark.parametrize(
    ("name", "sheet"),
    [
        ("leeann_3101_90011_a.txt", 'Student,ID,Score\n    Points Possible,,6\n"Lee, Ann",3101,5\n'),
        (
            "Ann Lee_501_assignsubmission_file_/a.txt",
            "Identifier,Full name,Grade\nParticipant 501,Ann Lee,5\n",
        ),
        (
            "Essay_al1_attempt_2025-03-01-10-00-00_a.txt",
            "Last Name,First Name,Username,Mark\nLee,Ann,al1,5\n",
        ),
    ],
)
def test_a_download_matches_its_platforms_sheet(download, tmp_path, name, sheet):
    (tmp_path / "sheet.csv").write_text(sheet)
    (essay,) = download({name: LAST}, scores=tmp_path / "sheet.csv").values()
    assert essay.columns["score"] == "5"
