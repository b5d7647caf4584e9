"""Correct raw scores where a grader cannot be trusted, and flag essays for a person."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aes.core.arrays import Floats
from aes.features.signals import STYLE_SIGNALS
from aes.grading.profile import TrainingProfile, sketches, topic_key

if TYPE_CHECKING:
    import pandas as pd


_NOTABLE_WORDS = {"repeated": 8, "copied": 40, "foreign": 8, "maybe_foreign": 8, "garbled": 8}
_SHORT = 0.6
"""Of the shortest training essays."""
_PADDING_COSTS = {"foreign": 0.5, "maybe_foreign": 0.7, "repeated": 0.05}
"""In standard deviations of the marks. Padding is sometimes missed, and must not be a free bet.
A doubtful stretch costs only beside a sure one, and then about what it earns by being counted."""
_FULL_PADDING = 0.3
"""Of the words that are kept. Less costs less."""
_DISORDER_COST = 1.0
_ORDER_DOUBTED, _ORDER_LOST = -1.2, -3.0
"""The cost grows from the one to the other."""
_OWN_TITLE = 0.6
"""Writers choose figurative titles, so less relevance is asked to a title than to a prompt."""
_FAR, _FAR_AMONG_SEVERAL, _RIVAL_LEAD = 0.34, 0.25, 0.35
"""Closeness to a known topic, as a share of its training essays' usual closeness."""


def review(
    table: pd.DataFrame, raw: ArrayLike, profile: TrainingProfile
) -> tuple[Floats, list[tuple[str, ...]]]:
    """The final raw score and the flags of each row of a feature table. Rows do not affect each other."""
    scores = np.asarray(raw, float) + sum(deductions(table, raw, profile).values())
    raised = {reason: _is_notable(table, reason) for reason in _NOTABLE_WORDS}
    raised["disordered"] = _disorder(table, profile) > 0
    raised["off_topic"] = _off_topic(table, profile)
    raised["too_short"] = _signal(table, "words") < _enough_words(profile)
    raised["unusual"] = _unusual(table, profile)
    raised["wrapped"] = _signal(table, "wrapped") > 0
    raised["no_paragraphs"] = (_signal(table, "no_paragraphs") > 0) & (not profile.knows_unbroken_text)
    raised["not_an_argument"] = (_signal(table, "narrative") > 0) & (not profile.knows_narratives)
    return scores, [tuple(flag for flag in raised if raised[flag][row]) for row in range(len(table))]


def deductions(table: pd.DataFrame, raw: ArrayLike, profile: TrainingProfile) -> dict[str, Floats]:
    """What is added to each raw score for padding, repeats, disorder and shortness. None is above 0."""
    doubtful = _is_notable(table, "foreign") * _cost_of(table, "maybe_foreign")
    amounts = {
        "padding": -profile.mark_spread * (_cost_of(table, "foreign") + doubtful),
        "repeats": -profile.mark_spread * _cost_of(table, "repeated"),
        "disorder": -profile.mark_spread * _DISORDER_COST * _disorder(table, profile),
    }
    # A grader has learned nothing about essays far shorter than its own, and trees would treat them alike.
    enough = _enough_words(profile)
    shortness = np.interp(_signal(table, "words"), [enough / 2, enough], [1, 0])
    above_lowest = np.asarray(raw, float) + sum(amounts.values()) - profile.lowest_mark
    return amounts | {"shortness": -np.maximum(above_lowest, 0) * shortness}


def _signal(table: pd.DataFrame, name: str) -> Floats:
    return table[f"signal_{name}"].to_numpy(float)


def _is_notable(table: pd.DataFrame, reason: str) -> NDArray[np.bool_]:
    return _signal(table, reason) >= _NOTABLE_WORDS[reason]


def _cost_of(table: pd.DataFrame, reason: str) -> Floats:
    share = _signal(table, reason) / np.maximum(_signal(table, "words"), 1)
    return _is_notable(table, reason) * np.interp(share, [0, _FULL_PADDING], [0, _PADDING_COSTS[reason]])


def _disorder(table: pd.DataFrame, profile: TrainingProfile) -> Floats:
    """From 0 for sentences in order to 1 for shuffled ones."""
    # Some kinds of writing, and some miners, show less order than ours.
    allowance = max(_ORDER_DOUBTED - profile.ranges["signal_order"][0], 0)
    return np.interp(_signal(table, "order") + allowance, [_ORDER_LOST, _ORDER_DOUBTED], [1, 0])


def _enough_words(profile: TrainingProfile) -> float:
    return max(_SHORT * profile.ranges["signal_words"][0], 1)


def _off_topic(table: pd.DataFrame, profile: TrainingProfile) -> NDArray[np.bool_]:
    """By the training essays on the same prompt where there were some, and else by the prompt's wording."""
    off = table["signal_relevance"].to_numpy(float) < np.where(table["prompt"] == "", _OWN_TITLE, 1)
    if not profile.topics or table.empty:
        return off
    centres = np.array([np.divide(topic.centre, topic.usual_closeness) for topic in profile.topics.values()])
    columns = {key: column for column, key in enumerate(profile.topics)}
    for row, (prompt, closeness) in enumerate(zip(table["prompt"], sketches(table) @ centres.T, strict=True)):
        if not prompt:
            off[row] = off[row] if profile.any_topic else closeness.max() < _FAR
        elif (column := columns.get(topic_key(prompt))) is not None:
            far = _FAR_AMONG_SEVERAL if len(columns) > 1 else _FAR
            off[row] = closeness[column] < max(far, closeness.max() - _RIVAL_LEAD)
    return off


def _unusual(table: pd.DataFrame, profile: TrainingProfile) -> NDArray[np.bool_]:
    """Whether a measure of style lies outside the training essays' range by more than that range's width."""
    low, high = np.array([profile.ranges[name] for name in STYLE_SIGNALS]).T
    values = table[list(STYLE_SIGNALS)].to_numpy(float)
    return np.asarray(((values < 2 * low - high) | (values > 2 * high - low)).any(axis=1))
