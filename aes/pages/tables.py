"""A data frame as a reader sees it, in a page or in Markdown."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import pandas as pd

from aes.languages.wording import DEFAULT_LANGUAGE, say, translated

UNDEFINED = "undefined"
"""How a CSV file writes NaN, whatever the page's language, since programs read it."""
_P_COLUMNS = ("p", "p_holm")
_SMALLEST_P = 0.001

Cell = tuple[str, str]
"""A value, and its interval if it has one."""
Formats = Mapping[str, Callable[[Any], str]]


@dataclass(frozen=True)
class Table:
    """NaN reads "undefined". Columns `x_low` and `x_high` are shown as an interval in the cell of `x`."""

    name: str
    """Of the CSV file, without its ending."""
    frame: pd.DataFrame
    caption: str = ""
    headings: Mapping[str, str] = field(default_factory=dict)
    """For the page. The CSV keeps the columns' own names."""
    most_rows: int = 200
    """In the page. The CSV has them all."""
    shown: Sequence[str] = ()
    """The page's columns, in their order. By default, and in the CSV, there are all of them."""
    formats: Formats = field(default_factory=dict)
    """By column, how the page writes a value."""
    links: Sequence[str] = ()
    """For each row, the address that its first cell opens."""
    alerts: Sequence[bool] = ()
    """For each row, whether it stands out."""
    kind: ClassVar[str] = "table"

    def rows(self) -> pd.DataFrame:
        """For the CSV. A p value keeps its digits, however small it is."""
        decimals = {name: 6 for name in self.frame if name not in _P_COLUMNS}
        return self.frame.round(decimals).astype(object).where(self.frame.notna(), UNDEFINED)

    def columns(self, language: str) -> list[tuple[str, bool, list[Cell]]]:
        """Each column's heading, whether it holds numbers, and its cells."""
        rows = self.frame.head(self.most_rows)
        cells = _cells(rows, language, self.formats)
        return [
            (self.headings.get(name, name), any(map(pd.api.types.is_number, rows[name])), cells[name])
            for name in self.shown or cells
        ]


def markdown(frame: pd.DataFrame) -> str:
    """The frame as a Markdown table, with cells as in a page."""
    by_column = _cells(frame, DEFAULT_LANGUAGE, {})
    columns = {name: [" ".join(cell) for cell in cells] for name, cells in by_column.items()}
    rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
    cells = ([" ".join(re.sub(r"[|<\\]", r"\\\g<0>", str(cell)).split()) for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def p_statement(p: float) -> str:
    """A p value as a sentence gives it.

    >>> p_statement(0.0234), p_statement(1e-9)
    ('p = 0.023', 'p < 0.001')
    """
    return f"p {_p_value(p)}" if p < _SMALLEST_P else f"p = {_p_value(p)}"


def _p_value(p: float) -> str:
    return f"< {_SMALLEST_P}" if p < _SMALLEST_P else f"{p:.3f}"


def _cells(frame: pd.DataFrame, language: str, formats: Formats) -> dict[str, list[Cell]]:
    undefined = say(language, "pages.undefined")
    formats = dict.fromkeys(_P_COLUMNS, _p_value) | dict(formats)
    formats |= {name + end: own for name, own in formats.items() for end in ("_low", "_high")}
    written = {
        name: [_written(value, language, formats.get(name)) for value in frame[name]]
        for name in frame.columns
    }
    intervals = dict.fromkeys(frame, ("",) * len(frame))
    for name in frame:
        if f"{name}_low" in written and f"{name}_high" in written:
            ends = zip(written.pop(f"{name}_low"), written.pop(f"{name}_high"), strict=True)
            intervals[name] = tuple(
                "" if low in (undefined, "") else f"[{low}, {high}]" for low, high in ends
            )
    return {str(name): list(zip(values, intervals[name], strict=True)) for name, values in written.items()}


def _written(value: object, language: str, own_format: Callable[[Any], str] | None) -> str:
    if isinstance(value, float) and pd.isna(value):
        return say(language, "pages.undefined")
    if value is None or value == "":
        return ""
    if own_format:
        value = own_format(value)
    if isinstance(value, bool):
        return say(language, "pages.yes" if value else "pages.no")
    if isinstance(value, float):
        return f"{value:z.3f}"
    return translated(value, language) if isinstance(value, str) else str(value)
