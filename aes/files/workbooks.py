"""Workbooks: read as their author sees them, written, and changed cell by cell."""

import io
import posixpath
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from aes.core.errors import AesError
from aes.files.columns import column_key, usual_role
from aes.files.delimited import FORMULA
from aes.files.grid import HEADER_WITHIN, Address, Header, Row, Value, find_header, under_header
from aes.files.limits import LARGEST_PACKED_TABLE, check_size
from aes.languages.wording import Message

XLSX_SUFFIXES = (".xlsx", ".xlsm")
WORKBOOK_SUFFIXES = (*XLSX_SUFFIXES, ".xls", ".ods")
_SHORTEST_ESSAY = 200
"""In characters. A sheet with a cell of this length is not passed over in silence."""
_EXCEL_CELL, _EXCEL_ROWS = 32_767, 1_048_576
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|[\\_*].')
_Numbered = tuple[int, list[str]]
_Range = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell, each as (row, column) from 0."""


class _Worksheet(NamedTuple):
    name: str
    grid: Callable[[], Iterator[list[str]]]
    merged: Sequence[_Range]


def workbook_rows(stream: IO[bytes], suffix: str, named: Mapping[str, str]) -> Iterator[Row]:
    """The rows of each visible sheet that belongs to the table; classes often have a sheet each.

    `named` holds the user's columns by role, and an empty name for the text if marks are wanted.
    """
    sheets = list(_worksheets(stream, suffix))
    tops = [list(islice(sheet.grid(), HEADER_WITHIN)) for sheet in sheets]
    guesses = [find_header(top, named.values()) for top in tops]
    headings = [top[guess.position] if top else [] for top, guess in zip(tops, guesses, strict=True)]
    with_essays = [any(_is_text(heading, named) for heading in row) for row in headings]
    best = max(guess.likeness for guess in guesses)
    for sheet, guess, own_headings, has_essays in zip(sheets, guesses, headings, with_essays, strict=True):
        is_wanted = has_essays if any(with_essays) else guess.likeness == best or guess.known_names >= 2
        if is_wanted:
            rows = islice(enumerate(sheet.grid(), 1), guess.position + 1, None)
            yield from under_header(Header.of(own_headings, sheet.name), _unmerged(rows, sheet.merged))
        elif any(with_essays) and any(len(cell) >= _SHORTEST_ESSAY for row in sheet.grid() for cell in row):
            place = Message("tables.sheet", sheet=sheet.name)
            yield Row(place, {}, Message("tables.sheet_without_header", sheet=sheet.name))


def write_workbook(path: Path, grid: Iterable[Sequence[Value]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"

    def as_text(text: str) -> Any:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.quotePrefix = "s", bool(FORMULA.match(text))
        return cell

    try:
        for number, values in enumerate(grid, 1):
            row = [_escaped(cell) if isinstance(cell, str) else cell for cell in values]
            if number > _EXCEL_ROWS or any(isinstance(cell, str) and len(cell) > _EXCEL_CELL for cell in row):
                limits = {"rows": _EXCEL_ROWS, "characters": _EXCEL_CELL}
                raise AesError(Message("tables.too_big_for_excel", row=number, **limits))
            sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    finally:
        workbook.save(path)  # Also after an error: only saving removes openpyxl's temporary copy of the rows.


def is_as_written(path: Path) -> bool:
    """Whether the workbook has the one sheet of `write_workbook`, and no spreadsheet has saved it since."""
    from openpyxl import load_workbook

    with path.open("rb") as stream:
        workbook = load_workbook(stream, read_only=True)
        authors = workbook.properties.creator, workbook.properties.lastModifiedBy
        return workbook.sheetnames == ["Sheet1"] and authors == ("openpyxl", None)


def change_workbook(data: bytes, changes: Mapping[Address, Value]) -> bytes:
    """An .xlsx file with new values in these cells.

    Its XML is edited in place, because a library that loads and saves it drops charts and formulas' results.
    """
    from lxml import etree

    source = zipfile.ZipFile(io.BytesIO(data))

    def parsed(name: str) -> Any:
        return etree.fromstring(source.read(name), etree.XMLParser(resolve_entities=False))

    book = parsed("xl/workbook.xml")
    targets = {link.get("Id"): link.get("Target") for link in parsed("xl/_rels/workbook.xml.rels")}
    edited = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        if own := {
            address: value for address, value in changes.items() if address.sheet == sheet.get("name")
        }:
            target = targets[sheet.xpath("@*[local-name()='id']")[0]]
            part = posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")
            edited[part] = _change_sheet(parsed(part), own)
    if (calculation := book.find("{*}calcPr")) is not None:
        calculation.set("fullCalcOnLoad", "1")  # Totals and averages must take in the new marks.
        edited["xl/workbook.xml"] = book
    with zipfile.ZipFile(result := io.BytesIO(), "w") as copy:
        for member in source.infolist():
            content = source.read(member)
            if member.filename in edited:
                content = etree.tostring(edited[member.filename], encoding="UTF-8", standalone=True)
            copy.writestr(member, content)
    return result.getvalue()


def _change_sheet(root: Any, changes: Mapping[Address, Value]) -> Any:
    from openpyxl.utils import get_column_letter
    from openpyxl.utils.cell import coordinate_to_tuple

    rows = _by_number(root.iterfind("{*}sheetData/{*}row"), int)
    for address, value in changes.items():
        row, column = rows[address.row], address.column + 1
        name = f"{get_column_letter(column)}{address.row}"
        cells = _by_number(row.iterfind("{*}c"), lambda reference: coordinate_to_tuple(reference)[1])
        if column not in cells:
            cells[column] = _child(row, "c", r=name)
            row.insert(sum(other < column for other in cells), cells[column])
            row.attrib.pop("spans", None)
        if cells[column].find("{*}f") is not None:
            raise AesError(Message("tables.formula_in_the_way", cell=name, sheet=address.sheet))
        _set_value(cells[column], value)
    return root


def _by_number(elements: Iterable[Any], number_of: Callable[[str], int]) -> dict[int, Any]:
    """Rows or cells by number. One without a reference follows the one before it."""
    numbered, number = {}, 0
    for element in elements:
        number = number_of(element.get("r")) if element.get("r") else number + 1
        numbered[number] = element
    return numbered


def _set_value(cell: Any, value: Value) -> None:
    del cell[:]
    cell.set("t", "inlineStr" if isinstance(value, str) else "n")
    if isinstance(value, str):
        text = _child(_child(cell, "is"), "t")
        text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        text.text = _escaped(value)
    else:
        _child(cell, "v").text = str(value)


def _child(parent: Any, name: str, **attributes: str) -> Any:
    namespace = parent.tag[: parent.tag.index("}") + 1]
    parent.append(child := parent.makeelement(namespace + name, attributes))
    return child


def _escaped(text: str) -> str:
    return _NOT_IN_XML.sub(lambda character: f"_x{ord(character[0]):04X}_", text)


def _is_text(heading: str, named: Mapping[str, str]) -> bool:
    if "text" in named:
        return bool(heading) and column_key(heading) == column_key(named["text"])
    return usual_role(heading) == "text"


def _worksheets(stream: IO[bytes], suffix: str) -> Iterator[_Worksheet]:
    """calamine reads every format. It omits number formats, so openpyxl reads an .xlsx file's cells."""
    import python_calamine as calamine
    from openpyxl import load_workbook

    if zipfile.is_zipfile(stream):
        check_size(sum(part.file_size for part in zipfile.ZipFile(stream).infolist()), LARGEST_PACKED_TABLE)
    stream.seek(0)
    workbook, formatted = calamine.load_workbook(stream), None
    if suffix in XLSX_SUFFIXES:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, not values.
            formatted = load_workbook(stream, read_only=True, data_only=True)
    for about in workbook.sheets_metadata:
        if (
            about.visible == calamine.SheetVisibleEnum.Visible
            and about.typ == calamine.SheetTypeEnum.WorkSheet
        ):
            has_merges = suffix != ".ods"  # calamine cannot read those of an .ods file.
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            grid = partial(_formatted_grid, formatted[about.name]) if formatted else partial(_grid, sheet)
            yield _Worksheet(about.name, grid, sheet.merged_cell_ranges if has_merges else ())


