"""The grader as scikit-learn and a researcher use it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

import aes
from aes import AesError, Grader, Scale
from aes.grading import KINDS, storage
from aes.stats.near_copies import signature

NAMED_COLUMNS = "It passes a DataFrame of unnamed columns, which a grader never takes for features."
CANNOT_APPLY = {
    "check_sample_weights_pandas_series": NAMED_COLUMNS,
    "check_regressor_data_not_an_array": NAMED_COLUMNS,
    "check_sample_weight_equivalence_on_dense_data": "Weights are relative: a model's size and its folds "
    "follow the number of essays, which repeating rows would change.",
}


@parametrize_with_checks([Grader("linear", inner_folds=2)], expected_failed_checks=lambda _: CANNOT_APPLY)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def essays(count=60):
    random = np.random.default_rng(0)
    words = [random.integers(0, 5000, 80) for _ in range(count)]
    return pd.DataFrame(
        {
            "digest": [f"{n:03}" for n in range(count)],
            "signature": [signature(list(map(str, own))).hex() for own in words],
            "words": np.linspace(100, 700, count),
            "claims": random.random(count),
            "ngrams": [own.astype(np.uint32) % 300 for own in words],
        }
    )


@pytest.mark.parametrize("grades", ["FDCBA", "EDCBA", ["C", "C+", "B-", "B", "B+"], "差中良优"])
def test_a_fold_that_lacks_a_grade_numbers_the_others_as_all_folds_do(grades):
    table = essays(len(grades) * 12)
    marks = np.repeat(list(grades), 12)
    whole = Grader("linear", ["length"]).fit(table, marks).scale_
    for train, test in KFold(len(grades)).split(table):
        fold = Grader("linear", ["length"]).fit(table.iloc[train], marks[train])
        for grade in set(marks[train]) - {"F"}:
            assert fold.scale_.parse(grade) == pytest.approx(whole.parse(grade))
        assert np.isfinite(fold.score(table, marks)), marks[test][0]


def test_a_search_over_letter_marks_finds_the_telling_group():
    table, marks = essays(), ["F"] + ["D"] * 14 + ["C"] * 15 + ["B"] * 15 + ["A"] * 15
    splitter = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(Grader("linear"), {"groups": [["labels"], ["length"]]}, cv=splitter)
    assert search.fit(X=table, y=marks).best_params_ == {"groups": ["length"]}
    given = cross_val_predict(search.best_estimator_, table, marks, cv=splitter)
    assert abs(given.mean() - np.mean(["FDCBA".index(mark) + 1 for mark in marks])) < 0.15


@pytest.mark.parametrize("kind", KINDS)
def test_the_essays_that_weigh_more_decide(kind):
    table, rising = essays().rename(columns={"words": "commas"}), np.repeat([1, 2, 3, 4, 5], 12)
    trusted = np.arange(60) % 2 == 0
    marks = np.where(trusted, rising, 6 - rising)
    for rows, sign in ((trusted, 1), (~trusted, -1)):
        grader = Grader(kind).fit(X=table, y=marks, sample_weight=np.where(rows, 100, 1))
        assert sign * np.corrcoef(grader.predict_raw(table), rising)[0, 1] > 0.8
        assert grader.score(table, marks, sample_weight=rows) > 0.7
    without = Grader(kind).fit(table[trusted], marks[trusted]).predict_raw(table)
    assert Grader(kind).fit(table, marks, trusted).predict_raw(table) == pytest.approx(without)


def test_near_copies_change_nothing_that_a_grader_learns():
    table, marks = essays(), np.random.default_rng(1).integers(1, 6, 60)
    drafts = table.assign(digest=table["digest"] + "b", words=table["words"] - 5)
    drafts["signature"] = "0000" + drafts["signature"].str[4:]
    alone = Grader().fit(table, marks)
    both = Grader().fit(pd.concat([drafts, table]), np.r_[marks, marks])
    assert both.predict_raw(table) == pytest.approx(alone.predict_raw(table))
    assert both.fitted_.calibration.reach == alone.fitted_.calibration.reach
    assert both.fitted_.provenance.size == 60
    assert storage.unpack_graders(*storage.pack_graders({"score": alone.fitted_}))["score"].seen(drafts).all()


def test_only_the_own_columns_that_are_named_are_used():
    marks = np.random.default_rng(1).integers(1, 6, 60)
    table = essays().assign(metaphors=marks * 2.0, gender=marks)
    grader = Grader("linear", ["length"], own_features={"style": ["metaphors"]}).fit(table, marks)
    assert list(grader.design_) == ["words", "metaphors"]
    assert grader.score(table, marks) > 0.9
    with pytest.raises(AesError, match="lacks your own feature 'metaphors'"):
        grader.predict(essays())
    with pytest.raises(AesError, match="cannot be saved"):
        storage.pack_graders({"score": grader.fitted_})
    with pytest.raises(AesError, match="finite numbers"):
        grader.fit(table.assign(metaphors="many"), marks)
    with pytest.raises(AesError, match="another name"):
        Grader(own_features={"style": ["claims"]}).fit(table, marks)


def test_explanations_convert_for_shap(example_scores):
    english = [scored for scored in example_scores if scored.analysis.language == "en"]
    reasons = aes.to_shap(english)
    assert reasons.base_values + reasons.values.sum(axis=1) == pytest.approx([s.raw_score for s in english])
    assert reasons[0, "criterion_evidence"].data == english[0].criteria["evidence"].raw_score
    with pytest.raises(AesError, match="one grader"):
        aes.to_shap(example_scores)


@pytest.mark.parametrize(("scale", "full_marks"), [(None, None), (Scale(0, 60), 60)])
def test_a_saved_grader_knows_whether_its_top_is_full_marks(scale, full_marks):
    fitted = Grader("linear", scale=scale).fit(essays(), np.repeat([40, 45, 51], 20)).fitted_
    record, files = storage.pack_graders({"score": fitted})
    assert storage.unpack_graders(record, files)["score"].scale.full_marks == full_marks
    del record["graders"][0]["scale"]["top_is_known"]
    assert storage.unpack_graders(record, files)["score"].scale.full_marks is None
