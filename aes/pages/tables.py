"""A data frame as a reader sees it, in a page or in Markdown."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

import pandas as pd

UNDEFINED = "undefined"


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

    def columns(self) -> list[tuple[str, bool, list[str]]]:
        """Each column's heading, whether it holds numbers, and its cells."""
        return [
            (self.headings.get(name, name), pd.api.types.is_numeric_dtype(self.frame[name]), list(cells))
            for name, cells in _shown(self.frame.head(self.most_rows)).items()
        ]


def markdown(frame: pd.DataFrame) -> str:
    """The frame as a Markdown table, with cells as in a page."""
    columns = _shown(frame)
    rows = [list(columns), ["---"] * len(columns), *zip(*columns.values(), strict=True)]
    cells = ([" ".join(re.sub(r"[|<\\]", r"\\\g<0>", str(cell)).split()) for cell in row] for row in rows)
    return "".join(f"| {' | '.join(row)} |\n" for row in cells)


def _shown(frame: pd.DataFrame) -> dict[str, list[str]]:
    columns = {name: [_cell(value) for value in frame[name]] for name in frame}
    for name in frame:
        if f"{name}_low" in columns and f"{name}_high" in columns:
            ends = zip(columns[name], columns.pop(f"{name}_low"), columns.pop(f"{name}_high"), strict=True)
            columns[name] = [v if low in (UNDEFINED, "") else f"{v} [{low}, {high}]" for v, low, high in ends]
    return columns


def _cell(value: object) -> str:
    if isinstance(value, float):
        return UNDEFINED if pd.isna(value) else f"{value:z.3f}"
    return "" if value is None else str(value)
