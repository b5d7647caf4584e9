import csv
import json
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest

from aes import AesError, Essay, read_essays

FIRST = 'Cars are bad, they say; "walk".\n\nSo we walk.'
EXPECTED = [("007", FIRST, "4.5"), ("8", "Buses are good.", "0")]


def contents(essays):
    return [(essay.id, essay.text, essay.columns.get("score")) for essay in essays]


@pytest.fixture
def table(tmp_path):
    def table(text, name="a.csv", saved_as="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return read_essays(tmp_path / name, **options)

    return table


@pytest.mark.parametrize(
    "layout",
    [
        "id,text,score\n007,{},4.5\n8,Buses are good.,0",
        'sep=;\r\nYear 9 "marks\r\n\r\n Essay ID ;FULL_TEXT;Mark (out of 6);\r\n'
        "007;{};4,5;\r\n;;;\r\n8;Buses are good.;0;\r\n",
        "分数\t学号\t作文\n4.5\t007\t{}\n\n分数\t学号\t作文\n0\t8\tBuses are good.\n",
        'id, essay, grade\r="007", {}, 4.5\r8, "Buses are good." , 0\r',
    ],
)
@pytest.mark.parametrize("saved_as", ["utf-8-sig", "utf-16"])
def test_tables_as_people_save_them(table, layout, saved_as):
    quoted = '"' + FIRST.replace('"', '""') + '"'
    assert contents(table(layout.format(quoted), saved_as=saved_as)) == EXPECTED


def test_json_lines_arrays_frames_and_essays(table):
    records = [
        {"ID": "007", "essay": FIRST, "score": 4.5},
        {"score": 0.0, "id": 8, "text": "Buses are good."},
    ]
    assert contents(table("\n\n".join(map(json.dumps, records)), "a.jsonl")) == EXPECTED
    assert contents(table(json.dumps(records, indent=1), "a.json")) == EXPECTED
    assert contents(read_essays(pd.DataFrame(EXPECTED, columns=["id", "Essay", "Mark"]))) == EXPECTED
    assert contents(read_essays([Essay(*row[:2], columns={"score": row[2]}) for row in EXPECTED])) == EXPECTED


def test_a_workbook_is_read_as_its_author_sees_it(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Instructions: mark out of 6"])
    for name, row in {
        "A": [7, FIRST, 4.5, "a remark"],
        "B": [8.0, "Buses are good.", 0],
        "Old": [9, "No.", 1],
    }.items():
        sheet = workbook.create_sheet(name)
        for cells in ["Marks"], [], ["id", "text", "score"], row:
            sheet.append(cells)
    workbook["A"]["A4"].number_format = "000"
    workbook["Old"].sheet_state = "hidden"
    workbook.save(tmp_path / "a.xlsx")
    assert contents(read_essays(tmp_path / "a.xlsx")) == EXPECTED


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    workbook = openpyxl.Workbook()
    for row in ["text", "prompt"], ["A.", "Cars"], ["B."], ["C."]:
        workbook.active.append(row)
    workbook.active.merge_cells("B2:B3")
    workbook.save(tmp_path / "a.xlsx")
    assert [essay.prompt for essay in read_essays(tmp_path / "a.xlsx")] == ["Cars", "Cars", ""]


def test_a_late_windows_character_in_a_tab_separated_text_file(table):
    rows = "".join(f"{n}\t{'It is what they think about it. ' * 20}\n" for n in range(300))
    last = '"Go," she said. It’s late.'
    essays = list(table(f"essay_id\tessay\n{rows}x\t{last}\n", "a.txt", "cp1252"))
    assert (len(essays), essays[-1].text) == (301, last)


@pytest.mark.parametrize(
    "text",
    [
        'id,text,score\n1,"Open,3\n2,Fine.,4\n',
        'id,text,score\n1,"Open,3\n2,"Fine, too.",4\n',
    ],
)
def test_an_unpaired_quote_never_swallows_rows(table, text):
    with pytest.raises(AesError, match="line 2 is not paired"):
        table(text)


@pytest.mark.parametrize(
    "text", ['id,text,score\n1,"Open,3\n2,Swallowed.,4\n3,Stray",5\n', 'text,score\n"Open,3\nStray",5\n']
)
def test_valid_csv_that_may_hide_rows_is_read_and_flagged(table, text):
    (essay,) = table(text)
    assert (essay.columns["score"], essay.flags) == ("5", ("merged_rows",))


def test_prose_is_not_taken_for_rows_or_cells(table):
    letter = "March 5, 2020\nMay 5,2020\nDear Sir,we object.\nAnn"
    assert [essay.text for essay in table(f'text,score\n"{letter}",3\n')] == [letter]
    assert [essay.text for essay in table("text\nYes, and no; maybe.\n")] == ["Yes, and no; maybe."]


def test_an_unquoted_line_break_never_cuts_an_essay_short(table):
    paragraph = "This paragraph is long enough to be taken for prose."
    with pytest.raises(AesError, match="Line 3 has too few cells"):
        table(f"id\ttext\n1\t{paragraph}\n{paragraph}\n", "a.tsv")


def test_a_broken_row_costs_only_itself_and_is_not_filtered_out(table):
    text = f"id,text,split\n1,Yes, and no,train\n2,{'a' * 200_000},train\n3,Hi.,train\n"
    essays = list(table(text, where="split=train"))
    assert [essay.problem[:20] for essay in essays] == ["The row has 4 cells ", "It is over the limit", ""]
    broken, whole = table('{"text": "Cut sho\n{"text": "Hi."}\n', "a.jsonl")
    assert ("JSON" in broken.problem, broken.source[-6:], whole.text) == (True, "line 1", "Hi.")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("id,words\n1,Hi.\n", {}, "id, words. Name one with --text-column"),
        ("id,text\n1,Hi.\n", {"text_column": "body"}, "no column 'body'"),
        ("id,text\n1,Hi.\n", {"id_column": "ref"}, "no column 'ref'"),
        ("essay,full_text\nHi.,Ho.\n", {}, "Both essay and full_text"),
        ("text,score,Score\nHi.,1,2\n", {}, "Two of its columns"),
        ("id,text\n", {}, "no rows"),
        ("text,split\nHi.,train\n", {"where": "set=train"}, "no column 'set'.*split"),
        ("text,split\nHi.,train\n", {"where": "split=dev"}, "split is one of: train"),
        ("text,split\nHi.,train\n", {"where": "train"}, "COLUMN=VALUE"),
        ("text\nHi.\n", {"language": "fr"}, "en, zh"),
    ],
)
def test_a_wrong_call_names_its_cause(table, text, options, cause):
    with pytest.raises(AesError, match=cause):
        table(text, **options)


