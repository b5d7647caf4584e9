"""The means rotation, and tests that allow for its having been fitted to the groups.

`vectors` has a row for each essay, and `first` says which rows are in the first group.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

_BATCH = 500
_FOLDS = 5
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class PermutationTest:
    p: float
    """For the gap between the groups' means along the rotation's first axis."""
    chance_gap: float
    """The mean gap when the rotation is fitted to shuffled groups."""
    column_p: np.ndarray
    """For each column's difference, corrected for the number of columns."""


def mean_difference(vectors: np.ndarray, first: np.ndarray) -> np.ndarray:
    return vectors[first].mean(axis=0) - vectors[~first].mean(axis=0)


def means_rotation(vectors: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's two coordinates, and the share of the variance on each axis.

    The first axis runs through both groups' means. The second carries the most of what is left.
    """
    centred = vectors - vectors.mean(axis=0)
    difference = mean_difference(vectors, first)
    across = difference / max(float(np.linalg.norm(difference)), _NEGLIGIBLE)
    rest = centred - np.outer(centred @ across, across)
    along = np.linalg.svd(rest, full_matrices=False).Vh[0]
    along *= np.sign(along[np.abs(along).argmax()])  # The sign of a singular vector is arbitrary.
    points = np.column_stack([centred @ across, rest @ along]).round(12)
    return points, points.var(axis=0) / max(centred.var(axis=0).sum(), _NEGLIGIBLE)


def permutation_test(
    vectors: np.ndarray, first: np.ndarray, strata: np.ndarray, permutations: int, seed: int
) -> PermutationTest:
    """Shuffle the groups inside each stratum, and refit the rotation each time.

    Along a refitted first axis the gap is the length of the difference between the means. It is divided
    by its standard error, since otherwise a small group that merely varies more would look different.
    Columns are corrected by the largest t statistic of each shuffle (Westfall and Young).
    """
    _, observed, observed_columns = _statistics(vectors, first[None])
    batches = [_statistics(vectors, batch) for batch in _shuffles(first, strata, permutations, seed)]
    gaps, chance, chance_columns = (np.concatenate(part) for part in zip(*batches, strict=True))

    def p_values(shuffled: np.ndarray, real: np.ndarray) -> np.ndarray:
        as_extreme = shuffled[:, None] >= real * (1 - 1e-9)
        return (1 + as_extreme.sum(axis=0)) / (1 + permutations)

    return PermutationTest(
        float(p_values(chance, observed)[0]),
        float(gaps.mean()),
        p_values(chance_columns.max(axis=1), observed_columns[0]),
    )


def held_out_auc(vectors: np.ndarray, first: np.ndarray, seed: int) -> float:
    """How often the first axis orders two essays of different groups rightly, when fitted without them."""
    count = min(_FOLDS, first.sum(), (~first).sum())
    areas = [
        roc_auc_score(first[held], vectors[held] @ mean_difference(vectors[rest], first[rest]))
        for rest, held in StratifiedKFold(count, shuffle=True, random_state=seed).split(vectors, first)
    ]
    return float(np.mean(areas))


def _shuffles(first: np.ndarray, strata: np.ndarray, count: int, seed: int) -> Iterator[np.ndarray]:
    random = np.random.default_rng(seed)
    members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
    for done in range(0, count, _BATCH):
        batch = np.tile(first, (min(_BATCH, count - done), 1))
        for rows in members:
            batch[:, rows] = random.permuted(batch[:, rows], axis=1)
        yield batch


def _statistics(vectors: np.ndarray, groupings: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each grouping: the gap, the squared gap over its variance, and each column's squared t."""
    size = groupings[0].sum()
    other_size = len(vectors) - size
    powers = np.hstack([vectors, vectors**2])
    sums = groupings @ powers
    mean, square = np.hsplit(sums / size, 2)
    other_mean, other_square = np.hsplit((powers.sum(axis=0) - sums) / other_size, 2)
    variance = (square - mean**2) / (size - 1) + (other_square - other_mean**2) / (other_size - 1)
    variance = np.maximum(variance, _NEGLIGIBLE)
    squared = (mean - other_mean) ** 2
    squared[squared < _NEGLIGIBLE**2] = 0
    return squared.sum(axis=1) ** 0.5, squared.sum(axis=1) / variance.sum(axis=1), squared / variance
