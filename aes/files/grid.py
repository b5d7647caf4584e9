"""Rows of cells under a header that may have titles above it, as CSV files and worksheets both are."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from aes.core.errors import AesError
from aes.files.columns import column_key, is_identity, usual_role
from aes.languages.wording import Message

HEADER_WITHIN = 30
"""Rows."""
Value = str | int | float | None
"""What is written into a cell."""


class Address(NamedTuple):
    """Where a cell is. Rows count from 1, and a CSV's row goes by its first line. Columns count from 0."""

    sheet: str
    row: int
    column: int


@dataclass(frozen=True)
class Header:
    headings: Sequence[str] = ()
    """As they are written."""
    positions: Mapping[str, int] = field(default_factory=dict)
    """Of each column that has a heading, by its key."""
    sheet: str = ""

    @classmethod
    def of(cls, headings: Sequence[str], sheet: str = "") -> "Header":
        positions: dict[str, int] = {}
        for position, heading in enumerate(headings):
            key = column_key(heading)
            if key in positions and usual_role(key):
                raise AesError(Message("tables.repeated_column", name=heading.strip()))
            if key:
                positions[f"{key}.{position + 1}" if key in positions else key] = position
        return cls(headings, positions, sheet)


@dataclass(frozen=True)
class Row:
    place: str
    """For messages: `line 7`."""
    cells: dict[str, str]
    """By the key of their column."""
    problem: str = ""
    record: Mapping[str, Any] = field(default_factory=dict)
    """The JSON object that the row was, nested values included."""
    flags: tuple[str, ...] = ()
    header: Header = field(default_factory=Header)
    number: int = 0
    unheaded: Mapping[int, str] = field(default_factory=dict)
    """The filled cells that have no heading, by position."""

    def address(self, column: str) -> Address:
        return Address(self.header.sheet, self.number, self.header.positions[column])


class HeaderGuess(NamedTuple):
    """The row that looks most like a header."""

    known_names: int = 0
    has_several_cells: bool = False
    position: int = 0

    @property
    def likeness(self) -> tuple[int, bool]:
        return self.known_names, self.has_several_cells


def find_header(top: Sequence[Sequence[str]], named: Collection[str]) -> HeaderGuess:
    """The first of these rows with the most column names that we know, or that the user has `named`."""
    chosen = set(map(column_key, named)) - {""}

    def meaning(cell: str) -> str | None:
        if column_key(cell) in chosen:
            return column_key(cell)
        return usual_role(cell) or ("id" if is_identity(cell) else None)

    def guess(position: int, row: Sequence[str]) -> HeaderGuess:
        filled = [cell[:100] for cell in row if cell.strip()]
        return HeaderGuess(len(set(map(meaning, filled)) - {None}), len(filled) > 1, position)

    guesses = (guess(position, row) for position, row in enumerate(top))
    return max(guesses, key=lambda found: found.likeness, default=HeaderGuess())


def under_header(header: Header, rows: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Row]:
    """Name the cells of each (number, row). Empty rows, and the header repeated, are left out."""
    headed = set(header.positions.values())
    for number, row in rows:
        if not any(map(str.strip, row)) or list(row) == list(header.headings):
            continue
        cells = {key: row[n] if n < len(row) else "" for key, n in header.positions.items()}
        unheaded = {n: cell for n, cell in enumerate(row) if n not in headed and cell.strip()}
        place = Message("tables.sheet_row" if header.sheet else "tables.line", sheet=header.sheet, n=number)
        yield Row(place, cells, header=header, number=number, unheaded=unheaded)
