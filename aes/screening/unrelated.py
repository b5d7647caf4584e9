"""Find a stretch of text on another topic than the rest, with a small network over `stretches`."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from aes.languages.lexicon import tables_of
from aes.languages.passage import Passage
from aes.screening.stretches import measure_stretches

Weights = dict[str, NDArray[np.float32]]

_LEAST_LOG_ODDS = {"en": {500: 2.7, 900: 4.0}, "zh": {300: 2.5, 450: 5.5}}
"""By the essay's words, since long essays digress more. Set so that one to three honest training essays in a
hundred lose a stretch. The Chinese corpus is small, so there each essay was left out of the training."""
_LOG_ODDS_IF_APPENDED = 1.5
"""New paragraphs at the end are the easiest padding to add, and honest essays seldom end on another topic."""
_LEAST_LOG_ODDS_AGAIN = 1.0
"""Once padding has been found, more of it is likelier."""


def find_unrelated(essay: Passage, again: bool = False) -> set[int]:
    starts, ends, measures = measure_stretches(essay)
    if not len(starts):
        return set()
    _, odds = forward(_weights(essay.document.language), measures)
    if again:
        found = np.log(odds.sum()) >= _LEAST_LOG_ODDS_AGAIN
    else:
        appended = (ends == len(essay.sentences)) & np.isin(starts, [run[0] for run in essay.paragraphs])
        least = _LEAST_LOG_ODDS[essay.document.language]
        log_odds = np.log(odds @ np.exp(_LOG_ODDS_IF_APPENDED * appended))
        found = log_odds >= np.interp(sum(essay.sizes), list(least), list(least.values()))
    if not found:
        return set()
    edges = len(essay.sentences) + 1
    holding = (np.bincount(starts, odds, edges) - np.bincount(ends, odds, edges)).cumsum()
    return set(np.flatnonzero(holding >= holding.max() / 2).tolist())


def forward(
    weights: Weights, measures: NDArray[np.float32]
) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
    """The hidden layer, and each stretch's odds of being padding against the essay having none."""
    hidden = np.maximum(measures @ weights["hidden"] + weights["hidden_bias"], 0)
    return hidden, np.exp((hidden @ weights["output"] + weights["bias"]).clip(-60, 60), dtype=float)


def weights_file(language: str) -> Path:
    return tables_of(language) / "unrelated.safetensors"


@cache
def _weights(language: str) -> Weights:
    return load_file(weights_file(language))
