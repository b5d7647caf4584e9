import doctest

import lightgbm
import numpy as np
import pandas as pd
import pytest
import shap
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from aes import AesError, Grader, Scale
from aes.features.content import ContentScores
from aes.grading import KINDS, grader, marks, scale
from aes.grading.calibration import Calibration
from aes.grading.forest import Forest
from aes.stats.metrics import qwk


def cohort(size, seed=0, noise=0.5):
    """Marks from 1 to 6 that follow length, claims and one telling word. The other columns are noise."""
    random = np.random.default_rng(seed)
    words, claims, telling = random.normal(size=(3, size))
    table = pd.DataFrame(
        {
            "digest": [f"{seed}-{n}" for n in range(size)],
            "words": np.round(400 + 80 * words),
            "claims": np.round(5 + 1.5 * claims).clip(0),
            "commas": random.random(size),
            "hedges": random.random(size),
            "ngrams": [
                np.r_[random.integers(10, 200, 20), [7] * int(t > 0)].astype(np.uint32) for t in telling
            ],
        }
    )
    quality = 0.6 * words + 0.7 * claims + 0.4 * np.sign(telling) + noise * random.normal(size=size)
    return table, np.round(3.5 + quality).clip(1, 6)


@pytest.fixture(scope="module")
def unseen():
    return cohort(1500, seed=1)


@pytest.fixture(scope="module", params=KINDS)
def fitted(request):
    return Grader(request.param).fit(*cohort(600))


@pytest.fixture(scope="module")
def prior():
    return Grader().fit(*cohort(600, seed=2)).fitted_


def test_it_learns_and_gives_every_grade_about_as_often_as_people(fitted, unseen):
    table, people = unseen
    given = fitted.predict(table)
    assert qwk(people, given) > 0.65
    assert abs(given.mean() - people.mean()) < 0.15
    for grade in (1, 6):
        assert 1 / 3 < (given == grade).mean() / (people == grade).mean() < 3


def test_a_rare_top_grade_is_given_even_where_raw_scores_stop_short_of_it():
    raw, people = np.linspace(1, 3.4, 100), np.repeat([1.0, 2, 3, 4], [20, 40, 30, 10])
    calibration = Calibration.fit(raw, people, Scale(0, 5))
    assert (calibration.grade(raw) == 4).sum() == 5
    assert calibration.grade([0.4, 1.49, 1.51, 4.4, 4.6]).tolist() == [0, 1, 2, 4, 5]


def test_ranges_hold_the_grade_and_four_marks_in_five(fitted, unseen):
    table, people = unseen
    (low, high), given = fitted.predict_range(table).T, fitted.predict(table)
    assert ((low <= given) & (given <= high)).all()
    assert 0.75 < ((low <= people) & (people <= high)).mean() < 0.87


def test_the_most_doubtful_essays_are_most_often_wrong(prior, unseen):
    table, people = unseen
    doubt, wrong = prior.doubt(prior.predict_raw(table)), prior.predict(table) != people
    assert wrong[doubt > np.quantile(doubt, 0.75)].mean() > wrong[doubt < np.median(doubt)].mean() + 0.03


def test_contributions_add_up_and_credit_the_features_that_matter(fitted, unseen):
    table = unseen[0][:200]
    parts = fitted.explain(table)
    assert parts.sum(axis=1).to_numpy() == pytest.approx(fitted.predict_raw(table), abs=1e-9)
    assert parts["claims"].abs().mean() > 5 * parts["commas"].abs().mean()
    assert parts["claims"].corr(table["claims"]) > 0.8


def test_a_score_depends_on_neither_the_batch_nor_the_order_of_columns(fitted, unseen):
    table = unseen[0][:20]
    alone = [fitted.predict_raw(table.iloc[[row], ::-1])[0] for row in range(len(table))]
    assert fitted.predict_raw(table).tolist() == alone


def test_a_freak_value_earns_no_more_than_the_highest_in_training(fitted, unseen):
    essay = unseen[0][:1]
    assert fitted.predict_raw(essay.assign(claims=1e6)) == fitted.predict_raw(essay.assign(claims=20))


def test_a_trees_thresholds_are_short_decimals():
    thresholds = Grader("tree", ["length", "labels"]).fit(*cohort(300)).fitted_.tree.threshold
    assert thresholds.any()
    assert (thresholds == thresholds.round()).all()


def test_a_trees_contributions_are_those_of_the_shap_library():
    table, marks = cohort(300)
    fitted = Grader("tree", ["length", "labels"]).fit(table, marks)
    tree, design = fitted.fitted_.tree, fitted.design(table)
    nodes = {
        "children_left": tree.left,
        "children_right": tree.right,
        "children_default": tree.left,
        "features": tree.feature,
        "thresholds": tree.threshold,
        "values": tree.value[:, None],
        "node_sample_weight": tree.essays.astype(float),
    }
    expected = shap.TreeExplainer({"trees": [nodes]}).shap_values(design.to_numpy())
    assert fitted.explain(table)[list(design)].to_numpy() == pytest.approx(expected)


def test_the_forest_predicts_what_lightgbm_does():
    design = np.random.default_rng(0).normal(size=(700, 4)).round(1)
    data = lightgbm.Dataset(design, design[:, 0] * design[:, 1])
    booster = lightgbm.train({"verbosity": -1, "num_threads": 1}, data, 20)
    forest = Forest.from_text(Forest.from_text(booster.model_to_string()).to_text(list("abcd")))
    assert forest.predict(design) == pytest.approx(booster.predict(design, num_threads=1))
    expected = booster.predict(design, pred_contrib=True, num_threads=1)
    assert forest.contributions(design) == pytest.approx(expected)


