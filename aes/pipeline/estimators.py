"""Feature extraction as a step of a scikit-learn pipeline."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.mining.miner import MinerChoice
from aes.pipeline.table import feature_table, to_table

_FIELDS = ("id", "text", "language", "title", "prompt")


class EssayFeatures(TransformerMixin, BaseEstimator):
    """Turns essays into the feature table that a `Grader` takes. It learns nothing, so it cannot leak.

    The essays are `Essay`s, plain texts, or a DataFrame with a `text` column and perhaps `id`, `language`,
    `title` and `prompt`. The keywords are those of `feature_table`.
    """

    def __init__(
        self,
        groups: Sequence[str] | None = None,
        miner: MinerChoice = None,
        workers: int | None = None,
        device: str = "cpu",
    ) -> None:
        self.groups = groups
        self.miner = miner
        self.workers = workers
        self.device = device

    def fit(self, essays: Iterable[Essay | str] | pd.DataFrame, marks: object = None) -> Self:
        return self

    def transform(self, essays: Iterable[Essay | str] | pd.DataFrame) -> pd.DataFrame:
        table = feature_table(_as_essays(essays), **self.get_params(deep=False))
        return table.set_axis(essays.index) if isinstance(essays, pd.DataFrame | pd.Series) else table

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return to_table([], self.groups).columns.to_numpy(dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


def _as_essays(essays: Iterable[Essay | str] | pd.DataFrame) -> list[Essay]:
    if isinstance(essays, str) or (isinstance(essays, pd.DataFrame) and "text" not in essays):
        raise AesError("Give a list of essays or of texts, or a DataFrame with a `text` column.")
    if isinstance(essays, pd.DataFrame):
        return [_essay(n, row) for n, row in enumerate(essays.filter(_FIELDS).to_dict("records"))]
    return [item if isinstance(item, Essay) else _essay(n, {"text": item}) for n, item in enumerate(essays)]


def _essay(position: int, cells: dict[Any, Any]) -> Essay:
    given: dict[str, Any] = {name: str(cell) for name, cell in cells.items() if not pd.isna(cell)}
    return Essay(given.pop("id", str(position)), given.pop("text", ""), **given)
