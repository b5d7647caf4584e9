"""The three kinds of grader. Each grows with the number of essays, and follows each feature's direction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple, Self

import lightgbm
import numpy as np
from sklearn.tree import DecisionTreeRegressor

from aes.core.arrays import Floats
from aes.features.catalogue import CATALOGUE, CRITERION_COLUMNS
from aes.features.content_weights import SOURCES
from aes.grading.forest import LEAF, Forest, Tree
from aes.grading.formula import Formula, Linear, ramps
from aes.stats.ridge import signed_ridge

_PENALTY_FOR_EACH_FEATURE = 3
_SIZES = ("words", "distinct_words", "distinct_rare_words", "working_vocabulary")
_TRUST = dict.fromkeys((*CRITERION_COLUMNS.values(), *_SIZES), 5) | {CRITERION_COLUMNS["development"]: 12}
"""For the inputs that carry marks on most tasks: how many times an ordinary feature's weight to expect."""
_TRUST_IN_CONTENT = 3
_TRUST_IN_THE_PRIOR = 7
_ESSAYS_TO_TRUST_FEATURES = 50
"""Beside criteria, the other features count for half as much with this many essays as with very many."""
_ESSAYS_TO_TRUST_BENDS = 200
_REACH = 3
"""A value counts for no more than one that is this many standard deviations from the mean."""
FIRMNESS_OF_LIMITS = 30
"""A limit weighs as much as this many times all the essays."""


class Requirement(NamedTuple):
    """A `Limit` as a learner sees it: sign × the mean change of the score is at least sign × bound."""

    before: Floats
    after: Floats
    prior_change: float
    sign: int
    bound: float


@dataclass(frozen=True)
class TrainingData:
    design: Floats
    marks: Floats
    prior: Floats
    """The prior's raw scores, or zeros without one."""
    weights: Floats
    """Of the essays."""
    columns: Sequence[str]
    requirements: Sequence[Requirement] = ()
    asked_directions: Mapping[str, int] = field(default_factory=dict)
    """A rubric's, which come before the catalogue's."""

    def rows(self, chosen: np.ndarray) -> Self:
        """Only these essays."""
        parts = {name: getattr(self, name)[chosen] for name in ("design", "marks", "prior", "weights")}
        return replace(self, **parts)

    @property
    def directions(self) -> list[int]:
        usual = {name: CATALOGUE[name].direction if name in CATALOGUE else 0 for name in self.columns}
        return [self.asked_directions.get(name, usual[name]) for name in self.columns]


class Ridge:
    """Ridge regression over ramps, with a lighter penalty on the prior, the criteria and a few features."""

    def __init__(self, data: TrainingData, bends: int) -> None:
        self.data = data
        self.knots = _knots(data.design, bends)
        values = ramps(data.design, self.knots)
        self.centre = np.average(values, axis=0, weights=data.weights)
        self.prior_centre = np.average(data.prior, weights=data.weights)
        in_bends = len(values) / (len(values) + _ESSAYS_TO_TRUST_BENDS) / np.sqrt(bends + 1)
        self.factor = np.outer([*[in_bends] * bends, 1], _trust(data)) * reciprocal(values.std(axis=0))
        self.prior_factor = _TRUST_IN_THE_PRIOR * reciprocal(data.prior.std())
        self.mean = np.average(data.marks, weights=data.weights)

        self.inputs = self._inputs(values - self.centre, data.prior - self.prior_centre)
        self.signs = np.append(np.tile(data.directions, bends + 1), 1)

    @cached_property
    def _gram_and_moments(self) -> tuple[Floats, Floats]:
        weighted = self.inputs.T * self.data.weights
        return weighted @ self.inputs, weighted @ (self.data.marks - self.mean)

    def fit(self, least_changes: Sequence[float] = (), not_negative: Sequence[Floats] = ()) -> Formula:
        """`least_changes` has, for each requirement, what sign × the mean change must come to.

        Each of `not_negative` has a factor for each column's weight, and that sum may not fall below 0.
        """
        required = [self._change(each) for each in self.data.requirements] if least_changes else []
        required += [self._inputs(factors[None, None], np.zeros(1))[0] for factors in not_negative]
        coefficients = signed_ridge(
            *self._gram_and_moments,
            _PENALTY_FOR_EACH_FEATURE * len(self.data.columns),
            self.signs,
            np.reshape(required, (-1, len(self.signs))),
            np.append(least_changes, np.zeros(len(not_negative))),
            FIRMNESS_OF_LIMITS * len(self.data.marks),
        )
        linear = Linear(self.knots, self.centre, coefficients[:-1].reshape(self.centre.shape) * self.factor)
        prior_weight = float(coefficients[-1] * self.prior_factor)
        return Formula(float(self.mean - prior_weight * self.prior_centre), linear, prior_weight=prior_weight)

    def _change(self, required: Requirement) -> Floats:
        change = (ramps(required.after, self.knots) - ramps(required.before, self.knots)).mean(axis=0)
        return required.sign * self._inputs(change[None], np.array([required.prior_change]))[0]

    def _inputs(self, values: Floats, prior: Floats) -> Floats:
        return np.column_stack([(values * self.factor).reshape(len(values), -1), prior * self.prior_factor])


