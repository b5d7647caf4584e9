"""A grader that obeys a rubric: a weighted sum of what the rubric names, and of nothing else.

In such a sum a column's importance is its weight times its spread. So a criterion's share of all importance,
which is what an audit measures, can be fixed by linear conditions on the weights.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.features.catalogue import CRITERION_COLUMNS
from aes.grading.fitted import FittedGrader
from aes.grading.formula import Formula, ramps
from aes.grading.learners import Ridge, TrainingData, least_changes_of
from aes.grading.rubric import Rubric
from aes.languages.wording import Message

_LEAST_OF_AN_EQUAL_SHARE = 1 / 3
"""What each criterion keeps if the rubric gives no weights, so that the marks cannot switch it off."""
_FIRMNESS = 100
"""How much more the rubric counts than the limits that the grader inherits."""
_TOLERANCE = 0.01


def criteria_for(rubric: Rubric, criteria: Mapping[str, FittedGrader]) -> dict[str, FittedGrader]:
    """The built-in criteria that a grader for this rubric carries, once it is clear that one can obey it."""
    if rubric.names_builtin and not criteria:
        raise AesError(Message("rubric.training.needs_builtin"))
    directions = _directions(rubric.for_criteria(criteria))
    if not directions:
        raise AesError(Message("rubric.training.nothing_measured", choices=", ".join(CRITERION_COLUMNS)))
    for name, criterion in criteria.items():
        asked = directions.get(CRITERION_COLUMNS[name], 0)
        for feature, direction in directions_within(criterion).items():
            if asked * direction * directions.get(feature, 0) < 0:
                raise AesError(Message("rubric.training.against_builtin", feature=feature, builtin=name))
    return dict(criteria) if rubric.names_builtin else {}


def directions_within(criterion: FittedGrader) -> dict[str, int]:
    """The features that a built-in criterion weighs, with 1 for those that raise it and -1 for the others."""
    signs = np.sign(criterion.formula.linear.weights.sum(axis=0))
    return {name: int(sign) for name, sign in zip(criterion.typical, signs, strict=True) if sign}


def fit_to_rubric(rubric: Rubric, data: TrainingData) -> Formula:
    """The best fit to the marks among the sums that have the rubric's directions and weights."""
    data = replace(data, asked_directions=_directions(rubric))
    ridge = Ridge(data, bends=0)
    deviations = np.abs(ramps(data.design, ridge.knots) - ridge.centre)[:, 0]
    importance = np.average(deviations, axis=0, weights=data.weights).round(12) * data.directions
    parts = rubric.parts().reindex(columns=list(data.columns), fill_value=0)
    parts = parts[parts.to_numpy() @ np.abs(importance) > 0]
    least = _least_shares(rubric, parts.index).to_numpy()
    surplus = (parts.to_numpy() - least[:, None]) * importance

    changes = list(least_changes_of(data, ridge.fit())) if data.requirements else []
    formula = ridge.fit(changes, not_negative=list(_FIRMNESS * surplus))
    weights = formula.linear.weights[0]
    if (surplus @ weights < -_TOLERANCE * (importance @ weights)).any() or importance @ weights < 1e-6:
        return _by_rubric_alone(formula, parts.to_numpy(), least, importance, float(data.marks.std()))
    return formula


def unmet(rubric: Rubric, grader: FittedGrader, design: pd.DataFrame) -> list[str]:
    """The criteria that have no part in the grader, as nothing measures them in these training essays."""
    importance = np.abs(grader.formula.linear.terms(design.to_numpy())).mean(axis=0).round(12)
    if not importance.any():
        raise AesError(Message("rubric.training.nothing_measured", choices=", ".join(CRITERION_COLUMNS)))
    parts = rubric.for_criteria(grader.criteria).parts().reindex(columns=design.columns, fill_value=0)
    shares = parts @ importance / importance.sum()
    measured = shares[shares > 0]
    if (measured < _least_shares(rubric, measured.index) - 2 * _TOLERANCE).any():
        shared = parts.columns[(parts > 0).sum() > 1]
        raise AesError(Message("rubric.training.shared", features=", ".join(shared)))
    return list(shares.index.difference(measured.index, sort=False))


def _by_rubric_alone(
    formula: Formula, parts: Floats, least: Floats, importance: Floats, spread: float
) -> Formula:
    """Where the marks do not rise with the rubric at all, the best fit is a constant, which obeys nothing."""
    varies = importance != 0
    each = parts * varies
    shares = least @ (each / each.sum(axis=1, keepdims=True))
    weights = spread * np.divide(shares, importance, out=np.zeros(len(shares)), where=varies)
    return replace(formula, linear=replace(formula.linear, weights=weights[None]))


def _least_shares(rubric: Rubric, measured: pd.Index) -> pd.Series:
    """Weights add up to 1, so shares that are at least these are exactly these."""
    if rubric.weights is None:
        return pd.Series(_LEAST_OF_AN_EQUAL_SHARE / max(len(measured), 1), measured)
    return rubric.weights[measured] / rubric.weights[measured].sum()


def _directions(rubric: Rubric) -> dict[str, int]:
    directions: dict[str, int] = {}
    for criterion in rubric.criteria:
        for name, direction in criterion.features.items():
            if directions.setdefault(name, direction) != direction:
                raise AesError(Message("rubric.training.opposed", feature=name))
    return directions
