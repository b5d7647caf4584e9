import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file

import aes
from aes.grading.deep_score import changes_file
from aes.grading.limits import Limit

WIDTH = 20
WAFFLE = np.eye(WIDTH)[1] * 3


def essays(count, seed):
    """Marks that follow the length and, as much, a quality that only the vector shows."""
    random = np.random.default_rng(seed)
    size, quality = random.normal(size=(2, count))
    vectors = random.normal(size=(count, WIDTH))
    vectors[:, 10:] += 2 * quality[:, None]
    table = pd.DataFrame({"words": 400 * np.exp(0.3 * size), "deep_vector": list(vectors)})
    return table, np.rint(10 + 2 * size + 2 * quality)


def padded(table):
    return table.assign(words=1.4 * table["words"], deep_vector=[v + WAFFLE for v in table["deep_vector"]])


def correlation(grader, table, marks):
    return np.corrcoef(grader.predict_raw(table), marks)[0, 1]


@pytest.mark.parametrize("kind", ["linear", "boosted"])
def test_twenty_marks_are_enough_to_use_what_the_vector_shows(kind):
    train, test = essays(20, 0), essays(300, 1)
    assert correlation(aes.Grader(kind, ["length"]).fit(*train), *test) < 0.75
    grader = aes.Grader(kind).fit(*train)
    assert correlation(grader, *test) > 0.85
    assert grader.predict_raw(test[0]).mean() == pytest.approx(test[1].mean(), abs=0.6)
    assert grader.predict_raw(test[0]).std() == pytest.approx(test[1].std(), rel=0.3)
    assert grader.explain(test[0]).sum(axis=1).to_numpy() == pytest.approx(grader.predict_raw(test[0]))


def test_a_vector_of_noise_costs_little():
    def noisy(count, seed):
        table, _ = essays(count, seed)
        return table, np.rint(10 * np.log(table["words"]))

    assert correlation(aes.Grader().fit(*noisy(50, 0)), *noisy(300, 1)) > 0.97


def test_empty_talk_loses_in_the_reading_what_it_gains_in_length():
    train, (test, marks) = essays(50, 0), essays(300, 1)

    def gain(grader):
        return (grader.explain(padded(test)) - grader.explain(test)).mean() / marks.std()

    assert gain(aes.Grader().fit(*train)).sum() > 0.6
    pairs = essays(30, 2)[0]
    grader = aes.Grader(limits=[Limit("waffle", pairs, padded(pairs), "at most", 0.15)]).fit(*train)
    held = gain(grader)
    assert held.sum() < 0.25
    assert held["deep_reading"] < -0.2 < 0.2 < held["words"]


def test_the_length_is_read_only_with_its_group_and_never_as_good_writing():
    train, (test, _) = essays(50, 0), essays(10, 1)
    longer = test.assign(words=2 * test["words"])
    alone = aes.Grader(groups=["deep"]).fit(*train)
    assert alone.predict_raw(longer).tolist() == alone.predict_raw(test).tolist()
    both = aes.Grader().fit(*train)
    assert both.explain(longer)["deep_reading"].equals(both.explain(test)["deep_reading"])


def test_equal_vectors_or_equal_marks_give_finite_scores():
    table, marks = essays(10, 0)
    same = table.assign(deep_vector=[np.ones(WIDTH)] * 10)
    assert correlation(aes.Grader().fit(same, marks), same, np.log(same["words"])) > 0.95
    fitted = aes.Grader(scale=aes.Scale(1, 6)).fit(table, [3] * 10)
    assert fitted.predict_raw(table) == pytest.approx(3)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_inherited_limit_that_changes_the_words_has_a_known_change(language):
    changes = load_file(changes_file(language))
    assert {limit.name for limit in aes.Model.builtin(language).grader.limits} - {"no_breaks"} <= set(changes)
    assert np.exp(changes["waffle"][-1]) == pytest.approx(1.4, abs=0.15)
