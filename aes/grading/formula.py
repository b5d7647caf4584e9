"""A raw score as a sum of parts, so that it can be shared out exactly among the features."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from aes.grading.forest import Floats, Forest


def compress(design: Floats) -> Floats:
    """Signed square roots: a tenth claim or a thousandth word adds less than the first."""
    return np.sign(design) * np.sqrt(np.abs(design))


@dataclass(frozen=True, eq=False)
class Linear:
    """A weight for each compressed column."""

    weights: Floats
    centre: Floats
    lowest: Floats
    highest: Floats
    """Values beyond these count as these, so that no single freak value can decide a mark."""

    @classmethod
    def zero(cls, width: int) -> Self:
        return cls(*np.zeros((4, width)))

    def terms(self, design: Floats) -> Floats:
        return (compress(design).clip(self.lowest, self.highest) - self.centre) * self.weights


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
