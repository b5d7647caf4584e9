"""CSV and TSV, with any usual separator: read, written, and changed cell by cell."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from aes.core.errors import AesError
from aes.files.grid import HEADER_WITHIN, Address, Header, Row, Value, find_header, under_header
from aes.languages.wording import Message

FORMULA = re.compile(r"(?![+-]?[\d.]*$)'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
"""Text that a spreadsheet would run. In a CSV it gets a leading apostrophe, which our readers take off."""
_SEPARATORS = ",;\t|，"
_NO_SEPARATOR = "\x1f"
_LONGEST_ID = 40
_PROTECTED_NUMBER = re.compile(r"""="([^"]*)"|'(\d+)""")


class _Record(NamedTuple):
    number: int
    """Of its first line."""
    cells: list[str]
    lines: list[str]


def delimited_rows(lines: Iterator[str], named: Collection[str]) -> Iterator[Row]:
    """The rows below the header. `named` holds the column names that the user gave."""
    separator, records = _open(lines, named)
    headings = next(records, _Record(0, [], [])).cells
    header, previous = Header.of(list(map(_as_typed, headings))), headings
    for record in records:
        if len(record.cells) < len(headings) and _continues(previous, record.cells):
            raise AesError(Message("tables.unquoted_line_break", line=record.number))
        previous = record.cells or previous
        for row in under_header(header, [(record.number, list(map(_as_typed, record.cells)))]):
            if any(position >= len(headings) for position in row.unheaded):
                counts = {"cells": len(record.cells), "headings": len(headings)}
                row = replace(row, problem=Message("tables.too_many_cells", **counts))
            yield replace(row, flags=("merged_rows",)) if _may_hold_rows(record, separator) else row


def write_delimited(path: Path, grid: Iterable[Sequence[Value]], separator: str = ",") -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows(map(defused, grid))


def defused(row: Sequence[Value]) -> list[Value]:
    """The cells, so that a spreadsheet runs none of them."""
    return [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]


def change_delimited(text: str, changes: Mapping[Address, Value], named: Collection[str]) -> str:
    """The table with new values in these cells, and every other character as it was."""
    lines = list(io.StringIO(text, newline=""))
    separator, records = _open(iter(lines), named)
    by_row: dict[int, dict[int, Value]] = defaultdict(dict)
    for address, value in changes.items():
        by_row[address.row][address.column] = value
    for record in list(records):
        if record.number in by_row:
            start, count = record.number - 1, len(record.lines)
            lines[start : start + count] = [_changed(record, by_row[record.number], separator)] + [""] * (
                count - 1
            )
    return "".join(lines)


def _changed(record: _Record, values: Mapping[int, Value], separator: str) -> str:
    written = "".join(record.lines)
    body = written.rstrip("\r\n")
    between = re.escape(separator)
    fields = re.findall(rf'( *"(?:[^"]|"")*" *|[^{between}]*){between}', body + separator)
    fields += [""] * (max(values) + 1 - len(fields))
    for position, value in values.items():
        cell = str(defused([value])[0])
        if isinstance(value, float) and separator == ";":  # Semicolons go with decimal commas.
            cell = cell.replace(".", ",")
        if fields[position].startswith('"') or re.search(rf'["\r\n{between}]', cell):
            cell = '"' + cell.replace('"', '""') + '"'
        fields[position] = cell
    return separator.join(fields) + written[len(body) :]


def _open(lines: Iterator[str], named: Collection[str]) -> tuple[str, Iterator[_Record]]:
    """The separator that shows the best header, and the records from that header on."""
    csv.field_size_limit(2**31 - 1)  # An overlong essay is refused later, at the cost of that essay alone.
    top = list(islice(lines, HEADER_WITHIN))
    # Line by line, so that a stray quote in a title hides nothing.
    split = {separator: [_loose_cells(line[:20_000], separator) for line in top] for separator in _SEPARATORS}
    headers = {separator: find_header(rows, named) for separator, rows in split.items()}

    def merit(separator: str) -> tuple[int, int, int]:
        header = headers[separator]
        width = len(split[separator][header.position]) if top else 0
        is_found = header.known_names or header.has_several_cells
        return header.known_names, -header.position if is_found else -HEADER_WITHIN, width

    separator = max(_SEPARATORS, key=merit)
    position = headers[separator].position
    if top and len(split[separator][position]) == 1:
        separator = _NO_SEPARATOR
    return separator, _records(chain(top[position:], lines), separator, position + 1)


def _loose_cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _records(lines: Iterator[str], separator: str, number: int) -> Iterator[_Record]:
    taken: list[str] = []

    def watched() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True, strict=True)
    width = 0
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if len(taken) > 1 or not (cells := _typed_cells(taken[0], separator, width)):
                raise AesError(Message("tables.unpaired_quote", line=number)) from error
        yield _Record(number, cells, taken.copy())
        width = width or len(cells)
        number += len(taken)
        taken.clear()


def _typed_cells(line: str, separator: str, width: int) -> list[str]:
    """The cells of a line that breaks CSV's rules harmlessly, or else none.

    People type a space after a closing quote, and programs write tab-separated text without quoting.
    """
    unspaced = re.sub(rf'" +(?={re.escape(separator)}|[\r\n]|$)', '"', line)
    with suppress(csv.Error):
        return next(csv.reader([unspaced], delimiter=separator, skipinitialspace=True, strict=True))
    cells = line.rstrip("\r\n").split(separator)
    return cells if len(cells) == width and all(cell.count('"') % 2 == 0 for cell in cells) else []


def _continues(previous: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether prose stands in the place of an id, below a row that stops in prose."""
    return bool(cells) and len(previous[0]) < _LONGEST_ID < min(len(previous[-1]), len(cells[0]))


def _may_hold_rows(record: _Record, separator: str) -> bool:
    """Two stray quotes make one valid row of several. Its first and last lines then still look like rows."""
    if len(record.lines) < 2:
        return False
    first, last = (record.lines[n].rstrip("\r\n").split(separator) for n in (0, -1))
    if not len(first) == len(last) == len(record.cells) > 1:
        return False
    outside = [(a, b) for a, b, cell in zip(first, last, record.cells, strict=True) if "\n" not in cell]
    # In prose a space follows the comma.
    return all(_shape(a) == _shape(b) for a, b in outside) and not last[1].startswith(" ")


def _shape(cell: str) -> str:
    """`A-17` and `B-4` are both `a-0`."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", cell))


def _as_typed(cell: str) -> str:
    """Undo what keeps a spreadsheet from changing a cell: `'=1+1`, `'007`, `="007"`."""
    if cell.startswith("'") and FORMULA.match(cell, 1):
        return cell[1:]
    number = _PROTECTED_NUMBER.fullmatch(cell)
    return (number[1] or number[2] or "") if number else cell
