"""A researcher's own features: columns that she names, or functions of an essay and its argument."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from aes.core.argument import Argument
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import KNOWN_GROUPS, check_groups
from aes.files.columns import find_column
from aes.languages.wording import Message, unknown_choice

FeatureFunction = Callable[[Essay, Argument], float | Mapping[str, float]]
"""A number becomes the column GROUP, and each entry of a mapping the column GROUP.KEY."""
OwnFeatures = Mapping[str, str | Sequence[str] | FeatureFunction]
"""By the name of each group, its columns or the function that computes them."""


def catalogue_groups(groups: Iterable[str] | None, own: OwnFeatures | None) -> list[str]:
    """The catalogue's groups among `groups`, which may name the own ones too. None means all."""
    if own is not None and not isinstance(own, Mapping):
        raise AesError(Message("own_features.not_a_mapping"))
    if taken := [group for group in own or () if group in KNOWN_GROUPS]:
        raise AesError(Message("own_features.name_taken", name=taken[0]))
    if groups is None:
        return check_groups(None)
    named = [groups] if isinstance(groups, str) else groups
    return check_groups([group for group in named if group not in (own or ())])


def named_columns(own: OwnFeatures | None) -> dict[str, str]:
    """The group of each column that is named, and not computed."""
    return {
        column: group
        for group, source in (own or {}).items()
        if not callable(source)
        for column in ([source] if isinstance(source, str) else source)
    }


def own_columns(own: OwnFeatures | None, table: pd.DataFrame) -> dict[str, str]:
    """The group of each own feature in a feature table."""
    columns = named_columns(own)
    if missing := [column for column in columns if column not in table]:
        raise AesError(Message("own_features.not_in_table", name=missing[0]))
    for group, source in (own or {}).items():
        if callable(source):
            computed = [name for name in table.columns if name == group or str(name).startswith(f"{group}.")]
            if not computed:
                raise AesError(Message("own_features.not_in_table", name=group))
            columns |= dict.fromkeys(computed, group)
    return columns


def named_values(own: OwnFeatures | None, essays: Sequence[Essay]) -> dict[str, list[float]]:
    """The essays' numbers in each named column. An empty cell is NaN."""
    headers = list(dict.fromkeys(name for essay in essays for name in essay.columns))
    values = {}
    for column in named_columns(own):
        if (header := find_column(column, headers)) is None:
            raise unknown_choice("column", column, headers)
        values[column] = [_number(essay.columns.get(header), column, essay) for essay in essays]
    return values


def computed_values(own: OwnFeatures | None, essay: Essay, argument: Argument) -> dict[str, float]:
    """What the functions give for one essay, by column."""
    values: dict[str, float] = {}
    for group, source in (own or {}).items():
        if callable(source):
            given = source(essay, argument)
            cells = (
                {f"{group}.{key}": given[key] for key in given}
                if isinstance(given, Mapping)
                else {group: given}
            )
            values |= {column: _number(cell, column, essay) for column, cell in cells.items()}
    return values


def _number(cell: Any, column: str, essay: Essay) -> float:
    if isinstance(cell, str):
        cell = {"": None, "true": 1, "false": 0}.get(cell.strip().casefold(), cell)
    try:
        return np.nan if cell is None else float(cell)
    except (TypeError, ValueError):
        raise AesError(Message("own_features.not_a_number", id=essay.id, name=column, cell=cell)) from None
