"""Ridge regression whose coefficients may be held to a sign, and their sums to lower bounds."""

import numpy as np
from scipy.linalg import block_diag, cholesky, solve_triangular
from scipy.optimize import nnls

from aes.core.arrays import Floats


def signed_ridge(
    gram: Floats, moments: Floats, penalty: float, signs: Floats, sums: Floats, least: Floats, firmness: float
) -> Floats:
    """The w that minimises |Xw - y|² + penalty |w|² + firmness |shortfall of `sums` @ w below `least`|².

    `gram` is XᵀX and `moments` is Xᵀy. A coefficient whose sign is 1 or -1 has that sign or is 0.

    >>> none = np.empty((0, 2)), np.empty(0), 0
    >>> signed_ridge(np.eye(2), np.array([-2.0, -2.0]), 1, np.array([0, 1]), *none).round(6).tolist()
    [-1.0, 0.0]
    """
    # A bound becomes an equation with a surplus of its own, which may not be negative.
    bounds = len(least)
    equations = np.hstack([sums, -np.eye(bounds)])
    matrix = block_diag(gram + penalty * np.eye(len(gram)), 1e-6 * np.eye(bounds))
    matrix += firmness * equations.T @ equations
    vector = np.append(moments, np.zeros(bounds)) + firmness * equations.T @ least
    return _minimise(matrix, vector, np.append(signs, np.ones(bounds)))[: len(gram)]


def _minimise(matrix: Floats, vector: Floats, signs: Floats) -> Floats:
    """Minimise wᵀMw - 2vᵀw. With the free coefficients first, the factor's lower corner holds the rest."""
    order, free = np.argsort(signs != 0, kind="stable"), int((signs == 0).sum())
    flip = np.where(signs < 0, -1, 1)
    factor = cholesky((matrix * np.outer(flip, flip))[np.ix_(order, order)])
    target = solve_triangular(factor, (vector * flip)[order], trans="T")
    held = nnls(factor[free:, free:], target[free:])[0] if free < len(signs) else np.empty(0)
    others = solve_triangular(factor[:free, :free], target[:free] - factor[:free, free:] @ held)
    return np.append(others, held)[np.argsort(order)] * flip
