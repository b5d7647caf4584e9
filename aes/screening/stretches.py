"""Measure how each stretch of sentences differs from the rest of the essay."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aes.languages.passage import Passage
from aes.languages.recurrence import recurrence

Array = NDArray[np.float64]

_SMALLEST, _LARGEST = 0.07, 0.5
"""A stretch's share of the essay's words."""
_FEWEST_WORDS = 25
_LONGEST_SEEN = 1000
_KEYWORDS = 6


class Stretches(NamedTuple):
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    """Sentence numbers, end exclusive."""
    measures: NDArray[np.float32]
    """A row for each stretch."""


def measure_stretches(essay: Passage) -> Stretches:
    edges, views = recurrence(essay)
    before = _running(np.array(essay.sizes, dtype=float))[edges]
    total = before[-1]
    size = before[None, :] - before[:, None]
    first, last = np.nonzero((size >= max(_SMALLEST * total, _FEWEST_WORDS)) & (size <= _LARGEST * total))
    if not len(first):
        return Stretches(first, last, np.zeros((0, 0), np.float32))
    share = size[first, last] / total
    columns = [
        share,
        np.log(share),
        np.full_like(share, np.log(min(total, _LONGEST_SEEN))),
        np.log(last - first),
    ]
    columns += _layout(essay, edges[first], edges[last])
    for counts, weights in views.values():
        columns += _separation(counts, weights, first, last, share)
    return Stretches(edges[first], edges[last], np.stack(columns, axis=1).astype(np.float32))


def _running(values: Array) -> Array:
    """Sums of the first 0, 1, 2… rows."""
    return np.concatenate([np.zeros((1, *values.shape[1:])), values.cumsum(axis=0)])


def _layout(essay: Passage, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> list[Array]:
    count = len(essay.sentences)
    opens = np.zeros(count + 1)
    opens[[paragraph[0] for paragraph in essay.paragraphs] + [count]] = 1
    closing = _running(np.array([bool(essay.lexicon.closing.match(text)) for text in essay.sentences], float))
    return [
        (starts == 0).astype(float),
        (ends == count).astype(float),
        opens[starts],
        opens[ends],
        np.full(len(starts), float(len(essay.paragraphs) == 1)),
        np.minimum(closing[starts] - closing[np.maximum(starts - 4, 0)], 1),
    ]


def _separation(
    counts: Array, weights: Array, first: NDArray[np.intp], last: NDArray[np.intp], share: Array
) -> list[Array]:
    """How far the recurring terms keep to one side, against chance."""
    running = _running(counts).astype(np.float32)
    total = running[-1]
    inside = running[last] - running[first]
    absent, confined = (inside == 0).astype(np.float32), (inside == total).astype(np.float32)
    mass = weights * total
    keywords = np.where(mass >= np.sort(mass)[-_KEYWORDS:][:1].sum(), mass, 0)
    shared = 1 - absent - confined
    levels, level = np.unique(total, return_inverse=True)
    by_level = np.bincount(level, weights, len(levels))
    expected = (1 - (1 - share[:, None]) ** levels - share[:, None] ** levels) @ by_level
    found = shared @ weights
    skew = (inside - share[:, None] * total) ** 2 @ (weights / total) / (share * (1 - share))
    return [
        np.log((found + 1) / (expected + 1)),
        np.log1p(expected),
        np.log((skew + 1) / (weights.sum() + 1)),
        np.log1p(shared @ (weights**3)),
        np.log1p(shared @ (weights * (total - 1))),
        np.log1p(absent @ (weights * (total - 1)) * -np.log1p(-share)),
        np.log1p(confined @ (weights * (total - 1)) * -np.log(share)),
        np.log1p(confined @ (weights * (total - 1) ** 2)),
        absent @ keywords / (keywords.sum() + 1),
        confined @ keywords / (keywords.sum() + 1),
    ]
