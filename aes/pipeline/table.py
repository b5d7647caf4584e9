"""The feature table: a row for each essay, with named columns. Everything after the miner works on it."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
import pandas as pd

from aes.core.analysis import Analysis
from aes.core.essay import Essay
from aes.features.catalogue import CATALOGUE, check_groups, names
from aes.features.signals import SIGNALS
from aes.mining.miner import MinerChoice
from aes.pipeline.analysing import analyse
from aes.pipeline.options import RunOptions

_LABELS = ("id", "language", "prompt", "status", "reason", "digest")
_ARRAYS = ("ngrams", "vector", "topic")


def feature_table(
    essays: Iterable[Essay],
    *,
    miner: MinerChoice = None,
    groups: Iterable[str] | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Analyse the essays, as `analyse` does, into a table in their order.

    The columns are `id`, `language`, `prompt`, `status`, `reason` and `digest`; the features of the groups;
    the signals that flags are raised on; and the arrays `ngrams`, `vector` and `topic`. Where `status` is not
    "ok" the numbers are NaN.
    """
    chosen = check_groups(groups)
    return to_table(analyse(essays, miner=miner, groups=chosen, **options), chosen)


def to_table(pairs: Iterable[tuple[Essay, Analysis]], groups: Iterable[str] | None = None) -> pd.DataFrame:
    """The feature table of essays that were analysed for these groups (by default all)."""
    columns = list(dict.fromkeys([*essay_features(groups), *SIGNALS]))
    labels: list[tuple[Any, ...]] = []
    numbers, arrays = [], []
    for essay, analysis in pairs:
        labels.append(
            (
                essay.id,
                analysis.language or "",
                essay.prompt,
                analysis.status,
                analysis.reason,
                analysis.digest,
            )
        )
        values = {**analysis.signals, **analysis.features}
        numbers.append(np.array([values[name] if analysis.ok else np.nan for name in columns], float))
        arrays.append([getattr(analysis, name) for name in _ARRAYS])
    parts = [
        pd.DataFrame(labels, columns=_LABELS),
        pd.DataFrame(np.reshape(numbers, (len(numbers), len(columns))), columns=columns),
        pd.DataFrame(
            {name: pd.Series([row[n] for row in arrays], dtype=object) for n, name in enumerate(_ARRAYS)}
        ),
    ]
    return pd.concat(parts, axis=1)


def essay_features(groups: Iterable[str] | None = None) -> list[str]:
    """The features that an essay has by itself. The content scores come only with a fitted grader."""
    return [name for name in names(groups) if CATALOGUE[name].group != "content"]