def test_a_prior_helps_with_few_essays_and_is_explained_by_its_features(prior, unseen):
    gains = []
    for seed in range(3, 9):
        table, people = cohort(20, seed=seed)
        alone, helped = (Grader(prior=given).fit(table, people) for given in (None, prior))
        gains.append(helped.score(*unseen) - alone.score(*unseen))
    assert min(gains) > 0 and np.mean(gains) > 0.03
    parts = helped.explain(table)
    assert list(parts) == [*helped.design(table), "base", "screening"]
    assert parts.sum(axis=1).to_numpy() == pytest.approx(helped.predict_raw(table))
    assert helped.fitted_.seen(pd.concat([table[:1], cohort(1, 2)[0], unseen[0][:1]])).tolist() == [
        1,
        1,
        0,
    ]


def test_it_is_a_scikit_learn_estimator_whose_clones_share_the_prior(prior):
    estimator = Grader("linear", prior=prior)
    assert clone(estimator).prior is prior
    assert cross_val_score(estimator, *cohort(90), cv=3).min() > 0.6


@pytest.mark.parametrize("written", [list("FEDCBA"), ["0", "0.5", "1", "1.5", "2", "2.5"]])
def test_grades_and_half_points_are_learned_in_their_order(written):
    table, people = cohort(200, noise=0)
    fitted = Grader("linear").fit(table, [written[int(mark) - 1] for mark in people])
    given = [written.index(fitted.scale_.format(number)) + 1 for number in fitted.predict(table)]
    assert qwk(people, given) > 0.75


def test_content_scores_are_blind_to_an_essays_own_mark_and_to_its_copies():
    random = np.random.default_rng(0)
    essays = [random.integers(0, 5000, 50).astype(np.uint32) for _ in range(100)]
    table = pd.DataFrame({"digest": range(100), "ngrams": essays, "vector": list(random.random((100, 200)))})
    table, noise = pd.concat([table] * 3, ignore_index=True), pd.Series(np.tile(random.normal(size=100), 3))
    scorer = ContentScores()
    assert scorer.fit_transform(table, noise).corrwith(noise).abs().max() < 0.3
    assert scorer.transform(table).corrwith(noise).min() > 0.8


def test_a_grader_for_new_topics_does_not_trust_a_topics_words():
    table, people = cohort(300)
    topic = np.arange(300) % 10
    table = table.assign(prompt=topic.astype(str), ngrams=list(1000 + topic[:, None].astype(np.uint32)))
    known, new = (
        Grader("linear", any_topic=flag).fit(table, people + topic % 2 * 3) for flag in (False, True)
    )
    assert new.fitted_.calibration.reach > 1.5 * known.fitted_.calibration.reach


def test_an_ngram_of_one_or_two_essays_is_not_kept():
    table, people = cohort(50)
    table["ngrams"] = [
        np.append(cell, np.uint32(999 + (row > 1))) for row, cell in enumerate(table["ngrams"])
    ]
    kept = ContentScores().fit(table, people).weights_["content_ngrams"].ids
    assert 1000 in kept
    assert 999 not in kept


def test_a_missing_prompt_counts_as_a_typical_one():
    table, people = cohort(200)
    table = table.assign(prompt_given=1.0, prompt_closeness=people / 10)
    fitted = Grader("linear").fit(table, people)
    without = fitted.predict_raw(table.assign(prompt_given=0.0, prompt_closeness=0.0))
    assert without == pytest.approx(fitted.predict_raw(table.assign(prompt_closeness=np.median(people) / 10)))


def test_the_certainty_of_given_labels_earns_nothing():
    table, people = cohort(200)
    fitted = Grader("linear").fit(table.assign(component_confidence=people / 10), people)
    given, typical = (table.assign(component_confidence=value) for value in (1.0, np.median(people) / 10))
    assert fitted.predict_raw(given) == pytest.approx(fitted.predict_raw(typical))


def test_other_columns_such_as_demographics_are_never_features():
    table, people = cohort(60)
    assert "ell_status" not in Grader().fit(table.assign(ell_status=people), people).design_


def test_a_grader_moves_to_a_scale_of_which_only_the_range_is_known(prior, unseen):
    table, people = unseen
    percent = Scale(0, 100, 5)
    assert prior.rescaled(percent).predict_raw(table) == pytest.approx(20 * (prior.predict_raw(table) - 1))
    longer = table.assign(words=table["words"] + 100, claims=table["claims"] + 2)
    by_ends, by_essays = (prior.rescaled(percent, given).predict(longer) for given in (None, longer))
    assert set(by_essays) <= set(percent.levels)
    assert qwk(20 * (people - 1), by_essays) > 0.65 > qwk(20 * (people - 1), by_ends)


def test_equal_marks_give_that_mark():
    table = cohort(12)[0]
    assert set(Grader(scale=Scale(1, 6)).fit(table, [4] * 12).predict(table)) == {4}


def test_wrong_calls_name_the_cause(prior):
    table, people = cohort(10)
    with pytest.raises(AesError, match="boosted, tree, linear"):
        Grader("forest").fit(table, people)
    with pytest.raises(AesError, match="needs a mark"):
        Grader().fit(table, [*people[1:], "absent"])
    with pytest.raises(AesError, match="not on the scale 1 to 3"):
        Grader(scale=Scale(1, 3)).fit(table, people + 3)
    with pytest.raises(AesError, match="such as 'claims'"):
        prior.predict(table.drop(columns="claims"))
    with pytest.raises(AesError, match="could not be analysed"):
        prior.predict(table.assign(status="blank"))


@pytest.mark.parametrize("module", [grader, marks, scale])
def test_the_examples_in_docstrings(module):
    result = doctest.testmod(module)
    assert result.attempted
    assert not result.failed