def _knots(design: Floats, bends: int) -> Floats:
    """Quantiles, between outer knots that lie well beyond the usual values, of which few essays show few."""
    centre, reach = design.mean(axis=0), _REACH * design.std(axis=0)
    inner = np.quantile(design, np.linspace(0, 1, bends + 2)[1:-1], axis=0)
    return np.vstack([centre - reach, inner, centre + reach])


def _trust(data: TrainingData) -> Floats:
    """With few essays a grader weighs little but the criteria. Other features come in as the essays grow."""
    essays = len(data.marks)
    has_criteria = any(column in data.columns for column in CRITERION_COLUMNS.values())
    growth = essays / (essays + _ESSAYS_TO_TRUST_FEATURES) if has_criteria else 1
    others = {name: growth * (_TRUST_IN_CONTENT if name in SOURCES else 1) for name in data.columns}
    return np.array([_TRUST.get(name, others[name]) for name in data.columns])


def reciprocal(spread: Floats) -> Floats:
    """One over a standard deviation, or 0 for something that does not vary."""
    return 1 / np.where(spread > 1e-9, spread, np.inf)


def least_changes_of(data: TrainingData, free: Formula) -> Floats:
    """The requirements' bounds in marks, going by the spread of the scores that a fit without them gives."""
    spread = free.predict(data.design, data.prior).std()
    return np.array([required.sign * required.bound * spread for required in data.requirements])


def fit_linear(data: TrainingData) -> Formula:
    """A weighted sum of the features."""
    ridge = Ridge(data, bends=0)
    free = ridge.fit()
    return ridge.fit(list(least_changes_of(data, free))) if data.requirements else free


def fit_boosted(data: TrainingData) -> Formula:
    """LightGBM, averaged with a ridge regression, which counts for more the fewer the essays.

    The ridge regression makes up for whatever the trees do against the requirements.
    """
    essays = len(data.marks)
    ridge = Ridge(data, bends=2)
    linear = ridge.fit()
    trees = Formula(
        0.0, Linear.zero(len(data.columns)), _boost(data, linear.prior_weight), linear.prior_weight
    )
    share = 0.65 * essays / (essays + 300)
    if data.requirements:
        from_trees = np.array(
            [required.sign * _mean_change(trees, required) for required in data.requirements]
        )
        linear = ridge.fit(list((least_changes_of(data, linear) - share * from_trees) / (1 - share)))
    prior_weight = share * trees.prior_weight + (1 - share) * linear.prior_weight
    return replace(linear.mapped(1 - share, 0), forest=trees.forest.times(share), prior_weight=prior_weight)


