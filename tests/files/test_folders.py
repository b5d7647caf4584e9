import os
import shutil
import zipfile

import pytest

from aes import AesError, read_essays, write_table
from aes.cli import main
from aes.files.replacement import replacing_folder


def fill(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"The essay in {name}.", "utf-8")
    return folder


def ids(*arguments, **options):
    return [essay.id for essay in read_essays(*arguments, **options)]


@pytest.fixture
def marks(tmp_path):
    def marks(names, sheet, **options):
        (tmp_path / "marks.csv").write_text(sheet, "utf-8")
        essays = read_essays(fill(tmp_path / "class", *names), scores=tmp_path / "marks.csv", **options)
        return {essay.id: essay.columns["score"] for essay in essays}

    return marks


def test_a_tree_is_read_in_natural_order_without_litter(tmp_path):
    fill(tmp_path, "10.txt", "9.TXT", "007.txt", "b/9.txt", "Ann v1.2.txt", "same.md", "same.txt")
    fill(tmp_path, ".DS_Store", "~$draft.docx", "._9.txt", "Thumbs.db", ".git/HEAD", "__MACOSX/a.txt")
    assert ids(tmp_path) == ["007", "9", "10", "Ann v1.2", "b/9", "same.md", "same.txt"]


def test_a_zip_reads_like_its_folder(tmp_path):
    folder = fill(tmp_path / "class", "1.txt", "b/李明.txt", ".DS_Store")
    archive = shutil.make_archive(tmp_path / "class", "zip", tmp_path, "class")
    assert [(e.id, e.text) for e in read_essays(archive)] == [(e.id, e.text) for e in read_essays(folder)]


@pytest.mark.parametrize("names", [["张伟"], ["李娜", "王芳", "陈静"]])
def test_a_zip_made_on_chinese_windows(tmp_path, names):
    with zipfile.ZipFile(stream := tmp_path / "a.zip", "w") as archive:
        for number in range(len(names)):
            archive.writestr(f"DIR_\\{number}___.txt", "Hi.")
    data = stream.read_bytes().replace(b"DIR_", "作文".encode("gbk"))
    for number, name in enumerate(names):
        data = data.replace(f"{number}___".encode(), name.encode("gbk"))
    stream.write_bytes(data)
    assert ids(stream) == names


