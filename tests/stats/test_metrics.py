import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from aes.stats import metrics
from aes.stats.bootstrap import Estimate, estimate
from aes.stats.folds import folds

RANDOM = np.random.default_rng(0)
PEOPLE = RANDOM.integers(0, 6, 300)
GRADER = np.clip(PEOPLE + RANDOM.integers(-2, 2, 300), 1, 5)


def reference_qwk(people, grader, levels):
    return cohen_kappa_score(people, grader, weights="quadratic", labels=list(levels))


def test_metrics_equal_those_of_other_libraries():
    macro = precision_recall_fscore_support(PEOPLE, GRADER, average="macro", zero_division=0)
    expected = {
        metrics.qwk: reference_qwk(PEOPLE, GRADER, range(6)),
        metrics.kappa: cohen_kappa_score(PEOPLE, GRADER),
        metrics.pearson: np.corrcoef(PEOPLE, GRADER)[0, 1],
        metrics.smd: (GRADER.mean() - PEOPLE.mean()) / PEOPLE.std(),
        metrics.within: np.mean(PEOPLE == GRADER),
        metrics.macro_precision: macro[0],
        metrics.macro_recall: macro[1],
        metrics.macro_f1: macro[2],
    }
    counts = np.random.default_rng(1).integers(0, 3, (2, 300))
    for metric, value in expected.items():
        assert metric(PEOPLE, GRADER) == pytest.approx(value)
        repeated = [metric(PEOPLE.repeat(row), GRADER.repeat(row)) for row in counts]
        assert metric(PEOPLE, GRADER, counts) == pytest.approx(repeated)


def test_a_level_that_nobody_got_still_counts_as_distance():
    people, grader = [1, 1, 2, 2, 6, 6], [1, 2, 2, 6, 6, 6]
    assert metrics.qwk(people, grader) == pytest.approx(reference_qwk(people, grader, range(1, 7)))
    assert metrics.qwk(people, grader) < reference_qwk(people, grader, [1, 2, 6]) - 0.02


def test_half_points_are_not_rounded():
    assert metrics.qwk(PEOPLE / 2, GRADER / 2) == pytest.approx(reference_qwk(PEOPLE, GRADER, range(6)))
    assert metrics.kappa(PEOPLE / 2, GRADER / 2) == pytest.approx(cohen_kappa_score(PEOPLE, GRADER))
    assert metrics.within([0.1, 0.3], [0.2, 0.1], distance=0.1) == 0.5


def test_equal_marks_leave_agreement_undefined():
    for metric in (metrics.qwk, metrics.kappa, metrics.pearson, metrics.smd):
        assert np.isnan(metric([0.1] * 3, [0.1] * 3))
        assert np.isnan(metric([3, 3, 3], [2, 3, 4]))
    assert metrics.qwk([2, 3, 4], [3, 3, 3]) == pytest.approx(0)


@pytest.mark.parametrize("carelessness", [0.3, 1.0])
def test_prmse_finds_the_share_of_true_variance_whatever_the_raters_error(carelessness):
    true, first, second, error = np.random.default_rng(0).normal(size=(4, 50_000))
    found = metrics.prmse(true + carelessness * first, true + carelessness * second, true + 0.5 * error)
    assert found == pytest.approx(0.75, abs=0.015)


def test_the_interval_is_that_of_resampling_essays_one_by_one():
    picks = np.random.default_rng(2).integers(0, 300, (1000, 300))
    slow = np.quantile([metrics.qwk(PEOPLE[rows], GRADER[rows]) for rows in picks], [0.025, 0.975])
    assert estimate({"qwk": metrics.qwk}, PEOPLE, GRADER)["qwk"].interval() == pytest.approx(slow, abs=0.008)


def test_an_average_leaves_out_what_is_undefined():
    parts = [Estimate(value, np.array([0.5, draw])) for value, draw in [(0.2, 0.1), (0.4, 0.3), (np.nan, 9)]]
    mean = Estimate.average(parts)
    assert [mean.value, *mean.resampled] == pytest.approx([0.3, 0.5, 0.2])


def test_duplicates_share_a_fold_and_marks_are_balanced():
    table = pd.DataFrame({"digest": [f"d{n % 100}" for n in range(130)], "prompt": ""})
    marks = np.arange(130) % 4
    splits = folds(table, marks)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(130))
    for train, test in splits:
        assert not set(table.digest[train]) & set(table.digest[test])
        assert np.bincount(marks[test[test < 100]]).tolist() == [5, 5, 5, 5]


def test_folds_do_not_depend_on_the_order_of_the_rows():
    table = pd.DataFrame({"digest": [f"d{n}" for n in range(40)], "prompt": "", "mark": np.arange(40) % 3})
    forwards, backwards = (
        [set(rows.digest.iloc[test]) for _, test in folds(rows, rows.mark)] for rows in (table, table[::-1])
    )
    assert forwards == backwards
