"""Choose the two groups of essays: by their marks, or by the cells of any column."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import column_key, fold
from aes.files.selection import RowFilter
from aes.languages import detect_language
from aes.languages.wording import Message, some_of, unknown_choice

HIGH, LOW, NEITHER = "high", "low", ""
_SHARE = 1 / 3
_ESSAYS_FOR_OWN_STRATUM = 10


def by_marks(marks: pd.Series) -> pd.Series:
    """HIGH and LOW for the nearest thing to the top and bottom thirds that parts no equal marks.

    >>> by_marks(pd.Series([1, 2, 3, 3, 3, 4, 4])).tolist()
    ['low', 'low', '', '', '', 'high', 'high']
    """
    groups = pd.Series(NEITHER, marks.index)
    shares = marks.value_counts(normalize=True).sort_index()
    if len(shares) > 1:
        low = (shares.cumsum().iloc[:-1] - _SHARE).abs().idxmin()
        high = (shares[shares.index > low].iloc[::-1].cumsum() - _SHARE).abs().idxmin()
        groups[marks <= low], groups[marks >= high] = LOW, HIGH
    return groups


def strata(languages: pd.Series, prompts: pd.Series) -> pd.Series:
    """A number for each language and prompt. A language's prompts with few essays share one."""
    common = prompts.groupby([languages, prompts]).transform("size") >= _ESSAYS_FOR_OWN_STRATUM
    return prompts.groupby([languages, prompts.where(common, "")]).ngroup()


def by_column(
    essays: Sequence[Essay], column: str, between: Sequence[str] | None
) -> tuple[list[str], tuple[str, str]]:
    """Each essay's group, and the groups' names. Each of `between` is a value or several: `5,6`."""
    rows = [
        {"prompt": essay.prompt, "language": essay.language or detect_language(essay.text) or ""}
        | {column_key(name): cell for name, cell in essay.columns.items()}
        for essay in essays
    ]
    key, headers = column_key(column), dict.fromkeys(name for row in rows for name in row if row[name])
    if key not in headers:
        raise unknown_choice("column", column, headers)
    values = sorted({fold(row[key]): row[key] for row in rows if row.get(key, "").strip()}.values())
    listed = some_of([value[:40] for value in values])
    names = values if between is None else between
    if len(names) != 2:
        raise AesError(Message("comparison.errors.two_groups", column=column, values=listed))
    member = np.array([list(map(RowFilter(f"{column}=={name}").holds, rows)) for name in names])
    if member.all(axis=0).any():
        raise AesError(Message("comparison.errors.both", first=names[0], second=names[1]))
    for name, found in zip(names, member, strict=True):
        if not found.any():
            raise AesError(Message("comparison.errors.nobody", name=name, column=column, values=listed))
    return np.select(list(member), names, NEITHER).tolist(), (names[0], names[1])
