"""The grader as a scikit-learn estimator over a feature table."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.features.catalogue import check_groups, names
from aes.features.content import ContentScores
from aes.features.content_weights import SOURCES, ContentWeights
from aes.features.signals import SIGNALS
from aes.grading.calibration import Calibration
from aes.grading.fitted import FittedGrader, known_values
from aes.grading.learners import LEARNERS
from aes.grading.profile import TrainingProfile
from aes.grading.provenance import Provenance
from aes.grading.scale import Scale
from aes.languages.wording import unknown_choice
from aes.stats.folds import folds
from aes.stats.metrics import qwk

FEWEST_TO_FIT = 3
_ROUNDING = 0.01
_PROMPTS_TO_HOLD_OUT = 5
_GREATEST_STRETCH = 3.0
"""Beyond this, spreading the scores as widely as the marks would only magnify noise."""


class Grader(RegressorMixin, BaseEstimator):
    """Every fitted step lies inside `fit`, so cross-validating a Grader leaks nothing.

    kind: `boosted`, `tree` or `linear`.
    groups: the feature groups to use. None: all that the table has.
    prior: a fitted grader to build on, from `builtin_prior`. A tree ignores it.
    scale: None: the plainest that holds the marks. With a scale, marks may lie between its steps.
    inner_folds: how many refits give the held-out scores that cut points and ranges are learned from.
    any_topic: it is meant for new topics. None is flagged as unknown and, given five prompts or more, whole
        prompts are held out, so that it trusts its content scores and sets its ranges as for a new one.

    A table without `ngrams` and `vector` may bring its content scores as columns; they are used as they are.

    >>> table = pd.DataFrame({"words": range(100, 400, 10)})
    >>> grader = Grader().fit(table, ["C"] * 10 + ["B"] * 10 + ["A"] * 10)
    >>> [grader.scale_.format(number) for number in grader.predict(pd.DataFrame({"words": [90, 250, 500]}))]
    ['C', 'B', 'A']
    """

    def __init__(
        self,
        kind: str = "boosted",
        groups: Sequence[str] | None = None,
        prior: FittedGrader | None = None,
        scale: Scale | None = None,
        inner_folds: int = 5,
        any_topic: bool = False,
    ) -> None:
        self.kind = kind
        self.groups = groups
        self.prior = prior
        self.scale = scale
        self.inner_folds = inner_folds
        self.any_topic = any_topic

    def fit(self, table: pd.DataFrame, marks: Iterable[object]) -> Self:
        if self.kind not in LEARNERS:
            raise unknown_choice("grader", self.kind, LEARNERS)
        self.scale_, y = self._numbers(list(marks), table)
        together = "prompt" if self.any_topic and _has_many_prompts(table) else "digest"
        content, self.design_ = self._training_design(table, y, together)
        prior = self.prior if self.prior and self.kind != "tree" else None
        prior_raw = prior.unscreened(table) if prior else np.zeros(len(y))
        design, columns, learn = self.design_.to_numpy(), list(self.design_.columns), LEARNERS[self.kind]

        held_out = np.empty(len(y))
        for train, test in folds(
            table.assign(digest=table.get(together, range(len(y)))), y, self.inner_folds
        ):
            formula = learn(design[train], y[train], prior_raw[train], columns)
            held_out[test] = formula.predict(design[test], prior_raw[test])
        stretch = y.std() / max(held_out.std(), y.std() / _GREATEST_STRETCH) if y.std() else 1.0
        shift = y.mean() - stretch * held_out.mean()
        self.held_out_ = stretch * held_out + shift

        screened = set(SIGNALS) <= set(table)
        self.fitted_ = FittedGrader(
            self.kind,
            dict(zip(columns, np.median(design, axis=0).tolist(), strict=True)),
            learn(design, y, prior_raw, columns).mapped(float(stretch), float(shift)),
            Calibration.fit(self.held_out_, y, self.scale_),
            Provenance.of(table),
            content,
            TrainingProfile.fit(table, y, any_topic=self.any_topic) if screened else None,
            prior,
        )
        return self

    def predict(self, table: pd.DataFrame) -> Floats:
        """Levels of the scale, as numbers."""
        return self._fitted().predict(table)

    def predict_raw(self, table: pd.DataFrame) -> Floats:
        return self._fitted().predict_raw(table)

    def predict_range(self, table: pd.DataFrame) -> Floats:
        return self._fitted().predict_range(table)

    def design(self, table: pd.DataFrame) -> pd.DataFrame:
        """For the training essays `design_` is fairer: its content scores are out of fold."""
        return self._fitted().design(table)

    def explain(self, table: pd.DataFrame) -> pd.DataFrame:
        return self._fitted().explain(table)

    def score(self, table: pd.DataFrame, marks: Iterable[object], sample_weight: None = None) -> float:
        """Quadratic weighted kappa."""
        return float(qwk(_as_numbers(list(marks), self._fitted().scale), self.predict(table)))

    def _fitted(self) -> FittedGrader:
        check_is_fitted(self, "fitted_")
        return self.fitted_

    def _numbers(self, marks: list[object], table: pd.DataFrame) -> tuple[Scale, Floats]:
        scale = self.scale or Scale.infer(marks)
        numbers = _as_numbers(marks, scale)
        if len(numbers) != len(table) or np.isnan(numbers).any():
            raise AesError(
                "Each row of the table needs a mark. `marked_table` leaves out essays without one."
            )
        for mark in numbers[(numbers < scale.minimum - _ROUNDING) | (numbers > scale.maximum + _ROUNDING)][
            :1
        ]:
            raise AesError(f"The mark {mark:g} is not on the scale {scale}. Correct the mark or the scale.")
        if len(set(table.get("digest", range(len(table))))) < FEWEST_TO_FIT:
            raise AesError(f"A grader cannot be fitted to fewer than {FEWEST_TO_FIT} different essays.")
        return scale, numbers

    def _training_design(
        self, table: pd.DataFrame, marks: ArrayLike, together: str
    ) -> tuple[dict[str, ContentWeights], pd.DataFrame]:
        groups = check_groups(self.groups)
        wanted, content = names(groups), {}
        if "content" in groups and not set(SOURCES.values()).isdisjoint(table):
            scorer = ContentScores(together=together)
            # Copied into one block, or pandas warns.
            table = table.copy().assign(**scorer.fit_transform(table, marks))
            content = scorer.weights_
        design = known_values(table, [name for name in wanted if name in table]).dropna(axis=1, how="all")
        if design.columns.empty:
            raise AesError(f"These essays have no features of the groups {', '.join(groups)}. Choose others.")
        return content, design.fillna(design.median())


def _has_many_prompts(table: pd.DataFrame) -> bool:
    if "prompt" not in table:
        return False
    shares = table["prompt"].value_counts(normalize=True)
    return len(shares) >= _PROMPTS_TO_HOLD_OUT and shares.max() <= 0.5


def _as_numbers(marks: list[object], scale: Scale) -> Floats:
    return np.array([scale.parse(mark) if isinstance(mark, str) else mark for mark in marks], dtype=float)
