"""Correct raw scores where a grader cannot be trusted, and flag essays for a person."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aes.screening.flags import SET_ASIDE_REASONS
from aes.screening.profile import TrainingProfile, sketches, topic_key

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_WORDS = 50
_NOTABLE_WORDS = 8


def review(
    table: pd.DataFrame, raw: ArrayLike, profile: TrainingProfile
) -> tuple[NDArray[np.float64], list[tuple[str, ...]]]:
    """The final raw score and the flags of each row of a feature table. Rows do not affect each other."""
    words = table["signal_words"].to_numpy(float)
    scores = np.asarray(raw, dtype=float)

    # A grader has learned nothing about essays far shorter than its own, and trees would treat them alike.
    enough = max(0.6 * profile.ranges["signal_words"][0], 1)
    above_lowest = np.maximum(scores - profile.lowest_mark, 0)
    scores = scores - above_lowest * np.clip(2 - 2 * words / enough, 0, 1)

    raised = {reason: table[f"signal_{reason}"].to_numpy() >= _NOTABLE_WORDS for reason in SET_ASIDE_REASONS}
    raised["off_topic"] = _off_topic(table, profile)
    raised["too_short"] = words < max(enough, _FEWEST_WORDS)
    raised["unusual"] = _unusual(table, profile)
    return scores, [tuple(flag for flag in raised if raised[flag][row]) for row in range(len(table))]


def _off_topic(table: pd.DataFrame, profile: TrainingProfile) -> NDArray[np.bool_]:
    centres = {key: np.array(topic.centre) for key, topic in profile.topics.items()}

    def judge(prompt: str, sketch: NDArray[np.float64], relevance: float) -> bool:
        key = topic_key(prompt)
        if key in centres and (prompt or not profile.any_topic):
            expected = [key]
        elif prompt or profile.any_topic:
            return relevance < 0
        else:
            expected = list(centres)
        return all(sketch @ centres[key] < profile.topics[key].least_closeness for key in expected)

    rows = zip(table["prompt"], sketches(table), table["signal_relevance"], strict=True)
    return np.array([judge(*row) for row in rows], dtype=bool)


def _unusual(table: pd.DataFrame, profile: TrainingProfile) -> NDArray[np.bool_]:
    """Beyond the training essays' range by as much again, in any measure of style."""
    low, high = np.array(list(profile.ranges.values())).T
    values = table[list(profile.ranges)].to_numpy(float)
    return np.asarray(((values < 2 * low - high) | (values > 2 * high - low)).any(axis=1))
