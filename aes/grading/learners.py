"""The three kinds of grader. Each chooses its capacity by the number of essays."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count

import lightgbm
import numpy as np
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

from aes.core.arrays import Floats
from aes.features.content_weights import SOURCES
from aes.grading.forest import LEAF, Forest, Tree
from aes.grading.formula import Formula, Linear, ramps

Learner = Callable[[Floats, Floats, Floats, Sequence[str], Floats | None], Formula]
"""Takes the design, the marks, the prior's raw scores (zeros without one), the design's column names, and
any weights of the essays, which average 1."""

_PENALTY_FOR_EACH_FEATURE = 3
# With few essays the penalty leaves little but the features that are known to carry marks.
_TRUST = dict.fromkeys(("words", "characters", "distinct_words"), 4) | dict.fromkeys(SOURCES, 3)
_TRUST_IN_THE_PRIOR = 7


def fit_linear(
    design: Floats,
    marks: Floats,
    prior: Floats,
    columns: Sequence[str],
    weights: Floats | None = None,
    bends: int = 0,
) -> Formula:
    """Ridge regression, with a lighter penalty on the prior, on length and on the content scores."""
    knots = np.quantile(design, np.linspace(0, 1, bends + 2), axis=0)
    values = ramps(design, knots)
    centre = values.mean(axis=0)
    trust = np.array([_TRUST.get(name, 1) for name in columns]) / np.sqrt(bends + 1)
    factor, prior_factor = (
        trust * _reciprocal(values.std(axis=0)),
        _TRUST_IN_THE_PRIOR * _reciprocal(prior.std()),
    )
    inputs = np.column_stack([((values - centre) * factor).reshape(len(marks), -1), prior * prior_factor])
    ridge = Ridge(_PENALTY_FOR_EACH_FEATURE * len(columns)).fit(inputs, marks, weights)
    linear = Linear(knots, centre, ridge.coef_[:-1].reshape(centre.shape) * factor)
    return Formula(float(ridge.intercept_), linear, prior_weight=float(ridge.coef_[-1] * prior_factor))


def _reciprocal(spread: Floats) -> Floats:
    return 1 / np.where(spread > 1e-9, spread, np.inf)


def fit_boosted(
    design: Floats, marks: Floats, prior: Floats, columns: Sequence[str], weights: Floats | None = None
) -> Formula:
    """LightGBM, averaged with a ridge regression, which counts for more the fewer the essays."""
    essays = len(marks)
    linear = fit_linear(design, marks, prior, columns, weights, bends=2)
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
    data = lightgbm.Dataset(design, marks - linear.prior_weight * prior, weight=weights)
    booster = lightgbm.train(settings, data, int(np.clip(3 * essays**0.5, 60, 300)))
    share = 0.65 * essays / (essays + 300)
    forest = Forest.from_text(booster.model_to_string()).times(share)
    return replace(linear.mapped(1 - share, 0), forest=forest, prior_weight=linear.prior_weight)


def fit_tree(
    design: Floats, marks: Floats, prior: Floats, columns: Sequence[str], weights: Floats | None = None
) -> Formula:
    """One tree, small enough to read. It has no use for a prior, which no rule could spell out."""
    essays = len(marks)
    fitted = DecisionTreeRegressor(
        max_depth=6,
        max_leaf_nodes=int(np.clip(essays**0.5 / 2, 3, 24)),
        min_samples_leaf=int(np.clip(essays / 10, 1, max(5, essays / 100))),
        random_state=0,
    ).fit(design, marks, weights)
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
