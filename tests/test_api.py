"""The package as a notebook uses it."""

import inspect

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import aes
from aes.features.catalogue import names
from aes.grading.rubric import Criterion

QUICK = {"kind": "linear", "groups": ["length"]}


@pytest.fixture(scope="module")
def frame(session_cache, examples):
    """Shuffled, and with labels that repeat."""
    return (
        pd.read_csv(examples / "class.csv", dtype={"id": str})
        .sample(frac=1, random_state=0)
        .set_axis(list("abcdefghijkl") * 2)
    )


@pytest.mark.parametrize("name", aes.__all__)
def test_an_exported_name_describes_its_parameters_and_has_an_example(name):
    exported = getattr(aes, name)
    assert ">>>" in exported.__doc__
    if inspect.isfunction(exported):
        described = exported.__doc__.split("Parameters\n")[1].split("Examples\n")[0]
        assert [one for one in inspect.signature(exported).parameters if one not in described] == []


def test_results_keep_a_frames_index(frame):
    given = frame.assign(text=["", *frame["text"][1:]])
    evaluated, ablated = (
        aes.evaluate(given, gaming=0, **QUICK),
        aes.ablate(given, groups=["length", "support"], folds=2),
    )
    table, marks, _ = aes.marked_table(given)
    for rows in evaluated.predictions, ablated.predictions, table:
        assert rows["id"].astype(object).equals(given["id"][1:].astype(object))
    assert marks.tolist() == given["score"][1:].tolist()
    assert len(aes.Grader(prior=aes.Model.builtin("en").grader).fit(table, marks).explain(table)) == 23
    compared = aes.compare(given, permutations=9)
    assert set(compared.essays["id"].items()) < set(given["id"].items())
    for result in evaluated, ablated, compared:
        assert next(result.left_out["id"].items()) == ("a", given["id"].iloc[0])
    assert "QWK" in evaluated.page().lead


@pytest.mark.parametrize("function", [aes.mine, aes.analyse])
def test_mining_takes_a_series_of_texts(frame, function):
    assert [essay.text for essay, _ in function(frame["text"][:2])] == list(frame["text"][:2])


@pytest.mark.parametrize(
    "name", ["train", "evaluate", "ablate", "extract_rules", "compare", "feature_table", "mine", "analyse"]
)
def test_texts_given_as_paths_are_called_texts(name):
    with pytest.raises(aes.AesError, match="text"):
        getattr(aes, name)(["Schools should start later, because we are tired."])


def test_own_features_are_a_group_in_ablation_and_rules(frame, examples, tmp_path):
    hidden = np.arange(24) * 5 % 3 + 1
    given = frame.assign(score=hidden, metaphors=hidden * 10, gender=hidden)
    own = {"style": ["metaphors"], "size": lambda essay, argument: {"parts": len(argument.components)}}
    qwk = aes.ablate(given, own_features=own, **QUICK).table.set_index("features")["qwk"]
    assert qwk["all − style"] < 0.5 < 0.9 < qwk["style alone"]
    rubric = aes.Rubric("", (Criterion("length", {"words": 1}),))
    found = aes.extract_rules(given, groups=["length"], own_features=own, rubric=rubric, resamples=2)
    assert set(found.group_trees) == {"length", "style", "size"}
    assert "“metaphors” is more than" in aes.write_rules(found, tmp_path / "rules").html()
    with pytest.raises(aes.AesError, match="holds the marks"):
        aes.ablate(given, own_features={"style": ["Score"]})


def test_numeric_features_feed_any_estimator(frame):
    texts = pd.Series([None, *frame["text"][1:]], frame.index)
    features = aes.NumericFeatures(["length", "support"])
    table = features.fit_transform(texts)
    assert list(table) == list(features.get_feature_names_out()) == names(["length", "support"])
    assert table.index.equals(frame.index)
    assert table.iloc[0].isna().all()
    assert np.isfinite(table.iloc[1:]).all(axis=None)
    assert features.transform(frame.rename(columns={"text": "Essay"})).iloc[1:].equals(table.iloc[1:])
    pipeline = make_pipeline(features, SimpleImputer(), HistGradientBoostingRegressor(min_samples_leaf=3))
    given = cross_val_predict(pipeline.set_output(transform="pandas"), list(texts), frame["score"], cv=3)
    assert np.corrcoef(given, frame["score"])[0, 1] > 0.5


def test_the_transformers_take_own_features(frame):
    hidden = np.arange(24) * 5 % 3 + 1
    given = frame.assign(metaphors=hidden * 10, gender=hidden)
    own = {"style": ["metaphors"], "size": lambda essay, argument: {"letters": len(essay.text)}}
    numeric = aes.NumericFeatures(["length"], own_features=own).fit(given)
    table = numeric.transform(given)
    assert list(table) == [*names(["length"]), "metaphors", "size.letters"]
    assert table["size.letters"].tolist() == given["text"].str.len().tolist()
    assert list(numeric.transform(given[:1].assign(text=""))) == list(table)
    steps = aes.EssayFeatures(["length"], own_features=own), aes.Grader(own_features=own, **QUICK)
    pipeline = make_pipeline(*steps).fit(given, hidden)
    assert {"metaphors", "size.letters"} <= set(pipeline[-1].design_)
    whole = aes.feature_table(given, groups=["length"], own_features=own)
    assert pipeline.predict(given) == pytest.approx(pipeline[-1].predict(whole))


# scikit-learn's other checks feed arrays of random numbers, which are no essays.
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_valid_tag_types",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
    ],
)
@pytest.mark.parametrize("kind", [aes.EssayFeatures, aes.NumericFeatures])
def test_the_transformers_pass_the_checks_that_need_no_data(kind, check):
    getattr(estimator_checks, check)(kind.__name__, kind())
