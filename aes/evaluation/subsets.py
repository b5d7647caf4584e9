"""Graders on many sets of feature groups for one split. What does not depend on the set is done once."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aes.core.errors import AesError
from aes.evaluation.predictions import on_test_scale
from aes.evaluation.splits import Split
from aes.features.signals import SIGNALS
from aes.grading.calibration import Calibration, stretch_and_shift
from aes.grading.grader import Grader
from aes.grading.learners import LEARNERS, TrainingData, held_out_estimate
from aes.grading.readable import readable
from aes.languages.wording import Message
from aes.pipeline.own_features import OwnFeatures


class SubsetGraders:
    """None has a prior or criteria, through which a group that is left out would come back in."""

    def __init__(self, split: Split, groups: Sequence[str], own_features: OwnFeatures) -> None:
        # Only its inputs are of use, so it is the cheapest kind.
        whole = Grader(
            "linear", groups, None, split.scale, 2, any_topic=split.new_prompts, own_features=own_features
        ).fit(split.train, split.marks)
        self._whole, self._columns = whole.fitted_, list(whole.design_)
        self._design = whole.design_.to_numpy()
        self._marks = pd.Series(split.marks, split.train.index)[whole.design_.index].to_numpy()
        inputs = whole.design(split.test)
        others = split.test[["scale", *SIGNALS]]
        self._split = replace(split, test=pd.concat([inputs, others], axis=1))

    def marks(self, groups: Collection[str], kind: str) -> pd.Series:
        """The test essays' marks from a grader of this kind that reads only these groups."""
        columns = [name for name in self._columns if self._whole.group_of(name) in groups]
        if not columns:
            raise AesError(Message("grader.no_features", groups=", ".join(groups)))
        if kind == "tree":
            columns = readable(columns) or columns
        design, essays = self._design[:, list(map(self._columns.index, columns))], len(self._marks)
        data = TrainingData(design, self._marks, np.zeros(essays), np.ones(essays), columns)
        formula = LEARNERS[kind](data)
        held_out = held_out_estimate(data, formula)
        stretch, shift = stretch_and_shift(held_out, self._marks)
        grader = replace(
            self._whole,
            typical={name: self._whole.typical[name] for name in columns},
            formula=formula.mapped(stretch, shift),
            calibration=Calibration.fit(stretch * held_out + shift, self._marks, self._split.scale),
            content={},
        )
        grader, test = on_test_scale(grader, self._split), self._split.test
        return pd.Series(
            grader.grade(grader.unscreened(test) + grader.deductions(test).sum(axis=1)), test.index
        )
