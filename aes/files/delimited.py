"""CSV and TSV, with any usual separator, guarded against quotes that swallow rows."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from aes.core.errors import AesError
from aes.files.grid import HEADER_WITHIN, Row, find_header, under_header
from aes.files.table_writing import FORMULA

_SEPARATORS = ",;\t|，"
_NO_SEPARATOR = "\x1f"
_PROSE = 40
"""A cell longer than this is no id or mark."""
_NUMBER = re.compile(r"\s*-?[\d.,/]+\s*")
_PROTECTED_NUMBER = re.compile(r"""="([^"]*)"|'(\d+)""")


def delimited_rows(lines: Iterator[str], named: Collection[str]) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)  # An overlong essay is refused later, at the cost of that essay alone.
    top = list(islice(lines, HEADER_WITHIN))
    # Line by line, so that a stray quote in a title hides nothing.
    split = {mark: [_loose_cells(line[:20_000], mark) for line in top] for mark in _SEPARATORS}
    found = {mark: find_header(rows, named) for mark, rows in split.items()}
    separator = max(_SEPARATORS, key=lambda mark: (found[mark][0][0], -found[mark][1], found[mark][0][1]))
    position = found[separator][1]
    if top and len(split[separator][position]) == 1:
        separator = _NO_SEPARATOR
    rows = _records(chain(top[position:], lines), separator, position + 1)
    yield from under_header(next(rows, ("", []))[1], rows)


def _loose_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _records(lines: Iterator[str], separator: str, number: int) -> Iterator[tuple[str, list[str]]]:
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True, strict=True)
    header: list[str] = []
    previous: list[str] = []
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _typed_cells(taken, separator, len(header))
        if (not cells and "".join(taken).strip()) or _swallows_rows(cells, taken, separator):
            raise AesError(
                f"A quotation mark in the row at line {number} is not paired, so the row's end is unclear. "
                'Close it, write a quotation mark inside a cell as two (""), or save the table as .xlsx.'
            )
        if len(cells) < len(header) and _continues(previous, cells):
            raise AesError(
                f"Line {number} has too few cells, and seems to continue the essay above it. "
                "Put quotes around a cell that has line breaks, or save the table as .xlsx."
            )
        yield f"line {number}", list(map(_as_typed, cells))
        header, previous = header or cells, cells or previous
        number += len(taken)
        taken.clear()


def _continues(previous: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether prose stands in the place of an id, below a row that stops in prose."""
    return bool(cells) and len(previous[0]) < _PROSE < min(len(previous[-1]), len(cells[0]))


def _typed_cells(lines: Sequence[str], separator: str, width: int) -> list[str]:
    """The cells of a single line that breaks CSV's rules harmlessly, or else none.

    People type a space after a closing quote, and programs write tab-separated text without quoting.
    """
    if len(lines) == 1:
        spaced = re.sub(rf'" +(?={re.escape(separator)}|[\r\n]|$)', '"', lines[0])
        with suppress(csv.Error):
            return next(csv.reader([spaced], delimiter=separator, skipinitialspace=True, strict=True))
        cells = lines[0].rstrip("\r\n").split(separator)
        if len(cells) == width and all(cell.count('"') % 2 == 0 for cell in cells):
            return cells
    return []


def _swallows_rows(cells: Sequence[str], lines: Sequence[str], separator: str) -> bool:
    """Two stray quotes make valid CSV of the rows between them. Those lines still look like rows."""

    def shape(cell: str) -> str:
        return "number" if _NUMBER.fullmatch(cell) else "code" if re.search(r"\d", cell) else "word"

    def fits(piece: str, cell: str) -> bool:
        # In prose a space follows the comma.
        if "\n" in cell or "\r" in cell:
            return bool(piece[:1].strip())
        slack = 2 if shape(cell) == "number" else _PROSE  # The year in `May 5,2020` is no mark.
        return (
            shape(piece) == shape(cell) and abs(len(piece) - len(cell)) <= slack and not piece.startswith(" ")
        )

    def is_row(line: str) -> bool:
        pieces = line.rstrip("\r\n").split(separator)
        return len(pieces) == len(cells) and all(map(fits, pieces, cells))

    if len(cells) < 2 or len(lines) < 2 or not is_row(lines[-1]):
        return False
    if any(len(cell) < _PROSE and shape(cell) != "word" for cell in cells):
        return any(map(is_row, lines[:-1]))
    return len(lines) > 2 and all(map(is_row, lines))  # Without an id or a mark, one line proves little.


def _as_typed(cell: str) -> str:
    """Undo what keeps a spreadsheet from changing a cell: `'=1+1`, `'007`, `="007"`."""
    if cell.startswith("'") and FORMULA.match(cell, 1):
        return cell[1:]
    number = _PROTECTED_NUMBER.fullmatch(cell)
    return (number[1] or number[2] or "") if number else cell
