"""The group `deep`: a second opinion on each essay, from a base-size encoder's vector and its length.

With few marks a learner gives too little weight to one more noisy input, while the mean of two opinions is
better than either. So the opinion is fitted apart, under the same limits, and then averaged with the grader.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file
from scipy.linalg import block_diag, orth
from scipy.optimize import nnls

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.features.catalogue import with_deep
from aes.features.content_weights import DEEP_SCORE, DEEP_VECTOR, ContentWeights
from aes.grading.calibration import mean_and_spread
from aes.grading.formula import Formula, ramps
from aes.grading.learners import FIRMNESS_OF_LIMITS, TrainingData, reciprocal
from aes.grading.limits import Limit
from aes.languages.wording import Message
from aes.mining.deep import graph_folder
from aes.stats.folds import Rows
from aes.stats.ridge import signed_ridge

LENGTH = "words"
_PENALTY = 3
"""Where the whole vector has a variance of 1, and so has the length."""
_MARGIN = 0.1
"""In SD. A direction that was found in some pairs tells a little less about others."""
_USUAL_SHARE = 1 / 3
_FIRMNESS_OF_THE_SHARE = 10
"""The usual share weighs as much as this many essays on which the two opinions differ by an SD."""
_CENTRE, _POINTS_IN_AN_SD, _REACH = 100, 10, 50
"""The column's units. Formulas read square roots, which are nearly straight this far from zero."""

Splits = Sequence[tuple[Rows, Rows]]


def groups_to_use(groups: Sequence[str] | None, deep: bool, kind: str) -> Sequence[str] | None:
    """What the options `groups` and `deep` ask for together."""
    if deep and kind == "tree":
        raise AesError(Message("training.deep_tree"))
    return with_deep(groups) if deep else groups


def changes_file(language: str) -> Path:
    """It holds, by kind of pair, the mean change of `inputs_of`. experiments/deep_changes.py writes it."""
    return graph_folder(language) / "changes.safetensors"


def inputs_of(table: pd.DataFrame) -> Floats:
    """Each essay's vector and, last, the logarithm of its length, which is 0 if the table lacks that."""
    length = np.log1p(table[LENGTH]) if LENGTH in table else np.zeros(len(table))
    return np.column_stack([np.array(list(table[DEEP_VECTOR]), dtype=float), length])


@dataclass(frozen=True, eq=False)
class SecondOpinion:
    """A ridge regression in two parts, so that the reasons never count length as good writing."""

    reading: ContentWeights
    """From the vector to the column `deep_reading`."""
    held_out_reading: Floats
    length_weight: float
    held_out: Floats
    """The sum of both parts. This and `length_weight` are in standard deviations of the marks."""

    @classmethod
    def fit(
        cls, table: pd.DataFrame, marks: Floats, weights: Floats, splits: Splits, limits: Sequence[Limit]
    ) -> Self:
        """Length is an input only if the table has it."""
        inputs = inputs_of(table)
        centre, factor = inputs.mean(axis=0), reciprocal(inputs.std(axis=0))
        factor[:-1] /= np.sqrt(len(factor) - 1)
        changes, bounds = _requirements(table, limits)
        standard = (marks - marks.mean()) * reciprocal(marks.std())
        ridge = _Ridge((inputs - centre) * factor, standard, weights, changes * factor, bounds)

        parts = np.empty_like(inputs)
        for train, test in splits:
            parts[test] = (inputs[test] - centre) * factor * ridge.fit(train)
        fitted = factor * ridge.fit(np.arange(len(marks)))
        of_vector = (_POINTS_IN_AN_SD * fitted[:-1]).astype(np.float32)
        return cls(
            ContentWeights(float(_CENTRE - of_vector @ centre[:-1]), of_vector),
            _CENTRE + _POINTS_IN_AN_SD * parts[:, :-1].sum(axis=1),
            float(fitted[-1]),
            parts.sum(axis=1),
        )

    def averaged_with(self, formula: Formula, held_out: Floats, data: TrainingData) -> tuple[Formula, Floats]:
        """The formula of both opinions together, and its held-out scores, from those of the first."""
        marks_spread = mean_and_spread(data.marks, data.weights)[1]
        first_spread, second_spread = (
            mean_and_spread(each, data.weights)[1] for each in (held_out, self.held_out)
        )
        if not (first_spread and second_spread):
            return formula, held_out
        share = _share(data.marks, held_out, self.held_out, data.weights)
        spread = (1 - share) * first_spread + share * second_spread * marks_spread
        first, second = (1 - share) * spread / first_spread, share * spread / second_spread
        both = self._added_to(formula.mapped(first, 0), second, data)
        centred = self.held_out - np.average(self.held_out, weights=data.weights)
        return both, first * held_out + second * centred

    def _added_to(self, formula: Formula, factor: float, data: TrainingData) -> Formula:
        """With `factor` × this opinion, as more weight on the ramps of the reading and of the length."""
        knots, weights = formula.linear.knots.copy(), formula.linear.weights.copy()
        reading = data.columns.index(DEEP_SCORE)
        # Empty talk must be able to cost as much in the reading as it earns in length.
        knots[[0, -1], reading] = _CENTRE - _REACH, _CENTRE + _REACH
        slope_of_the_root = 1 / (2 * np.sqrt(_CENTRE))
        weights[-1, reading] += factor / _POINTS_IN_AN_SD / slope_of_the_root
        values = ramps(data.design, knots)
        centre = np.average(values, axis=0, weights=data.weights)
        if self.length_weight:
            length = data.columns.index(LENGTH)
            logarithm = np.log1p(data.design[:, length])
            nearest = nnls((values - centre)[:, :, length], logarithm - logarithm.mean())[0]
            weights[:, length] += factor * self.length_weight * nearest
        return replace(formula, linear=replace(formula.linear, knots=knots, centre=centre, weights=weights))


