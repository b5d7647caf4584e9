"""The `content` group: wording, style and the encoder's vector, each reduced to one predicted mark."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import GroupKFold

from aes.core.arrays import Floats
from aes.features.content_weights import SOURCES, ContentWeights, weigh_ngrams
from aes.features.ngrams import BUCKETS, WORDING_BUCKETS

_FEWEST_ESSAYS_WITH_AN_NGRAM = 3
"""Rarer ones, such as a student's name, leave no trace in a saved grader."""
_MOST_NGRAMS = 80_000
_NGRAM_PENALTY = 1.0
_ESSAYS_FOR_A_CURVE = 30
_VECTOR_PENALTIES = np.logspace(1, 5, 9)

Fitted = tuple[ContentWeights, Floats]
Splits = list[tuple[NDArray[np.intp], NDArray[np.intp]]]


class ContentScores(TransformerMixin, BaseEstimator):
    """From the `ngrams` and `vector` columns of a feature table to the content scores.

    `fit_transform` gives each essay the scores of a model that has seen neither it nor a copy of it, so that
    a grader fitted on them trusts them no more than it should. A score whose column is empty is left out.
    Essays with the same value in the column `together` share a fold.
    """

    def __init__(self, folds: int = 5, together: str = "digest") -> None:
        self.folds = folds
        self.together = together

    def fit(self, table: pd.DataFrame, marks: ArrayLike) -> Self:
        self.fit_transform(table, marks)
        return self

    def fit_transform(self, table: pd.DataFrame, marks: ArrayLike) -> pd.DataFrame:
        y = np.asarray(marks, dtype=float)
        groups = table[self.together].to_numpy() if self.together in table else np.arange(len(table))
        splitter = GroupKFold(min(self.folds, len(set(groups))), shuffle=True, random_state=0)
        splits = list(splitter.split(y, groups=groups))
        ngrams, vectors = (list(table.get(column, ())) for column in ("ngrams", "vector"))
        beyond_length = _beyond_length(y, ngrams) if ngrams else y
        fitted = {
            "content_ngrams": _fit_ngrams(ngrams, beyond_length, splits, 0, WORDING_BUCKETS),
            "content_style": _fit_ngrams(ngrams, y, splits, WORDING_BUCKETS, BUCKETS),
            "content_vector": _fit_vectors(vectors, beyond_length, splits),
        }
        self.weights_ = {name: fit[0] for name, fit in fitted.items() if fit}
        return pd.DataFrame({name: fit[1] for name, fit in fitted.items() if fit}, index=table.index)

    def transform(self, table: pd.DataFrame) -> pd.DataFrame:
        scores = {name: weights.apply(table[SOURCES[name]]) for name, weights in self.weights_.items()}
        return pd.DataFrame(scores, index=table.index)


def _beyond_length(y: Floats, ngrams: list[NDArray[np.uint32]]) -> Floats:
    """The marks as if all essays were equally long. Otherwise a score mostly learns length over again."""
    length = np.log1p([len(cell) for cell in ngrams])
    powers = np.vander(length - length.mean(), 3 if len(y) >= _ESSAYS_FOR_A_CURVE else 2)
    return y - powers @ np.linalg.lstsq(powers, y)[0] + y.mean()


def _fit_ngrams(
    cells: list[NDArray[np.uint32]], y: Floats, splits: Splits, low: int, high: int
) -> Fitted | None:
    essays_with = np.zeros(BUCKETS, dtype=int)
    for cell in cells:
        essays_with[cell] += 1
    common = low + np.flatnonzero(essays_with[low:high] >= _FEWEST_ESSAYS_WITH_AN_NGRAM)
    ids = np.sort(common[np.argsort(-essays_with[common], kind="stable")[:_MOST_NGRAMS]]).astype(np.uint32)
    if not len(ids):
        return None
    rarity = (1 + np.log((1 + len(cells)) / (1 + essays_with[ids]))).astype(np.float32)
    positions, values = zip(*(weigh_ngrams(cell, ids, rarity) for cell in cells), strict=True)
    starts = np.cumsum([0, *map(len, positions)])
    matrix = sparse.csr_array((np.concatenate(values), np.concatenate(positions), starts), (len(y), len(ids)))
    ridge, scores = _cross_fit(lambda: Ridge(_NGRAM_PENALTY, solver="sparse_cg", tol=1e-3), matrix, y, splits)
    return ContentWeights(float(ridge.intercept_), ridge.coef_.astype(np.float32), ids, rarity), scores


def _fit_vectors(cells: list[NDArray[np.float32]], y: Floats, splits: Splits) -> Fitted | None:
    if not cells or not all(map(len, cells)):
        return None
    vectors = np.array(cells, dtype=float)
    spread = vectors.std(axis=0) + 1e-6
    penalty = RidgeCV(_VECTOR_PENALTIES).fit(vectors / spread, y).alpha_
    ridge, scores = _cross_fit(lambda: Ridge(penalty), vectors / spread, y, splits)
    return ContentWeights(float(ridge.intercept_), (ridge.coef_ / spread).astype(np.float32)), scores


def _cross_fit(new: Callable[[], Ridge], matrix: Any, y: Floats, splits: Splits) -> tuple[Ridge, Floats]:
    scores = np.empty(len(y))
    for train, test in splits:
        # A fold's mean is low when its held-out marks are high. Left in, that would reward low scores.
        scores[test] = new().fit(matrix[train], y[train]).predict(matrix[test]) - y[train].mean() + y.mean()
    return new().fit(matrix, y), scores
