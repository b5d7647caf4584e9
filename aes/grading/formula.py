"""A raw score as a sum of parts, so that it can be shared out exactly among the features."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from aes.core.arrays import Floats
from aes.grading.forest import Forest


def ramps(design: Floats, knots: Floats) -> Floats:
    """Each column held between its first knot and each later one: (rows, knots - 1, columns).

    Values go in by their square roots, since a tenth claim or a thousandth word adds less than the first.
    Nothing grows past the outer knots, so that no single freak value can decide a mark.
    """
    held = design[:, None, :].clip(knots[0], knots[1:])
    return np.sign(held) * np.sqrt(np.abs(held))


@dataclass(frozen=True, eq=False)
class Linear:
    """A weighted sum of ramps. With more than two knots, a feature's effect can bend."""

    knots: Floats
    centre: Floats
    weights: Floats

    @classmethod
    def zero(cls, width: int) -> Self:
        return cls(np.zeros((2, width)), np.zeros((1, width)), np.zeros((1, width)))

    def terms(self, design: Floats) -> Floats:
        """What each column adds, beyond what it adds for the average training essay."""
        return ((ramps(design, self.knots) - self.centre) * self.weights).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Formula:
    intercept: float
    linear: Linear
    forest: Forest = field(default_factory=Forest)
    prior_weight: float = 0.0
    """Of the raw score of the grader that this one builds on."""

    def predict(self, design: Floats, prior: Floats) -> Floats:
        # Summed row by row, as a matrix product is not, so that the last digit cannot depend on the batch.
        design = np.ascontiguousarray(design)
        own = self.linear.terms(design).sum(axis=1) + self.forest.predict(design)
        return self.intercept + own + self.prior_weight * prior

    def contributions(self, design: Floats) -> Floats:
        """SHAP values for each row and column, and last the base. The prior's part is not among them."""
        own = np.column_stack([self.linear.terms(design), np.full(len(design), self.intercept)])
        return own + self.forest.contributions(design)

    def mapped(self, factor: float, offset: float) -> Self:
        """The formula of factor × raw score + offset."""
        linear = replace(self.linear, weights=self.linear.weights * factor)
        return type(self)(
            self.intercept * factor + offset, linear, self.forest.times(factor), self.prior_weight * factor
        )
