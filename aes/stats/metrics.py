"""Agreement between two sets of marks on one scale. docs/metrics.md gives the formulas.

Each metric takes optional `counts`: how often each pair of marks occurs. With a matrix of counts, a row
for each resample, it gives a value for each row, which is all that the bootstrap needs. NaN is undefined.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Counts = NDArray[Any] | None
Value = Any
"""A float, or an array with one for each row of the counts."""

ACCEPTABLE_QWK = 0.7
_NEGLIGIBLE = 1e-9


def qwk(people: ArrayLike, grader: ArrayLike, counts: Counts = None) -> Value:
    """Quadratic weighted kappa, from the marks' values: half points and unused levels keep their distance.

    >>> float(qwk([1, 2, 3], [1, 2, 3])), float(qwk([2, 2, 2], [1, 2, 3]))
    (1.0, nan)
    """
    difference, people_variance, grader_variance, covariance = _moments(people, grader, counts)
    # Against marks that are all equal, kappa is 0 or 0/0 whatever the grader does.
    return _ratio(2 * covariance, (people_variance + grader_variance + difference**2) * (people_variance > 0))


def pearson(people: ArrayLike, grader: ArrayLike, counts: Counts = None) -> Value:
    _, people_variance, grader_variance, covariance = _moments(people, grader, counts)
    return _ratio(covariance, np.sqrt(people_variance * grader_variance))


def smd(people: ArrayLike, grader: ArrayLike, counts: Counts = None) -> Value:
    """The grader's mean less the people's, in standard deviations of the people's marks."""
    difference, people_variance, _, _ = _moments(people, grader, counts)
    return _ratio(difference, np.sqrt(people_variance))


def within(people: ArrayLike, grader: ArrayLike, counts: Counts = None, *, distance: float = 0) -> Value:
    """The share of marks at most `distance` apart: exact agreement, or adjacent with the scale's step."""
    return mean(np.abs(np.subtract(people, grader)) <= distance + _NEGLIGIBLE, counts)


def kappa(people: ArrayLike, grader: ArrayLike, counts: Counts = None) -> Value:
    """Cohen's kappa, unweighted."""
    given, predicted, agreed = _level_shares(people, grader, counts)
    chance = (given * predicted).sum(-1)
    return _ratio(agreed.sum(-1) - chance, (1 - chance) * ((given > 0).sum(-1) > 1))


def macro_precision(people: ArrayLike, grader: ArrayLike, counts: Counts = None) -> Value:
    given, predicted, agreed = _level_shares(people, grader, counts)
    return _macro(agreed, predicted, given + predicted)


def macro_recall(people: ArrayLike, grader: ArrayLike, counts: Counts = None) -> Value:
    given, predicted, agreed = _level_shares(people, grader, counts)
    return _macro(agreed, given, given + predicted)


def macro_f1(people: ArrayLike, grader: ArrayLike, counts: Counts = None) -> Value:
    given, predicted, agreed = _level_shares(people, grader, counts)
    return _macro(2 * agreed, given + predicted, given + predicted)


def prmse(first: ArrayLike, second: ArrayLike, grader: ArrayLike, counts: Counts = None) -> Value:
    """The share of the true scores' variance that the grader explains, from essays that two people marked."""
    average = np.add(first, second) / 2
    error_of_average = mean(np.subtract(first, second) ** 2, counts) / 4
    essays = len(average) if counts is None else counts.sum(-1)
    variance = _ratio(_moments(average, average, counts)[1] * essays, essays - 1)
    squared_error = mean((average - np.asarray(grader)) ** 2, counts)
    return 1 - _ratio(squared_error - error_of_average, variance - error_of_average)


def mean(values: ArrayLike, counts: Counts = None) -> Value:
    """The mean over essays, which are the first axis of `values`."""
    numbers = np.asarray(values, dtype=float)
    weights = np.ones(len(numbers)) if counts is None else counts
    return _ratio(weights, weights.sum(-1, keepdims=True)) @ numbers


def _moments(people: ArrayLike, grader: ArrayLike, counts: Counts) -> tuple[Value, Value, Value, Value]:
    """The difference of the means, both variances and the covariance."""
    x, y = np.asarray(people, dtype=float), np.asarray(grader, dtype=float)
    if x.shape != y.shape or not x.size:
        raise ValueError(f"Expected two equally long lists of marks, not {x.size} and {y.size}.")
    x, y = x - x[0], y - x[0]
    mean_x, mean_y, xx, yy, xy = mean(np.column_stack([x, y, x * x, y * y, x * y]), counts).T
    variance_x, variance_y = (v * (v > _NEGLIGIBLE) for v in (xx - mean_x**2, yy - mean_y**2))
    return mean_y - mean_x, variance_x, variance_y, xy - mean_x * mean_y


def _level_shares(people: ArrayLike, grader: ArrayLike, counts: Counts) -> tuple[Value, Value, Value]:
    """For each level, the share of essays that got it from people, from the grader, and from both."""
    marks = np.round(np.array([people, grader], dtype=float), 6)
    given, predicted = marks[..., None] == np.unique(marks)
    return mean(given, counts), mean(predicted, counts), mean(given & predicted, counts)


def _macro(hits: Value, totals: Value, occurrences: Value) -> Value:
    return np.nan_to_num(_ratio(hits, totals)).sum(-1) / (occurrences > 0).sum(-1)


def _ratio(numerator: Value, denominator: Value) -> Value:
    return numerator / np.where(denominator > _NEGLIGIBLE, denominator, np.nan)