def test_an_oversized_member_costs_only_itself(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.txt", "a" * 5_000_000)
        archive.writestr("small.txt", "Hi.")
    big, small = read_essays(tmp_path / "a.zip")
    assert "over the limit" in big.problem
    assert (small.text, small.problem) == ("Hi.", "")


@pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")
def test_links_and_pipes_neither_hang_nor_vanish(tmp_path):
    folder = fill(tmp_path / "class", "a.txt")
    (folder / "loop").symlink_to(folder)
    (folder / "more").symlink_to(fill(tmp_path / "elsewhere", "b.txt"))
    (folder / "gone.txt").symlink_to(tmp_path / "nothing")
    os.mkfifo(folder / "pipe.txt")
    assert {e.id: bool(e.problem) for e in read_essays(folder)} == {"a": 0, "gone": 1, "more/b": 0, "pipe": 1}


def test_inputs_with_the_same_names_are_told_apart(tmp_path):
    fill(tmp_path, "a/1.txt", "b/1.txt", "c/2.txt")
    assert ids([tmp_path / "a", tmp_path / "b"]) == ["a/1", "b/1"]
    assert ids([tmp_path / "a", tmp_path / "c"]) == ["1", "2"]


@pytest.mark.parametrize(("name", "separator"), [("marks.csv", ","), ("marks.txt", "\t")])
def test_a_marks_sheet_among_the_essays_is_named_and_kept(tmp_path, caplog, name, separator):
    sheet = fill(tmp_path, "a.txt") / name
    sheet.write_text(f"id{separator}score\na{separator}3\n")
    assert ids(tmp_path) == ["a"]
    assert f"{name} is left out" in caplog.text
    assert [essay.columns["score"] for essay in read_essays(tmp_path, scores=sheet)] == ["3"]


def test_a_form_above_an_essay_does_not_make_it_a_table(tmp_path, examples):
    (tmp_path / "a.txt").write_text("Name\tScore\nAnn\t5\n" + (examples / "essays/en-02.txt").read_text())
    assert ids(tmp_path) == ["a"]


def test_earlier_results_among_the_essays_are_no_input(tmp_path):
    fill(tmp_path, "a.txt")
    for _ in range(2):
        assert ids(tmp_path) == ["a"]
        write_table([{"id": "a", "score": 3, "raw_score": 3.1, "status": "scored"}], tmp_path / "scores.csv")
        write_table([{"format": 1, "id": "a", "text": "Hi.", "components": []}], tmp_path / "arguments.jsonl")
        with replacing_folder(tmp_path / "report", "report") as report:
            fill(report, "index.html")


def test_missing_and_empty_inputs_are_wrong_calls(tmp_path):
    with pytest.raises(AesError, match="no file or folder"):
        read_essays(tmp_path / "typo")
    with pytest.raises(AesError, match="no essays"):
        read_essays(tmp_path)


def test_marks_are_joined_however_the_file_is_named(marks):
    names = ["007.txt", "008.txt", "Ann Lee.txt", "b/Zoe\u0308.txt", "b/x.txt"]
    sheet = "File,Mark\n7,4/6\n8.0,0\nANN  LEE.docx,B+\nZoë,absent\nC:\\class\\b\\x.txt,3\n"
    assert marks(names, sheet) == {"007": "4/6", "008": "0", "Ann Lee": "B+", "b/x": "3", "b/Zoë": "absent"}


def test_a_name_finds_the_file_that_sets_it_apart(marks):
    files = ["Ann Lee - Essay (final)", "ben_o'neil", "Cy Fox_4711_upload", "01张三", "李四_作文"]
    others = ["Di Ray-Smith - Essay", "王五一", "Wei Li", "2-1"]
    names = ['"Lee, Ann"', "Ben O’Neil", "Cy Fox", "张三", "李四", "Di Ray", "王五", "Li Wei", "1-2"]
    sheet = "Name,Mark\n" + "".join(f"{name},{mark}\n" for mark, name in enumerate(names))
    joined = marks([f"{name}.txt" for name in files + others], sheet)
    assert joined == dict(zip(files, "01234", strict=True)) | dict.fromkeys(others, "")


def test_first_names_and_surnames_may_stand_apart(marks):
    sheet = "Surname,First name,Mark\nLee,Ann,4\nLee,Bo,2\n"
    assert marks(["Ann Lee.txt", "Lee, Bo.txt"], sheet) == {"Ann Lee": "4", "Lee, Bo": "2"}


def test_essays_are_picked_by_language_without_a_column(examples, tmp_path):
    folder = shutil.copytree(examples / "essays", tmp_path / "class")
    (folder / "scan.jpg").write_bytes(b"photo")
    assert ids(folder, where="language=zh") == ["scan", *(f"zh-0{n}" for n in range(1, 7))]
    assert ids(folder, where="language!=Chinese") == [*(f"en-0{n}" for n in range(1, 7)), "scan"]
    (trait := tmp_path / "marks.csv").write_text("id,language\nen-01,3\nzh-01,3\nzh-02,2\n")
    assert ids(folder, scores=trait, where=["language=3", "language=zh"]) == ["zh-01"]
    with pytest.raises(AesError, match="No essay has language=zh"):
        ids(folder / "en-01.txt", where="language=zh")
    with pytest.raises(AesError, match="--scores"):
        ids(folder, where="split=test")


@pytest.mark.parametrize("total", ["Total,,7", "Class average:,,3.5", ",平均分,3.5"])
def test_a_row_of_totals_is_no_essay(tmp_path, caplog, total):
    table = tmp_path / "class.csv"
    table.write_text(f"id,text,score\nMean,An essay.,3\nMax,,0\n7,Total,4\n{total}\n", "utf-8")
    assert ids(table) == ["Mean", "Max", "7"]
    assert "class.csv, line 5" in caplog.text


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_marks_under_an_unusual_name_are_asked_for(tmp_path, capsys, command):
    (table := tmp_path / "class.csv").write_text("id,text,Task 1\na,An essay.,3\n")
    assert main([command, str(table), "-o", str(tmp_path / "out")]) == 2
    assert "task_1. Name one with --score-column" in capsys.readouterr().err


def test_the_id_is_the_column_that_the_files_go_by(marks):
    assert marks(["李明.txt"], "学号,姓名,分数\n1,李明,4\n") == {"李明": "4"}
    assert marks(["李明.txt"], "ref,who,分数\n1,李明,4\n", id_column="Who") == {"李明": "4"}


def test_essays_without_marks_and_marks_without_essays_are_listed(marks, caplog):
    assert marks(["a.txt", "b.txt"], "id,score\na,1\nc,2\n") == {"a": "1", "b": ""}
    assert [message.partition(" without ")[2] for message in caplog.messages] == [
        "an essay (1): c",
        "a row in the sheet (1): b",
    ]


@pytest.mark.parametrize(
    ("names", "sheet", "cause"),
    [
        (["a/1.txt", "b/1.txt"], "id,score\n1,3\n", "fits both a/1 and b/1"),
        (["07.txt", "007.txt"], "id,score\n7,3\n", "fits both 007 and 07"),
        (["a.txt"], "id,score\na,3\na.txt,4\n", "line 2 and line 3 are both for a"),
        (
            ["Ann - draft.txt", "Ann - final.txt"],
            "id,score\nAnn,3\n",
            "fits both Ann - draft and Ann - final",
        ),
        (["a.txt"], "id,score\nb,3\n", "None of its rows"),
        (["a.txt"], "id,score\na,4,5\n", "line 2: The row has 3 cells"),
        (["a.txt"], "who,score\na,4\n", "who, score. Name one with --id-column"),
        (["1.txt", "2.txt"], "id,file,score\n1,2,3\n2,1,4\n", "Both id and file"),
    ],
)
def test_marks_are_never_joined_by_a_guess(marks, names, sheet, cause):
    with pytest.raises(AesError, match=cause):
        marks(names, sheet)


def test_the_prompt_may_be_typed_or_lie_among_the_essays(tmp_path):
    fill(tmp_path, "a.txt", "task.txt")
    assert [e.prompt for e in read_essays(tmp_path / "a.txt", prompt="Why walk?")] == ["Why walk?"]
    from_file = read_essays(tmp_path, prompt=str(tmp_path / "task.txt"))
    assert [(e.id, e.prompt) for e in from_file] == [("a", "The essay in task.txt.")]
    with pytest.raises(AesError, match="no file"):
        read_essays(tmp_path, prompt="tsak.txt")
