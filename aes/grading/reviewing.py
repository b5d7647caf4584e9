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


_NOTABLE_WORDS = {"repeated": 8, "copied": 40, "foreign": 8, "garbled": 8}
_FEWEST_WORDS = 50
_SHORT = 0.6
"""Of the shortest training essays."""
_PADDING_COSTS = {"foreign": 0.15, "repeated": 0.05}
"""In standard deviations of the marks. Padding is sometimes missed, and must not be a free bet."""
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
    words, order = (table[f"signal_{name}"].to_numpy(float) for name in ("words", "order"))
    raised = {name: table[f"signal_{name}"].to_numpy() >= least for name, least in _NOTABLE_WORDS.items()}

    # Some kinds of writing, and some miners, show less order than ours.
    order = order + max(_ORDER_DOUBTED - profile.ranges["signal_order"][0], 0)
    disorder = np.interp(order, [_ORDER_LOST, _ORDER_DOUBTED], [1, 0])
    cost = _DISORDER_COST * disorder
    for reason, most in _PADDING_COSTS.items():
        share = table[f"signal_{reason}"].to_numpy(float) / np.maximum(words, 1)
        cost += raised[reason] * np.interp(share, [0, _FULL_PADDING], [0, most])
    scores = np.asarray(raw, float) - profile.mark_spread * cost

    # A grader has learned nothing about essays far shorter than its own, and trees would treat them alike.
    enough = max(_SHORT * profile.ranges["signal_words"][0], 1)
    scores -= np.maximum(scores - profile.lowest_mark, 0) * np.interp(words, [enough / 2, enough], [1, 0])

    raised["disordered"] = disorder > 0
    raised["off_topic"] = _off_topic(table, profile)
    raised["too_short"] = words < max(enough, _FEWEST_WORDS)
    raised["unusual"] = _unusual(table, profile)
    raised["wrapped"] = table["signal_wrapped"].to_numpy() > 0
    usually_unbroken = profile.ranges.get("signal_no_paragraphs", [0, 0])[0]
    raised["no_paragraphs"] = table["signal_no_paragraphs"].to_numpy() > usually_unbroken
    return scores, [tuple(flag for flag in raised if raised[flag][row]) for row in range(len(table))]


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
    """Beyond the training essays' range by as much again, in any measure of style."""
    low, high = np.array([profile.ranges[name] for name in STYLE_SIGNALS]).T
    values = table[list(STYLE_SIGNALS)].to_numpy(float)
    return np.asarray(((values < 2 * low - high) | (values > 2 * high - low)).any(axis=1))
