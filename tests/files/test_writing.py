import csv
import json
import os
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from aes import AesError, read_essays, write_table
from aes.files.replacement import replacing, replacing_folder

AWKWARD = [
    "=1+1",
    "+A1",
    "-A1",
    "@SUM(1)",
    " =1+1",
    "'=1",
    "007",
    "#N/A",
    '作文, "好"\n。',
    "bell\x07",
    "_x0041_",
]
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX links, modes and limits")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl"])
def test_text_comes_back_as_it_was(tmp_path, suffix):
    write_table(
        ({"text": text} | {"id": n} for n, text in enumerate(AWKWARD)), path := tmp_path / f"a{suffix}"
    )
    assert [essay.text for essay in read_essays(path)] == AWKWARD


def test_excel_opens_a_csv_as_utf8_and_runs_nothing(tmp_path):
    write_table([{"=name": "=1+1", "mark": "-1", "raw": -0.5, "title": "作文"}], path := tmp_path / "a.csv")
    assert path.read_bytes() == "\ufeff'=name,mark,raw,title\r\n'=1+1,-1,-0.5,作文\r\n".encode()


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    frame = pd.DataFrame({"id": ["007"], "title": ["=1+1"], "raw": [3.1], "score": [np.nan]})
    write_table(frame, tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A2:D2"][0]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        ("007", "s"),
        ("=1+1", "s"),
        (3.1, "n"),
        (None, "n"),
    ]


def test_missing_values_and_standard_output(tmp_path, capsys):
    rows = [{"a": np.int64(1), "b": float("nan")}, {"b": pd.NA, "a": "=1"}]
    write_table(rows, None)
    assert list(csv.reader(capsys.readouterr().out.splitlines())) == [["a", "b"], ["1", ""], ["'=1", ""]]
    write_table(rows, tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text().splitlines()[0]) == {"a": 1, "b": None}


@pytest.mark.parametrize(
    ("name", "cause"), [("a.xlsx", "does not fit in Excel"), ("a.xls", ".csv, .tsv, .xlsx")]
)
def test_what_cannot_be_written_leaves_nothing(tmp_path, name, cause):
    with pytest.raises(AesError, match=cause):
        write_table([{"text": "a" * 40_000}], tmp_path / name)
    assert not list(tmp_path.iterdir())


@posix_only
def test_an_input_is_never_overwritten_under_any_name(tmp_path):
    (folder := tmp_path / "class").mkdir()
    (folder / "a.txt").write_text("Hi.")
    (folder / "marks.csv").write_text("id,score\na,3\n")
    (tmp_path / "link").symlink_to(folder / "a.txt")
    read_essays(folder)
    for path in folder / "marks.csv", folder / "../class/a.txt", tmp_path / "link":
        with pytest.raises(AesError, match="is an input"), replacing(path):
            pass
    with pytest.raises(AesError, match="is an input"), replacing_folder(folder, "report"):
        pass


@posix_only
def test_a_private_output_stays_private(tmp_path):
    (path := tmp_path / "a.csv").touch(0o600)
    write_table([{"id": 1}], path)
    assert path.stat().st_mode & 0o777 == 0o600


def write_folder(path, name):
    with replacing_folder(path, "report") as folder:
        (folder / name).write_text("ours")


def test_our_own_folder_is_replaced_whole_or_not_at_all(tmp_path):
    write_folder(path := tmp_path / "out", "old")
    with pytest.raises(FileNotFoundError):
        write_folder(path, "no/such/place")
    assert [file.name for file in path.glob("[!.]*")] == ["old"]
    write_folder(path, "new")
    assert [file.name for file in path.glob("[!.]*")] == ["new"]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("name", "cause"), [("a.ann", "has changed"), ("notes.txt", "is not part")])
def test_a_folder_with_the_users_work_in_it_is_kept(tmp_path, name, cause):
    write_folder(path := tmp_path / "out", "a.ann")
    (path / name).write_text("mine")
    with pytest.raises(AesError, match=f"{name}, which {cause}"):
        write_folder(path, "a.ann")
    assert (path / name).read_text() == "mine"


WRITER = """
import sys
from aes.files.table_writing import write_table
def rows():
    yield from [{"id": "x" * 100}] * 1000
    print("midway", flush=True)
    input()
write_table(rows(), sys.argv[1])
"""


def start_writer(path, before=""):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", before + WRITER, path], text=True, **pipes)


def test_a_killed_run_leaves_the_old_file_and_its_draft_is_cleared(tmp_path):
    (path := tmp_path / "a.csv").write_text("old")
    with start_writer(path) as writer:
        assert writer.stdout.readline() == "midway\n"
        writer.kill()
    assert (path.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)
    write_table([{"id": 1}], path)
    assert list(tmp_path.iterdir()) == [path]


def test_two_runs_at_once_both_write_whole_files(tmp_path):
    with start_writer(path := tmp_path / "a.csv") as writer:
        assert writer.stdout.readline() == "midway\n"
        write_table([{"id": 1}], path)
        assert len(path.read_bytes().splitlines()) == 2
        writer.communicate("\n")
    assert (writer.returncode, len(path.read_bytes().splitlines())) == (0, 1001)


@posix_only
def test_a_full_disk_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.csv").write_text("old")
    with start_writer(
        path, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999))"
    ) as writer:
        assert "File too large" in writer.communicate("\n")[1]
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
