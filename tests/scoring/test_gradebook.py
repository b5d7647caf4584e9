"""Marks filled into a copy of a teacher's gradebook."""

import zipfile
from dataclasses import replace

import openpyxl
import pytest

import aes
from aes.cli import main
from aes.grading.scored import Override


@pytest.fixture
def scores(example_scores):
    """Ann has 5, and Bo 3."""

    def student(name, number, mark):
        cells = {"name": name, "student_id": number, "platform": "moodle"}
        return replace(example_scores[0], essay=aes.Essay(name, "", columns=cells), score=mark)

    return [student("Ann Lee", "501", 5.0), student("Bo Diaz", "502", 3.0)]


@pytest.fixture
def fill(scores, tmp_path):
    def fill(text, name="book.csv", saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        output = tmp_path / f"filled-{name}"
        filled = aes.fill_gradebook(scores, tmp_path / name, output, **options)
        return output.read_bytes().decode(saved_as), filled

    return fill


SHEETS = {
    "moodle": '\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)",'
    '"Feedback comments"\n"Participant 502","Bo Diaz",Submitted,{bo},6.00,-,{well}\n'
    '"Participant 501","Ann Lee",Submitted,{ann},6.00,-,{well}\n"Participant 503","Cy Wu",No,,6.00,-,\n',
    "moodle in German": "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Feedback als Kommentar\n"
    'Teilnehmer/in501,Ann Lee,Ja,{ann},"6,00",{well}\nTeilnehmer/in502,Bo Diaz,Ja,{bo},"6,00",{well}\n'
    'Teilnehmer/in503,Cy Wu,Nein,,"6,00",\n',
    "canvas": "Student,ID,SIS Login ID,Section,Quiz (70),Essay (71),Final Score\r\n"
    ",,,,,Manual Posting,\r\n    Points Possible,,,,20.00,6.00,(read only)\r\n"
    '"Lee, Ann",501,al1,9b,17,{ann},85\r\n"Diaz, Bo",502,bd2,9b,9,{bo},45\r\n"Wu, Cy",503,cw3,9b,,,\r\n',
    "blackboard": "Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 6 Score] |1\t"
    "Essay [Total Pts: 6 Score] |2\tGrading Notes\tFeedback to Learner\tFeedback Format\n"
    "Lee\tAnn\tal1\t\t{ann}\t\t{well}\t\nDiaz\tBo\tbd2\t\t{bo}\t\t{well}\t\nWu\tCy\tcw3\t\t\t\t\t\n",
    "teams": "First Name,Last Name,Email Address,Our essay,Points,Feedback\n"
    "Ann,Lee,a@x.org,{ann},6,{well}\nBo,Diaz,b@x.org,{bo},6,{well}\nCy,Wu,c@x.org,,6,\n",
    "学习通": "作业成绩\n学号,姓名,班级,成绩（满分6）,评语\n501,Ann Lee,1班,{ann},{well}\n"
    "502,Bo Diaz,1班,{bo},{well}\n503,Cy Wu,1班,,\n",
    "her own": "Name;Year;Essay 2\nann lee;9;{ann}\nBo Diaz ;9;{bo}\nCy Wu;9;\n;;\nAverage;;\n",
}


@pytest.mark.parametrize("sheet", SHEETS.values(), ids=SHEETS)
def test_only_the_marks_and_the_feedback_change(fill, sheet):
    name, saved_as = ("book.xls", "utf-16") if "\t" in sheet else ("book.csv", "utf-8")
    copy, filled = fill(sheet.format(ann="", bo="", well=""), name, saved_as, feedback=lambda _: "Well done")
    assert copy == sheet.format(ann=5, bo=3, well="Well done")
    assert (len(filled.written), len(filled.without_essay), filled.without_row) == (2, 1, [])


def test_what_she_wrote_stays_and_the_missing_are_listed(fill):
    sheet = "name,mark,comment\nAnn Lee,2,Mine\nCy Wu,,\n"
    copy, filled = fill(sheet, feedback=lambda _: "Well done")
    assert copy == sheet
    assert (filled.kept, filled.without_essay, filled.without_row) == (["Ann Lee"], ["Cy Wu"], ["Bo Diaz"])


def test_her_corrections_go_in_and_her_note_stays_text(fill, scores):
    scores[0] = replace(scores[0], override=Override("4.5", 4.5, "=1+1; see me"))
    assert fill("name;mark;feedback\nAnn Lee;2;\n")[0] == 'name;mark;feedback\nAnn Lee;4,5;"\'=1+1; see me"\n'


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (
            "name,Grade,Maximum Grade\nAnn Lee,,100.00\n",
            "out of 100, but the grader marks on the scale 1 to 6",
        ),
        ("学生,ID,作文 (71)\n    可能得分,,100.00\nAnn Lee,501,\n", "out of 100"),
        ("name,Essay /20\nAnn Lee,\n", "out of 20"),
        ("name,mark\nAnn Lee,\nCy Wu,15\n", "line 3: The mark '15' is not on"),
        ("name,Essay 1,Essay 2\nAnn Lee,,\n", "--fill-column: Essay 1, Essay 2"),
    ],
)
def test_a_doubtful_gradebook_is_refused(fill, tmp_path, sheet, cause):
    with pytest.raises(aes.AesError, match=cause):
        fill(sheet)
    assert [path.name for path in tmp_path.iterdir()] == ["book.csv"]


def test_a_workbook_keeps_its_styles_formulas_and_other_sheets(scores, tmp_path):
    workbook = openpyxl.Workbook()
    for row in ["Year 9"], ["Name", "Essay 1", "Essay 2", "Sum"], ["Ann Lee", None, None, "=B3+C3"]:
        workbook.active.append(row)
    workbook.active["C3"].number_format = "0.0"
    workbook.create_sheet("Plans")["A1"] = "Poetry"
    workbook.save(book := tmp_path / "book.xlsx")
    aes.fill_gradebook(scores, book, copy := tmp_path / "filled.xlsx", column="essay 2")
    sheet = openpyxl.load_workbook(copy).active
    assert [cell.value for cell in sheet[3]] == ["Ann Lee", None, 5, "=B3+C3"]
    assert sheet["C3"].number_format == "0.0"
    before, after = zipfile.ZipFile(book), zipfile.ZipFile(copy)
    changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"xl/workbook.xml", "xl/worksheets/sheet1.xml"}
    with pytest.raises(aes.AesError, match=r"D3 .* holds a formula"):
        aes.fill_gradebook(scores, book, copy, column="Sum")


def test_the_command_fills_in_a_copy_and_never_the_gradebook(examples, example_scores, tmp_path, capsys):
    (book := tmp_path / "book.csv").write_text(sheet := "id,Mark\nen-01,\nen-02,1\nen-99,\n")
    command = ["score", str(examples / "essays"), "--model", "builtin", "--fill", str(book), "-o"]
    for _ in range(2):
        assert main([*command, str(tmp_path / "filled.csv")]) == 0
    assert (tmp_path / "filled.csv").read_text() == sheet.replace("01,", f"01,{example_scores[0].mark}")
    assert "Students without an essay (1): en-99" in capsys.readouterr().err
    assert (main([*command, str(book), "--force"]), book.read_text()) == (2, sheet)
