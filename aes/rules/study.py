"""The tree that rules are read from, with the essays that it is fitted on and those that check it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import CATALOGUE, CRITERION_COLUMNS, GROUPS, names
from aes.grading.fitted import FittedGrader, known_values, with_columns, with_criteria, with_criteria_as_marks
from aes.grading.grader import Grader
from aes.grading.learners import TrainingData, fit_tree
from aes.grading.readable import readable
from aes.grading.training import FEWEST_ESSAYS
from aes.languages.wording import Message
from aes.pipeline.own_features import own_columns
from aes.rules.rule import CRITERIA_TOTAL, RuleTree
from aes.rules.surrogate import imitate
from aes.stats.families import family_of
from aes.stats.folds import folds
from aes.stats.metrics import pearson

Mask = NDArray[np.bool_]
_PARTS = 4
"""One is held out."""
_LEVELS_FOR_A_STEP_OF_TOLERANCE = 12


@dataclass(frozen=True, eq=False)
class Study:
    """A grader, the essays on which it is studied, and its rules."""

    origin: Literal["fitted", "saved", "surrogate"]
    """The tree was fitted to the marks, is a saved grader's own, or imitates a grader that is no tree."""
    grader: FittedGrader
    table: pd.DataFrame
    marks: Floats
    """People's; NaN where there is none."""
    held_out: Mask
    """The essays that trees fitted here do not see."""
    groups: Mapping[str, Sequence[str]]
    """The columns of each feature group that gets a tree of its own."""
    name: str = ""
    """What the page calls the grader."""
    essays: Sequence[Essay] = field(default=(), repr=False)
    """All that were given. The table's index is the position among them."""

    @classmethod
    def of_marks(cls, grader: Grader, table: pd.DataFrame, marks: Floats, seed: int = 0) -> Self:
        """Fit this grader, as a tree, to three quarters of the marks."""
        held_out = _hold_out(table, marks, seed)
        if np.ptp(marks) == 0:
            raise AesError(Message("rules.errors.same_mark"))
        tree = clone(grader).set_params(kind="tree").fit(table[~held_out], marks[~held_out])
        groups = {
            group: [name for name in names([group]) if name in table and not CATALOGUE[name].retired]
            for group in (GROUPS if grader.groups is None else grader.groups)
        }
        for name, group in own_columns(grader.own_features, table).items():
            groups.setdefault(group, []).append(name)
        return cls("fitted", *with_fair_content(tree, table), marks, held_out, groups)

    @classmethod
    def of_grader(cls, grader: FittedGrader, table: pd.DataFrame, marks: Floats, seed: int = 0) -> Self:
        """Study a grader as it is."""
        held_out = _hold_out(table, grader.predict(table), seed)
        groups: dict[str, list[str]] = {}
        for name in grader.columns:
            if name not in CRITERION_COLUMNS.values():
                groups.setdefault(grader.group_of(name), []).append(name)
        return cls("saved" if grader.kind == "tree" else "surrogate", grader, table, marks, held_out, groups)

    @cached_property
    def design(self) -> pd.DataFrame:
        """The values that the rules may speak of. A criterion's is the mark that a reader is shown."""
        design = self.grader.design(self.table)
        if self.origin != "surrogate":
            return design
        if not (columns := readable(design.columns)):
            return self.values_of(readable(names(["length"])))
        design = with_criteria_as_marks(design[columns], self.grader.criteria)
        if self.grader.criteria:
            return with_columns(design, {CRITERIA_TOTAL: self.criteria_marks.sum(axis=1)})
        return design

    @cached_property
    def criteria_marks(self) -> pd.DataFrame:
        """A column for each built-in criterion that the grader has."""
        criteria = self.grader.criteria
        table = with_criteria_as_marks(with_criteria(self.table, criteria), criteria)
        return table[[CRITERION_COLUMNS[name] for name in criteria]]

    @cached_property
    def raw(self) -> Floats:
        """The grader's raw scores."""
        return self.grader.predict_raw(self.table)

    @cached_property
    def grades(self) -> Floats:
        """The grader's marks."""
        return self.grader.predict(self.table)

    @cached_property
    def unseen(self) -> Mask:
        """The essays that the grader was not fitted on."""
        return ~self.grader.seen(self.table)

    @cached_property
    def tree(self) -> RuleTree:
        """The rules."""
        if self.origin == "surrogate":
            return self.grow(self.design, np.flatnonzero(~self.held_out))
        return RuleTree.of(self.grader)

    @property
    def truth(self) -> Floats:
        """The grades that `tree` is meant to give."""
        return self.grades if self.origin == "surrogate" else self.marks

    @property
    def described(self) -> Floats:
        """The grades that the study is about: people's if no grader was given, and otherwise the grader's."""
        return self.marks if self.origin == "fitted" else self.grades

    @property
    def checking(self) -> Mask:
        """The essays on which `tree` can be fairly held to `truth`."""
        return self.unseen & ~np.isnan(self.marks) if self.origin == "saved" else self.held_out

    @property
    def fitting(self) -> Mask:
        """The essays that stand for what `tree` learned. Those of a saved tree may not be at hand."""
        return ~np.isnan(self.marks) if self.origin == "saved" else ~self.held_out

    @property
    def tolerance(self) -> float:
        """How far off a rule may be and count as right. On a fine scale no few rules could hit each mark."""
        scale = self.grader.scale
        return len(scale.levels) // _LEVELS_FOR_A_STEP_OF_TOLERANCE * scale.step

    def follows_length(self, scores: Floats) -> float:
        """The rank correlation of these scores, where there are any, with the number of words."""
        known = ~np.isnan(scores)
        words = self.table.get("words", self.table.get("signal_words"))
        if words is None or not known.any():
            return np.nan
        return spearman(pd.Series(scores[known]), words[known])

    def values_of(self, columns: Sequence[str]) -> pd.DataFrame:
        """These columns of the table. What an essay lacks is taken as typical, as a grader takes it."""
        known = known_values(self.table, list(columns)).dropna(axis=1, how="all")
        return known.fillna(known.median())

    def grow(self, design: pd.DataFrame, rows: NDArray[np.int64]) -> RuleTree:
        """A tree of the same kind as `tree`, from these rows."""
        columns = list(design.columns)
        if self.origin == "surrogate":
            return self._imitation(design, rows)
        data = TrainingData(
            design.to_numpy()[rows], self.marks[rows], np.zeros(len(rows)), np.ones(len(rows)), columns
        )
        tree = fit_tree(data).forest.trees[0]
        return RuleTree(tree, columns, self.grader.grade(tree.value))

    def group_tree(self, design: pd.DataFrame) -> RuleTree:
        """A new tree on these features alone, of the `described` grades."""
        if self.origin != "fitted":
            return self._imitation(design, np.flatnonzero(~self.held_out))
        own = {"own": [name for name in design.columns if name not in CATALOGUE]}
        grader = Grader("tree", scale=self.grader.scale, own_features=own)
        return RuleTree.of(grader.fit(design[~self.held_out], self.marks[~self.held_out]).fitted_)

    def _imitation(self, design: pd.DataFrame, rows: NDArray[np.int64]) -> RuleTree:
        tree = imitate(design.iloc[rows], self.raw[rows], self.grades[rows], self.grader.scale.levels)
        return RuleTree(tree, list(design.columns), tree.value)


def with_fair_content(grader: Grader, table: pd.DataFrame) -> tuple[FittedGrader, pd.DataFrame]:
    """The grader and the table, such that its training essays keep the content scores that it learned from.

    Those were out of fold. Fresh ones would know the essays' own marks, and look stronger than they are.
    """
    fitted = grader.fitted_
    if not fitted.content:
        return fitted, table
    scores = grader.design_.combine_first(fitted.design(table)).loc[table.index]
    return replace(fitted, content={}), with_columns(table, {name: scores[name] for name in fitted.content})


def spearman(first: pd.Series, second: pd.Series) -> float:
    """The rank correlation, or NaN if either does not vary."""
    return float(pearson(first.rank(), second.rank()))


def _hold_out(table: pd.DataFrame, grades: Floats, seed: int) -> Mask:
    essays = len(set(family_of(table)))
    if essays < FEWEST_ESSAYS:
        raise AesError(Message("rules.errors.too_few", fewest=FEWEST_ESSAYS, essays=essays))
    return np.isin(np.arange(len(table)), folds(table, grades, _PARTS, seed)[-1][1])
