"""The tree that rules are read from, with the essays that it is fitted on and those that check it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.grading.fitted import FittedGrader
from aes.grading.forest import Tree
from aes.grading.grader import Grader
from aes.grading.learners import TrainingData, fit_tree
from aes.grading.scale import Scale
from aes.grading.training import FEWEST_ESSAYS
from aes.pipeline.own_features import OwnFeatures
from aes.rules.rule import RuleTree
from aes.stats.families import family_of
from aes.stats.folds import folds

Mask = NDArray[np.bool_]
_PARTS = 4
"""One is held out."""


@dataclass(frozen=True, eq=False)
class Study:
    origin: Literal["fitted", "saved", "surrogate"]
    """The tree was fitted to the marks, is a saved grader's own, or imitates a grader that is no tree."""
    grader: FittedGrader
    table: pd.DataFrame
    marks: Floats
    """People's; NaN where there is none."""
    held_out: Mask
    """The essays that trees fitted here do not see."""

    @classmethod
    def of_marks(
        cls,
        table: pd.DataFrame,
        marks: Floats,
        scale: Scale,
        groups: Sequence[str] | None,
        seed: int,
        own_features: OwnFeatures | None = None,
    ) -> Self:
        held_out = _hold_out(table, marks, seed)
        if np.ptp(marks) == 0:
            raise AesError("Every essay has the same mark. Add essays with better and worse marks.")
        fitted = Grader("tree", groups, scale=scale, own_features=own_features).fit(
            table[~held_out], marks[~held_out]
        )
        # The tree learned from out-of-fold content scores. Fresh ones would know these essays' own marks.
        design = pd.concat([fitted.design_, fitted.design(table.drop(fitted.design_.index))])
        table = table.assign(**design[list(fitted.fitted_.content)])
        return cls("fitted", replace(fitted.fitted_, content={}), table, marks, held_out)

    @classmethod
    def of_grader(cls, grader: FittedGrader, table: pd.DataFrame, marks: Floats, seed: int) -> Self:
        held_out = _hold_out(table, grader.predict(table), seed)
        return cls("saved" if grader.kind == "tree" else "surrogate", grader, table, marks, held_out)

    @cached_property
    def design(self) -> pd.DataFrame:
        return self.grader.design(self.table)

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
        return self.tree_of(self.grader.columns) if self.origin == "surrogate" else RuleTree.of(self.grader)

    @property
    def truth(self) -> Floats:
        """The grades that `tree` is meant to give."""
        return self.grades if self.origin == "surrogate" else self.marks

    @property
    def checking(self) -> Mask:
        """The essays on which `tree` can be fairly held to `truth`."""
        return self.unseen & ~np.isnan(self.marks) if self.origin == "saved" else self.held_out

    @property
    def fitting(self) -> Mask:
        """The essays that stand for what `tree` learned. Those of a saved tree may not be at hand."""
        return ~np.isnan(self.marks) if self.origin == "saved" else ~self.held_out

    def tree_of(self, columns: Sequence[str]) -> RuleTree:
        """A new tree on these features alone: of the marks, or of a saved grader's scores."""
        design = self.design.loc[~self.held_out, list(columns)]
        if self.origin == "fitted":
            own = {"own": [name for name in columns if name in self.grader.own_groups]}
            grader = Grader("tree", scale=self.grader.scale, own_features=own).fit(
                design, self.marks[~self.held_out]
            )
            return RuleTree.of(grader.fitted_)
        tree = grow(design, self.raw[~self.held_out])
        return RuleTree(tree, columns, self.grader.grade(tree.value))


def grow(design: pd.DataFrame, target: Floats) -> Tree:
    return fit_tree(
        TrainingData(
            design.to_numpy(), target, np.zeros(len(target)), np.ones(len(target)), list(design.columns)
        )
    ).forest.trees[0]


def _hold_out(table: pd.DataFrame, grades: Floats, seed: int) -> Mask:
    essays = len(set(family_of(table)))
    if essays < FEWEST_ESSAYS:
        raise AesError(f"Too few essays: rules need {FEWEST_ESSAYS} different ones, and there are {essays}.")
    return np.isin(np.arange(len(table)), folds(table, grades, _PARTS, seed)[-1][1])
