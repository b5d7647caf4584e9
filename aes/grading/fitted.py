"""A fitted grader: what `Grader.fit` makes, and what a saved model holds for each score column."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.types import is_numeric_dtype

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.features.catalogue import CATALOGUE, CRITERIA, CRITERION_COLUMNS
from aes.features.content_weights import SOURCES, ContentWeights
from aes.grading.calibration import Calibration
from aes.grading.forest import Tree
from aes.grading.formula import Formula
from aes.grading.limits import Limit
from aes.grading.profile import TrainingProfile, sketches
from aes.grading.provenance import Provenance
from aes.grading.reviewing import deductions, review
from aes.grading.scale import Scale
from aes.languages.wording import Message

BASE = "base"
SCREENING = "screening"
CERTAINTY = (*(name for name in CATALOGUE if name.endswith("_confidence")), "clear_claims")
"""The features that say how sure the miner was."""
_SAME_TOPIC = 0.65
"""The cosine between two sets of essays' mean topic sketches. Among PERSUADE's training essays it is at most
0.5 between two prompts, and about 0.8 or more between a prompt and five more of its essays."""


@dataclass(frozen=True, eq=False)
class FittedGrader:
    """Its methods take a feature table, and give numbers; `scale.format` writes them as marks.

    No essay's result depends on the other rows.
    """

    kind: str
    typical: Mapping[str, float]
    """The training median of each column that the formula reads, in the formula's order."""
    formula: Formula
    calibration: Calibration
    provenance: Provenance
    content: Mapping[str, ContentWeights] = field(default_factory=dict)
    profile: TrainingProfile | None = None
    prior: "FittedGrader | None" = None
    """The grader that this one builds on."""
    own_groups: Mapping[str, str] = field(default_factory=dict)
    """The group of each of the researcher's own features. A grader that has any cannot be saved."""
    criteria: Mapping[str, "FittedGrader"] = field(default_factory=dict)
    """By name, the graders whose raw scores are its `criterion_NAME` columns, and its prior's."""
    by_paragraph: tuple[str, ...] = ()
    """The columns that are taken as typical for a text without paragraph breaks."""
    limits: tuple[Limit, ...] = ()
    """What a grader that builds on this one is held to."""

    def __sklearn_clone__(self) -> Self:
        """As the `prior` of a Grader, it is shared between clones."""
        return self

    @property
    def scale(self) -> Scale:
        return self.calibration.scale

    @property
    def columns(self) -> list[str]:
        """Every criterion and feature that bears on the score, directly or through the prior."""
        return list(dict.fromkeys([*self.typical, *(self.prior.columns if self.prior else ())]))

    @property
    def groups(self) -> list[str]:
        """The catalogue's feature groups that must be computed."""
        columns = [
            *self.columns,
            *(name for criterion in self.criteria.values() for name in criterion.columns),
        ]
        groups = dict.fromkeys(CATALOGUE[name].group for name in columns if name in CATALOGUE)
        return [group for group in groups if group != CRITERIA]

    def group_of(self, column: str) -> str:
        """The group of one of `columns`."""
        if column in CATALOGUE:
            return CATALOGUE[column].group
        return (
            self.own_groups[column]
            if column in self.own_groups or not self.prior
            else self.prior.group_of(column)
        )

    @property
    def tree(self) -> Tree:
        """Of a grader of the kind `tree`. A leaf's raw score is its value plus `formula.intercept`."""
        return self.formula.forest.trees[0]

    def predict_raw(self, table: pd.DataFrame) -> Floats:
        return self.review(table)[0]

    def predict(self, table: pd.DataFrame) -> Floats:
        return self.grade(self.predict_raw(table))

    def predict_range(self, table: pd.DataFrame) -> Floats:
        """The lowest and highest grade of each essay's 80% range: (essays, 2)."""
        return self.likely_range(self.predict_raw(table))

    def grade(self, raw: ArrayLike) -> Floats:
        return self.calibration.grade(raw)

    def likely_range(self, raw: ArrayLike) -> Floats:
        return self.calibration.likely_range(raw)

    def grades_and_ranges(self, table: pd.DataFrame, raw: Floats) -> tuple[Floats, Floats]:
        """For essays whose raw scores are known. A `Total` adds up its criteria's grades instead."""
        return self.grade(raw), self.likely_range(raw)

    def doubt(self, raw: ArrayLike) -> Floats:
        return self.calibration.doubt(raw)

    def review(self, table: pd.DataFrame) -> tuple[Floats, list[tuple[str, ...]]]:
        """The raw scores, lowered where screening calls for it, and each essay's flags."""
        raw = self.unscreened(table)
        return review(table, raw, self.profile) if self.profile else (raw, [()] * len(table))

    def deductions(self, table: pd.DataFrame) -> pd.DataFrame:
        """What `review` took off each raw score, as amounts of at most 0, in a column for each reason."""
        amounts = deductions(table, self.unscreened(table), self.profile) if self.profile else {}
        return pd.DataFrame(amounts, table.index, dtype=float)

    def unscreened(self, table: pd.DataFrame) -> Floats:
        table = with_criteria(table, self.criteria)
        prior = self.prior.unscreened(table) if self.prior else np.zeros(len(table))
        return self.formula.predict(self._own_design(table).to_numpy(), prior)

    def design(self, table: pd.DataFrame) -> pd.DataFrame:
        """The values of `columns`, with the content scores computed and missing values filled in."""
        table = with_criteria(table, self.criteria)
        own = self._own_design(table)
        if not self.prior:
            return own
        priors = self.prior.design(table).drop(columns=own.columns, errors="ignore")
        return pd.concat([own, priors], axis=1)[self.columns]

    def explain(self, table: pd.DataFrame) -> pd.DataFrame:
        """SHAP contributions of `columns`, then `base` and `screening`. A row adds up to its raw score."""
        table = with_criteria(table, self.criteria)
        lowered = self.deductions(table).sum(axis=1)
        return self._contributions(table).assign(**{SCREENING: lowered})

    def rescaled(self, scale: Scale, unmarked: pd.DataFrame | None = None) -> Self:
        """This grader for another scale, of which only the range is known. No mark on it is needed.

        The old scale's ends go to the new one's. A new task also shifts the raw scores; given a table of its
        `unmarked` essays, their mean is put in the middle of the range, and they are spread over it as
        the training marks were over theirs. That is a guess at the markers' leniency: marks are better.
        """
        old, calibration = self.scale, self.calibration
        ratio = (scale.maximum - scale.minimum) / (old.maximum - old.minimum)
        factor, anchor = ratio, calibration.mean
        mean = scale.minimum + ratio * (calibration.mean - old.minimum)
        if unmarked is not None and (raw := self.unscreened(unmarked)).std() > 0:
            factor, anchor = float(ratio * calibration.spread / raw.std()), float(raw.mean())
            mean = (scale.minimum + scale.maximum) / 2
        profile = self.profile and replace(
            self.profile,
            lowest_mark=max(scale.minimum, mean + ratio * (self.profile.lowest_mark - calibration.mean)),
            mark_spread=ratio * self.profile.mark_spread,
            any_topic=True,
        )
        formula = self.formula.mapped(factor, mean - factor * anchor)
        return replace(
            self, formula=formula, calibration=calibration.moved(scale, mean, ratio), profile=profile
        )

    def seen(self, table: pd.DataFrame) -> NDArray[np.bool_]:
        """For each essay, whether it or a near-copy was among those fitted on, by the prior too."""
        return self.provenance.has_essays(table) | (self.prior.seen(table) if self.prior else False)

    def seen_prompts(self, table: pd.DataFrame) -> NDArray[np.bool_]:
        """For each essay, whether its prompt, by whatever name, was fitted on, by the prior too."""
        seen = self.provenance.has_prompts(table)
        if self.profile and self.profile.topics and "topic" in table:
            centres = np.array([topic.centre for topic in self.profile.topics.values()])
            for rows in table.groupby("prompt").indices.values():
                total = sketches(table.iloc[rows]).sum(axis=0)
                seen[rows] |= (centres @ total).max() > _SAME_TOPIC * np.linalg.norm(total)
        return seen | (self.prior.seen_prompts(table) if self.prior else False)

    def _contributions(self, table: pd.DataFrame) -> pd.DataFrame:
        values = self.formula.contributions(self._own_design(table).to_numpy())
        parts = pd.DataFrame(values, table.index, [*self.typical, BASE])
        if self.prior:
            parts = parts.add(self.formula.prior_weight * self.prior._contributions(table), fill_value=0)
        return parts[[*self.columns, BASE]]

    def _own_design(self, table: pd.DataFrame) -> pd.DataFrame:
        needed = [SOURCES[name] if name in self.content else name for name in self.typical]
        if missing := [name for name in needed if name not in table]:
            if missing[0] in self.own_groups:
                raise AesError(Message("own_features.not_in_table", name=missing[0]))
            raise AesError(
                Message("grader.lacks_features", count=len(missing), name=missing[0], groups=self.groups)
            )
        scores = {name: weights.apply(table[SOURCES[name]]) for name, weights in self.content.items()}
        if self.kind == "tree":
            table = with_criteria_as_marks(table, self.criteria)
        known = known_values(with_columns(table, scores), list(self.typical), self.by_paragraph)
        filled = np.where(np.isnan(known), list(self.typical.values()), known)
        return pd.DataFrame(filled, known.index, known.columns)