def _grid(sheet: Any) -> Iterator[list[str]]:
    return (list(map(_shown, row)) for row in sheet.to_python(skip_empty_area=False))


def _formatted_grid(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table short.
    return ([_shown(cell.value, cell.number_format or "") for cell in row] for row in sheet.iter_rows())


def _unmerged(rows: Iterable[_Numbered], merged: Iterable[_Range]) -> Iterator[_Numbered]:
    """A cell merged down a column, such as a class or a prompt, holds for each of its rows."""
    starting = defaultdict(list)
    for (first_row, column), (last_row, _) in merged:
        starting[first_row + 1].append((column, last_row + 1))
    running: dict[int, tuple[int, str]] = {}
    for number, row in rows:
        for column, last in starting.get(number, ()):
            if column < len(row):
                running[column] = last, row[column]
        for column, (last, value) in running.items():
            if number <= last and any(row):
                row += [""] * (column + 1 - len(row))
                row[column] = value
        yield number, row


def _shown(value: Any, number_format: str = "") -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return re.sub(r"_x([0-9A-Fa-f]{4})_", lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in number_format:
        # A quoted or escaped % is only printed; a bare one also multiplies.
        factor = 100 if "%" in _LITERAL_IN_FORMAT.sub("", number_format) else 1
        return f"{factor * value:.15g}%"
    digits = len(number_format) if set(number_format) == {"0"} else 0
    return str(int(value)).zfill(digits) if value == int(value) else f"{value:.15g}"
