"""Feature extraction as a step of a scikit-learn pipeline."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import LEARNED_GROUPS
from aes.files.essays import Essays
from aes.languages.wording import Message
from aes.mining.miner import MinerChoice
from aes.pipeline.own_features import OwnFeatures, catalogue_groups, own_columns
from aes.pipeline.table import essay_features, feature_table, to_table


class EssayFeatures(TransformerMixin, BaseEstimator):
    """A transformer that turns essays into the feature table that a `Grader` takes.

    It learns nothing, so it cannot leak. It takes what `feature_table` takes, except that the strings in a
    list are texts and not paths.

    Parameters
    ----------
    groups : list of str, optional
        The feature groups to compute. By default all.
    miner : Miner or path, optional
        By default each language has its built-in one.
    workers : int, optional
        Processes to work in. By default one for each core.
    device : {"cpu", "cuda"}
    own_features : dict, optional
        Groups of your own, as in `feature_table`. Give the `Grader` the same.

    Examples
    --------
    >>> EssayFeatures(["length"]).fit_transform(["Schools should start later."])[["status", "words"]]
      status  words
    0     ok    4.0
    """

    def __init__(
        self,
        groups: Sequence[str] | None = None,
        miner: MinerChoice = None,
        workers: int | None = None,
        device: str = "cpu",
        own_features: OwnFeatures | None = None,
    ) -> None:
        self.groups = groups
        self.miner = miner
        self.workers = workers
        self.device = device
        self.own_features = own_features

    def fit(self, X: Any, y: object = None) -> Self:
        """Note the columns of `own_features`, if any. There is nothing else to learn."""
        if self.own_features:
            self.own_columns_ = list(own_columns(self.own_features, self._table(X)))
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """A row for each essay, with the index of a DataFrame or Series."""
        table = self._table(X)
        return table.reindex(columns=self.get_feature_names_out()) if self.own_features else table

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The names of the columns that `transform` gives."""
        usual = to_table([], catalogue_groups(self.groups, self.own_features)).columns
        return np.array([*usual, *self._own_columns()], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = bool(self.own_features)
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _own_columns(self) -> list[str]:
        """Only its results show which columns a function gives, so they are those seen in `fit`."""
        check_is_fitted(self)
        return self.own_columns_ if self.own_features else []

    def _table(self, given: Any) -> pd.DataFrame:
        table = feature_table(_essays_of(given), **self.get_params(deep=False))
        return table.set_axis(given.index) if isinstance(given, pd.Series) else table


class NumericFeatures(EssayFeatures):
    """A transformer that gives the catalogue's features and nothing else, for any scikit-learn estimator.

    An essay that cannot be analysed, such as a blank one, gets a row of NaN. The `content` scores are not
    among the features, because they are learned from marks.

    Parameters
    ----------
    groups, miner, workers, device, own_features
        As in `EssayFeatures`.

    Examples
    --------
    >>> features = NumericFeatures(["length"])
    >>> features.fit_transform(["Schools should start later.", ""])["words"].tolist()
    [4.0, nan]
    >>> "words" in features.get_feature_names_out()
    True
    """

    def transform(self, X: Any) -> pd.DataFrame:
        """A row of numbers for each essay, with the index of a DataFrame or Series."""
        names = list(self.get_feature_names_out())
        return self._table(X).reindex(columns=names)

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The features' names, in the catalogue's order, and then those of `own_features`."""
        groups = catalogue_groups(self.groups, self.own_features)
        if self.groups is not None and set(LEARNED_GROUPS) & set(groups):
            raise AesError(Message("own_features.content_is_learned"))
        return np.array([*essay_features(groups), *self._own_columns()], dtype=object)


def _essays_of(given: Any) -> Any:
    """scikit-learn passes texts in lists and arrays, and a missing text as None or NaN."""
    if isinstance(given, str | os.PathLike | pd.DataFrame | Essays) or not isinstance(given, Iterable):
        return given
    if isinstance(given, np.ndarray) and given.shape[1:] == (1,):
        given = given.ravel()
    return [_essay_of(item, position) for position, item in enumerate(given)]


def _essay_of(item: Any, position: int) -> Any:
    if isinstance(item, str):
        return Essay(str(position), str(item))
    return Essay(str(position), "") if pd.isna(item) is True else item
