"""Graders on many sets of feature groups for one split. What does not depend on the set is done once."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.evaluation.predictions import on_test_scale
from aes.evaluation.splits import Split
from aes.features.content_weights import DEEP_SCORE, DEEP_VECTOR
from aes.features.signals import SIGNALS
from aes.grading.calibration import Calibration, stretch_and_shift
from aes.grading.deep_score import LENGTH, SecondOpinion
from aes.grading.fitted import with_columns
from aes.grading.grader import Grader, has_many_prompts
from aes.grading.learners import LEARNERS, TrainingData, held_out_estimate
from aes.grading.readable import readable
from aes.grading.reviewing import deductions
from aes.languages.wording import Message
from aes.pipeline.own_features import OwnFeatures
from aes.stats.folds import folds


class SubsetGraders:
    """None has a prior or criteria, through which a group that is left out would come back in."""

    def __init__(self, split: Split, groups: Sequence[str], own_features: OwnFeatures) -> None:
        # Only its inputs are of use, so it is the cheapest kind.
        whole = Grader(
            "linear", groups, None, split.scale, 2, any_topic=split.new_prompts, own_features=own_features
        ).fit(split.train, split.marks)
        self._whole, self._columns = whole.fitted_, list(whole.design_.columns)
        self._design = whole.design_.to_numpy()
        self._marks = split.marks[split.train.index.get_indexer(whole.design_.index)]
        inputs = whole.design(split.test)
        others = split.test[["scale", *SIGNALS]]
        self._test_design = inputs[self._columns].to_numpy()
        self._split = replace(split, test=pd.concat([inputs, others], axis=1))
        self._opinions: dict[bool, tuple[SecondOpinion, Floats]] = {}
        """By whether length is read: the deep opinion, and its reading of the test essays."""
        if DEEP_SCORE in self._columns:
            train = split.train.loc[whole.design_.index]
            together = "prompt" if split.new_prompts and has_many_prompts(train) else None
            inner = folds(train, self._marks, together=together)
            for table in (train.drop(columns=LENGTH, errors="ignore"), train):
                opinion = SecondOpinion.fit(table, self._marks, np.ones(len(train)), inner, limits=())
                self._opinions[LENGTH in table] = opinion, opinion.reading.apply(split.test[DEEP_VECTOR])

    def marks(self, groups: Collection[str], kind: str) -> pd.Series:
        """The test essays' marks from a grader of this kind that reads only these groups."""
        columns = [name for name in self._columns if self._whole.group_of(name) in groups]
        if not columns:
            raise AesError(Message("grader.no_features", groups=", ".join(groups)))
        if kind == "tree":
            columns = readable(columns) or columns
        positions, essays = list(map(self._columns.index, columns)), len(self._marks)
        design, test_design = self._design[:, positions], self._test_design[:, positions]
        test, opinion = self._split.test, None
        if DEEP_SCORE in columns:
            opinion, reading = self._opinions[LENGTH in columns]
            design[:, columns.index(DEEP_SCORE)] = opinion.held_out_reading
            test_design[:, columns.index(DEEP_SCORE)] = reading
            test = with_columns(test, {DEEP_SCORE: reading})
        data = TrainingData(design, self._marks, np.zeros(essays), np.ones(essays), columns)
        formula = LEARNERS[kind](data)
        held_out = held_out_estimate(data, formula)
        if opinion and kind != "tree":
            formula, held_out = opinion.averaged_with(formula, held_out, data)
        stretch, shift = stretch_and_shift(held_out, self._marks)
        fitted = replace(
            self._whole,
            typical={name: self._whole.typical[name] for name in columns},
            formula=formula.mapped(stretch, shift),
            calibration=Calibration.fit(stretch * held_out + shift, self._marks, self._split.scale),
            content={},
        )
        grader = on_test_scale(fitted, replace(self._split, test=test))
        # From the array: picking the columns out of the table again would take as long as the fit.
        raw = grader.formula.predict(test_design, np.zeros(len(test)))
        lowered = sum(deductions(test, raw, grader.profile).values()) if grader.profile else 0
        return pd.Series(grader.grade(raw + lowered), test.index)
