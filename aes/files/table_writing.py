"""Write rows, one at a time, in the format that a path names."""

import csv
import io
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aes.files.delimited import defused, write_delimited
from aes.files.grid import Value
from aes.files.json_tables import write_json_lines
from aes.files.replacement import StrPath, replacing
from aes.files.workbooks import write_workbook
from aes.languages.wording import unknown_choice

if TYPE_CHECKING:
    import pandas as pd

Rows = Iterable[Mapping[str, Any]]
_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")


def write_table(rows: "Rows | pd.DataFrame", path: StrPath | None, columns: Sequence[str] = ()) -> None:
    """Write a table, whole or not at all, so that a spreadsheet shows its text as text.

    Like `DataFrame.to_csv`, it replaces the file that you name, unless that file was read as an input.

    Parameters
    ----------
    rows : DataFrame, or iterable of dict
        The path is checked before the first row is asked for.
    path : path or None
        A .csv, .tsv, .xlsx or .jsonl file. None or "-" prints CSV.
    columns : sequence of str, optional
        The columns to write. By default they are those of the first row.

    Examples
    --------
    >>> write_table([{"id": "007", "title": "=1+1"}], None)
    id,title
    007,'=1+1
    """
    if hasattr(rows, "itertuples"):
        frame: Any = rows
        columns = columns or list(frame.columns)
        rows = (
            dict(zip(frame.columns, row, strict=True)) for row in frame.itertuples(index=False, name=None)
        )
    if path is None or path == "-":
        # Redirected on Windows, it cannot otherwise hold Chinese.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        csv.writer(sys.stdout, lineterminator="\n").writerows(map(defused, _grid(rows, columns)))
        return
    suffix = table_format(path)
    with replacing(path) as draft:
        write_rows(rows, draft, suffix, columns)


def table_format(path: StrPath) -> str:
    """The path's extension. Raises unless a table can be written in that format."""
    suffix = Path(path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise unknown_choice("table format", suffix or Path(path).name, _SUFFIXES)
    return suffix


def write_rows(rows: Rows, path: Path, suffix: str, columns: Sequence[str] = ()) -> None:
    """Write straight to the path, which should be a draft that `replacing` gave."""
    if suffix == ".jsonl":
        write_json_lines(path, ({name: _plain(row.get(name)) for name in columns or row} for row in rows))
    elif suffix == ".xlsx":
        write_workbook(path, _grid(rows, columns))
    else:
        write_delimited(path, _grid(rows, columns), "\t" if suffix == ".tsv" else ",")


def _plain(value: Any) -> Any:
    """A Python value in place of NumPy's, and None in place of each way of saying "missing"."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    missing = (isinstance(value, float) and math.isnan(value)) or type(value).__name__ == "NAType"
    return None if missing else value


def _grid(rows: Rows, columns: Sequence[str]) -> Iterator[Sequence[Value]]:
    rows = iter(rows)
    first = next(rows, None)
    names = list(columns or first or ())
    yield names
    for row in chain([] if first is None else [first], rows):
        if not columns and (extra := row.keys() - set(names)):
            raise ValueError(f"The first row lacks the columns {sorted(extra)}; name them all in `columns`.")
        cells = (_plain(row.get(name)) for name in names)
        yield [cell if cell is None or isinstance(cell, int | float) else str(cell) for cell in cells]
