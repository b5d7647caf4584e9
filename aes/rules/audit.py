"""Hold a grader against a rubric, by the SHAP contributions of each criterion's features."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.grading.rubric import Criterion, Rubric
from aes.rules.study import Study
from aes.stats.bootstrap import estimate
from aes.stats.metrics import pearson

IGNORED_SHARE = 0.02
CLEAR_DIRECTION = 0.25
_FEWEST_TRAIT_MARKS = 5


@dataclass(frozen=True, eq=False)
class Audit:
    """A share is of the grader's whole importance. Those of `criteria` and `outside` add up to 1."""

    rubric: Rubric
    criteria: pd.DataFrame
    """`criterion`, `verdict`, `share`, `direction` (1 as asked, -1 the opposite), `follows_length`."""
    features: pd.DataFrame
    """`criterion`, `feature`, `wanted` (1 or -1), `share`, `direction`."""
    outside: pd.DataFrame
    """`group`, `share`, and its `strongest` feature, for the features that no criterion names."""
    traits: pd.DataFrame
    """`criterion`, `trait`, `essays`, and rank correlations with people's marks: of the criterion's
    features (`r`), of `length`, and of the features among essays of one length (`beyond_length`)."""
    follows_length: float
    """The rank correlation of the raw score with the number of words."""

    @property
    def length_share(self) -> float:
        """Of the length features that no criterion names."""
        return float(self.outside.loc[self.outside["group"] == "length", "share"].sum())


def audit(study: Study, rubric: Rubric, traits: Mapping[str, Floats]) -> Audit:
    """`traits` has people's marks by column, NaN where an essay has none."""
    design, words = study.design, study.table["words"]
    shap = study.grader.explain(study.table)[list(design)]
    # What a feature adds to all of these essays alike sets none above another.
    importance = (shap - shap.mean()).abs().mean().round(12)
    shares = importance / (importance.sum() or 1)
    claims = Counter(name for criterion in rubric.criteria for name in criterion.features)
    values = design.combine_first(study.table[[name for name in claims if name in study.table]])

    features, criteria, tracked = [], [], []
    for criterion in rubric.criteria:
        own = _features(criterion, shares / pd.Series(claims), design, shap)
        share = own["share"].sum()
        direction = (own["share"] * own["direction"]).sum() / share if share else np.nan
        contribution = shap.filter(list(criterion.features)).sum(axis=1)
        features.append(own)
        criteria.append(
            (criterion.name, _verdict(share, direction), share, direction, _spearman(contribution, words))
        )
        if criterion.trait in traits:
            tracked += _tracking(criterion, values, words, traits[criterion.trait])

    by_group = shares.drop(list(claims), errors="ignore").groupby(study.grader.group_of)
    outside = by_group.agg(share="sum", strongest="idxmax").rename_axis("group").reset_index()
    return Audit(
        rubric,
        pd.DataFrame(criteria, columns=["criterion", "verdict", "share", "direction", "follows_length"]),
        pd.concat(features, ignore_index=True),
        outside[outside["share"] > 0].sort_values("share", ascending=False),
        pd.DataFrame(tracked),
        _spearman(pd.Series(study.raw, words.index), words),
    )


def _features(
    criterion: Criterion, shares: pd.Series, design: pd.DataFrame, shap: pd.DataFrame
) -> pd.DataFrame:
    rows = [
        (criterion.name, name, wanted, shares[name], wanted * _spearman(design[name], shap[name]))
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
            "length": _spearman(trait, length),
            "beyond_length": float(pearson(without_length(trait), without_length(level))),
        }
    ]


def _spearman(first: pd.Series, second: pd.Series) -> float:
    return float(pearson(first.rank(), second.rank()))
