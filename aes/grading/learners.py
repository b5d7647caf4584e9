"""The three kinds of grader. Each chooses its capacity by the number of essays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

import lightgbm
import numpy as np
from scipy.optimize import nnls
from sklearn.linear_model import RidgeCV
from sklearn.tree import DecisionTreeRegressor

from aes.grading.forest import LEAF, Floats, Forest, Tree
from aes.grading.formula import Formula, Linear, compress

Learner = Callable[[Floats, Floats, Floats, Sequence[str]], Formula]
"""Takes the design, the marks, the prior's raw scores (zeros without one) and the design's column names."""

_ANCHORS = ("words",)
_PENALTIES = np.logspace(2, 5, 10)


def fit_linear(design: Floats, marks: Floats, prior: Floats, columns: Sequence[str]) -> Formula:
    """Least squares on the prior and on length, which 50 essays can settle; then ridge on what they leave."""
    compressed = compress(design)
    centre, spread = compressed.mean(axis=0), compressed.std(axis=0) + 1e-9
    standard = (compressed - centre) / spread
    anchors = [position for position, name in enumerate(columns) if name in _ANCHORS]
    anchor_values = np.column_stack([prior - prior.mean(), standard[:, anchors]])
    anchor_weights = nnls(anchor_values, marks - marks.mean())[0]
    weights = RidgeCV(_PENALTIES).fit(standard, marks - anchor_values @ anchor_weights).coef_
    weights[anchors] += anchor_weights[1:]
    linear = Linear(weights / spread, centre, compressed.min(axis=0), compressed.max(axis=0))
    prior_weight = float(anchor_weights[0])
    return Formula(float(marks.mean() - prior_weight * prior.mean()), linear, prior_weight=prior_weight)


def fit_boosted(design: Floats, marks: Floats, prior: Floats, columns: Sequence[str]) -> Formula:
    """LightGBM, averaged with the linear grader, which counts for more the fewer the essays."""
    essays = len(marks)
    linear = fit_linear(design, marks, prior, columns)
    settings = {
        "objective": "regression",
        "learning_rate": 0.05,
        "num_leaves": int(np.clip(essays**0.5 / 6, 3, 16)),
        "min_data_in_leaf": int(np.clip(essays / 10, 2, 20)),
        "feature_fraction": 0.3,
        "max_bin": 63,
        "feature_pre_filter": False,
        "use_missing": False,
        # More threads gain little on tables this small, and collapse on a busy machine.
        "num_threads": 1,
        "deterministic": True,
        "force_col_wise": True,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(design, marks - linear.prior_weight * prior)
    booster = lightgbm.train(settings, data, int(np.clip(3 * essays**0.5, 60, 300)))
    share = 0.6 * essays / (essays + 300)
    forest = Forest.from_text(booster.model_to_string()).times(share)
    return replace(linear.mapped(1 - share, 0), forest=forest, prior_weight=linear.prior_weight)


def fit_tree(design: Floats, marks: Floats, prior: Floats, columns: Sequence[str]) -> Formula:
    """One tree, small enough to read. It has no use for a prior, which no rule could spell out."""
    essays = len(marks)
    fitted = DecisionTreeRegressor(
        max_depth=6,
        max_leaf_nodes=int(np.clip(essays**0.5 / 2, 3, 24)),
        min_samples_leaf=int(np.clip(essays / 10, 1, max(5, essays / 100))),
        random_state=0,
    ).fit(design, marks)
    nodes = fitted.tree_
    reached = fitted.decision_path(design).toarray().astype(bool)
    feature, threshold = nodes.feature.clip(min=0), np.zeros(nodes.node_count)
    for node in np.flatnonzero(nodes.children_left != LEAF):
        left, right = (
            design[reached[:, side[node]], feature[node]]
            for side in (nodes.children_left, nodes.children_right)
        )
        threshold[node] = _shortest_decimal(left.max(), right.min())
    tree = Tree(
        nodes.children_left.copy(),
        nodes.children_right.copy(),
        feature,
        threshold,
        nodes.value.ravel().copy(),
        reached.sum(axis=0),
    )
    return Formula(0.0, Linear.zero(design.shape[1]), Forest((tree,)))


def _shortest_decimal(low: float, high: float) -> float:
    """A number from `low` up to but not `high`, so that a printed rule is the tree's own, not a rounding."""
    middle = (low + high) / 2
    candidates = (round(float(value), decimals) for decimals in count() for value in (middle, low))
    return next(candidate for candidate in candidates if low <= candidate < high)


LEARNERS: dict[str, Learner] = {"boosted": fit_boosted, "tree": fit_tree, "linear": fit_linear}
