"""A decision tree read as one rule for each leaf."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aes.core.arrays import Floats
from aes.grading.fitted import FittedGrader
from aes.grading.forest import LEAF, Tree

CRITERIA_TOTAL = "criteria_total"
"""The column of the sum of the built-in criteria's marks, which a surrogate's rules may speak of."""


@dataclass(frozen=True)
class Condition:
    """The bounds on one feature."""

    feature: str
    above: float = -math.inf
    at_most: float = math.inf

    def __str__(self) -> str:
        """As `DataFrame.query` reads it.

        >>> str(Condition("claims", 2, 4.5))
        '2 < claims <= 4.5'
        """
        if math.isinf(self.at_most):
            return f"{self.feature} > {exact(self.above)}"
        lower = "" if math.isinf(self.above) else f"{exact(self.above)} < "
        return f"{lower}{self.feature} <= {exact(self.at_most)}"


@dataclass(frozen=True)
class Rule:
    """The way from the root to one leaf."""

    number: int
    conditions: tuple[Condition, ...]
    """One for each feature, however often the tree asks about it."""
    grade: float
    support: int
    """How many of the essays that the tree was fitted on meet the conditions."""
    leaf: int

    @property
    def query(self) -> str:
        """As `DataFrame.query` reads it."""
        return " and ".join(map(str, self.conditions))

    @property
    def shape(self) -> frozenset[tuple[str, bool, bool]]:
        """The features and the sides on which they are bounded, without the thresholds."""
        return frozenset((c.feature, math.isinf(c.above), math.isinf(c.at_most)) for c in self.conditions)


@dataclass(frozen=True, eq=False)
class RuleTree:
    """A tree with the names of its columns and the grade at each node."""

    tree: Tree
    columns: Sequence[str]
    grades: Floats
    """By node."""

    @classmethod
    def of(cls, grader: FittedGrader) -> Self:
        """Of a grader of the kind `tree`."""
        tree = grader.tree
        return cls(tree, list(grader.typical), grader.grade(grader.formula.intercept + tree.value))

    @cached_property
    def rules(self) -> list[Rule]:
        """From the lowest branch to the highest, numbered from 1."""
        return [
            Rule(number, conditions, float(self.grades[leaf]), int(self.tree.essays[leaf]), leaf)
            for number, (leaf, conditions) in enumerate(self._paths(0, {}), 1)
        ]

    def branches(self, node: int) -> list[tuple[int, Condition]]:
        """The node's children and the condition that leads to each; none at a leaf."""
        if self.tree.left[node] == LEAF:
            return []
        feature, threshold = self.columns[self.tree.feature[node]], float(self.tree.threshold[node])
        return [
            (int(self.tree.left[node]), Condition(feature, at_most=threshold)),
            (int(self.tree.right[node]), Condition(feature, above=threshold)),
        ]

    def apply(self, design: pd.DataFrame) -> NDArray[np.int64]:
        """The number of the rule that each essay meets."""
        numbers = np.zeros(len(self.grades), int)
        numbers[[rule.leaf for rule in self.rules]] = [rule.number for rule in self.rules]
        return numbers[self._leaves(design)]

    def predict(self, design: pd.DataFrame) -> Floats:
        """The grade of the rule that each essay meets."""
        return self.grades[self._leaves(design)]

    def _leaves(self, design: pd.DataFrame) -> NDArray[np.int64]:
        return self.tree.apply(design[list(self.columns)].to_numpy())[:, 0]

    def _paths(self, node: int, so_far: dict[str, Condition]) -> Iterator[tuple[int, tuple[Condition, ...]]]:
        branches = self.branches(node)
        if not branches:
            yield node, tuple(so_far.values())
        for child, step in branches:
            known = so_far.get(step.feature, step)
            merged = replace(
                step, above=max(known.above, step.above), at_most=min(known.at_most, step.at_most)
            )
            yield from self._paths(child, so_far | {step.feature: merged})


def exact(threshold: float) -> str:
    """The fewest digits that read back as this very number."""
    return np.format_float_positional(threshold + 0.0, trim="-")
