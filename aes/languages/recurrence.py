"""Where the terms that an essay uses more than once occur in it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aes.languages.passage import Passage

MOST_BLOCKS = 48
"""The sentences of a longer essay are taken in blocks, which keeps the time in step with the length."""
_MOST_TERMS = 300


class Terms(NamedTuple):
    counts: NDArray[np.float64]
    """For each block, how many of its sentences hold each term."""
    weights: NDArray[np.float64]


@lru_cache(maxsize=2)
def recurrence(essay: Passage) -> tuple[NDArray[np.intp], dict[str, Terms]]:
    """The sentence numbers at the blocks' edges, and three views of the essay's terms."""
    edges = _block_edges(essay)
    blocks = np.repeat(np.arange(len(edges) - 1), np.diff(edges)).tolist()
    pieces = [set(chain.from_iterable(map(essay.lexicon.pieces, stems))) for stems in essay.stems]
    style = [{token.kind for token in tokens if not token.stem} for tokens in essay.tokens]
    return edges, {
        "stems": _count(essay.stems, blocks, essay.rarity),
        "pieces": _count(pieces, blocks, {}),
        "style": _count(style, blocks, {}),
    }


def _block_edges(essay: Passage) -> NDArray[np.intp]:
    count = len(essay.sentences)
    if count <= MOST_BLOCKS:
        return np.arange(count + 1)
    edges = np.linspace(0, count, MOST_BLOCKS + 1).round().astype(np.intp)
    for paragraph in essay.paragraphs[1:]:
        edges[1 + np.abs(edges[1:-1] - paragraph[0]).argmin()] = paragraph[0]
    return np.unique(edges)


def _count(sentences: Sequence[set[str]], blocks: list[int], weights: Mapping[str, float]) -> Terms:
    uses = Counter(chain.from_iterable(sentences))
    # Sorted, since the order of a set differs from one process to the next.
    recurring = sorted([(-count, term) for term, count in uses.items() if count > 1])[:_MOST_TERMS]
    columns = {term: column for column, (_, term) in enumerate(recurring)}
    rows, width = max(blocks, default=-1) + 1, len(columns)
    cells = [
        block * width + columns[term]
        for block, terms in zip(blocks, sentences, strict=True)
        for term in terms
        if term in columns
    ]
    counts = np.bincount(np.array(cells, dtype=np.intp), minlength=rows * width).reshape(rows, width)
    return Terms(counts.astype(float), np.array([weights.get(term, 1.0) for term in columns]))
