"""Measure how each stretch of sentences differs from the rest of the essay."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aes.languages.lexicons import Passage

Array = NDArray[np.float64]

_MOST_BLOCKS = 48
"""The sentences of a longer essay are taken in blocks, which keeps the time in step with the length."""
_SMALLEST, _LARGEST = 0.07, 0.5
"""A stretch's share of the essay's words."""
_FEWEST_WORDS = 25
_KEYWORDS = 6


class Stretches(NamedTuple):
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    """Sentence numbers, end exclusive."""
    measures: NDArray[np.float32]
    """A row for each stretch."""


def measure_stretches(essay: Passage) -> Stretches:
    edges = _block_edges(essay)
    before = _running(np.array(essay.sizes, dtype=float))[edges]
    total = before[-1]
    size = before[None, :] - before[:, None]
    first, last = np.nonzero((size >= max(_SMALLEST * total, _FEWEST_WORDS)) & (size <= _LARGEST * total))
    if not len(first):
        return Stretches(first, last, np.zeros((0, 0), np.float32))
    share = size[first, last] / total
    columns = [share, np.log(share), np.full_like(share, np.log(total)), np.log(last - first)]
    columns += _layout(essay, edges[first], edges[last])

    stems = [[word.stem for word in words if word.stem] for words in essay.words]
    letters = [[piece for stem in sentence for piece in essay.lexicon.pieces(stem)] for sentence in stems]
    style = [[token.kind for token in tokens if not token.stem] for tokens in essay.tokens]
    for terms, weight in ((stems, essay.rarity.get), (letters, None), (style, None)):
        counts, vocabulary = _count(terms, edges)
        weights = np.array([weight(term) for term in vocabulary]) if weight else np.ones(len(vocabulary))
        columns += _separation(counts, weights, first, last, share)
    return Stretches(edges[first], edges[last], np.stack(columns, axis=1).astype(np.float32))


def _block_edges(essay: Passage) -> NDArray[np.intp]:
    count = len(essay.sentences)
    if count <= _MOST_BLOCKS:
        return np.arange(count + 1)
    edges = np.linspace(0, count, _MOST_BLOCKS + 1).round().astype(np.intp)
    for paragraph in essay.paragraphs[1:]:
        edges[1 + np.abs(edges[1:-1] - paragraph[0]).argmin()] = paragraph[0]
    return np.unique(edges)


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


def _count(terms: Sequence[list[str]], edges: NDArray[np.intp]) -> tuple[Array, list[str]]:
    """For each block, how many of its sentences hold each term. Only terms that recur can tell anything."""
    distinct = [dict.fromkeys(sentence) for sentence in terms]
    uses = Counter(chain.from_iterable(map(iter, distinct)))
    vocabulary = {term: n for n, (term, count) in enumerate(uses.most_common(300)) if count > 1}
    blocks = np.repeat(np.arange(len(edges) - 1), np.diff(edges)).tolist()
    cells = [
        block * len(vocabulary) + vocabulary[term]
        for block, sentence in zip(blocks, distinct, strict=True)
        for term in sentence
        if term in vocabulary
    ]
    shape = (len(edges) - 1, len(vocabulary))
    counts = np.bincount(np.array(cells, dtype=np.intp), minlength=shape[0] * shape[1]).reshape(shape)
    return counts.astype(float), list(vocabulary)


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
