"""Hold a grader against a rubric, by the SHAP contributions of what each criterion names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.features.catalogue import CATALOGUE, CRITERION_COLUMNS
from aes.grading.alignment import directions_within
from aes.grading.fitted import FittedGrader, with_criteria
from aes.grading.model import Model
from aes.grading.rubric import Criterion, Rubric
from aes.rules.study import Study, spearman
from aes.stats.bootstrap import estimate
from aes.stats.metrics import pearson

IGNORED_SHARE = 0.02
CLEAR_DIRECTION = 0.25
_FEWEST_TRAIT_MARKS = 5
_LEEWAY, _LEAST_LEEWAY = 0.25, 0.03
"""A weight matches if it is within this part of the rubric's, or this near to it."""


@dataclass(frozen=True, eq=False)
class Audit:
    """A share is of the grader's whole importance. Those of `criteria` and `outside` add up to 1."""

    rubric: Rubric
    study: Study
    """Of the grader that was audited."""
    criteria: pd.DataFrame
    """`criterion`, `verdict`, `share`, `direction` (1 as asked, -1 the opposite) and `follows_length`.
    With weights, also `weight`, `grader_weight` and `weighting`: too little, right or too much."""
    features: pd.DataFrame
    """`criterion`, `feature`, `wanted` (1 or -1), `share`, `direction`."""
    outside: pd.DataFrame
    """`group`, `share`, and its `strongest` feature, for what no criterion names."""
    traits: pd.DataFrame
    """`criterion`, `trait`, `essays`, and rank correlations with people's marks: of the criterion's
    features (`r`), of `length`, and of the features among essays of one length (`beyond_length`)."""
    unnamed: Mapping[str, float]
    """The share of each built-in criterion that the grader weighs and the rubric does not name."""

    @property
    def length_share(self) -> float:
        """Of the length features that no criterion names."""
        return float(self.outside.loc[self.outside["group"] == "length", "share"].sum())

    @property
    def follows_length(self) -> float:
        """The rank correlation of the raw score with the number of words."""
        return self.study.follows_length(self.study.raw)

    @property
    def lacks_criteria(self) -> bool:
        """Whether the rubric names built-in criteria, which this grader does not have."""
        return self.rubric.names_builtin and not self.study.grader.criteria


def audit(study: Study, rubric: Rubric, traits: Mapping[str, Floats]) -> Audit:
    """`traits` has people's marks by column, NaN where an essay has none."""
    grader, words = study.grader, study.table["words"]
    builtin = grader.criteria
    if rubric.names_builtin and not builtin:
        builtin = Model.builtin(study.table["language"].iloc[0]).grader.criteria
    named = rubric.for_criteria(builtin)
    asked = _with_inputs(named, builtin, grader.columns)
    table = with_criteria(study.table, grader.criteria)
    design, shap = _contributions(grader, table, named.columns)
    # What a feature adds to all of these essays alike sets none above another.
    importance = (shap - shap.mean()).abs().mean().round(12)
    shares = importance / (importance.sum() or 1)
    own_shares = asked.parts() * shares.reindex(asked.columns, fill_value=0)
    values = design.combine_first(table.filter(asked.columns))

    features, rows, tracked = [], [], []
    for written, criterion in zip(named.criteria, asked.criteria, strict=True):
        own = _features(criterion, own_shares.T[criterion.name], design, shap)
        share = own["share"].sum()
        direction = (own["share"] * own["direction"]).sum() / share if share else np.nan
        verdict = _verdict(share, direction)
        if verdict == "ignores" and not grader.criteria and written.names_builtin:
            verdict = "unknown"
        contribution = shap.filter(list(criterion.features)).sum(axis=1)
        features.append(own)
        rows.append((criterion.name, verdict, share, direction, spearman(contribution, words)))
        if criterion.trait in traits:
            tracked += _tracking(written, values, words, traits[criterion.trait])

    criteria = pd.DataFrame(rows, columns=["criterion", "verdict", "share", "direction", "follows_length"])
    others = shares.drop(asked.columns, errors="ignore")
    others = others[others > 0]
    outside = others.groupby(grader.group_of).agg(share="sum", strongest="idxmax").rename_axis("group")
    return Audit(
        rubric,
        study,
        criteria if rubric.weights is None else _with_weights(criteria, rubric),
        pd.concat(features, ignore_index=True),
        outside.reset_index().sort_values("share", ascending=False),
        pd.DataFrame(tracked),
        {name: others[column] for name, column in CRITERION_COLUMNS.items() if column in others},
    )


