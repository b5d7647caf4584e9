"""Write rows as CSV, TSV, XLSX or JSON Lines, one at a time, so that a spreadsheet shows text as text."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from aes.core.errors import AesError
from aes.files.replacement import StrPath, replacing
from aes.languages.wording import unknown_choice

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterable[Mapping[str, Any]]

FORMULA = re.compile(r"(?![+-]?[\d.]*$)'*(?:\s*[=+\-@＝＋－＠]|[\t\r])")
"""Text that a spreadsheet would run. In a CSV it gets a leading apostrophe, which our readers take off."""
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_EXCEL_CELL, _EXCEL_ROWS = 32_767, 1_048_576


def write_table(rows: "Rows | pd.DataFrame", path: StrPath | None, columns: Sequence[str] = ()) -> None:
    """Write a table in the format that the path's extension names; to standard output if it is None or `-`.

    The columns are `columns`, or else those of the first row. The path is checked before a row is asked for.
    """
    if hasattr(rows, "itertuples"):
        frame: Any = rows
        columns = columns or list(frame.columns)
        rows = (
            dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(index=False, name=None)
        )
    records = ({name: _plain(value) for name, value in row.items()} for row in rows)
    if path is None or path == "-":
        if isinstance(
            sys.stdout, io.TextIOWrapper
        ):  # Redirected on Windows, it cannot otherwise hold Chinese.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        csv.writer(sys.stdout, lineterminator="\n").writerows(_defused(records, columns))
        return
    suffix = Path(path).suffix.lower()
    if suffix not in _WRITERS:
        raise unknown_choice("table format", suffix or Path(path).name, _WRITERS)
    with replacing(path) as draft:
        _WRITERS[suffix](draft, records, columns)


def _plain(value: Any) -> Any:
    """A Python value in place of NumPy's, and None in place of each way of saying "missing"."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    missing = (isinstance(value, float) and math.isnan(value)) or type(value).__name__ == "NAType"
    return None if missing else value


def _grid(records: Rows, columns: Sequence[str]) -> Iterator[list[Any]]:
    records = iter(records)
    first = next(records, None)
    names = list(columns or first or ())
    yield names
    for record in chain([] if first is None else [first], records):
        if not columns and (extra := record.keys() - set(names)):
            raise ValueError(f"The first row lacks the columns {sorted(extra)}; name them all in `columns`.")
        cells = (record.get(name) for name in names)
        yield [cell if cell is None or isinstance(cell, int | float) else str(cell) for cell in cells]


def _defused(records: Rows, columns: Sequence[str]) -> Iterator[list[Any]]:
    for row in _grid(records, columns):
        yield [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]


def _open(path: Path, encoding: str) -> TextIO:
    return path.open("w", encoding=encoding, errors="backslashreplace", newline="")


def _write_delimited(path: Path, records: Rows, columns: Sequence[str], delimiter: str) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with _open(path, "utf-8-sig") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(_defused(records, columns))


def _write_json_lines(path: Path, records: Rows, columns: Sequence[str]) -> None:
    with _open(path, "utf-8") as stream:
        for record in records:
            chosen = {name: record.get(name) for name in columns} or record
            line = json.dumps(chosen, ensure_ascii=False, default=_plain)
            # Some readers take these for line ends.
            stream.write(re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line) + "\n")


def _write_workbook(path: Path, records: Rows, columns: Sequence[str]) -> None:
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
        for number, row in enumerate(_grid(records, columns), 1):
            row = [_NOT_IN_XML.sub(_escaped, cell) if isinstance(cell, str) else cell for cell in row]
            if number > _EXCEL_ROWS or any(isinstance(cell, str) and len(cell) > _EXCEL_CELL for cell in row):
                raise AesError(
                    f"Row {number} does not fit in Excel, which holds {_EXCEL_ROWS:,} rows and "
                    f"{_EXCEL_CELL:,} characters a cell. Write a .csv or .jsonl file."
                )
            sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    finally:
        workbook.save(path)  # Also after an error: only saving removes openpyxl's temporary copy of the rows.


def _escaped(character: re.Match[str]) -> str:
    return f"_x{ord(character[0]):04X}_"


_WRITERS: dict[str, Callable[[Path, Rows, Sequence[str]], None]] = {
    ".csv": partial(_write_delimited, delimiter=","),
    ".tsv": partial(_write_delimited, delimiter="\t"),
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
}
