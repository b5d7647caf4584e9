"""The `content` group: wording, style and the encoder's vector, each reduced to one predicted mark."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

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
from aes.stats.families import family_of, one_of_each_family

_FEWEST_ESSAYS_WITH_AN_NGRAM = 3
"""Rarer ones, such as a student's name, leave no trace in a saved grader."""
_MOST_NGRAMS = 80_000
_NGRAM_PENALTY = 1.0
_ESSAYS_FOR_A_CURVE = 30
_VECTOR_PENALTIES = np.logspace(1, 5, 9)

Fitted = tuple[ContentWeights, Floats]
Rows = NDArray[np.intp]


class _Folds(NamedTuple):
    splits: list[tuple[Rows, Rows]]
    counted: Rows
    """One essay of each family. Only these are learned from."""
    weights: Floats | None

    def weights_of(self, rows: Rows) -> Floats | None:
        return None if self.weights is None else self.weights[rows]


class ContentScores(TransformerMixin, BaseEstimator):
    """From the `ngrams` and `vector` columns of a feature table to the content scores.

    `fit_transform` gives each essay the scores of a model that has seen neither it nor a copy of it, so that
    a grader fitted on them trusts them no more than it should. A score whose column is empty is left out.
    Near-copies share a fold and count once. Given `together`, all essays with one value in that column
    share a fold.
    """

    def __init__(self, folds: int = 5, together: str | None = None) -> None:
        self.folds = folds
        self.together = together

    def fit(self, table: pd.DataFrame, marks: ArrayLike, sample_weight: Floats | None = None) -> Self:
        self.fit_transform(table, marks, sample_weight)
        return self

    def fit_transform(
        self, table: pd.DataFrame, marks: ArrayLike, sample_weight: Floats | None = None
    ) -> pd.DataFrame:
        y = np.asarray(marks, dtype=float)
        groups = table[self.together].to_numpy() if self.together else family_of(table)
        splitter = GroupKFold(min(self.folds, len(set(groups))), shuffle=True, random_state=0)
        counts = one_of_each_family(table)
        splits = [(train[counts[train]], test) for train, test in splitter.split(y, groups=groups)]
        folds = _Folds(splits, np.flatnonzero(counts), sample_weight)
        ngrams, vectors = (list(table.get(column, ())) for column in ("ngrams", "vector"))
        beyond_length = _beyond_length(y, ngrams, folds) if ngrams else y
        fitted = {
            "content_ngrams": _fit_ngrams(ngrams, beyond_length, folds, 0, WORDING_BUCKETS),
            "content_style": _fit_ngrams(ngrams, y, folds, WORDING_BUCKETS, BUCKETS),
            "content_vector": _fit_vectors(vectors, beyond_length, folds),
        }
        self.weights_ = {name: fit[0] for name, fit in fitted.items() if fit}
        return pd.DataFrame({name: fit[1] for name, fit in fitted.items() if fit}, index=table.index)

    def transform(self, table: pd.DataFrame) -> pd.DataFrame:
        scores = {name: weights.apply(table[SOURCES[name]]) for name, weights in self.weights_.items()}
        return pd.DataFrame(scores, index=table.index)


def _beyond_length(y: Floats, ngrams: list[NDArray[np.uint32]], folds: _Folds) -> Floats:
    """The marks as if all essays were equally long. Otherwise a score mostly learns length over again."""
    length = np.log1p([len(cell) for cell in ngrams])
    rows, weights = folds.counted, folds.weights_of(folds.counted)
    powers = np.vander(length - length.mean(), 3 if len(rows) >= _ESSAYS_FOR_A_CURVE else 2)
    root = np.ones(len(rows)) if weights is None else np.sqrt(weights)
    curve = np.linalg.lstsq(powers[rows] * root[:, None], y[rows] * root)[0]
    return y - powers @ curve + np.average(y[rows], weights=weights)


def _fit_ngrams(
    cells: list[NDArray[np.uint32]], y: Floats, folds: _Folds, low: int, high: int
) -> Fitted | None:
    if not cells:
        return None
    essays_with = np.zeros(BUCKETS, dtype=int)
    for row in folds.counted:
        essays_with[cells[row]] += 1
    common = low + np.flatnonzero(essays_with[low:high] >= _FEWEST_ESSAYS_WITH_AN_NGRAM)
    ids = np.sort(common[np.argsort(-essays_with[common], kind="stable")[:_MOST_NGRAMS]]).astype(np.uint32)
    if not len(ids):
        return None
    rarity = (1 + np.log((1 + len(folds.counted)) / (1 + essays_with[ids]))).astype(np.float32)
    positions, values = zip(*(weigh_ngrams(cell, ids, rarity) for cell in cells), strict=True)
    starts = np.cumsum([0, *map(len, positions)])
    matrix = sparse.csr_array((np.concatenate(values), np.concatenate(positions), starts), (len(y), len(ids)))
    ridge, scores = _cross_fit(lambda: Ridge(_NGRAM_PENALTY, solver="sparse_cg", tol=1e-3), matrix, y, folds)
    return ContentWeights(float(ridge.intercept_), ridge.coef_.astype(np.float32), ids, rarity), scores


def _fit_vectors(cells: list[NDArray[np.float32]], y: Floats, folds: _Folds) -> Fitted | None:
    if not cells or not all(map(len, cells)):
        return None
    vectors = np.array(cells, dtype=float)
    rows = folds.counted
    spread = vectors[rows].std(axis=0) + 1e-6
    penalty = RidgeCV(_VECTOR_PENALTIES).fit(vectors[rows] / spread, y[rows], folds.weights_of(rows)).alpha_
    ridge, scores = _cross_fit(lambda: Ridge(penalty), vectors / spread, y, folds)
    return ContentWeights(float(ridge.intercept_), (ridge.coef_ / spread).astype(np.float32)), scores


def _cross_fit(new: Callable[[], Ridge], matrix: Any, y: Floats, folds: _Folds) -> tuple[Ridge, Floats]:
    def fitted_to(rows: Rows) -> Ridge:
        return new().fit(matrix[rows], y[rows], folds.weights_of(rows))

    def mean_of(rows: Rows) -> float:
        return np.average(y[rows], weights=folds.weights_of(rows))

    scores = np.empty(len(y))
    for train, test in folds.splits:
        # A fold's mean is low when its held-out marks are high. Left in, that would reward low scores.
        scores[test] = fitted_to(train).predict(matrix[test]) - mean_of(train) + mean_of(folds.counted)
    return fitted_to(folds.counted), scores
