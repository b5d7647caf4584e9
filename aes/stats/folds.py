"""Cross-validation folds that are balanced in their marks and never part an essay from its copies."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.intp]
"""Positions in a table."""


def folds(table: pd.DataFrame, marks: ArrayLike, count: int = 5, seed: int = 0) -> list[tuple[Rows, Rows]]:
    """Training and test rows for each fold, as scikit-learn's `cv` takes them.

    Essays with the same `digest` share a fold. The rest are dealt out in order of prompt and mark, whatever
    the order of the rows. With fewer distinct essays than `count` there are fewer folds.
    """
    digests = table["digest"].to_numpy() if "digest" in table else np.arange(len(table))
    prompts = table["prompt"].to_numpy() if "prompt" in table else ""
    essays = pd.DataFrame({"digest": digests, "prompt": prompts, "mark": np.asarray(marks, dtype=float)})
    distinct = essays.sort_values(["digest", "prompt", "mark"]).drop_duplicates("digest")
    dealt = distinct.sample(frac=1, random_state=seed).sort_values(["prompt", "mark"], kind="stable")
    fold = pd.Index(dealt["digest"]).get_indexer(pd.Index(essays["digest"])) % count
    return [(np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold)]
