"""Which essays each grader is fitted on and tested on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.evaluation.sample import cells, convert, same_ends
from aes.files.selection import RowFilter
from aes.grading.grader import FEWEST_TO_FIT
from aes.grading.marked import Sample
from aes.grading.scale import Scale
from aes.languages.wording import Message, unknown_choice
from aes.stats.folds import folds

_DEFAULT_FOLDS = 5
_MOST_PROMPT_FOLDS = 20

Division = tuple[str, pd.Index, pd.Index]
"""A name, and the index of the training essays and of the test essays."""


@dataclass(frozen=True)
class Split:
    """The essays that one grader is fitted on, and those of one scale that it is tested on."""

    name: str
    train: pd.DataFrame
    marks: NDArray[np.float64]
    scale: Scale
    """Of the training marks: the test essays' own, if any training essay is on it."""
    test: pd.DataFrame
    new_prompts: bool

    @property
    def test_scale(self) -> Scale:
        return self.test["scale"].iloc[0]


@dataclass(frozen=True)
class Splitter:
    """At most one of these; with none, five folds.

    folds: how many, or the column that gives them. A column of `train` and `test` gives that one split.
    cross_prompt: leave one prompt out at a time.
    test: `COLUMN=A,B`: test on those essays and train on the rest.
    """

    folds: int | str | None = None
    cross_prompt: bool = False
    test: str | None = None

    def check(self, essays: Sequence[Essay]) -> None:
        """Refuse a wrong call before minutes go into mining."""
        if (self.folds is not None) + self.cross_prompt + (self.test is not None) > 1:
            raise AesError(Message("studies.errors.one_way"))
        if isinstance(self.folds, int) and self.folds < 2:
            raise AesError(Message("studies.errors.two_folds", folds=self.folds))
        if isinstance(self.folds, str) and len(set(cells(essays, self.folds)) - {""}) < 2:
            raise AesError(Message("studies.errors.fold_column", column=self.folds))
        if self.cross_prompt and len({essay.prompt for essay in essays} - {""}) < 2:
            raise AesError(Message("studies.errors.two_prompts"))
        if self.test is not None:
            _selected(essays, self.test)

    def splits(self, sample: Sample) -> tuple[str, list[Split]]:
        """The method in words, and its splits. Essays that it cannot place are left out of the sample."""
        method, divisions = self._divide(sample)
        tested = pd.Index(np.concatenate([test for _, _, test in divisions]))
        sample.leave_out_copies(among=tested)
        splits = [split for division in divisions for split in _by_scale(sample.table, *division)]
        if any(split.scale != split.test_scale for split in splits):
            sample.notes.append(Message("studies.notes.placed"))
        return method, splits

    def _divide(self, sample: Sample) -> tuple[str, list[Division]]:
        if self.test is not None:
            chosen = _selected(sample.essays, self.test)[sample.table.index]
            return Message("studies.methods.test", condition=self.test), [_division("test", ~chosen, chosen)]
        if isinstance(self.folds, str):
            return _given(sample, self.folds)
        if self.cross_prompt:
            sample.leave_out(sample.table["prompt"] == "", Message("studies.left_out.no_prompt"))
            prompts = sample.table["prompt"]
            if (count := min(prompts.nunique(), _MOST_PROMPT_FOLDS)) < 2:
                raise AesError(Message("studies.errors.two_prompts"))
            method = Message(f"studies.methods.{'prompts' if count == prompts.nunique() else 'blocks'}")
            pairs = list(GroupKFold(count).split(prompts, groups=prompts))
        else:
            table = sample.table
            pairs = folds(table, table["mark"], self.folds or _DEFAULT_FOLDS)
            method = Message("studies.methods.folds", folds=len(pairs))
        index = sample.table.index
        return method, [
            (str(number), index[train], index[test]) for number, (train, test) in enumerate(pairs, 1)
        ]


def _given(sample: Sample, column: str) -> tuple[str, list[Division]]:
    names = cells(sample.essays, column).str.casefold()
    sample.leave_out(names[sample.table.index] == "", Message("studies.left_out.no_fold", column=column))
    names = names[sample.table.index]
    if {"train", "test"} <= set(names):
        sample.leave_out(~names.isin(["train", "test"]), Message("studies.left_out.neither", column=column))
        chosen = names[sample.table.index] == "test"
        return Message("studies.methods.split", column=column), [_division("test", ~chosen, chosen)]
    divisions = [_division(name, names != name, names == name) for name in sorted(set(names))]
    return Message("studies.methods.given_folds", folds=len(divisions), column=column), divisions


def _division(name: str, train: pd.Series, test: pd.Series) -> Division:
    if not test.any():
        raise AesError(Message("studies.errors.no_test_essays"))
    return name, train.index[train], test.index[test]


def _selected(essays: Sequence[Essay], written: str) -> pd.Series:
    condition = RowFilter(written)
    values = cells(essays, condition.column)
    if absent := condition.absent_from(values):
        raise unknown_choice(condition.column, absent[0], values.unique()[:30])
    return values.map(lambda cell: condition.holds({condition.column: cell}))


def _by_scale(table: pd.DataFrame, name: str, train_rows: pd.Index, test_rows: pd.Index) -> Iterator[Split]:
    others, tested = table[table.index.isin(train_rows)], table[table.index.isin(test_rows)]
    for scale in tested["scale"].unique():
        test = tested[tested["scale"] == scale]
        # A given test set can part an essay from its copy.
        train = others[~others["family"].isin(test["family"])]
        new_prompts = not train["prompt"].isin(test["prompt"]).any()
        if not new_prompts:
            train = train[train["scale"] == scale]
        if (different := train["family"].nunique()) < FEWEST_TO_FIT:
            raise AesError(Message("studies.errors.too_few", fold=name, count=different))
        shares = Counter(train["scale"])
        common = scale if any(same_ends(own, scale) for own in shares) else shares.most_common(1)[0][0]
        marks = np.empty(len(train))
        for own in shares:
            rows = (train["scale"] == own).to_numpy()
            marks[rows] = convert(train["mark"][rows], own, common)
        yield Split(name, train, marks, common, test, new_prompts)
