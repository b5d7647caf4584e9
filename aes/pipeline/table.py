"""The feature table: a row for each essay, with named columns. Everything after the miner works on it."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
import pandas as pd

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import CATALOGUE, DEEP, LEARNED_GROUPS, check_groups, names
from aes.features.content_weights import DEEP_VECTOR
from aes.features.signals import SIGNALS
from aes.files.opening import as_essays, index_of
from aes.languages.wording import Message
from aes.mining.miner import MinerChoice
from aes.pipeline.analysing import analyse
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures, catalogue_groups, computed_values, named_values
from aes.stats.families import find_families

_LABELS = ("id", "language", "prompt", "status", "reason", "digest", "signature")
_ARRAYS = ("ngrams", "vector", "topic")
_ADDED_LATER = ("family", "mark", "scale", "prompt_name", "base", "screening")
"""The columns that marked tables and explanations have beside the features."""


def feature_table(
    essays: Any,
    *,
    miner: MinerChoice = None,
    groups: Iterable[str] | None = None,
    own_features: OwnFeatures | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Analyse essays into the table that a `Grader` takes, with a row for each, in their order.

    Parameters
    ----------
    essays
        Paths, a DataFrame with a `text` column, a Series of texts, or `Essay`s.
    miner : Miner or path, optional
        By default each language has its built-in one.
    groups : list of str, optional
        The feature groups to compute. By default all but `deep`, which adds the array `deep_vector`.
    own_features : dict, optional
        Groups of your own, by name: a list of the essays' columns, or a function of an essay and its
        argument. A number that it returns becomes the column GROUP, and a dict the columns GROUP.KEY.
    **options
        `workers`, `device`, `cluster` and `progress`.

    Returns
    -------
    DataFrame
        With the index of a DataFrame or Series given. The columns are `id`, `language`, `prompt`, `status`
        and `reason`; `digest`, `signature` and `family`, which tell copies; the features; the signals that
        flags are raised on; and the arrays `ngrams`, `vector` and `topic`. Where `status` is not "ok" the
        features are NaN.

    Examples
    --------
    >>> texts = pd.Series(["Schools should start later.", ""], index=[7, 3])
    >>> feature_table(texts, groups=["length"])[["status", "words"]]
      status  words
    7     ok    4.0
    3  blank    NaN
    """
    chosen, given = catalogue_groups(groups, own_features), as_essays(essays)
    given = list(given) if own_features else given
    named = named_values(own_features, given) if isinstance(given, list) else {}
    check_own_names(named)
    table = to_table(analyse(given, miner=miner, groups=chosen, **options), chosen, own_features)
    return with_index_of(essays, table.assign(**named))


def to_table(
    pairs: Iterable[tuple[Essay, Analysis]],
    groups: Iterable[str] | None = None,
    own_features: OwnFeatures | None = None,
) -> pd.DataFrame:
    """The feature table of essays that were analysed for these groups (by default all)."""
    groups = check_groups(groups)
    columns = list(dict.fromkeys([*essay_features(groups), *SIGNALS]))
    labels, numbers, own = [], [], []
    arrays: dict[str, list[Any]] = {name: [] for name in _ARRAYS}
    if DEEP in groups:
        arrays[DEEP_VECTOR] = []
    for essay, analysis in pairs:
        about = essay.id, analysis.language or "", essay.prompt, analysis.status, analysis.reason
        labels.append((*about, analysis.digest, analysis.signature.hex()))
        values = {**analysis.signals, **analysis.features}
        numbers.append(np.array([values[name] if analysis.ok else np.nan for name in columns], float))
        own.append(computed_values(own_features, essay, analysis.argument) if analysis.ok else {})
        check_own_names(own[-1])
        for name, cells in arrays.items():
            cells.append(getattr(analysis, name))
    labelled = pd.DataFrame(labels, columns=_LABELS)
    parts = [
        labelled.assign(family=find_families(labelled)),
        pd.DataFrame(np.reshape(numbers, (len(numbers), len(columns))), columns=columns),
        pd.DataFrame(own),
        pd.DataFrame({name: pd.Series(cells, dtype=object) for name, cells in arrays.items()}),
    ]
    return pd.concat(parts, axis=1)


def with_index_of(essays: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """Turn a frame's index, of positions among the essays, into that of the DataFrame that they came from."""
    index = index_of(essays)
    return frame if index is None else frame.set_axis(index[frame.index])


def check_own_names(columns: Iterable[str]) -> None:
    """Refuse an own feature that would take the place of one of the table's columns."""
    for name in columns:
        if name in CATALOGUE or name in (*SIGNALS, *_LABELS, *_ARRAYS, DEEP_VECTOR, *_ADDED_LATER):
            raise AesError(Message("own_features.name_taken", name=name))


def essay_features(groups: Iterable[str] | None = None) -> list[str]:
    """The features that an essay has by itself. The content scores come only with a fitted grader."""
    return [name for name in names(groups) if CATALOGUE[name].group not in LEARNED_GROUPS]
