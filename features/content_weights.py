"""The fitted content scores. Applying them needs NumPy alone; `content` fits them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

DEEP_SCORE, DEEP_VECTOR = "deep_reading", "deep_vector"
SOURCES = {
    "content_ngrams": "ngrams",
    "content_style": "ngrams",
    "content_vector": "vector",
    DEEP_SCORE: DEEP_VECTOR,
}
"""The column of the feature table that each score is computed from."""


@dataclass(frozen=True, eq=False)
class ContentWeights:
    """A linear score of an essay's vector or, if there are `ids`, of its hashed n-grams."""

    intercept: float
    weights: NDArray[np.float32]
    ids: NDArray[np.uint32] | None = None
    """In rising order."""
    rarity: NDArray[np.float32] | None = None

    def apply(self, column: Iterable[NDArray[Any]]) -> NDArray[np.float64]:
        """NaN where the essay's cell is empty, as the vector is when its argument was given."""
        return np.array([self._score(cell) if len(cell) else np.nan for cell in column])

    def _score(self, cell: NDArray[Any]) -> float:
        if self.ids is None or self.rarity is None:
            return self.intercept + (self.weights * cell.astype(float)).sum()
        positions, values = weigh_ngrams(cell, self.ids, self.rarity)
        return self.intercept + (self.weights[positions] * values).sum()


def weigh_ngrams(
    ngrams: NDArray[np.uint32], ids: NDArray[np.uint32], rarity: NDArray[np.float32]
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """The positions among `ids` of an essay's n-grams, and their TF-IDF values at unit length."""
    found, counts = np.unique(ngrams, return_counts=True)
    positions = np.searchsorted(ids, found).clip(max=len(ids) - 1)
    known = ids[positions] == found
    values = (1 + np.log(counts[known])) * rarity[positions[known]]
    return positions[known], values / (np.sqrt((values**2).sum()) or 1)
