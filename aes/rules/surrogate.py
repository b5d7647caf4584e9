"""A tree of a dozen leaves that imitates a grader's marks."""

from typing import NamedTuple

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


class Pruning(NamedTuple):
    """A way to cut back a branch."""

    error: float
    leaves: tuple[int, ...]


def imitate(design: pd.DataFrame, raw: Floats, grades: Floats, levels: Floats) -> Tree:
    """A tree whose values are marks. It is grown on the raw scores, and cut back to what changes a mark.

    Rare marks count for more, or the top and the bottom of the scale would have no rule.
    """
    _, which, counts = np.unique(grades, return_inverse=True, return_counts=True)
    weights, values = 1 / np.sqrt(counts[which].astype(float)), design.to_numpy()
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
    # Few essays can bear out few rules, but each mark should have one.
    most = max(len(counts), len(raw) ** 0.5 / 2)
    cuts = {size: cut for size, cut in _prunings(tree, errors, 0).items() if size <= most}
    leaves = cuts[min(cuts, key=lambda size: cuts[size].error + price * size)].leaves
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
    best = {1: Pruning(errors[node], (node,))}
    if tree.left[node] == LEAF:
        return best
    left, right = (_prunings(tree, errors, side[node]).values() for side in (tree.left, tree.right))
    for left_error, left_leaves in left:
        for right_error, right_leaves in right:
            error, leaves = left_error + right_error, left_leaves + right_leaves
            size = len(leaves)
            if size <= MOST_RULES and (size not in best or error < best[size].error):
                best[size] = Pruning(error, leaves)
    return best
