from dataclasses import replace

import pandas as pd
import pytest

import aes
from aes.cli import main
from aes.core.analysis import Analysis
from aes.files.essays import students_of
from aes.grading.model import Model
from aes.grading.scored import Override, Scored
from aes.scoring.overrides import Overrides


@pytest.fixture
def apply(example_scores, tmp_path):
    """The overrides that a sheet gives the example essays and an unreadable one, by id."""
    scores = [*example_scores, Scored(aes.Essay("007", ""), Analysis("unreadable", "It is a scan."))]

    def run(sheet, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_text(sheet, encoding)
        overrides = Overrides.read(tmp_path / "sheet.csv", students_of(scored.essay for scored in scores))
        return {s.essay.id: s.override for s in map(overrides.apply, scores) if s.override}

    return run


def test_the_output_keeps_both_marks_and_unknown_ids_are_reported(examples, example_scores, tmp_path, caplog):
    sheet, output = tmp_path / "sheet.csv", tmp_path / "scores.csv"
    sheet.write_text("id,score,note\nen-05.txt,6,Read it again\nen-99,2,\n")
    assert main(["score", str(examples / "essays"), "-o", str(output), "--overrides", str(sheet)]) == 0
    rows = pd.read_csv(output, index_col="id")
    assert list(rows.machine_score) == [scored.score for scored in example_scores]
    assert list(rows.index[rows.score != rows.machine_score]) == ["en-05"]
    assert list(rows.loc["en-05", ["score", "note"]]) == [6, "Read it again"]
    assert "en-99" in caplog.text


def test_sheets_as_people_type_them(apply):
    assert apply(
        "Class 9B;;\nFile;Mark;Comments\nEN-01.txt;5/6;\n7;2,0;On paper\nen-02;-;See me\nen-03;;\n"
    ) == {
        "en-01": Override("5", 5.0),
        "en-02": Override(None, None, "See me"),
        "007": Override("2", 2.0, "On paper"),
    }
    assert apply("编号,分数,评语\nzh-01,2分,结构清楚\n", "utf-16") == {
        "zh-01": Override("2", 2.0, "结构清楚")
    }
    assert apply("id,note\nen-01,Good\n") == {"en-01": Override(None, None, "Good")}


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("id,score\nen-01,7\n", "'7' for en-01 is not on the scale"),
        ("id,Mark (out of 20)\nen-01,4\n", "'4/20' for en-01 is not on the scale"),
        ("id,My mark,Teacher score\nen-01,4,5\n", "Several of its columns.*My mark, Teacher score"),
        ("id,score,machine_score,Hmm\nen-01,4,4,5\n", "would be lost: Hmm"),
        ("id,score\nzh-01,5\n", "'5' for zh-01 is not on the scale 1 to 3"),
        ("id,score\n007,55\n", "'55' for 007 is not on the scale"),
        ("id,score\nen-01,good\n", "empty the cell"),
        ("id,score\nen-01,4\nen-01.txt,5\n", "both for en-01"),
        ("id,my verdict,note\nen-01,4,Good\n", "no column for the corrected marks"),
        ("id,score,grader_hash\nen-01,4,0123abc\n", "another grader's scores"),
    ],
)
def test_a_doubtful_sheet_is_refused(apply, sheet, message):
    with pytest.raises(aes.AesError, match=f"sheet.csv: .*{message}"):
        apply(sheet)


@pytest.mark.parametrize("with_overrides", [False, True])
def test_in_an_edited_table_of_scores_only_the_changed_marks_are_a_persons(
    apply, example_scores, with_overrides
):
    table = pd.DataFrame(scored.row(with_overrides) for scored in example_scores)
    table.loc[table.id == "en-05", "score"] = 6
    assert apply(table.to_csv(index=False)) == {"en-05": Override("6", 6.0)}


def test_a_column_of_corrections_outranks_the_old_scores(apply):
    assert apply("id,score,override\nen-01,3,\nen-02,3,5\n") == {"en-02": Override("5", 5.0)}


def test_a_person_may_give_what_the_machine_cannot(apply):
    assert apply("id,My mark,Feedback\nen-01,0,Copied\nen-02,absent,\nen-03,4.5,\nen-04,not marked,\n") == {
        "en-01": Override("0", 0.0, "Copied"),
        "en-02": Override("absent", None),
        "en-03": Override("4.5", 4.5),
    }


@pytest.mark.parametrize("grader_is_gone", [False, True])
def test_stale_machine_marks_never_become_a_persons(apply, example_scores, grader_is_gone):
    """Since the table was written, each student has handed in what was then a neighbour's essay."""
    table = pd.DataFrame(scored.row() for scored in example_scores[:6])
    table["id"] = [*table.id[1:], table.id[0]]
    if grader_is_gone:
        table["grader_hash"] = "0123abc"
    assert apply(table.to_csv(index=False)) == {}
    table.loc[2, "score"] = mark = table.score[2] + 1
    assert apply(table.to_csv(index=False)) == {"en-04": Override(str(mark), mark)}


def test_columns_added_to_a_table_of_scores_count_with_marks_changed_in_place(apply, example_scores):
    table = pd.DataFrame(scored.row() for scored in example_scores[:3])
    table.loc[0, "score"] = 0
    table["My mark"], table["Feedback"] = ["", "2", ""], ["", "", "Good"]
    assert apply(table.to_csv(index=False)) == {
        "en-01": Override("0", 0.0),
        "en-02": Override("2", 2.0),
        "en-03": Override(None, None, "Good"),
    }


@pytest.mark.parametrize("option", ["--scores", "--overrides"])
def test_her_total_and_criteria_stay_hers(examples, tmp_path, option):
    builtin = Model.builtin("en")
    model = replace(builtin, graders={"score": builtin.grader, "Ideas": builtin.grader}, agreement={})
    (sheet := tmp_path / "marks.csv").write_text("id,score,ideas\nen-01,2,1\nen-02,,0\n")
    paths = [examples / "essays" / f"en-0{number}.txt" for number in (1, 2, 3)]
    if option == "--scores":
        rows = aes.score(aes.read_essays(paths, scores=sheet), model)
    else:
        rows = aes.score(paths, model, overrides=sheet)
    machines = list(aes.score(paths, model).score)
    assert list(rows.machine_score) == list(rows.machine_score_Ideas) == machines
    assert list(rows.score) == [2, *machines[1:]]
    assert list(rows.score_Ideas) == [1, 0, machines[2]]


def test_marks_on_another_scale_stand_beside_the_builtin_graders(examples, tmp_path, caplog):
    (sheet := tmp_path / "marks.csv").write_text("id,name,class,score\nen-01,Ann,9B,18\nen-02,Bo,9B,5\n")
    essays = aes.read_essays([examples / "essays" / f"en-0{number}.txt" for number in (1, 2)], scores=sheet)
    rows = aes.score(essays)
    assert list(rows.score) == list(rows.machine_score)
    assert rows[["name", "class", "given_score"]].to_numpy().tolist() == [
        ["Ann", "9B", "18"],
        ["Bo", "9B", "5"],
    ]
    assert "such as 18 are not on the built-in grader's scale" in caplog.text
