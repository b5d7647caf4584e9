"""Decision trees as plain arrays, stored as LightGBM text.

Importing LightGBM or scikit-learn takes longer than the rest of scoring an essay, so trees are walked here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from aes.core.arrays import Floats

LEAF = -1
_ROWS_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class Tree:
    """An entry for each node; the root is 0. A row goes left if its `feature` is at most `threshold`."""

    left: NDArray[np.int64]
    """LEAF at a leaf."""
    right: NDArray[np.int64]
    feature: NDArray[np.int64]
    threshold: Floats
    value: Floats
    """What a leaf adds to the raw score."""
    essays: NDArray[np.int64]
    """How many training essays reached the node."""

    def apply(self, design: Floats, roots: Sequence[int] = (0,)) -> NDArray[np.int64]:
        """The leaf that each row reaches from each root: (rows, roots)."""
        nodes = np.tile(roots, (len(design), 1))
        rows = np.arange(len(design))[:, None]
        while (inner := self.left[nodes] != LEAF).any():
            goes_left = design[rows, self.feature[nodes]] <= self.threshold[nodes]
            nodes = np.where(inner, np.where(goes_left, self.left[nodes], self.right[nodes]), nodes)
        return nodes


@dataclass(frozen=True, eq=False)
class Forest:
    """Trees whose values add up. There may be none."""

    trees: tuple[Tree, ...] = ()

    def predict(self, design: Floats) -> Floats:
        total = np.zeros(len(design))
        for start in range(0, len(design) if self.trees else 0, _ROWS_AT_ONCE):
            joined, roots = self._joined
            rows = slice(start, start + _ROWS_AT_ONCE)
            total[rows] = joined.value[joined.apply(design[rows], roots)].sum(axis=1)
        return total

    def contributions(self, design: Floats) -> Floats:
        """Exact SHAP values for each row and column, and last the base."""
        if not self.trees or not len(design):
            return np.zeros((len(design), design.shape[1] + 1))
        return np.asarray(self._booster(design.shape[1]).predict(design, pred_contrib=True, num_threads=1))

    def times(self, factor: float) -> Self:
        return type(self)(tuple(replace(tree, value=tree.value * factor) for tree in self.trees))

    def to_text(self, columns: Sequence[str]) -> str:
        header = {
            "version": "v4",
            "num_class": 1,
            "num_tree_per_iteration": 1,
            "label_index": 0,
            "max_feature_idx": len(columns) - 1,
            "objective": "regression",
            "feature_names": " ".join(columns),
            "feature_infos": " ".join("none" for _ in columns),
        }
        blocks = ["tree\n" + _lines(header)]
        blocks += [f"Tree={number}\n{_lines(_fields(tree))}" for number, tree in enumerate(self.trees)]
        return "\n\n".join([*blocks, "end of trees\n"])

    @classmethod
    def from_text(cls, text: str) -> Self:
        blocks = text.partition("end of trees")[0].split("\nTree=")[1:]
        return cls(tuple(_read_tree(block) for block in blocks))

    @cached_property
    def _joined(self) -> tuple[Tree, list[int]]:
        """All the nodes in one set of arrays, so that one walk serves every tree."""
        sizes = [len(tree.left) for tree in self.trees]
        roots = np.cumsum([0, *sizes[:-1]])
        arrays = {name: np.concatenate([vars(t)[name] for t in self.trees]) for name in vars(self.trees[0])}
        for side in ("left", "right"):
            arrays[side] = np.where(arrays[side] == LEAF, LEAF, arrays[side] + np.repeat(roots, sizes))
        return Tree(**arrays), roots.tolist()

    def _booster(self, width: int) -> Any:
        from lightgbm import Booster

        text = self.to_text([f"column{number}" for number in range(width)])
        return Booster(model_str=text)


def _fields(tree: Tree) -> dict[str, object]:
    """LightGBM numbers splits 0, 1, 2… and leaves -1, -2, -3…"""
    leaf = tree.left == LEAF
    number = np.where(leaf, -np.cumsum(leaf), np.cumsum(~leaf) - 1)
    arrays = {
        "split_feature": tree.feature[~leaf],
        "threshold": tree.threshold[~leaf],
        "decision_type": np.zeros_like(tree.left[~leaf]),
        "left_child": number[tree.left[~leaf]],
        "right_child": number[tree.right[~leaf]],
        "leaf_value": tree.value[leaf],
        "leaf_count": tree.essays[leaf],
        "internal_count": tree.essays[~leaf],
    }
    listed = {name: " ".join(map(repr, array.tolist())) for name, array in arrays.items()}
    return {"num_leaves": leaf.sum(), "num_cat": 0, **listed}


def _lines(fields: dict[str, object]) -> str:
    return "\n".join(f"{name}={value}" for name, value in fields.items())


def _read_tree(block: str) -> Tree:
    fields = dict(line.split("=") for line in block.splitlines() if "=" in line)
    leaves = int(fields["num_leaves"])

    def numbers(name: str, kind: type) -> list[Any]:
        return list(map(kind, fields[name].split()))

    def children(name: str) -> NDArray[np.int64]:
        return np.array([n if n >= 0 else leaves - 2 - n for n in numbers(name, int)] + [LEAF] * leaves)

    return Tree(
        children("left_child"),
        children("right_child"),
        np.array(numbers("split_feature", int) + [0] * leaves),
        np.array(numbers("threshold", float) + [0.0] * leaves),
        np.array([0.0] * (leaves - 1) + numbers("leaf_value", float)),
        np.array(numbers("internal_count", int) + numbers("leaf_count", int)),
    )
