import csv
import uuid
from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import aes
from aes import AesError
from aes.cli import main
from aes.features.catalogue import GROUPS, with_deep
from aes.mining import deep
from aes.mining.deep import DeepReader
from aes.mining.miner import Miner
from aes.pipeline import jobs, steps, workers

HERE = {"workers": 1}


@pytest.fixture(scope="module")
def essays(examples):
    """The example class, with marks that nothing in the texts explains."""
    listed = list(aes.read_essays([examples / "class.csv"]))
    marks = np.random.default_rng(0).permutation(np.resize(np.arange(1, 7), len(listed)))
    return [replace(essay, columns={"score": str(mark)}) for essay, mark in zip(listed, marks, strict=True)]


@pytest.fixture
def calls(monkeypatch, essays):
    """Stands in for the encoder with one that sees those marks, and counts what is asked of it."""
    made = Counter()

    def vector(self, document):
        made["vector"] += 1
        longest = max((sentence.text for sentence in document.sentences), key=len)
        [(seed, essay)] = [(seed, essay) for seed, essay in enumerate(essays) if longest in essay.text]
        return np.random.default_rng(seed).normal(float(essay.columns["score"]), 1, 768).astype(np.float32)

    monkeypatch.setattr(DeepReader, "vector", vector)
    monkeypatch.setattr(DeepReader, "fetch", lambda self: made.update(["fetch"]))
    own_part_of_the_cache = uuid.uuid4().hex
    for module in (jobs, steps):
        monkeypatch.setattr(module, "deep_fingerprint", lambda language: own_part_of_the_cache)
    return made


def test_a_deep_grader_learns_what_only_the_encoder_sees_and_names_it(essays, calls, tmp_path):
    plain = aes.train(essays, **HERE)
    assert not calls
    assert "deep" not in plain.groups

    aes.train(essays, deep=True, **HERE).save(tmp_path / "model")
    model = aes.Model.load(tmp_path / "model")
    assert plain.agreement["score"].qwk < 0.5 < 0.8 < model.agreement["score"].qwk
    assert model.grader.prior

    scores = list(aes.score_essays(essays, model, explain=True, **HERE))
    shares = [scored.explanation.contributions["deep_reading"] for scored in scores]
    assert np.corrcoef(shares, [float(essay.columns["score"]) for essay in essays])[0, 1] > 0.9
    for scored in scores:
        reasons = scored.explanation
        total = reasons.base + sum(reasons.contributions.values()) + sum(reasons.deductions.values())
        assert total == pytest.approx(scored.raw_score)
    assert calls == {"vector": len(essays), "fetch": 1}


def test_adding_the_group_mines_nothing_again_and_changes_no_other_feature(essays, calls, monkeypatch):
    plain = aes.feature_table(essays[:3], **HERE)
    monkeypatch.setattr(Miner, "mine", None)
    table = aes.feature_table(essays[:3], groups=with_deep(None), **HERE)
    assert table.drop(columns="deep_vector").select_dtypes("number").equals(plain.select_dtypes("number"))
    assert list(map(len, table["deep_vector"])) == [768] * 3

    aes.feature_table(essays[:3], groups=["length", "deep"], **HERE)
    aes.feature_table([replace(essay, prompt="Uniforms?") for essay in essays[:3]], groups=["deep"], **HERE)
    assert calls["vector"] == 3


def test_a_grader_reads_the_vectors_only_if_its_groups_allow(essays, calls):
    table, marks, _ = aes.marked_table(essays, groups=with_deep(None), **HERE)

    def learned(groups):
        return set(aes.Grader("linear", groups).fit(table, marks).fitted_.content)

    assert "deep_reading" in learned(None)
    assert "deep_reading" not in learned(GROUPS)
    assert learned(["length", "deep"]) == {"deep_reading"}


def test_a_model_of_another_encoder_has_another_hash_and_is_refused(essays, calls, tmp_path, monkeypatch):
    model = aes.train(essays, groups=["length"], deep=True, kind="linear", **HERE)
    model.save(tmp_path / "model")
    monkeypatch.setattr(deep, "WINDOW", 100)
    assert replace(model).packed()[0]["deep_encoder"]["name"] == "FacebookAI/roberta-base"
    with pytest.raises(AesError, match="train it again"):
        aes.Model.load(tmp_path / "model")
    other = replace(model).hash
    monkeypatch.undo()
    assert other != aes.Model.load(tmp_path / "model").hash


def test_the_studies_take_the_same_option(essays, calls):
    options = {"groups": ["length"], "deep": True, "kind": "linear", "folds": 3, **HERE}
    assert aes.evaluate(essays, gaming=0, **options).qwk > 0.7
    by_set = aes.ablate(essays, **options).table.set_index("groups")["qwk"]
    assert by_set["length"].max() < 0.5 < by_set["deep"].min()
    with pytest.raises(AesError, match="--model"):
        aes.evaluate(essays, model="builtin", deep=True)


@pytest.mark.parametrize("command", [aes.train, aes.evaluate, aes.ablate])
def test_a_tree_is_refused_before_anything_is_read(command, essays, calls):
    with pytest.raises(AesError, match="no use for --deep"):
        command(essays, deep=True, kind="tree")
    assert not calls


def test_the_score_is_exported_only_with_a_model_that_learned_it(essays, calls, tmp_path):
    output = tmp_path / "features.csv"
    with pytest.raises(AesError, match="aes train --deep"):
        aes.write_features(essays, output, groups=["deep"], **HERE)
    model = aes.train(essays[2:], groups=["content"], deep=True, kind="linear", **HERE)

    def exported(groups):
        aes.write_features(essays[:2], output, groups=groups, model=model, **HERE)
        return list(csv.DictReader(output.read_text("utf-8-sig").splitlines()))

    table = aes.feature_table(essays[:2], groups=model.groups, **HERE)
    expected = model.grader.design(table)["deep_reading"].tolist()
    assert [float(row["deep_reading"]) for row in exported(["deep"])] == pytest.approx(expected, abs=1e-3)
    assert "deep_reading" not in exported(None)[0]


def test_fewer_workers_start_when_each_must_hold_the_encoder(monkeypatch):
    monkeypatch.setattr(workers, "cpu_count", lambda: 16)
    monkeypatch.setattr(workers.psutil, "virtual_memory", lambda: SimpleNamespace(available=4e9))
    assert (workers.default_workers("cpu"), workers.default_workers("cpu", deep=True)) == (6, 3)


@pytest.mark.downloads
@pytest.mark.slow
def test_the_command_trains_and_scores_with_the_real_encoder(examples, tmp_path):
    model, output = str(tmp_path / "model"), tmp_path / "scores.csv"
    assert main(["train", str(examples / "class.csv"), "--deep", "-o", model]) == 0
    assert main(["score", str(examples / "class.csv"), "--model", model, "-o", str(output)]) == 0
    assert len(aes.Model.load(model).grader.content["deep_reading"].weights) == 768
    given = [float(row["raw_score"]) for row in csv.DictReader(output.read_text("utf-8-sig").splitlines())]
    marks = [float(essay.columns["score"]) for essay in aes.read_essays(examples / "class.csv")]
    assert np.corrcoef(given, marks)[0, 1] > 0.8
