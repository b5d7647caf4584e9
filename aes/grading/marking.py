"""Help for a person who marks while a grader learns: what to mark next, and what to look at again."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aes.grading.calibration import Calibration
from aes.grading.model import Model
from aes.grading.scale import Scale

_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
_NEAR_A_BORDER = 0.1
"""In steps of the scale."""
_NEAR_THE_PASS_MARK = 0.5
"""In the grader's usual errors."""
_OUT_OF_LINE = 1.5
"""In root mean squares of all the gaps."""
_CLOSE = 0.1
"""Of the scale's length, and at least one step."""
_FEWEST_FOR_A_TREND = 16

Trend = Literal["unknown", "improving", "level"]


def spanning_order(raw_scores: ArrayLike) -> NDArray[np.intp]:
    """The essays' positions, in an order whose every beginning is spread evenly from weak to strong.

    Multiples of the golden ratio fill a range evenly however many are taken, and jump about as they do so,
    so that an essay's turn does not tell the marker what to expect of it.

    >>> spanning_order([10, 20, 30, 40, 50]).tolist()
    [2, 0, 3, 1, 4]
    """
    by_score = np.argsort(np.asarray(raw_scores, float), kind="stable")
    quantiles = (0.5 + _GOLDEN_RATIO * np.arange(len(by_score))) % 1
    return by_score[quantiles.argsort().argsort()]


def untaught_model(language: str, scale: Scale) -> Model:
    """The built-in model stretched over another scale, for the time before there are marks to learn from."""
    builtin = Model.builtin(language)
    return replace(builtin, graders={builtin.column: builtin.grader.rescaled(scale)}, agreement={})


def on_a_border(raw_scores: ArrayLike, calibration: Calibration, pass_mark: float | None = None) -> list[int]:
    """The positions of the essays that could as well have had the next mark, the nearest first.

    With a pass mark only that border counts. Without one every border does, but only a few essays are named.
    """
    raw, scale = np.asarray(raw_scores, float), calibration.scale
    if pass_mark is None:
        cuts, reach, most = calibration.cuts, _NEAR_A_BORDER * scale.step, _a_few_of(len(raw))
    else:
        cuts = calibration.cuts[np.isclose(scale.levels[1:], pass_mark)]
        reach, most = max(_NEAR_THE_PASS_MARK * calibration.error, _NEAR_A_BORDER * scale.step), len(raw)
    distances = np.abs(raw[:, None] - cuts).min(axis=1, initial=np.inf)
    return [int(n) for n in distances.argsort(kind="stable")[:most] if distances[n] <= reach]


def out_of_line(marks: ArrayLike, held_out: ArrayLike, scale: Scale) -> list[int]:
    """The positions of the marks that lie furthest from what the other marks lead one to expect.

    >>> out_of_line([3, 4, 1, 5, 2], [3, 3, 5, 5, 2], Scale(1, 6))
    [2]
    """
    gaps = np.abs(np.asarray(marks, float) - np.asarray(held_out, float))
    if not len(gaps):
        return []
    least = max(_OUT_OF_LINE * math.sqrt(np.mean(gaps**2)), 1.5 * scale.step)
    return [int(n) for n in (-gaps).argsort(kind="stable")[: _a_few_of(len(gaps))] if gaps[n] >= least]


@dataclass(frozen=True)
class TrackRecord:
    """How close some predictions came to the marks that a person gave afterwards.

    >>> record = TrackRecord.of([3, 4, 1, 5], [3, 3, 4, 5], Scale(1, 6))
    >>> record.same, record.close, record.mean_gap
    (2, 3, 1.0)
    """

    essays: int
    same: int
    close: int
    """How many were at most `tolerance` away."""
    tolerance: float
    mean_gap: float
    mean_gap_of_one_mark: float
    """What giving every essay the median mark would have come to."""
    earlier_gap: float
    later_gap: float
    """The mean gaps in the first and the second half."""
    trend: Trend
    """It is "improving" if the later gaps are smaller by more than the standard error of that difference."""

    @classmethod
    def of(cls, marks: ArrayLike, predictions: ArrayLike, scale: Scale) -> Self:
        """From at least one pair, in the order in which the marks were given."""
        given = np.asarray(marks, float)
        gaps = np.abs(given - np.asarray(predictions, float)).round(9)
        tolerance = scale.step * max(1, int(_CLOSE * (len(scale.levels) - 1)))
        earlier, later = np.array_split(gaps, 2) if len(gaps) > 1 else (gaps, gaps)
        trend: Trend = "unknown"
        if len(gaps) >= _FEWEST_FOR_A_TREND:
            error = math.sqrt(earlier.var(ddof=1) / len(earlier) + later.var(ddof=1) / len(later))
            trend = "improving" if earlier.mean() - later.mean() > error else "level"
        return cls(
            essays=len(gaps),
            same=int((gaps == 0).sum()),
            close=int((gaps <= tolerance).sum()),
            tolerance=tolerance,
            mean_gap=float(gaps.mean()),
            mean_gap_of_one_mark=float(np.abs(given - np.median(given)).mean()),
            earlier_gap=float(earlier.mean()),
            later_gap=float(later.mean()),
            trend=trend,
        )


def _a_few_of(count: int) -> int:
    return max(3, count // 10)
