import os
import re
import shutil
import stat
import zlib
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aes
from aes.cli import main
from aes.mining.miner import Miner
from aes.pipeline import jobs, steps
from aes.pipeline.cache import Cache
from aes.pipeline.fingerprint import source_files

SHELF = "cached-features"


def entries(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def refuse(*_, **__):
    raise aes.AesError("computed again")


def test_a_record_comes_back_exactly(tmp_path):
    cache, vector = Cache(tmp_path), np.array([0.1, 2e-7], np.float16)
    cache.put(SHELF, "abcd", {"third": 1 / 3, "vector": vector})
    record = cache.get(SHELF, "abcd")
    assert record["third"] == 1 / 3
    np.testing.assert_array_equal(record["vector"], vector, strict=True)
    assert cache.get(SHELF, "abce") is None


def test_no_damaged_entry_is_ever_believed(tmp_path):
    cache, record = Cache(tmp_path), {"words": 412.0, "claims": 3.0}
    cache.put(SHELF, "abcd", record)
    (path,) = entries(tmp_path)
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place])
        assert cache.get(SHELF, "abcd") is None
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        assert cache.get(SHELF, "abcd") in (None, record)
    path.with_name("ce").write_bytes(whole)
    assert cache.get(SHELF, "abce") is None


def test_a_cached_run_gives_the_same_table_without_the_miner(example_essays, example_table, monkeypatch):
    monkeypatch.setattr(steps.Job, "run", refuse)
    monkeypatch.setattr(Miner, "fetch", refuse)
    pd.testing.assert_frame_equal(aes.feature_table(example_essays), example_table, check_exact=True)


def test_an_entry_with_every_group_serves_a_few(example_essays, empty_cache, monkeypatch):
    essays, groups = example_essays[:1], ["length", "support"]
    computed = aes.feature_table(essays, groups=groups)
    Cache().clear()
    aes.feature_table(essays)
    monkeypatch.setattr(steps.Job, "run", refuse)
    pd.testing.assert_frame_equal(aes.feature_table(essays, groups=groups), computed, check_exact=True)


@pytest.mark.parametrize("change", [{"prompt": "Are zoos cruel?"}, {"title": "Zoos"}, {"text": "It is so."}])
def test_whatever_bears_on_the_features_is_in_the_key(example_essays, example_table, monkeypatch, change):
    monkeypatch.setattr(steps.Job, "run", refuse)
    with pytest.raises(aes.AesError, match="computed again"):
        aes.feature_table([replace(example_essays[0], **change)])


def test_new_feature_code_recomputes_features_but_not_arguments(example_essays, example_table, monkeypatch):
    monkeypatch.setattr(jobs, "code_fingerprint", lambda: "the next release")
    monkeypatch.setattr(steps, "extract", lambda *_, **__: {"words": -1.0})
    monkeypatch.setattr(Miner, "mine", refuse)
    ((_, analysis),) = aes.analyse(example_essays[:1])
    assert analysis.features == {"words": -1.0}


def test_the_fingerprint_covers_all_the_code_that_features_are_computed_by():
    files = source_files("core", "stats", "languages", "screening", "features", "mining")
    code = "".join(path.read_text("utf-8") for path in files if path.stem != "__init__")
    imported = set(re.findall(r"from (aes\.[\w.]+) import", code))
    outside = {name for name in imported if Path(find_spec(name).origin) not in files}
    assert {"aes.core.document", "aes.mining.mined"} <= imported - outside
    assert all(name.startswith("aes.files") for name in outside), "Only reading files lies outside."


def test_changed_mining_code_mines_again(example_essays, example_table, monkeypatch):
    monkeypatch.setattr(jobs, "code_fingerprint", lambda: "a later release")
    monkeypatch.setattr("aes.pipeline.steps.mining_fingerprint", lambda: "a later release")
    monkeypatch.setattr(Miner, "mine", refuse)
    with pytest.raises(aes.AesError, match="computed again"):
        aes.feature_table(example_essays[:1])


def test_another_miner_mines_again(example_essays, example_table, tmp_path, monkeypatch):
    folder = shutil.copytree(Miner.builtin("en").folder, tmp_path / "miner")
    with (folder / "miner.json").open("a") as description:
        description.write(" ")
    monkeypatch.setattr(Miner, "mine", refuse)
    with pytest.raises(aes.AesError, match="computed again"):
        aes.feature_table(example_essays[:1], miner=folder)


def test_it_is_private_and_holds_no_text(example_essays, empty_cache):
    essay = example_essays[0]
    named = replace(essay, id="Zebulon", title="Quixotic", text=f"I am Xanthippe Okoro. {essay.text}")
    umask = os.umask(0)
    try:
        assert aes.feature_table([named]).status[0] == "ok"
    finally:
        os.umask(umask)
    assert len(entries(empty_cache)) == 2
    for path in [empty_cache, *empty_cache.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    stored = b"".join(zlib.decompress(path.read_bytes()) for path in entries(empty_cache)).decode().lower()
    assert not [word for word in ("zebulon", "quixotic", "xanthippe", essay.text[-30:]) if word in stored]


def test_a_cache_that_cannot_be_written_warns_once(example_essays, example_table, empty_cache, caplog):
    empty_cache.write_text("a file, where the folder should be")
    table = aes.feature_table(example_essays[:2])
    pd.testing.assert_frame_equal(table, example_table[:2], check_exact=True)
    assert caplog.text.count("Cannot write the cache") == 1


def test_clearing_leaves_the_users_files(empty_cache, capsys):
    Cache().put(SHELF, "abcd", {})
    (thesis := empty_cache / "thesis.docx").write_text("mine")
    assert main(["cache"]) == 0
    assert "1 entries" in capsys.readouterr().out
    assert main(["cache", "clear"]) == 0
    assert entries(empty_cache) == [thesis]