class _Ridge:
    """Solved in the span of the essays and the changes, which is small when the essays are few."""

    def __init__(
        self, inputs: Floats, marks: Floats, weights: Floats, changes: Floats, bounds: Floats
    ) -> None:
        self.basis = block_diag(orth(np.vstack([inputs, changes])[:, :-1].T), 1)
        self.inputs, self.changes = inputs @ self.basis, changes @ self.basis
        self.marks, self.weights, self.bounds = marks, weights, bounds
        self.signs = np.append(np.zeros(self.basis.shape[1] - 1), 1)  # Length never counts against an essay.

    def fit(self, rows: Rows) -> Floats:
        """The weight of each input, as learned from these essays."""
        weights = self.weights[rows]
        inputs = self.inputs[rows] - np.average(self.inputs[rows], axis=0, weights=weights)
        weighted = inputs.T * weights
        problem = weighted @ inputs, weighted @ self.marks[rows], _PENALTY, self.signs
        fitted = signed_ridge(*problem, self.changes[:0], self.bounds[:0], 0)
        if len(self.bounds):
            least = self.bounds * (inputs @ fitted).std()
            fitted = signed_ridge(*problem, self.changes, least, FIRMNESS_OF_LIMITS * len(rows))
        return self.basis @ fitted


def _requirements(table: pd.DataFrame, limits: Sequence[Limit]) -> tuple[Floats, Floats]:
    """A row and a bound for each limit whose change is known: row @ weights is at least bound, in SD."""
    known = load_file(changes_file(table["language"].iloc[0])) if limits and "language" in table else {}
    changes, bounds = [], []
    for limit in limits:
        if DEEP_VECTOR in limit.before:
            change = (inputs_of(limit.after) - inputs_of(limit.before)).mean(axis=0)
        elif limit.name in known:
            change = known[limit.name]
        else:
            continue
        sign = 1 if limit.side == "at least" else -1
        changes.append(sign * change)
        bounds.append(sign * limit.bound + _MARGIN)
    width = len(table[DEEP_VECTOR].iloc[0]) + 1
    return np.reshape(changes, (len(changes), width)), np.array(bounds)


def _share(marks: Floats, first: Floats, second: Floats, weights: Floats) -> float:
    """The second opinion's. It is the usual one until the held-out scores show which of the two is better."""

    def standard(values: Floats) -> Floats:
        mean, spread = mean_and_spread(values, weights)
        return (values - mean) / spread

    difference, error = standard(second) - standard(first), standard(marks) - standard(first)
    evidence = weights @ (difference * error) + _FIRMNESS_OF_THE_SHARE * _USUAL_SHARE
    return float(np.clip(evidence / (weights @ difference**2 + _FIRMNESS_OF_THE_SHARE), 0, 1))