def held_out_estimate(data: TrainingData, formula: Formula) -> Floats:
    """About what each training essay would score had it been held out, without fitting anything again.

    This is the leave-one-out formula of ridge regression, over the inputs that have a weight. A formula's
    trees are taken to follow a single essay as closely as its regression does.
    """
    ridge = Ridge(data, bends=len(formula.linear.knots) - 2)
    used = ridge.inputs[:, np.append(formula.linear.weights, formula.prior_weight) != 0]
    used *= np.sqrt(data.weights)[:, None]
    penalty = _PENALTY_FOR_EACH_FEATURE * len(data.columns) * np.eye(used.shape[1])
    leverage = np.sum(used.T * np.linalg.solve(used.T @ used + penalty, used.T), axis=0)
    fitted = formula.predict(data.design, data.prior)
    return fitted - (data.marks - fitted) * leverage / (1 - leverage)


def _mean_change(formula: Formula, required: Requirement) -> float:
    after = formula.predict(required.after, np.full(len(required.after), required.prior_change))
    return float(np.mean(after - formula.predict(required.before, np.zeros(len(required.before)))))


def _boost(data: TrainingData, prior_weight: float) -> Forest:
    essays = len(data.marks)
    settings = {
        "objective": "regression",
        "learning_rate": 0.05,
        "num_leaves": int(np.clip(essays**0.5 / 6, 3, 16)),
        "min_data_in_leaf": int(np.clip(essays / 10, 2, 20)),
        # As text, since LightGBM copies a list several times over for each fit.
        "monotone_constraints": ",".join(map(str, data.directions)),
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
    residuals = lightgbm.Dataset(data.design, data.marks - prior_weight * data.prior, weight=data.weights)
    booster = lightgbm.train(
        settings, residuals, int(np.clip(3 * essays**0.5, 60, 300)), keep_training_booster=True
    )
    return Forest.from_text(booster.model_to_string())


def fit_tree(data: TrainingData) -> Formula:
    """One tree, small enough to read. It has no use for a prior's score, which no rule could spell out."""
    tree = grow_tree(data, int(np.clip(len(data.marks) ** 0.5 / 2, 3, 24)))
    return Formula(0.0, Linear.zero(len(data.columns)), Forest((tree,)))


def grow_tree(data: TrainingData, most_leaves: int) -> Tree:
    """A regression tree whose thresholds have as few digits as they can."""
    design, essays = data.design, len(data.marks)
    fitted = DecisionTreeRegressor(
        max_depth=6,
        max_leaf_nodes=most_leaves,
        min_samples_leaf=int(np.clip(essays / 10, 1, max(5, essays / 100))),
        monotonic_cst=data.directions,
        random_state=0,
    ).fit(design, data.marks, data.weights)
    nodes = fitted.tree_
    reached = fitted.decision_path(design).toarray().astype(bool)
    feature, threshold = nodes.feature.clip(min=0), np.zeros(nodes.node_count)
    for node in np.flatnonzero(nodes.children_left != LEAF):
        left, right = (
            design[reached[:, side[node]], feature[node]]
            for side in (nodes.children_left, nodes.children_right)
        )
        threshold[node] = _shortest_decimal(left.max(), right.min())
    return Tree(
        nodes.children_left.copy(),
        nodes.children_right.copy(),
        feature,
        threshold,
        nodes.value.ravel().copy(),
        reached.sum(axis=0),
    )


def _shortest_decimal(low: float, high: float) -> float:
    """A number from `low` up to but not `high`, so that a printed rule is the tree's own, not a rounding."""
    middle = (low + high) / 2
    candidates = (round(float(value), decimals) for decimals in count() for value in (middle, low))
    return next(candidate for candidate in candidates if low <= candidate < high)


LEARNERS: dict[str, Callable[[TrainingData], Formula]] = {
    "boosted": fit_boosted,
    "tree": fit_tree,
    "linear": fit_linear,
}
