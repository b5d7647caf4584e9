"""Cross-validation folds that are balanced in their marks and never part an essay from its copies."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from aes.stats.families import family_of

Rows = NDArray[np.intp]
"""Positions in a table."""


def folds(
    table: pd.DataFrame, marks: ArrayLike, count: int = 5, seed: int = 0, together: str | None = None
) -> list[tuple[Rows, Rows]]:
    """Training and test rows for each fold, as scikit-learn's `cv` takes them.

    Essays of one family, or with the same value in the column `together`, share a fold. These blocks are
    dealt out in order of prompt and mark, whatever the order of the rows. With fewer blocks than `count`
    there are fewer folds.
    """
    blocks = table[together].to_numpy() if together else family_of(table)
    prompts = table["prompt"].to_numpy() if "prompt" in table else ""
    essays = pd.DataFrame({"block": blocks, "prompt": prompts, "mark": np.asarray(marks, dtype=float)})
    distinct = essays.sort_values(["block", "prompt", "mark"]).drop_duplicates("block")
    dealt = distinct.sample(frac=1, random_state=seed).sort_values(["prompt", "mark"], kind="stable")
    fold = pd.Index(dealt["block"]).get_indexer(pd.Index(essays["block"])) % count
    return [(np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold)]
