"""How far each rule, and each tree, can be trusted."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from tqdm import tqdm

from aes.core.arrays import Floats
from aes.grading.readable import readable
from aes.rules.rule import RuleTree
from aes.rules.study import Mask, Study
from aes.stats.bootstrap import estimate
from aes.stats.metrics import qwk, within

_LEAST_OVERLAP = 0.5
_MORE_OFTEN_THAN_NOT = 0.5
_BEST_FOR_EACH_GRADE = 2


def rule_table(
    tree: RuleTree, design: pd.DataFrame, truth: Floats, fitting: Mask, checking: Mask, tolerance: float = 0
) -> pd.DataFrame:
    """A row for each rule: its purity on the essays fitted on, and its precision on those held out.

    Its `verdict` goes by how many of those it gets `right`, which is to within the `tolerance`.
    """
    met, rows = tree.apply(design), []
    for rule in tree.rules:
        learned, checked = (truth[part & (met == rule.number)] for part in (fitting, checking))
        shares = np.unique(learned, return_counts=True)[1] / max(len(learned), 1)
        right = int((np.abs(checked - rule.grade) <= tolerance + 1e-9).sum())
        rows.append(
            {
                "rule": rule.number,
                "grade": rule.grade,
                "support": rule.support,
                "gini": 1 - (shares**2).sum() if len(learned) else np.nan,
                "held_out": len(checked),
                **_precision(checked, rule.grade),
                "right": right,
                "verdict": _verdict(right, len(checked)),
            }
        )
    return pd.DataFrame(rows)


def recurrence(study: Study, resamples: int, seed: int, progress: bool) -> pd.DataFrame:
    """For each rule, the share of trees grown on bootstrap samples that find it again.

    A rule recurs if the new tree has one for much the same essays. It may get there by other features, since
    many say nearly the same; `same_features` counts only those that do not.
    """
    rows, tree = np.flatnonzero(study.fitting), study.tree
    design, random = study.design[list(tree.columns)], np.random.default_rng(seed)
    met, found = tree.apply(design), np.zeros((len(tree.rules), 2))
    rounds = resamples if len(rows) else 0
    for _ in tqdm(range(rounds), "Resampling", unit="tree", leave=False, disable=not progress or None):
        other = study.grow(design, random.choice(rows, tree.tree.essays[0]))
        both = np.zeros((len(tree.rules), len(other.rules)))
        np.add.at(both, (met - 1, other.apply(design) - 1), 1)
        either = both.sum(axis=0) + both.sum(axis=1, keepdims=True) - both
        alike = (both > 0) & (both >= _LEAST_OVERLAP * either)
        same = np.array([[rule.shape == new.shape for new in other.rules] for rule in tree.rules])
        found += np.column_stack([alike.any(axis=1), (alike & same).any(axis=1)])
    return pd.DataFrame(found / (rounds or np.nan), columns=["recurrence", "same_features"])


def best_rules(rules: pd.DataFrame) -> pd.DataFrame:
    """For each grade, the reliable rules whose precision has the highest lower bound."""
    reliable = rules[rules["verdict"] == "reliable"]
    ranked = reliable.sort_values(["grade", "precision_low", "gini"], ascending=[False, False, True])
    return ranked.groupby("grade").head(_BEST_FOR_EACH_GRADE)


def group_designs(study: Study) -> dict[str, pd.DataFrame]:
    """For each feature group that has any, the values of the features that a rule may speak of."""
    designs = {group: study.values_of(readable(columns)) for group, columns in study.groups.items()}
    return {group: design for group, design in designs.items() if not design.columns.empty}


def agreement(truth: Floats, given: Floats) -> dict[str, float]:
    """QWK and exact agreement, with their intervals."""
    measured = estimate({"qwk": qwk, "exact": within}, truth, given)
    return {"essays": len(truth), **measured["qwk"].cells("qwk"), **measured["exact"].cells("exact")}


def _verdict(right: int, essays: int) -> str:
    """Reliable or not only where the 95% interval says so, so that luck makes no rule either."""
    if not essays:
        return "unchecked"
    low, high = binomtest(right, essays).proportion_ci(method="wilson")
    if low >= _MORE_OFTEN_THAN_NOT:
        return "reliable"
    return "unreliable" if high < _MORE_OFTEN_THAN_NOT else "uncertain"


def _precision(truth: Floats, grade: float) -> dict[str, float]:
    values = [np.nan] * 4
    if len(truth):
        hits = binomtest(int(np.isclose(truth, grade).sum()), len(truth))
        values = [hits.statistic, *hits.proportion_ci(method="wilson"), np.abs(truth - grade).mean()]
    return dict(zip(("precision", "precision_low", "precision_high", "mean_error"), values, strict=True))
