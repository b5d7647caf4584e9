"""Directions, limits from pairs, and criteria: on made-up tables, and in the built-in models."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import aes
from aes import AesError, Grader, Model
from aes.features.catalogue import CATALOGUE
from aes.files.sealing import seal_folder
from aes.grading import KINDS
from aes.grading.limits import Limit
from aes.pipeline.word_tables import WordTables

CRITERIA = {
    "en": ["position", "evidence", "development", "organisation", "vocabulary", "grammar", "conventions"],
    "zh": ["position", "evidence", "development", "organisation", "language"],
}


def cohort(size, seed=0):
    """Marks follow the words, and the working words only roughly. Worse spellers happen to do better."""
    random = np.random.default_rng(seed)
    words, working, spelling, chance = random.normal(size=(4, size))
    table = pd.DataFrame(
        {
            "words": 400 + 80 * words,
            "working_words": 200 + 40 * (words + 0.5 * working),
            "spelling_errors": 5 + spelling,
        }
    )
    return table, np.round(3.5 + words + 0.4 * spelling + 0.4 * chance).clip(1, 6)


def mean_change(grader, before, after):
    return (grader.predict_raw(after) - grader.predict_raw(before)).mean()


@pytest.mark.parametrize("kind", KINDS)
def test_more_misspellings_never_raise_a_score_whatever_the_marks_say(kind):
    table, marks = cohort(400)
    grader = Grader(kind).fit(table, marks)
    worse = table.assign(spelling_errors=table["spelling_errors"] + 1)
    assert (grader.predict_raw(worse) <= grader.predict_raw(table) + 1e-9).all()
    unknown = table.rename(columns={"spelling_errors": "hedges"})
    assert mean_change(Grader(kind).fit(unknown, marks), unknown, unknown.assign(hedges=9)) > 0.1


@pytest.mark.parametrize("kind", ["linear", "boosted"])
def test_a_limit_stops_empty_words_from_earning_marks_and_is_inherited(kind):
    (table, marks), (plain, _), (others, _) = cohort(150), cohort(60, seed=1), cohort(300, seed=2)
    limit = Limit("waffle", plain, plain.assign(words=plain["words"] * 1.4), "at most", 0.3)
    padded = others.assign(words=others["words"] * 1.4)
    assert mean_change(Grader(kind).fit(table, marks), others, padded) > 0.8

    held = Grader(kind, limits=[limit]).fit(table, marks)
    assert mean_change(held, others, padded) < 0.45
    assert held.score(*cohort(300, seed=3)) > 0.65
    heir = Grader(kind, prior=replace(held.fitted_, limits=(limit,))).fit(*cohort(50, seed=4))
    assert mean_change(heir, others, padded) < 0.45


def test_a_limit_that_is_met_changes_nothing():
    table, marks = cohort(150)
    limit = Limit("more", table, table.assign(words=table["words"] * 1.4), "at least", 0.1)
    free, held = (Grader(limits=limits).fit(table, marks) for limits in ([], [limit]))
    assert held.predict_raw(table) == pytest.approx(free.predict_raw(table), abs=1e-4)


def test_paragraph_features_count_as_typical_for_a_text_without_breaks():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"full_paragraphs": random.integers(1, 8, 99), "signal_no_paragraphs": 0})
    grader = Grader().fit(table, table["full_paragraphs"])
    one_block = pd.DataFrame({"full_paragraphs": [1, 1], "signal_no_paragraphs": [0, 1]})
    assert grader.predict(one_block).tolist() == [1, table["full_paragraphs"].median()]


def test_a_grader_that_learned_from_unbroken_text_reads_no_paragraph_feature():
    table, marks = cohort(99)
    table = table.assign(
        paragraph_length=table["words"], signal_no_paragraphs=(table["words"] > 300).astype(int)
    )
    assert "paragraph_length" not in Grader().fit(table, marks).design_


@pytest.mark.parametrize("language", CRITERIA)
def test_built_in_models_give_their_criteria_as_traits(language, example_scores):
    scored = next(each for each in example_scores if each.analysis.language == language)
    assert list(scored.traits) == list(scored.criteria) == CRITERIA[language]
    row = scored.row()
    for name, criterion in scored.criteria.items():
        assert row[f"score_{name}"] in np.arange(1, 5.5, 0.5)
        assert scored.explanation.values[f"criterion_{name}"] == pytest.approx(
            row[f"raw_score_{name}"], abs=1e-6
        )
        reasons = criterion.explanation
        assert reasons.base + sum(reasons.contributions.values()) == pytest.approx(criterion.raw_score)


@pytest.mark.parametrize("language", CRITERIA)
def test_no_built_in_reason_runs_backwards(language, example_table):
    table = example_table[example_table["language"] == language]
    for grader in Model.builtin(language).graders.values():
        fixed = table.copy().assign(
            **{name: grader.design(table)[name] for name in grader.columns if "criterion" in name}
        )
        before = grader.unscreened(fixed)
        for name in grader.columns:
            if (direction := CATALOGUE[name].direction) and name in fixed:
                moved = fixed.copy().assign(**{name: fixed[name] + direction * (fixed[name].std() + 0.01)})
                assert (grader.unscreened(moved) >= before - 1e-9).all(), name


@pytest.fixture(scope="module")
def saved(tmp_path_factory, examples):
    model = aes.train(examples / "class.csv")
    model.save(folder := tmp_path_factory.mktemp("saved") / "grader")
    return model, folder


def test_a_grader_from_few_marks_mostly_weighs_the_criteria_and_keeps_them_when_saved(saved, examples):
    model, folder = saved
    essays = list(aes.read_essays(examples / "class.csv"))
    fresh, loaded = (list(aes.score_essays(essays, each, explain=True)) for each in (model, folder))
    assert [each.row() for each in loaded] == [each.row() for each in fresh]
    assert list(loaded[0].criteria) == CRITERIA["en"] and not loaded[0].traits
    assert [limit.name for limit in Model.load(folder).grader.prior.limits] == [
        "no_breaks",
        "tight",
        "waffle",
    ]
    sizes = pd.DataFrame([each.explanation.contributions for each in loaded]).std()
    assert sizes.idxmax().startswith("criterion_")


def test_without_the_prior_a_grader_reads_no_criterion_and_no_proofreader(examples):
    grader = aes.train(examples / "class.csv", prior=False).grader
    assert not grader.criteria and "language" not in grader.groups and "quality" in grader.groups


def test_a_saved_grader_reads_its_own_word_tables_and_its_hash_covers_them(saved, examples, tmp_path):
    model, folder = saved
    loaded, essays = Model.load(folder), list(aes.read_essays(examples / "class.csv"))[:2]
    assert loaded.hash == model.hash and loaded.tables.folder == folder / "tables"

    shutil.copytree(folder / "tables", other := tmp_path / "tables")
    shutil.copy(WordTables.shipped("zh").folder / "syntax.txt.gz", other)
    tables = WordTables.sealed(other, seal_folder(other))
    changed = replace(loaded, own_tables=tables)
    assert changed.hash != loaded.hash
    assert (aes.score(essays, changed)["raw_score"] != aes.score(essays, loaded)["raw_score"]).all()

    shutil.copytree(folder, tmp_path / "edited")
    shutil.copy(other / "syntax.txt.gz", tmp_path / "edited" / "tables")
    with pytest.raises(AesError, match=r"syntax\.txt\.gz"):
        Model.load(tmp_path / "edited")


def test_marks_where_1_is_best_are_named_and_can_be_learned_as_grades(examples):
    essays = pd.read_csv(examples / "class.csv").assign(score=lambda frame: 7 - frame["score"])
    with pytest.raises(AesError, match="--scale '6<5<4<3'") as refusal:
        aes.train(essays)
    model = aes.train(essays, scale=str(refusal.value).split("'")[-2])
    assert aes.score(essays, model)["score"].astype(float).corr(essays["score"]) > 0.7
