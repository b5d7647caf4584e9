"""Fit the linear model of `aes.mining.span_types`, once the rest of the network is trained."""

from collections.abc import Iterable

import numpy as np
from sklearn.linear_model import LogisticRegression

from aes.mining.decoding.tagged import TaggedEssay
from aes.mining.model.inputs import Floats
from aes.mining.model.pairs import Run
from aes.mining.model.span_types import PLACE_SIZE, span_features

# All three were chosen on folds of AAEC's training essays.
_STATES_VARIANCE = 1.4
"""The prior variance of all that the base's states add to a score, however many there are."""
_PLACE_SPREAD = 0.5
"""The prior standard deviation of the weight of each sign of a clause's place."""
_BALANCE = 0.3
"""How far rare types are raised: 0 is not at all, and 1 as if all were equally common."""
_NEVER = -1e4


def fit_span_types(essays: Iterable[tuple[list[Run], TaggedEssay]], types: int) -> Floats:
    """From each essay's true runs: a column of weights for each type, whose last row is the intercepts."""
    rows, kinds = [], []
    for runs, tagged in essays:
        rows.append(span_features(runs, tagged.inputs, tagged.tags))
        kinds += [run.kind for run in runs]
    features = np.vstack(rows)
    known, counts = np.unique(kinds, return_counts=True)
    weights = np.zeros((features.shape[1] + 1, types), dtype=np.float32)
    weights[-1] = _NEVER
    weights[-1, known] = -_BALANCE * np.log(counts)
    if len(known) > 1:
        centre = features.mean(axis=0)
        scale = np.sqrt(_STATES_VARIANCE / features.shape[1]) / features.std(axis=0).clip(1e-3)
        scale[-PLACE_SIZE:] = _PLACE_SPREAD
        model = LogisticRegression(max_iter=1000).fit((features - centre) * scale, kinds)
        slopes = model.coef_ * scale
        scored = known[-len(slopes) :]  # of two types, only the second has weights
        weights[:-1, scored] = slopes.T
        weights[-1, scored] += model.intercept_ - slopes @ centre
    return weights
