"""A mark reaches the right student, or the run stops."""

import pytest

from aes import AesError, read_essays


@pytest.fixture
def marks(tmp_path):
    def marks(essays, sheet):
        (tmp_path / "essays.csv").write_text(essays, "utf-8")
        (tmp_path / "marks.csv").write_text(sheet, "utf-8")
        joined = read_essays(tmp_path / "essays.csv", scores=tmp_path / "marks.csv")
        return [essay.columns["score"] for essay in joined]

    return marks


@pytest.mark.parametrize(
    ("essays", "sheet", "expected"),
    [
        (
            "Your name,Essay\nAnn,A.\nBob,B.\nCy,C.\n",
            "id,name,score\n1,Cy,1\n2,Ann,6\n3,Bob,4\n",
            ["6", "4", "1"],
        ),
        ("name,class,text\nSam,9A,A.\nSam,9B,B.\n", "name,class,score\nSam,Class 9b,2\n", ["", "2"]),
        (
            "学号,班级,作文\n1,一班,甲。\n1,二班,乙。\n",
            "学号,班级,分数\n1,二班,40\n1,一班,50\n",
            ["50", "40"],
        ),
        ("id,name,text\n7,Ann Lee,A.\n", 'id,name,score\n007,"Lee, Ann M.",5\n', ["5"]),
        ("name,text\nAnn Lee,A.\nAnn Wu,B.\n", "Surname,First name,Mark\nWu,Ann,2\nLee,Ann,3\n", ["3", "2"]),
        ("id,name,text\n1,Sam,A.\n2,Bo,B.\n", "id,name,score\n2,Bo,4\n3,Sam,6\n", ["", "4"]),
        ("name,text\nJosé Díaz,A.\n张伟,B.\n", "name,score\n张\u3000伟,2\nJose Diaz,5\n", ["5", "2"]),
        ("name,text\nThuy,A.\nThủy,B.\n", "name,score\nThủy,2\nThuy,5\n", ["5", "2"]),
        ("id,name,text\n1,Li Yang,A.\n2,Bo Wu,B.\n", "id,name,score\n1,Yang Li,5\n", ["5", ""]),
        ("name,text\nSam Lee,A.\nSam Ray,B.\n", "name,score\nSam,1\nSam Lee,2\nSam Ray,3\n", ["2", "3"]),
    ],
)
def test_each_mark_finds_its_student(marks, essays, sheet, expected):
    assert marks(essays, sheet) == expected


@pytest.mark.parametrize(
    ("essays", "sheet", "cause"),
    [
        ("text\nA.\nB.\n", "id,score\n1,3\n2,4\n", "row numbers need not be this sheet's ids"),
        ("id,name,text\n1,Ann,A.\n", "id,name,score\n1,Cy,3\n", "The id 1 is Cy here, but Ann"),
        ("name,class,text\nSam,9A,A.\nSam,9B,B.\n", "name,score\nSam,2\n", "fits both Sam and Sam"),
        ("name,text\nSam,A.\n", "name,class,score\nSam,9A,2\nSam,9B,5\n", "both for Sam"),
        ("id,name,text\n1,Li Yang,A.\n2,Yang Li,B.\n", "id,name,score\n1,Yang Li,5\n", "fits both 1 and 2"),
        ("id,name,text\n1,Ann,A.\n2,Ann Lee,B.\n", "id,name,score\n1,Ann Lee,5\n", "fits both 1 and 2"),
        ("name,text\nAnn Lee,A.\nAmy Lee,B.\nBo,C.\n", "name,score\nBo,2\nA. Lee,5\n", "Ann Lee and Amy Lee"),
        ("name,text\nSam Lee,A.\nSam Ray,B.\nBo,C.\n", "name,score\nBo,2\nSam,5\n", "Sam Lee and Sam Ray"),
    ],
)
def test_a_doubtful_join_stops_the_run(marks, essays, sheet, cause):
    with pytest.raises(AesError, match=cause):
        marks(essays, sheet)