def with_criteria(table: pd.DataFrame, criteria: Mapping[str, FittedGrader]) -> pd.DataFrame:
    """The feature table with a column for each of these criteria. Those that it has are kept."""
    missing = {name: grader for name, grader in criteria.items() if CRITERION_COLUMNS[name] not in table}
    return with_columns(
        table, {CRITERION_COLUMNS[name]: grader.unscreened(table) for name, grader in missing.items()}
    )


def with_criteria_as_marks(table: pd.DataFrame, criteria: Mapping[str, FittedGrader]) -> pd.DataFrame:
    """The table with its criteria's raw scores turned into the marks that a reader is shown."""
    graders = {CRITERION_COLUMNS[name]: grader for name, grader in criteria.items()}
    return with_columns(table, {name: graders[name].grade(table[name]) for name in graders if name in table})


def with_columns(table: pd.DataFrame, columns: Mapping[str, ArrayLike]) -> pd.DataFrame:
    """Like `assign`, which is slow and warns for a table this wide."""
    if not columns:
        return table
    kept = table.drop(columns=list(columns), errors="ignore")
    return pd.concat([kept, pd.DataFrame(dict(columns), table.index)], axis=1)


def known_values(table: pd.DataFrame, columns: list[str], by_paragraph: Collection[str] = ()) -> pd.DataFrame:
    """These columns of scorable essays, with NaN for what needs a prompt, paragraphs or the miner in vain."""
    if "status" in table and (table["status"] != "ok").any():
        raise AesError(Message("grader.not_analysed"))
    for name in columns:
        if name not in CATALOGUE and (not is_numeric_dtype(table[name]) or np.isinf(table[name]).any()):
            raise AesError(Message("own_features.not_numbers", name=name))
    values = table[columns].to_numpy(dtype=float, copy=True)
    if "prompt_given" in table:
        about_prompt = [name in CATALOGUE and CATALOGUE[name].group == "prompt" for name in columns]
        values[np.ix_(table["prompt_given"].to_numpy() == 0, about_prompt)] = np.nan
    if "signal_no_paragraphs" in table:
        about_paragraphs = [name in by_paragraph for name in columns]
        values[np.ix_(table["signal_no_paragraphs"].to_numpy() == 1, about_paragraphs)] = np.nan
    if "component_confidence" in table:
        # Given labels are all certain, as no mined ones are. That is no merit of the essay's.
        about_certainty = [name in CERTAINTY for name in columns]
        values[np.ix_(table["component_confidence"].to_numpy() == 1, about_certainty)] = np.nan
    return pd.DataFrame(values, table.index, columns)
