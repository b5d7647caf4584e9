"""The grader as a scikit-learn estimator over a feature table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.features.catalogue import CATALOGUE, CRITERION_COLUMNS, names, with_deep
from aes.features.content import ContentScores
from aes.features.content_weights import DEEP_SCORE, DEEP_VECTOR, SOURCES, ContentWeights
from aes.features.signals import SIGNALS
from aes.grading.alignment import criteria_for, fit_to_rubric
from aes.grading.calibration import Calibration, stretch_and_shift
from aes.grading.deep_score import LENGTH, SecondOpinion
from aes.grading.fitted import FittedGrader, known_values, with_columns, with_criteria, with_criteria_as_marks
from aes.grading.learners import LEARNERS, Requirement, TrainingData
from aes.grading.limits import PRIOR, Limit
from aes.grading.marks import ladder_numbers, read_number
from aes.grading.profile import TrainingProfile
from aes.grading.provenance import Provenance
from aes.grading.readable import readable
from aes.grading.rubric import Rubric
from aes.grading.scale import Scale
from aes.grading.shap_export import shap_explanation
from aes.languages.wording import Message, unknown_choice
from aes.pipeline.own_features import OwnFeatures, catalogue_groups, own_columns
from aes.pipeline.table import check_own_names
from aes.stats.families import find_families, one_of_each_family
from aes.stats.folds import folds
from aes.stats.metrics import qwk

FEWEST_TO_FIT = 3
_ROUNDING = 0.01
_PROMPTS_TO_HOLD_OUT = 5


class _MissingMarkError(AesError, ValueError):
    """scikit-learn expects a ValueError for a `y` that does not fit `X`."""


class Grader(RegressorMixin, BaseEstimator):
    """A scikit-learn estimator that learns marks from a feature table.

    Every fitted step lies inside `fit`, so cross-validating it leaks nothing. Of an essay and its
    near-copies it learns from one. A table without `ngrams` and `vector` may bring its content scores as
    columns. A plain array has no names to choose by, so each of its columns is a feature.

    Parameters
    ----------
    kind : {"boosted", "tree", "linear"}
        A tree reads only what a rule can put into words: criteria, and features that a reader can see.
    groups : list of str, optional
        The catalogue's feature groups to use. By default all that the table has.
    prior : FittedGrader, optional
        A fitted grader to build on, such as `Model.builtin("en").grader`. Its criteria become
        features, and its limits hold for this grader too. A tree takes only the criteria.
    scale : Scale, optional
        By default the plainest that holds the marks, on which a grade has the same number in every fold
        (A is 5, B is 4). With a scale, marks may lie between its steps.
    inner_folds : int
        How many refits give the held-out scores that cut points and ranges are learned from.
    any_topic : bool
        Whether it is meant for new topics. None is then flagged as unknown and, given five prompts or more,
        whole prompts are held out, so that it trusts its content scores and sets its ranges as for a new one.
    own_features : dict, optional
        Groups of your own, as in `feature_table`, which are used beside `groups`. No other column is.
    criteria : dict of FittedGrader, optional
        Criteria by name, in place of the prior's. They cannot be given beside a prior.
    limits : list of Limit, optional
        How far known changes to an essay may move its score. By default the prior's. A tree ignores them.
    rubric : Rubric, optional
        One to obey. The grader is then a weighted sum of what it names, whatever `kind` and `groups` say,
        and takes only the criteria and limits from the prior.

    Attributes
    ----------
    scale_ : Scale
        Its `format` writes a prediction as a mark.
    design_ : DataFrame
        The features of the essays that it learned from, with content scores that are out of fold.
    held_out_ : ndarray
        The raw score of each row of `design_`, by the inner fold that held it out.
    fitted_ : FittedGrader
        What a `Model` holds.

    Examples
    --------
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
        own_features: OwnFeatures | None = None,
        criteria: Mapping[str, FittedGrader] | None = None,
        limits: Sequence[Limit] | None = None,
        rubric: Rubric | None = None,
    ) -> None:
        self.kind = kind
        self.groups = groups
        self.prior = prior
        self.scale = scale
        self.inner_folds = inner_folds
        self.any_topic = any_topic
        self.own_features = own_features
        self.criteria = criteria
        self.limits = limits
        self.rubric = rubric

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the marks `y`, as numbers or as people write them, from the feature table `X`.

        `sample_weight` says how much each essay counts beside the others. A weight of 0 leaves it out.
        """
        if self.kind not in LEARNERS:
            raise unknown_choice("grader", self.kind, LEARNERS)
        table = self._table(X, reset=True)
        own = (
            own_columns(self.own_features, table)
            if isinstance(X, pd.DataFrame)
            else dict.fromkeys(table.columns, "array")
        )
        check_own_names(own)
        written, weights = _marks(y, len(table)), _weights(sample_weight, len(table))
        table, written, weights = table[weights > 0], written[weights > 0], weights[weights > 0]
        self.scale_ = self.scale or _plainest_scale(written)
        marks = _on_scale(written, self.scale_)

        table = table.copy().assign(family=find_families(table))
        counted = one_of_each_family(table)
        if counted.sum() < FEWEST_TO_FIT:
            raise AesError(Message("grader.too_few", fewest=FEWEST_TO_FIT))
        weights = weights[counted] / weights[counted].mean()
        self.fitted_ = self._fit(
            table[counted], marks[counted], weights if np.ptp(weights) else None, own, Provenance.of(table)
        )
        return self

    def predict(self, X: Any) -> Floats:
        """Levels of the scale, as numbers."""
        return self._fitted().predict(self._table(X))

    def predict_raw(self, X: Any) -> Floats:
        """The scores before they are rounded to levels of the scale."""
        return self._fitted().predict_raw(self._table(X))

    def predict_range(self, X: Any) -> Floats:
        """The lowest and highest level of each essay's 80% range, in two columns."""
        return self._fitted().predict_range(self._table(X))

    def design(self, X: Any) -> pd.DataFrame:
        """The features as the grader reads them. For the training essays `design_` is fairer."""
        return self._fitted().design(self._table(X))

    def explain(self, X: Any) -> pd.DataFrame:
        """Each feature's SHAP contribution, then `base` and `screening`. A row adds up to its raw score."""
        return self._fitted().explain(self._table(X))

    def to_shap(self, X: Any) -> Any:
        """What `explain` gives, as a `shap.Explanation` for that library's plots."""
        return shap_explanation(self.explain(X), self.design(X))

    def score(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> float:
        """Quadratic weighted kappa. The marks may lie beyond those that it was fitted to."""
        given, scale = self.predict(X), self.scale_
        written = _marks(y, len(given))
        if scale.labels and not self.scale and all(isinstance(mark, str) for mark in written):
            scale = _plainest_scale([*scale.labels, *written])
            given = _as_numbers([self.scale_.format(number) for number in given], scale)
        return float(qwk(_as_numbers(written, scale), given, _weights(sample_weight, len(given))))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fitted(self) -> FittedGrader:
        check_is_fitted(self, "fitted_")
        return self.fitted_

    def _table(self, given: Any, reset: bool = False) -> pd.DataFrame:
        if isinstance(given, pd.DataFrame):
            return given
        if isinstance(given, str | pd.Series):
            raise AesError(Message("grader.needs_table"))
        fewest = FEWEST_TO_FIT if reset else 1
        array = validate_data(
            self, given, reset=reset, ensure_all_finite="allow-nan", ensure_min_samples=fewest
        )
        return pd.DataFrame(array, dtype=float).add_prefix("x")

    def _fit(
        self,
        table: pd.DataFrame,
        marks: Floats,
        weights: Floats | None,
        own: dict[str, str],
        provenance: Provenance,
    ) -> FittedGrader:
        """From one essay of each family. The `weights` average 1, and are None if all are equal."""
        together = "prompt" if self.any_topic and has_many_prompts(table) else None
        criteria = self.prior.criteria if self.prior else self.criteria or {}
        kind, learn, prior, named = self.kind, LEARNERS[self.kind], self.prior, None
        if self.rubric:
            rubric, criteria = self.rubric.for_criteria(criteria), criteria_for(self.rubric, criteria)
            kind, learn, prior, named = "linear", partial(fit_to_rubric, rubric), None, rubric.columns
        table = with_criteria(table, criteria)
        if kind == "tree":
            table, prior = with_criteria_as_marks(table, criteria), None
        named = named or self._wanted(table, own, criteria)
        limits = self.limits if self.limits is not None else self.prior.limits if self.prior else ()
        splits = folds(table, marks, self.inner_folds, together=together)
        each_weight = np.ones(len(marks)) if weights is None else weights
        deep = None
        if DEEP_SCORE in named and DEEP_VECTOR in table:
            inputs = table if LENGTH in named else table.drop(columns=LENGTH, errors="ignore")
            deep = SecondOpinion.fit(inputs, marks, each_weight, splits, limits)
            table = with_columns(table, {DEEP_SCORE: deep.held_out_reading})
        content, self.design_ = self._training_design(table, marks, weights, together, named)
        content |= {DEEP_SCORE: deep.reading} if deep else {}
        columns = list(self.design_.columns)
        data = TrainingData(
            self.design_.to_numpy(),
            marks,
            prior.unscreened(table) if prior else np.zeros(len(marks)),
            each_weight,
            columns,
            [self._requirement(limit, content, criteria) for limit in limits],
        )

        held_out = np.empty(len(marks))
        for train, test in splits:
            held_out[test] = learn(data.rows(train)).predict(data.design[test], data.prior[test])
        formula = learn(data)
        if deep and kind != "tree" and not self.rubric:
            formula, held_out = deep.averaged_with(formula, held_out, data)
        stretch, shift = stretch_and_shift(held_out, marks, weights)
        self.held_out_ = stretch * held_out + shift

        screened = set(SIGNALS) <= set(table)
        return FittedGrader(
            kind,
            dict(zip(columns, np.median(data.design, axis=0).tolist(), strict=True)),
            formula.mapped(stretch, shift),
            Calibration.fit(self.held_out_, marks, self.scale_, weights),
            provenance,
            content,
            TrainingProfile.fit(table, marks, any_topic=self.any_topic) if screened else None,
            prior,
            {name: group for name, group in own.items() if name in columns},
            criteria,
            _by_paragraph(columns),
        )

    def _requirement(
        self, limit: Limit, content: Mapping[str, ContentWeights], criteria: Mapping[str, FittedGrader]
    ) -> Requirement:
        def design(table: pd.DataFrame) -> Floats:
            scores = {
                name: each.apply(table[SOURCES[name]])
                for name, each in content.items()
                if SOURCES[name] in table
            }
            table = with_columns(with_criteria(table, criteria), scores)
            present = [name for name in self.design_.columns if name in table]
            known = known_values(table, present, _by_paragraph(present)).reindex(columns=self.design_.columns)
            return np.where(np.isnan(known), typical, known)

        def prior(table: pd.DataFrame) -> float:
            if not self.prior:
                return 0.0
            return float(np.mean(table[PRIOR] if PRIOR in table else self.prior.unscreened(table)))

        typical, sign = np.median(self.design_, axis=0), 1 if limit.side == "at least" else -1
        prior_change = prior(limit.after) - prior(limit.before)
        return Requirement(design(limit.before), design(limit.after), prior_change, sign, limit.bound)

    def _wanted(self, table: pd.DataFrame, own: Iterable[str], criteria: Iterable[str]) -> list[str]:
        """The columns to learn from, if no rubric names them."""
        groups = catalogue_groups(self.groups, self.own_features)
        if self.groups is None and DEEP_VECTOR in table:
            groups = with_deep(groups)
        features = [
            name
            for name in names(groups)
            if (name in table or SOURCES.get(name) in table) and not CATALOGUE[name].retired
        ]
        wanted = [*(CRITERION_COLUMNS[name] for name in criteria), *features, *own]
        return (readable(wanted) or wanted) if self.kind == "tree" else wanted

    def _training_design(
        self,
        table: pd.DataFrame,
        marks: Floats,
        weights: Floats | None,
        together: str | None,
        wanted: list[str],
    ) -> tuple[dict[str, ContentWeights], pd.DataFrame]:
        kept = {SOURCES[name] for name in wanted if name in SOURCES} - {DEEP_VECTOR}
        table, content = table.drop(columns=list(set(SOURCES.values()) - kept), errors="ignore"), {}
        if not kept.isdisjoint(table):
            scorer = ContentScores(together=together)
            # Copied into one block, or pandas warns.
            table = table.copy().assign(**scorer.fit_transform(table, marks, weights))
            content = {name: each for name, each in scorer.weights_.items() if name in wanted}
        present = [name for name in wanted if name in table]
        design = known_values(table, present, _by_paragraph(present)).dropna(axis=1, how="all")
        # Where few training essays have paragraph breaks, those few are the shortest, and teach nothing true.
        design = design.drop(
            columns=[name for name in _by_paragraph(design.columns) if design[name].count() < len(design) / 2]
        )
        if design.columns.empty:
            groups = self.rubric.groups if self.rubric else catalogue_groups(self.groups, self.own_features)
            raise AesError(Message("grader.no_features", groups=", ".join(groups)))
        return content, design.fillna(design.median())


def _by_paragraph(columns: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in columns if name in CATALOGUE and CATALOGUE[name].by_paragraph)


def has_many_prompts(table: pd.DataFrame) -> bool:
    """Whether there are enough prompts to hold whole ones out."""
    if "prompt" not in table:
        return False
    shares = table["prompt"].value_counts(normalize=True)
    return len(shares) >= _PROMPTS_TO_HOLD_OUT and shares.max() <= 0.5


def _marks(given: Any, essays: int) -> np.ndarray:
    """As objects, so that numbers and words can stand side by side."""
    marks = column_or_1d(None if given is None else np.asarray(given, dtype=object), warn=True)
    if len(marks) != essays or any(pd.isna(mark) or mark in (np.inf, -np.inf) for mark in marks):
        raise _MissingMarkError(Message("grader.needs_marks"))
    return marks


def _weights(given: ArrayLike | None, essays: int) -> Floats:
    if given is None:
        return np.ones(essays)
    weights = check_array(
        given, ensure_2d=False, dtype=float, ensure_non_negative=True, input_name="sample_weight"
    )
    if weights.shape != (essays,) or not weights.any():
        raise ValueError(f"sample_weight needs a weight for each of the {essays} rows, and not all zero.")
    return weights


def _plainest_scale(marks: Any) -> Scale:
    """Grades are numbered by their place among all grades, or a fold without an F would shift the rest."""
    scale = Scale.infer(marks)
    if not scale.labels:
        return scale
    lowest, step = ladder_numbers(scale.labels)
    return replace(scale, minimum=lowest, maximum=lowest + step * (len(scale.labels) - 1), step=step)


def _as_numbers(marks: Any, scale: Scale) -> Floats:
    def number(mark: Any) -> float | None:
        if not isinstance(mark, str):
            return mark
        read = None if scale.labels else read_number(mark)
        return read[0] if read and read[1] in (None, scale.maximum) else scale.parse(mark)

    numbers = np.array([number(mark) for mark in marks], dtype=float)
    if np.isnan(numbers).any():
        raise _MissingMarkError(Message("grader.needs_marks"))
    return numbers


def _on_scale(marks: Any, scale: Scale) -> Floats:
    numbers = _as_numbers(marks, scale)
    outside = numbers[(numbers < scale.minimum - _ROUNDING) | (numbers > scale.maximum + _ROUNDING)]
    if len(outside):
        raise AesError(Message("grader.off_scale", mark=f"{outside[0]:g}", scale=scale))
    return numbers