def test_named_columns_win_and_every_column_is_found_in_any_case(table):
    (essay,) = table(
        "Ref,id,text,Draft 2,ELL Status\nx,1,Old.,New.,Yes\n", id_column="ref", text_column="draft 2"
    )
    assert (essay.id, essay.text, essay.columns["ELL status"], essay.columns["ell_status"]) == (
        "x",
        "New.",
        "Yes",
        "Yes",
    )


def test_of_two_possible_marks_neither_is_guessed(table):
    (essay,) = table("text,grade,mark\nHi.,9,4\n")
    assert "score" not in essay.columns


@pytest.mark.parametrize(
    ("where", "ids"),
    [("Split=TRAIN", "1"), ("split=train,dev", "12"), ("split!=dev", "13"), (["split!=dev", "fold=1"], "3")],
)
def test_where_picks_rows(table, where, ids):
    essays = table("text,split,fold\nA.,train,0\nB.,dev,1\nC.,test,1.0\n", where=where)
    assert ([essay.id for essay in essays], len(essays)) == (list(ids), len(ids))


def test_repeated_ids_are_numbered(table, caplog):
    assert table("id,text\n1,A.\n1,B.\n1 (2),C.\n1,D.\n").ids() == ["1", "1 (2)", "1 (2) (2)", "1 (3)"]
    assert "came twice" in caplog.text


