"""Two people's marks for the same essays: how well they agree, and how the grader compares."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from aes.core.errors import AesError
from aes.evaluation.prompts import FEWEST_ESSAYS, Estimates, as_table, by_prompt
from aes.evaluation.sample import cells
from aes.grading.marked import Sample
from aes.grading.marks import is_unmarked, read_number
from aes.grading.scale import Scale
from aes.languages.wording import Message
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import Counts, Value, prmse, qwk, within

_LIKE_RATIO = 1.5
"""Mean marks that differ by this factor are on different scales."""


def rater_agreement(predictions: pd.DataFrame, sample: Sample, columns: Sequence[str]) -> pd.DataFrame | None:
    """`columns` holds both raters' marks, or only the second's where the score is the first's."""
    raters = [_numbers(predictions, cells(sample.essays, column), column) for column in columns]
    first, second = [predictions["people"], *raters][-2:]
    both = predictions.assign(first=first, second=second).dropna(subset=["first", "second"])
    if both.empty:
        sample.notes.append(Message("studies.notes.no_second_marks", columns=", ".join(columns)))
        return None
    if len(both) >= FEWEST_ESSAYS and both["first"].equals(both["second"]):
        sample.notes.append(Message("studies.notes.raters_alike"))
    return as_table(by_prompt(both, _measure), both)


def _measure(essays: pd.DataFrame, seed: int) -> Estimates:
    first, second, score = (essays[name] for name in ("first", "second", "people"))
    summed = (score == first + second).mean() > max(0.5, (score == (first + second) / 2).mean())
    low, high = sorted([first.mean(), second.mean()])
    if len(essays) >= FEWEST_ESSAYS and high > _LIKE_RATIO * low > 0:
        raise AesError(Message("studies.errors.rater_scales", first=first.mean(), second=second.mean()))
    step = essays["scale"].iloc[0].step
    # A score that is the raters' mean moves in half their steps.
    averaged = (score == (first + second) / 2).all() and not np.any(np.r_[first, second] % (2 * step))
    chosen: dict[str, Metric] = {
        "people_qwk": partial(_between_people, qwk),
        "grader_qwk": _grader_qwk,
        "degradation": _degradation,
        "prmse": prmse,
        "people_exact": partial(_between_people, within),
        "people_adjacent": partial(_between_people, partial(within, distance=2 * step if averaged else step)),
    }
    return estimate(chosen, first, second, essays["grader"] / (2 if summed else 1), seed=seed)


def _between_people(
    metric: Metric, first: ArrayLike, second: ArrayLike, _: ArrayLike, counts: Counts
) -> Value:
    return metric(first, second, counts)


def _grader_qwk(first: ArrayLike, second: ArrayLike, grader: ArrayLike, counts: Counts) -> Value:
    return (qwk(first, grader, counts) + qwk(second, grader, counts)) / 2


def _degradation(first: ArrayLike, second: ArrayLike, grader: ArrayLike, counts: Counts) -> Value:
    return qwk(first, second, counts) - _grader_qwk(first, second, grader, counts)


def _numbers(predictions: pd.DataFrame, written: pd.Series, column: str) -> pd.Series:
    def number(essay_id: str, cell: str, scale: Scale) -> float | None:
        if scale.labels or is_unmarked(cell):
            return scale.parse(cell)
        # Not held to the scale, which is that of the sum if the score is one.
        if read := read_number(cell):
            return read[0]
        raise AesError(Message("studies.errors.rater_mark", id=essay_id, cell=cell, column=column))

    rows = zip(predictions["id"], written[predictions.index], predictions["scale"], strict=True)
    return pd.Series([number(*row) for row in rows], predictions.index, dtype=float)
