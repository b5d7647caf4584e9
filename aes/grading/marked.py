"""The one route from essays to those that a grader or a study can use. Whatever is left out is named here."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, Unpack

import pandas as pd

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import column_key, usual_role
from aes.files.opening import as_essays
from aes.grading.mark_columns import read_marks, read_marks_to_learn
from aes.grading.model import given_types
from aes.grading.notes import joined
from aes.grading.scale import Scale
from aes.languages import language_name
from aes.languages.wording import Message, some_of
from aes.mining.miner import Miner, MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures, named_columns
from aes.pipeline.table import feature_table, with_index_of
from aes.stats.families import one_of_each_family

_log = logging.getLogger(__name__)
_STRAY_LANGUAGE_SHARE = 0.2


class Marked(NamedTuple):
    """A feature table whose every row has a mark and can be scored."""

    table: pd.DataFrame
    marks: Floats
    scale: Scale


@dataclass
class Sample:
    """The essays that are still in use, and why each of the others is not."""

    essays: Sequence[Essay]
    """All that were given. Every frame's index is the position among them."""
    table: pd.DataFrame
    """The feature table of those in use."""
    left_out: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=["id", "reason"], dtype=object)
    )
    """The `id` and `reason` of the others, in their order."""
    notes: list[str] = field(default_factory=list)
    """What a reader of the results must be told."""
    _logged: set[str] = field(default_factory=set, repr=False)
    """Shared with the samples that are made from this one, so that nothing is said once for each trait."""

    @classmethod
    def of(cls, essays: Sequence[Essay], table: pd.DataFrame) -> Self:
        """The essays that could be analysed, from their feature table."""
        sample = cls(essays, table)
        failed = table["status"] != "ok"
        for reason in table["reason"][failed].unique():
            sample.leave_out(failed & (table["reason"] == reason), reason)
        return sample

    def with_marks(self, marks: pd.Series, column: str) -> Self:
        """A new sample of the essays that have a mark and are in the main language, with their `mark`."""
        sample = replace(self, table=self.table.copy().assign(mark=marks.loc[self.table.index]))
        sample.leave_out(sample.table["mark"].isna(), Message("training.left_out.no_mark", column=column))
        languages = sample.table["language"]
        sample.leave_out(languages != _main_language(languages), Message("training.left_out.other_language"))
        return sample

    def leave_out(self, rows: pd.Series, reason: str) -> None:
        """Leave out the essays in use for which `rows` is true, and log them."""
        ids = self.table["id"][rows.reindex(self.table.index, fill_value=False)]
        if ids.empty:
            return
        gone = pd.DataFrame({"id": ids, "reason": pd.Series([reason] * len(ids), ids.index, dtype=object)})
        self.left_out = pd.concat([self.left_out, gone]).sort_index() if len(self.left_out) else gone
        self.table = self.table.drop(ids.index)
        message = Message("training.left_out.essays", ids=some_of(list(ids), 30), reason=reason)
        if message not in self._logged:
            self._logged.add(message)
            _log.warning(message)

    def leave_out_copies(self, among: pd.Index | None = None) -> None:
        """Keep one essay of each family, since a copy would count as fresh evidence."""
        table = self.table if among is None else self.table.loc[among]
        self.leave_out(pd.Series(~one_of_each_family(table), table.index), Message("training.left_out.copy"))

    def marked(self, scale: Scale) -> Marked:
        """The table and the marks apart, as a grader takes them."""
        return Marked(self.table.drop(columns="mark"), self.table["mark"].to_numpy(float), scale)

    def other_types(self, miner: MinerChoice) -> tuple[str, ...]:
        """The types given with the essays in use, if the miner lacks some. Then none of them may be mined."""
        essays = [self.essays[position] for position in self.table.index]
        types = tuple(sorted(given_types(essays)))
        language = self.table["language"].iloc[0]
        if not types or set(types) <= set(Miner.open(miner, language).config.labels.components):
            return ()
        if bare := [essay.id for essay in essays if essay.argument is None]:
            listed = ", ".join(types)
            raise AesError(Message("training.partly_labelled", types=listed, count=len(bare), id=bare[0]))
        return types


def marked_table(
    essays: Any,
    column: str = "score",
    *,
    scale: Scale | str | None = None,
    miner: MinerChoice = None,
    groups: Iterable[str] | None = None,
    own_features: OwnFeatures | None = None,
    **options: Unpack[RunOptions],
) -> Marked:
    """Give the features and marks of the essays that have a mark and can be scored.

    Of an essay and its near-copies one is kept, so any way of splitting the rows is free of leaks. The essays
    that are left out are logged.

    Parameters
    ----------
    essays
        Paths, a DataFrame, or `Essay`s.
    column : str
        The column of marks.
    scale : Scale or str, optional
        Such as "1-6". By default the plainest that holds the marks.
    miner, groups, own_features, **options
        As in `feature_table`.

    Returns
    -------
    table : DataFrame
        With the index of a DataFrame given, and otherwise each essay's position.
    marks : ndarray
    scale : Scale

    Examples
    --------
    >>> table, marks, scale = marked_table("examples/class.csv", groups=["length"])
    >>> len(table), scale.format(marks[0])
    (24, '4')
    """
    listed = list(as_essays(essays))
    marks, scale = read_marks_to_learn(listed, column, scale)
    sample = marked_sample(listed, marks, column, miner, groups, own_features, options)
    sample.leave_out_copies()
    marked = sample.marked(scale)
    return marked._replace(table=with_index_of(essays, marked.table))


def marked_sample(
    essays: Sequence[Essay],
    marks: Floats,
    column: str,
    miner: MinerChoice,
    groups: Iterable[str] | None,
    own_features: OwnFeatures | None,
    options: RunOptions,
) -> Sample:
    """Analyse the essays, and keep those that can be scored and have one of these marks."""
    for name in named_columns(own_features):
        if column_key(column) in (column_key(name), usual_role(name)):
            raise AesError(Message("own_features.is_the_mark", name=name))
    table = feature_table(essays, miner=miner, groups=groups, own_features=own_features, **options)
    sample = Sample.of(essays, table).with_marks(pd.Series(marks), column)
    sample.other_types(miner)
    return sample


def with_marks(
    table: pd.DataFrame, essays: Sequence[Essay], column: str = "score", scale: Scale | str | None = None
) -> Marked:
    """The rows that have a mark and can be scored, from a feature table of these essays that is at hand."""
    marks, scale = read_marks(essays, column, scale)
    return Sample.of(essays, table).with_marks(pd.Series(marks, table.index), column).marked(scale)


def _main_language(languages: pd.Series) -> str:
    counts = languages.value_counts()
    if counts.empty:
        raise AesError(Message("training.none_usable"))
    if counts.iloc[1:].sum() > _STRAY_LANGUAGE_SHARE * len(languages):
        found = (
            Message("training.in_language", count=count, language=language_name(str(code)))
            for code, count in counts.items()
        )
        options = ", ".join(f"--where language={code}" for code in counts.index)
        raise AesError(Message("training.languages_mixed", found=joined(found, ", "), options=options))
    return str(counts.index[0])