def test_a_sheet_replaces_a_tables_own_marks_wholly(table, tmp_path):
    (tmp_path / "marks.csv").write_text("id,score\n1,5\n")
    assert contents(table("id,text,score\n1,A.,1\n2,B.,2\n", scores=tmp_path / "marks.csv")) == [
        ("1", "A.", "5"),
        ("2", "B.", ""),
    ]


def test_languages_and_prompts_as_people_type_them(table, tmp_path, caplog):
    text = "text,language,prompt\nA.,English,Cars\nB.,zh-TW,cars.\nC.,4,Buses\n"
    assert [(e.language, e.prompt) for e in table(text)] == [("en", "Cars"), ("zh", "Cars"), (None, "Buses")]
    (tmp_path / "prompts.csv").write_text("prompt,wording\nCARS,Ban cars?\n")
    essays = table(text, prompt=tmp_path / "prompts.csv", language="en")
    assert [(e.language, e.prompt) for e in essays] == [
        ("en", "Ban cars?"),
        ("en", "Ban cars?"),
        ("en", "Buses"),
    ]
    assert "without a wording in the sheet (1): Buses" in caplog.text


def test_a_table_is_never_held_in_memory(tmp_path, example_essays):
    with (path := tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(
            [("id", "text"), *((n, example_essays[0].text * 4) for n in range(1000))]
        )
    read_essays(path)  # Imports are not what is measured.
    tracemalloc.start()
    count = sum(1 for _ in read_essays(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < path.stat().st_size / 4) == (1000, True)


def save_workbook(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def test_no_sheet_or_cell_of_essays_is_passed_over(tmp_path):
    path = save_workbook(
        tmp_path / "a.xlsx",
        A=[["name", "essay", "mark"], ["Ann", "Whole.", 4]],
        B=[["response", "student"], ["Whole too.", "Bo"]],
        Spilled=[["name", "essay"], ["Cy", "It starts here", "and goes on here."]],
        Bare=[["Di", "An essay under no heading. " * 10]],
    )
    ann, bo, cy, bare = read_essays(path)
    assert [(essay.name, essay.text) for essay in (ann, bo)] == [("Ann", "Whole."), ("Bo", "Whole too.")]
    assert "cells that have no heading" in cy.problem
    assert "The sheet Bare has long texts" in bare.problem


@pytest.mark.parametrize(("value", "number_format"), [(0.85, "0%"), (85, '0"%"'), (85, r"0\%")])
def test_a_percentage_is_read_as_it_is_shown(tmp_path, value, number_format):
    workbook = openpyxl.load_workbook(
        save_workbook(tmp_path / "a.xlsx", A=[["text", "score"], ["A.", value]])
    )
    workbook["A"]["B2"].number_format = number_format
    workbook.save(tmp_path / "a.xlsx")
    assert contents(read_essays(tmp_path / "a.xlsx")) == [("1", "A.", "85%")]


def test_an_opendocument_spreadsheet(tmp_path):
    def row(*cells):
        paragraphs = ("".join(f"<text:p>{line}</text:p>" for line in cell.split("\n")) for cell in cells)
        tagged = (
            f'<table:table-cell office:value-type="string">{cell}</table:table-cell>' for cell in paragraphs
        )
        return f"<table:table-row>{''.join(tagged)}</table:table-row>"

    rows = "".join(row(*cells) for cells in [("id", "text", "score"), *EXPECTED])
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<body><table:table table:name="A">{rows}</table:table></body>')
    assert contents(read_essays(tmp_path / "a.ods")) == EXPECTED


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>Tom &amp; Jo.</p><p><span style='color:red'>Yes.</span></p>", "Tom & Jo.\n\nYes."),
        ("If x < y, then y > x.", "If x < y, then y > x."),
    ],
)
def test_html_in_a_cell_is_read_as_html(table, cell, text):
    assert [essay.text for essay in table(f'id,text\n1,"{cell}"\n')] == [text]
