"""An output folder replaces only an unedited one of its kind, and no failure loses the earlier one."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from aes import AesError, Model
from aes.cli import main
from aes.files.replacement import MANIFEST, check_folder, replacing, replacing_folder
from aes.files.sealing import seal_folder
from aes.mining.miner import Miner

STORED = Path(__file__).parents[1] / "stored" / "format-1"
FILES_OF_RELEASE_0_1 = {
    "grader": ["model.json", "miner/miner.json"],
    "miner": ["miner.json"],
    "brat": ["annotation.conf", "a/b.txt", "a/b.ann"],
    "report": ["index.html", "essays/1.html"],
    "rules": ["index.html", "tree.svg", "essays.csv", "agreement.csv"],
    "evaluate": ["index.html", "predictions.csv", "agreement.csv"],
    "ablate": ["index.html", "predictions.csv", "ablation.csv"],
    "comparison": ["index.html", "edges.csv", "essays.csv"],
    "miner_evaluation": ["index.html", "summary.csv", "labels.csv"],
}


def write(path, text, kind="report"):
    with replacing_folder(path, kind) as folder:
        (folder / "empty").mkdir()
        (folder / "index.html").write_text(text)


@pytest.fixture
def grader(tmp_path):
    return shutil.copytree(STORED / "grader-zh", tmp_path / "g")


@pytest.mark.parametrize(
    "words",
    [
        "score essays/zh-01.txt --model {g} --report {g}",
        "score essays/zh-01.txt --model {g} --report {g}/miner",
        "score essays/zh-01.txt --report {g}",
        "evaluate class.csv --model {g} -o {g}",
        "rules class.csv --model {g} -o {g}",
        "compare class.csv -o {g}",
        "mine essays/zh-01.txt -o {g}",
    ],
)
def test_no_command_writes_over_a_grader(grader, examples, monkeypatch, words):
    before = seal_folder(grader)
    monkeypatch.chdir(examples)
    assert main([word.format(g=grader) for word in words.split()]) == 2
    assert seal_folder(grader) == before


@pytest.mark.parametrize("kind", FILES_OF_RELEASE_0_1)
def test_the_kind_of_a_folder_from_release_0_1_is_told_by_its_files(tmp_path, kind):
    for name in FILES_OF_RELEASE_0_1[kind]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / MANIFEST).write_text(json.dumps({"format": 1, "files": seal_folder(tmp_path)}))
    check_folder(tmp_path, kind)
    for other in FILES_OF_RELEASE_0_1.keys() - {kind}:
        with pytest.raises(AesError, match="would be lost"):
            check_folder(tmp_path, other)


def test_a_grader_that_was_read_gives_way_only_to_a_grader(grader):
    model = Model.load(grader)
    for name in "model.json", "prior.txt", "miner/tokenizer.json":
        with pytest.raises(AesError, match="is an input"), replacing(grader / name):
            pass
    for name in "second", "third":
        replace(model, name=name).save(grader)
        assert Model.load(grader).name == name


def test_an_open_model_never_mines_with_a_miner_that_was_saved_over_its_own(grader):
    opened = Model.load(grader)
    Model.load(STORED / "grader-en").save(grader)
    for part in "input_builder", "backend":
        with pytest.raises(AesError, match="replaced or changed"):
            getattr(opened.miner, part)


def test_a_model_checked_out_on_windows_is_the_same_model(grader, tmp_path):
    original = Model.load(STORED / "grader-zh")
    for path in [*grader.rglob("*.json"), *grader.rglob("*.txt"), grader / MANIFEST]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    model = Model.load(grader)
    assert (model.hash, model.miner.fingerprint) == (original.hash, original.miner.fingerprint)
    assert model.miner.fingerprint == json.loads((grader / "model.json").read_bytes())["miner"]
    assert model.packed() == original.packed()
    model.save(grader)


def test_weights_with_changed_line_ends_are_damaged(grader):
    weights = grader / "miner" / "weights.safetensors"
    weights.write_bytes(weights.read_bytes().replace(b"\n", b"\r\n"))
    with pytest.raises(AesError, match="damaged"):
        Miner.load(grader / "miner")


@pytest.mark.skipif(os.name == "nt", reason="needs links")
@pytest.mark.parametrize("edit", ["folder", "inner folder", "link", "dead link", "link for our file"])
def test_links_and_empty_folders_are_edits(tmp_path, edit):
    write(out := tmp_path / "out", "old")
    write(out, "old")
    if edit == "link for our file":
        (out / "index.html").rename(tmp_path / "kept.html")
        (out / "index.html").symlink_to(tmp_path / "kept.html")
    elif "link" in edit:
        (out / "mine").symlink_to(tmp_path / "nothing" if edit == "dead link" else tmp_path)
    else:
        (out / ("mine" if edit == "folder" else "empty/mine")).mkdir()
    with pytest.raises(AesError, match="would lose"):
        write(out, "new")


@pytest.fixture
def scanner(monkeypatch):
    """Makes the next renames to a path fail, as a virus scanner does."""

    def hold(path, times, error=PermissionError):
        failures, rename = iter(range(times)), Path.replace

        def held(source, destination):
            if destination == path and next(failures, None) is not None:
                raise error(13, "Access is denied")
            return rename(source, destination)

        monkeypatch.setattr(Path, "replace", held)
        monkeypatch.setattr("aes.files.replacement._RETRY_PAUSES", (0, 0))

    return hold


def test_a_rename_is_tried_again(tmp_path, scanner):
    write(out := tmp_path / "out", "old")
    scanner(out, 2)
    write(out, "new")
    assert [(path / "index.html").read_text() for path in tmp_path.iterdir()] == ["new"]


@pytest.mark.parametrize(
    ("times", "error", "raised"), [(3, PermissionError, AesError), (1, KeyboardInterrupt, KeyboardInterrupt)]
)
def test_the_earlier_folder_is_put_back(tmp_path, scanner, times, error, raised):
    write(out := tmp_path / "out", "old")
    scanner(out, times, error)
    with pytest.raises(raised):
        write(out, "new")
    assert list(tmp_path.iterdir()) == [out] and (out / "index.html").read_text() == "old"


def test_a_folder_that_cannot_be_put_back_is_kept_and_named(tmp_path, scanner):
    write(out := tmp_path / "out", "old")
    scanner(out, 99)
    with pytest.raises(AesError, match="is safe") as error:
        write(out, "new")
    (kept,) = tmp_path.iterdir()
    assert str(kept) in str(error.value) and (kept / "index.html").read_text() == "old"


def test_a_file_that_is_held_stays_as_it_was_until_it_is_let_go(tmp_path, scanner):
    (out := tmp_path / "out.txt").write_text("old")
    scanner(out, 5)
    with pytest.raises(AesError, match="Close any program"), replacing(out) as draft:
        draft.write_text("new")
    assert out.read_text() == "old"
    with replacing(out) as draft:
        draft.write_text("new")
    assert out.read_text() == "new"
