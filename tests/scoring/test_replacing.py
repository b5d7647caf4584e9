"""What `-o` may replace."""

import csv

import openpyxl
import pytest

from aes.cli import main

OUTPUTS = [
    ("score", ".csv"),
    ("score", ".xlsx"),
    ("score", ".jsonl"),
    ("features", ".tsv"),
    ("mine", ".jsonl"),
]


@pytest.fixture
def run(examples):
    essays = [examples / "essays" / f"en-0{number}.txt" for number in (1, 2, 3)]
    return lambda command, output, *more: main(list(map(str, [command, *essays, "-o", output, *more])))


def lose_the_record(table):
    """Release 0.1 kept none, and none goes with a table that is moved."""
    (record,) = table.parent.glob(".*-aes")
    record.unlink()


@pytest.mark.parametrize(("command", "suffix"), OUTPUTS)
def test_an_unedited_table_is_replaced_with_or_without_its_record(run, tmp_path, command, suffix):
    table = tmp_path / f"out{suffix}"
    assert run(command, table) == run(command, table) == 0
    lose_the_record(table)
    assert run(command, table) == 0


@pytest.mark.parametrize(("command", "suffix"), [pair for pair in OUTPUTS if ".xlsx" not in pair])
def test_an_edited_table_is_replaced_only_by_force(run, tmp_path, capsys, command, suffix):
    run(command, table := tmp_path / f"out{suffix}")
    table.write_bytes(edited := table.read_bytes().replace(b"en-02", b"Bo"))
    assert (run(command, table), table.read_bytes()) == (2, edited)
    assert "--force" in capsys.readouterr().err
    assert run(command, table, "--force") == 0
    assert b"en-02" in table.read_bytes()


@pytest.mark.parametrize("has_record", [True, False])
def test_a_table_of_another_kind_is_kept(run, tmp_path, has_record):
    run("features", table := tmp_path / "out.csv")
    if not has_record:
        lose_the_record(table)
    assert run("score", table) == 2


def test_a_teachers_workbook_is_kept(run, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["id", "score"])
    workbook.save(book := tmp_path / "gradebook.xlsx")
    before = book.read_bytes()
    assert (run("score", book), run("features", book), book.read_bytes()) == (2, 2, before)


@pytest.mark.parametrize("grader_is_gone", [False, True])
@pytest.mark.parametrize(
    ("column", "cell", "status"), [("score", "1", 2), ("Mine", "4", 2), ("id", "en-01", 0)]
)
def test_without_a_record_a_typed_mark_still_shows(run, tmp_path, column, cell, status, grader_is_gone):
    run("score", table := tmp_path / "out.csv")
    lose_the_record(table)
    with table.open(encoding="utf-8-sig", newline="") as stream:
        rows = [
            row | ({"grader_hash": "0123abc"} if grader_is_gone else {}) for row in csv.DictReader(stream)
        ]
    rows[0][column] = cell
    with table.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    assert run("score", table) == status


def test_without_a_record_her_marks_may_be_replaced_only_by_themselves(run, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("id,score,note\nen-01,1,Copied\n")
    run("score", table := tmp_path / "out.csv", "--overrides", sheet)
    lose_the_record(table)
    assert (run("score", table), run("score", table, "--overrides", sheet)) == (2, 0)
