"""Excel workbooks, with cells as their author sees them."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime, time
from itertools import islice
from typing import IO, Any

from aes.files.grid import HEADER_WITHIN, Row, find_header, under_header
from aes.files.limits import LARGEST_PACKED_TABLE, check_size

_Numbered = tuple[int, list[str]]
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


def workbook_rows(stream: IO[bytes], named: Collection[str]) -> Iterator[Row]:
    """The rows of each visible sheet that has the table's header; classes often have a sheet each."""
    from openpyxl import load_workbook

    check_size(sum(part.file_size for part in zipfile.ZipFile(stream).infolist()), LARGEST_PACKED_TABLE)
    with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, not values.
        workbook = load_workbook(stream, read_only=True, data_only=True)
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    found = [find_header(list(islice(_grid(sheet), HEADER_WITHIN)), named) for sheet in sheets]
    best = max(likeness for likeness, _ in found)
    for sheet, (likeness, position) in zip(sheets, found, strict=True):
        if likeness == best or likeness[0] >= 2:
            rows: Iterator[_Numbered] = islice(enumerate(_grid(sheet), 1), position, None)
            header = next(rows, (0, []))[1]
            rows = _unmerged(rows, _merged_below(sheet, position + 1))
            # Cells cannot slip in a workbook, so one beyond the header is only a remark.
            placed = ((f"sheet {sheet.title}, row {number}", row[: len(header)]) for number, row in rows)
            yield from under_header(header, placed)


def _grid(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table short.
    return (list(map(_shown, row)) for row in sheet.iter_rows())


def _merged_below(sheet: Any, header: int) -> dict[int, list[tuple[int, int]]]:
    """The column and last row of each merged cell, by its first row. openpyxl omits them when it streams."""
    from openpyxl.utils import range_boundaries

    merged = defaultdict(list)
    with sheet._get_source() as source:
        tail = b""
        while block := source.read(1 << 20):
            for reference in _MERGED.findall(tail + block):
                column, first, _, last = range_boundaries(reference.decode())
                if first > header:
                    merged[first].append((column - 1, last))
            tail = block[-50:]
    return merged


def _unmerged(rows: Iterator[_Numbered], merged: dict[int, list[tuple[int, int]]]) -> Iterator[_Numbered]:
    """A cell merged down a column, such as a class or a prompt, holds for each of its rows."""
    running: dict[int, tuple[int, str]] = {}
    for number, row in rows:
        running |= {
            column: (last, row[column]) for column, last in merged.get(number, ()) if column < len(row)
        }
        for column, (last, value) in running.items():
            if number <= last and any(row):
                row += [""] * (column + 1 - len(row))
                row[column] = value
        yield number, row


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in cell.number_format:
        return f"{100 * value:.15g}%"
    digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
    return str(int(value)).zfill(digits) if value == int(value) else f"{value:.15g}"
