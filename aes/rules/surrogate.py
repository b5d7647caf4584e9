"""A tree of a dozen leaves that imitates a grader's marks."""

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.grading.forest import LEAF, Tree
from aes.grading.learners import TrainingData, grow_tree
from aes.rules.rule import CRITERIA_TOTAL

MOST_RULES = 12
"""More than a reader keeps in mind."""
_LEAVES_TO_CHOOSE_FROM = 48
_LEAST_GAIN = 0.005
"""Of the squared error that one rule for all essays leaves. A rule that gains less is not worth reading."""

Pruning = tuple[float, tuple[int, ...]]
"""The squared error, and the nodes that are left as leaves."""


def imitate(design: pd.DataFrame, raw: Floats, grades: Floats, levels: Floats) -> Tree:
    """A tree whose values are marks. It is grown on the raw scores, and cut back to what changes a mark.

    Rare marks count for more, or the top and the bottom of the scale would have no rule.
    """
    _, which, counts = np.unique(grades, return_inverse=True, return_counts=True)
    weights, values = counts[which] ** -0.5, design.to_numpy()
    data = TrainingData(
        values, raw, np.zeros(len(raw)), weights, list(design.columns), (), {CRITERIA_TOTAL: 1}
    )
    tree = grow_tree(data, _LEAVES_TO_CHOOSE_FROM)

    marks, errors = np.zeros((2, len(tree.left)))
    for node, rows in _rows_by_node(tree, values, 0, np.arange(len(raw))).items():
        mean = np.average(grades[rows], weights=weights[rows])
        marks[node] = levels[np.abs(levels - mean).argmin()]
        errors[node] = weights[rows] @ (grades[rows] - marks[node]) ** 2
    price = _LEAST_GAIN * errors[0] / MOST_RULES
    _, leaves = min(_prunings(tree, errors, 0).values(), key=lambda cut: cut[0] + price * len(cut[1]))
    left, right = tree.left.copy(), tree.right.copy()
    left[list(leaves)] = right[list(leaves)] = LEAF
    return Tree(left, right, tree.feature, tree.threshold, marks, tree.essays)


def _rows_by_node(tree: Tree, values: Floats, node: int, rows: np.ndarray) -> dict[int, np.ndarray]:
    if tree.left[node] == LEAF:
        return {node: rows}
    goes_left = values[rows, tree.feature[node]] <= tree.threshold[node]
    left = _rows_by_node(tree, values, tree.left[node], rows[goes_left])
    return {node: rows} | left | _rows_by_node(tree, values, tree.right[node], rows[~goes_left])


def _prunings(tree: Tree, errors: Floats, node: int) -> dict[int, Pruning]:
    """For each number of leaves, the best way to cut back the branch that starts at this node."""
    best: dict[int, Pruning] = {1: (errors[node], (node,))}
    if tree.left[node] == LEAF:
        return best
    left, right = (_prunings(tree, errors, side[node]).values() for side in (tree.left, tree.right))
    for left_error, left_leaves in left:
        for right_error, right_leaves in right:
            error, leaves = left_error + right_error, left_leaves + right_leaves
            if len(leaves) <= MOST_RULES and error < best.get(len(leaves), (np.inf,))[0]:
                best[len(leaves)] = error, leaves
    return best
