"""Rows of cells under a header that may have titles above it, as CSV files and worksheets both are."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from aes.core.errors import AesError
from aes.files.columns import column_key, usual_role

HEADER_WITHIN = 30
"""Rows."""


@dataclass(frozen=True)
class Row:
    place: str
    """For messages: `line 7`."""
    cells: dict[str, str]
    """By the key of their column."""
    problem: str = ""
    record: Mapping[str, Any] = field(default_factory=dict)
    """The JSON object that the row was, nested values included."""


def find_header(top: Sequence[Sequence[str]], named: Collection[str]) -> tuple[tuple[int, bool], int]:
    """How much the likeliest header among the first rows looks like one, and its position."""
    keys = set(map(column_key, named)) - {""}

    def likeness(row: Sequence[str]) -> tuple[int, bool]:
        short = [cell for cell in row if len(cell) < 60]
        known = {column_key(cell) if column_key(cell) in keys else usual_role(cell) for cell in short} - {
            None
        }
        return len(known), sum(bool(cell.strip()) for cell in row) > 1

    return max(((likeness(row), n) for n, row in enumerate(top)), key=lambda x: x[0], default=((0, False), 0))


def under_header(header: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]]) -> Iterator[Row]:
    """Name the cells of each (place, row). Empty rows, and the header repeated, are left out."""
    keys = list(map(column_key, header))
    names: dict[int, str] = {}
    for position, key in enumerate(keys):
        if key in keys[:position] and usual_role(key):
            raise AesError(f"Two of its columns are called {header[position].strip()!r}. Rename one.")
        if key:
            names[position] = f"{key}.{position + 1}" if key in keys[:position] else key
    for place, row in rows:
        if any(map(str.strip, row)) and list(row) != list(header):
            cells = {name: row[position] if position < len(row) else "" for position, name in names.items()}
            yield Row(place, cells, _overflow(row, len(header)))


def _overflow(row: Sequence[str], width: int) -> str:
    if not any(map(str.strip, row[width:])):
        return ""
    return f"The row has {len(row)} cells and the header {width}. Quote cells that hold a separator."
