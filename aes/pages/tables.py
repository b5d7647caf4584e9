"""A data frame as a reader sees it, in a page or in Markdown."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import pandas as pd

from aes.languages.wording import DEFAULT_LANGUAGE, say, translated

UNDEFINED = "undefined"
"""How a CSV file writes NaN, whatever the page's language, since programs read it."""

Cell = tuple[str, str]
"""A value, and its interval if it has one."""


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
    kind: ClassVar[str] = "table"

    def rows(self) -> pd.DataFrame:
        """For the CSV."""
        return self.frame.round(6).astype(object).where(self.frame.notna(), UNDEFINED)

    def columns(self, language: str) -> list[tuple[str, bool, list[Cell]]]:
        """Each column's heading, whether it holds numbers, and its cells."""
        shown = self.frame.head(self.most_rows)
        return [
            (self.headings.get(name, name), any(map(pd.api.types.is_number, shown[name])), cells)
            for name, cells in _cells(shown, language).items()
        ]


def markdown(frame: pd.DataFrame) -> str:
    """The frame as a Markdown table, with cells as in a page."""
    by_column = _cells(frame, DEFAULT_LANGUAGE)
    columns = {name: [" ".join(cell) for cell in cells] for name, cells in by_column.items()}
    rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
    cells = ([" ".join(re.sub(r"[|<\\]", r"\\\g<0>", str(cell)).split()) for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def _cells(frame: pd.DataFrame, language: str) -> dict[str, list[Cell]]:
    undefined = say(language, "pages.undefined")
    written = {name: [_written(value, language) for value in frame[name]] for name in frame}
    intervals = dict.fromkeys(frame, ("",) * len(frame))
    for name in frame:
        if f"{name}_low" in written and f"{name}_high" in written:
            ends = zip(written.pop(f"{name}_low"), written.pop(f"{name}_high"), strict=True)
            intervals[name] = tuple(
                "" if low in (undefined, "") else f"[{low}, {high}]" for low, high in ends
            )
    return {str(name): list(zip(values, intervals[name], strict=True)) for name, values in written.items()}


def _written(value: object, language: str) -> str:
    if isinstance(value, bool):
        return say(language, "pages.yes" if value else "pages.no")
    if isinstance(value, float):
        return say(language, "pages.undefined") if pd.isna(value) else f"{value:z.3f}"
    if isinstance(value, str):
        return translated(value, language)
    return "" if value is None else str(value)
