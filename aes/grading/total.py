"""A total that is always the weighted sum of a rubric's criteria."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import find_column, fold
from aes.grading.calibration import Calibration
from aes.grading.fitted import FittedGrader
from aes.grading.mark_columns import cells_of, has_cells
from aes.grading.marks import read_number
from aes.grading.scale import Scale
from aes.languages.wording import Message, some_of

SUM, SEPARATE = "sum", "separate"
TotalChoice = str | Mapping[str, float | str] | None
Weights = Mapping[str, float]

_log = logging.getLogger(__name__)
_ROUNDING = 0.0051
"""Marks are read to two decimals."""


@dataclass(frozen=True, eq=False)
class Total(FittedGrader):
    """A grader whose mark, raw score and reasons are the weighted sums of its criteria's.

    It has no formula of its own. What it says of its training essays is its first criterion's.
    """

    parts: Mapping[str, FittedGrader] = field(default_factory=dict)
    weights: Weights = field(default_factory=dict)

    @classmethod
    def of(cls, graders: Mapping[str, FittedGrader], weights: Weights, calibration: Calibration) -> Self:
        """From the criteria's graders, and a calibration of their summed marks against people's totals."""
        criteria = {name: graders[name] for name in weights}
        first = next(iter(criteria.values()))
        typical = {name: value for grader in criteria.values() for name, value in grader.typical.items()}
        for name in _content_scores(criteria):
            typical[name] = sum(weights[column] * criteria[column].typical[name] for column in weights)
        # The sum is on the scale already, and must stay where it is.
        halfway = calibration.scale.levels[1:] - calibration.scale.step / 2
        own: dict[str, Any] = {
            "kind": "total",
            "typical": typical,
            "calibration": replace(calibration, cuts=halfway),
        }
        return cls(**vars(first) | own, parts=criteria, weights=dict(weights))

    @classmethod
    def from_json(cls, record: Mapping[str, Any], graders: Mapping[str, FittedGrader]) -> Self:
        """From what `to_json` gave, and the model's other graders."""
        calibration = Calibration(Scale(**record["scale"]), np.empty(0), **record["numbers"])
        return cls.of(graders, dict(record["weights"]), calibration)

    def to_json(self) -> dict[str, Any]:
        """All but the criteria's graders, which the model saves."""
        numbers = {name: value for name, value in vars(self.calibration).items() if isinstance(value, float)}
        return {"weights": list(self.weights.items()), "scale": asdict(self.scale), "numbers": numbers}

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for grader in self.parts.values() for name in grader.columns))

    def predict(self, table: pd.DataFrame) -> Floats:
        return self.grade(self._sum(lambda grader: grader.predict(table)))

    def predict_range(self, table: pd.DataFrame) -> Floats:
        return self.likely_range(self.predict(table))

    def grades_and_ranges(self, table: pd.DataFrame, raw: Floats) -> tuple[Floats, Floats]:
        grades = self.predict(table)
        return grades, self.likely_range(grades)

    def review(self, table: pd.DataFrame) -> tuple[Floats, list[tuple[str, ...]]]:
        raws, flags = zip(*(grader.review(table) for grader in self.parts.values()), strict=True)
        raw = sum(weight * own for weight, own in zip(self.weights.values(), raws, strict=True))
        each_essay = zip(*flags, strict=True)
        return np.asarray(raw), [
            tuple(dict.fromkeys(flag for own in raised for flag in own)) for raised in each_essay
        ]

    def unscreened(self, table: pd.DataFrame) -> Floats:
        return self._sum(lambda grader: grader.unscreened(table))

    def design(self, table: pd.DataFrame) -> pd.DataFrame:
        designs = {column: grader.design(table) for column, grader in self.parts.items()}
        values = {name: design[name].to_numpy() for design in designs.values() for name in design}
        for name in _content_scores(self.parts):
            values[name] = np.sum(
                [self.weights[column] * designs[column][name] for column in designs], axis=0
            )
        return pd.DataFrame(values, table.index)

    def explain(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._sum_of_frames(lambda grader: grader.explain(table))

    def deductions(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._sum_of_frames(lambda grader: grader.deductions(table))

    def seen(self, table: pd.DataFrame) -> NDArray[np.bool_]:
        return np.logical_or.reduce([grader.seen(table) for grader in self.parts.values()])

    def rescaled(self, scale: Scale, unmarked: pd.DataFrame | None = None) -> NoReturn:
        raise AesError(Message("training.total.cannot_rescale"))

    def _sum(self, of: Callable[[FittedGrader], Floats]) -> Floats:
        return np.asarray(sum(self.weights[column] * of(grader) for column, grader in self.parts.items()))

    def _sum_of_frames(self, of: Callable[[FittedGrader], pd.DataFrame]) -> pd.DataFrame:
        """A column that some criterion lacks counts as 0 there."""
        parts = [self.weights[column] * of(grader) for column, grader in self.parts.items()]
        names = list(dict.fromkeys(name for part in parts for name in part))
        summed = sum(part.reindex(columns=names, fill_value=0.0).to_numpy() for part in parts)
        return pd.DataFrame(summed, parts[0].index, names)


def stated_weights(total: TotalChoice, column: str, traits: Sequence[str]) -> Weights | None:
    """The weights that the user gave, by criterion. None if the total is separate or was not spoken of.

    >>> stated_weights("content=2, style=1/2", "score", []), stated_weights("sum", "score", ["a", "b"])
    ({'content': 2.0, 'style': 0.5}, {'a': 1.0, 'b': 1.0})
    """
    if total is None or total == SEPARATE:
        return None
    if total == SUM:
        total = dict.fromkeys(traits, 1)
    elif not isinstance(total, Mapping):
        terms = [term.split("=") for term in fold(str(total)).split(",") if term.strip()]
        if not terms or any(len(term) != 2 for term in terms):
            raise AesError(Message("training.total.unreadable", text=total))
        total = {name.strip(): weight for name, weight in terms}
    weights = {find_column(name, traits) or name: _weight(name, weight) for name, weight in total.items()}
    if find_column(column, weights):
        raise AesError(Message("training.total.own_part", column=column))
    if len(weights) < 2:
        raise AesError(Message("training.total.needs_criteria"))
    return weights


def usual_weights(essays: Sequence[Essay], column: str, criteria: pd.DataFrame) -> Weights | None:
    """Weights of 1 if the sheet has no total, or if its total is the plain sum of the criteria's marks."""
    weights = dict.fromkeys(criteria.columns, 1.0)
    if len(weights) < 2:
        return None
    if not has_cells(essays, column):
        return weights if column == "score" else None
    totals, differing = _check_sums(essays, column, criteria, weights, _ROUNDING)
    if len(differing) >= totals / 2:
        return None
    if differing:
        said = {"column": column, "formula": as_formula(weights), "ids": some_of(differing)}
        _log.warning(Message("training.total.nearly_a_sum", **said))
    return None if differing else weights


def check_totals(essays: Sequence[Essay], column: str, criteria: pd.DataFrame, weights: Weights) -> None:
    """Hold any totals that the sheet has against the stated weights. They may be rounded to whole marks."""
    if not has_cells(essays, column):
        return
    complete = np.flatnonzero(criteria[list(weights)].notna().all(axis=1)).tolist()
    chosen = [essays[position] for position in complete]
    totals, differing = _check_sums(chosen, column, criteria.iloc[complete], weights, 0.5 + _ROUNDING)
    said = {"column": column, "formula": as_formula(weights), "ids": some_of(differing, 10)}
    if len(differing) > totals / 2:
        raise AesError(Message("training.total.mostly_other", count=len(differing), essays=totals, **said))
    if differing:
        _log.warning(Message("training.total.some_other", **said))


def scale_of_total(scales: Mapping[str, Scale], weights: Weights, stated: Scale | None = None) -> Scale:
    """The scale that holds every sum of the criteria's marks, with the ends of any that was `stated`.

    >>> print(scale_of_total({"a": Scale(1, 5), "b": Scale(0, 4, 0.5)}, {"a": 2, "b": 3}))
    2 to 22 in steps of 0.5
    """
    if graded := [name for name in weights if scales[name].labels]:
        raise AesError(Message("training.total.grades", column=graded[0]))
    parts = [(_exact(weight), scales[name]) for name, weight in weights.items()]
    lowest = sum((weight * _exact(scale.minimum) for weight, scale in parts), Fraction())
    highest = sum((weight * _exact(scale.maximum) for weight, scale in parts), Fraction())
    steps = [weight * _exact(scale.step) for weight, scale in parts]
    known = all(scale.top_is_known for _, scale in parts)
    sums = Scale(float(lowest), float(highest), _common_step(steps), top_is_known=known)
    if stated is None:
        return sums
    if stated.labels or _exact(stated.minimum) > lowest or _exact(stated.maximum) < highest:
        raise AesError(Message("training.total.beyond_scale", sums=sums.in_words, scale=stated.in_words))
    margins = [lowest - _exact(stated.minimum), _exact(stated.maximum) - highest]
    return Scale(stated.minimum, stated.maximum, _common_step([*steps, *margins]))


def weighted_sum(criteria: pd.DataFrame, weights: Weights) -> pd.Series:
    """Each row's total. It is NaN where a criterion has no mark."""
    return (criteria[list(weights)] * pd.Series(weights)).sum(axis=1, skipna=False).round(9)


def as_formula(weights: Weights) -> str:
    """The sum as a person writes it.

    >>> as_formula({"content": 2, "style": 1})
    '2 × content + style'
    """
    return " + ".join(name if weight == 1 else f"{weight:.4g} × {name}" for name, weight in weights.items())


def _check_sums(
    essays: Sequence[Essay], column: str, criteria: pd.DataFrame, weights: Weights, tolerance: float
) -> tuple[int, list[str]]:
    """How many essays have both a total and a sum, and the ids of those for which the two differ."""
    read = map(read_number, cells_of(essays, column) if essays else ())
    totals = np.array([number[0] if number else np.nan for number in read])
    gaps = np.abs(totals - weighted_sum(criteria, weights).to_numpy())
    return int(np.isfinite(gaps).sum()), [
        essays[position].id for position in np.flatnonzero(gaps > tolerance).tolist()
    ]


def _content_scores(criteria: Mapping[str, FittedGrader]) -> set[str]:
    """Those that every criterion has. They are predicted marks, so they add up as marks do."""
    return set.intersection(*(set(grader.content) for grader in criteria.values()))


def _weight(column: str, written: float | str) -> float:
    text = str(written).strip()
    try:
        weight = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        weight = Fraction(0)
    if _exact(float(weight)) <= 0:
        raise AesError(Message("training.total.bad_weight", column=column, weight=text))
    return float(_exact(float(weight)))


def _exact(number: float) -> Fraction:
    """The simple fraction that a float stands for, so that thirds and tenths have a common step."""
    return Fraction(number).limit_denominator(10_000)


def _common_step(lengths: Sequence[Fraction]) -> float:
    unit = math.lcm(*(length.denominator for length in lengths))
    return math.gcd(*(int(length * unit) for length in lengths)) / unit
