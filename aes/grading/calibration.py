"""From raw scores to grades and likely ranges, learned from scores of essays that were held out."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from aes.core.arrays import Floats
from aes.grading.scale import Scale

COVERAGE = 0.8
_GREATEST_STRETCH = 3.0
"""Beyond this, spreading the scores as widely as the marks would only magnify noise."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """Raw scores are spread as widely as people's marks, or the top and bottom grades would never be given.

    The mark to expect of a person lies nearer the mean, and the likely range lies around that.
    """

    scale: Scale
    cuts: Floats
    """The raw scores at which each grade but the lowest begins."""
    mean: float
    spread: float
    """Both of the training marks."""
    correlation: float
    error: float
    """The standard deviation of people's marks about the expected one."""
    reach: float
    """The range holds every grade this near to the expected mark."""

    @classmethod
    def fit(cls, raw: Floats, marks: Floats, scale: Scale, weights: Floats | None = None) -> Self:
        """From held-out raw scores and people's marks, one for each family. Any `weights` average 1."""
        (mean, spread), raw_spread = mean_and_spread(marks, weights), mean_and_spread(raw, weights)[1]
        covariance = np.average((marks - mean) * (raw - np.average(raw, weights=weights)), weights=weights)
        correlation = np.clip(covariance / (spread * raw_spread), 0, 1) if spread and raw_spread else 0.0
        errors = marks - (mean + correlation * (raw - mean))
        cuts = _cuts(raw, marks, scale, weights)
        # Split conformal prediction: the least reach that would have held 80% of these marks. One
        # more essay than usual is allowed for, since the same marks also set the stretch and the cuts.
        hit = np.abs(scale.levels[np.searchsorted(cuts, raw, side="right")] - marks) < scale.step / 2
        to_hold = min(math.ceil(COVERAGE * (len(marks) + 2)), len(marks))
        share = (to_hold - 0.5) / len(marks)  # Mid-step, where rounding cannot pick the next essay.
        reach = np.quantile(np.where(hit, 0, np.abs(errors)), share, method="inverted_cdf", weights=weights)
        return cls(
            scale, cuts, mean, spread, float(correlation), mean_and_spread(errors, weights)[1], float(reach)
        )

    def moved(self, scale: Scale, mean: float, ratio: float) -> Self:
        """For raw scores about this mean, on a scale `ratio` times as wide."""
        spread, error, reach = (ratio * length for length in (self.spread, self.error, self.reach))
        return type(self)(scale, _halfway(scale), mean, spread, self.correlation, error, reach)

    def grade(self, raw: ArrayLike) -> Floats:
        return self.scale.levels[np.searchsorted(self.cuts, np.asarray(raw, dtype=float), side="right")]

    def likely_range(self, raw: ArrayLike) -> Floats:
        """The lowest and highest likely grade: (essays, 2). It always holds the grade given."""
        levels, grade, expected = self.scale.levels, self.grade(raw), self._expected(raw)
        low = np.searchsorted(levels, expected - self.reach, side="left").clip(max=len(levels) - 1)
        high = (np.searchsorted(levels, expected + self.reach, side="right") - 1).clip(min=0)
        return np.stack([np.minimum(levels[low], grade), np.maximum(levels[high], grade)], axis=-1)

    def doubt(self, raw: ArrayLike) -> Floats:
        """The squared error to expect: the grader's usual one, plus that of rounding this raw score."""
        within_scale = np.clip(np.asarray(raw, dtype=float), self.scale.minimum, self.scale.maximum)
        return self.error**2 + (self.grade(raw) - within_scale) ** 2

    def _expected(self, raw: ArrayLike) -> Floats:
        return self.mean + self.correlation * (np.asarray(raw, dtype=float) - self.mean)


def _halfway(scale: Scale) -> Floats:
    return scale.levels[1:] - scale.step / 2


def mean_and_spread(values: Floats, weights: Floats | None = None) -> tuple[float, float]:
    """The weighted mean and standard deviation."""
    mean = float(np.average(values, weights=weights))
    return mean, math.sqrt(np.average((values - mean) ** 2, weights=weights))


def stretch_and_shift(held_out: Floats, marks: Floats, weights: Floats | None = None) -> tuple[float, float]:
    """The factor and offset that give held-out scores the mean and the spread of the marks."""
    mean, spread = mean_and_spread(marks, weights)
    raw_mean, raw_spread = mean_and_spread(held_out, weights)
    stretch = spread / max(raw_spread, spread / _GREATEST_STRETCH) if spread else 1.0
    return stretch, mean - stretch * raw_mean


def _cuts(raw: Floats, marks: Floats, scale: Scale, weights: Floats | None) -> Floats:
    """Halfway between levels, unless the grades beyond would be given under half as often as by people."""
    halfway, order = _halfway(scale), np.argsort(marks)
    weight_so_far = np.r_[0, np.cumsum(np.ones(len(marks)) if weights is None else weights[order])]
    below = weight_so_far[np.searchsorted(marks[order], halfway)] / weight_so_far[-1]
    quantile = partial(
        np.quantile, raw, weights=weights, method="linear" if weights is None else "inverted_cdf"
    )
    lowest = np.where(below > 0, quantile(below / 2), -np.inf)
    highest = np.where(below < 1, quantile((1 + below) / 2), np.inf)
    return np.sort(halfway.clip(lowest, highest))