def _with_inputs(rubric: Rubric, builtin: Mapping[str, FittedGrader], columns: Collection[str]) -> Rubric:
    """A built-in criterion also stands for the features that it is made of, where a grader reads them itself.

    One that weighs misspelt words does not ignore spelling. A feature that the rubric names stays put.
    """
    made_of = {
        CRITERION_COLUMNS[name]: {each: CATALOGUE[each].direction for each in criterion.columns}
        | directions_within(criterion)
        for name, criterion in builtin.items()
    }

    def widened(criterion: Criterion) -> Criterion:
        inputs = {
            feature: wanted * direction
            for name, wanted in criterion.features.items()
            for feature, direction in made_of.get(name, {}).items()
            if direction and feature in columns and feature not in rubric.columns
        }
        return replace(criterion, features={**criterion.features, **inputs})

    return replace(rubric, criteria=tuple(map(widened, rubric.criteria)))


def _contributions(
    grader: FittedGrader, table: pd.DataFrame, named: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The values and the SHAP contributions of the grader's columns.

    A feature that the rubric names may reach the score through a built-in criterion that the rubric does not
    name. That part of the criterion's contribution is handed to the feature.
    """
    design = grader.design(table)
    values, shap = dict(design.items()), dict(grader.explain(table)[list(design)].items())
    for name, criterion in grader.criteria.items():
        column = CRITERION_COLUMNS[name]
        through = [feature for feature in criterion.columns if feature in named]
        if column in named or column not in shap or not through or not table[column].var():
            continue
        slope = shap[column].cov(table[column]) / table[column].var()
        within, inputs = slope * criterion.explain(table), criterion.design(table)
        for feature in through:
            shap[feature] = within[feature] + shap.get(feature, 0)
            shap[column] = shap[column] - within[feature]
            values.setdefault(feature, inputs[feature])
    return pd.DataFrame(values), pd.DataFrame(shap)


def _features(
    criterion: Criterion, shares: pd.Series, design: pd.DataFrame, shap: pd.DataFrame
) -> pd.DataFrame:
    rows = [
        (criterion.name, name, wanted, shares[name], wanted * spearman(design[name], shap[name]))
        if shares[name] > 0
        else (criterion.name, name, wanted, 0.0, np.nan)
        for name, wanted in criterion.features.items()
    ]
    table = pd.DataFrame(rows, columns=["criterion", "feature", "wanted", "share", "direction"])
    return table.astype({"share": float, "direction": float})


def _verdict(share: float, direction: float) -> str:
    if share < IGNORED_SHARE:
        return "ignores"
    if abs(direction) < CLEAR_DIRECTION:
        return "mixed"
    return "agrees" if direction > 0 else "contradicts"


def _with_weights(criteria: pd.DataFrame, rubric: Rubric) -> pd.DataFrame:
    """The grader's weights are its shares, scaled to add up as do the weights of what can be measured."""
    weights = np.asarray(rubric.weights)
    measurable = weights[[bool(criterion.features) for criterion in rubric.criteria]].sum()
    own = measurable * criteria["share"] / (criteria["share"].sum() or 1)
    leeway = np.maximum(_LEEWAY * weights, _LEAST_LEEWAY)
    weighting = np.select(
        [own < weights - leeway, own > weights + leeway], ["too little", "too much"], "right"
    )
    # A weight of 1% asks for a share that would otherwise count as none.
    as_asked = (weighting == "right") & (criteria["direction"] >= CLEAR_DIRECTION) & (own >= weights / 2)
    verdict = criteria["verdict"].mask(as_asked & (weights < 2 * IGNORED_SHARE), "agrees")
    return criteria.assign(verdict=verdict, weight=weights, grader_weight=own, weighting=weighting)


def _tracking(
    criterion: Criterion, values: pd.DataFrame, words: pd.Series, marks: Floats
) -> list[dict[str, object]]:
    """The features count equally, by rank and in the rubric's direction. Nothing is fitted to the marks."""
    marked = ~np.isnan(marks)
    own = values.filter(list(criterion.features))[marked]
    if own.empty or marked.sum() < _FEWEST_TRAIT_MARKS:
        return []
    level = (own.rank() * pd.Series(criterion.features)[own.columns]).sum(axis=1)
    level, trait, length = (pd.Series(np.asarray(x)).rank() for x in (level, marks[marked], words[marked]))

    def without_length(ranks: pd.Series) -> pd.Series:
        return (ranks - length * (ranks.cov(length) / (length.var() or 1))).round(9)

    return [
        {
            "criterion": criterion.name,
            "trait": criterion.trait,
            "essays": len(trait),
            **estimate({"r": pearson}, trait, level)["r"].cells("r"),
            "length": spearman(trait, length),
            "beyond_length": float(pearson(without_length(trait), without_length(level))),
        }
    ]
