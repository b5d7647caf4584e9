"""The rows of a table in any format, with the usual columns under their usual names."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from aes.core.errors import AesError
from aes.files.arguments import STRUCTURE, from_ceamc
from aes.files.columns import column_key, find_roles
from aes.files.delimited import delimited_rows
from aes.files.documents import unsupported
from aes.files.encoding import decode_lines
from aes.files.grid import Row
from aes.files.listing import File, parsing
from aes.files.workbooks import workbook_rows

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".jsonl", ".ndjson", ".json")
_DECIMAL_COMMA = re.compile(r"-?\d+,(?!\d{3}$)\d+")
"""With three digits after it, the comma may mark thousands; such a cell is left as it is."""


def table_rows(file: File, encoding: str | None, named: Mapping[str, str]) -> Iterator[Row]:
    """Each row, with a role's cell also under the role's name. `named` holds chosen columns by role."""
    with parsing(file.suffix):
        yield from with_roles(_rows(file, encoding, named.values()), named)


def with_roles(rows: Iterator[Row], named: Mapping[str, str]) -> Iterator[Row]:
    roles_of = cache(lambda header: find_roles(header, named))
    for row in rows:
        roles = roles_of(tuple(row.cells))
        verbatim = {roles.get(role) for role in ("id", "title", "prompt")}
        cells = {name: cell.strip() if name in verbatim else _plain(cell) for name, cell in row.cells.items()}
        cells |= {role: cells[name] for role, name in roles.items()}
        if named.get("text"):
            cells.pop("text", None)
        if "text" in roles:
            cells.pop(roles["text"], None)
            cells["text"] = row.cells[roles["text"]]
        yield replace(row, cells=cells)


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the file's name before the message of an error that stops the command."""
    try:
        yield
    except AesError as error:
        raise AesError(f"{source}: {error}") from error


def record_row(place: str, record: Any) -> Row:
    """The row of a JSON object, or of a DataFrame."""
    if not isinstance(record, dict):
        return Row(place, {}, "It is not a whole JSON object. Write each essay as one {…} on one line.")
    record = {column_key(str(name)): value for name, value in record.items()}
    try:
        record = from_ceamc(record) if "sents" in record else record
    except AesError as error:
        return Row(place, {"id": _cell(record.get("essay_id"))}, str(error))
    if "components" not in record:
        return Row(place, {name: _cell(value) for name, value in record.items()})
    return Row(place, {name: _cell(record[name]) for name in record if name not in STRUCTURE}, record=record)


def _plain(cell: str) -> str:
    cell = cell.strip()
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n\n".join(value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _rows(file: File, encoding: str | None, named: Collection[str]) -> Iterator[Row]:
    if file.suffix not in (*TABLE_SUFFIXES, ".txt"):
        raise unsupported(file, "Save it as .csv or .xlsx.")
    with file.open() as stream:
        if file.suffix in (".xlsx", ".xlsm"):
            yield from workbook_rows(stream, named)
        elif "json" in file.suffix:
            yield from _json_rows(decode_lines(stream, encoding))
        else:
            yield from delimited_rows(decode_lines(stream, encoding), named)


def _json_rows(lines: Iterator[str]) -> Iterator[Row]:
    """JSON Lines, or one JSON array; people give either name to both."""
    first = True
    for number, line in enumerate(lines, 1):
        if first and (line.lstrip().startswith("[") or line.strip() == "{"):
            yield from _array_rows("\n" * (number - 1) + line + "".join(lines))
        elif line.strip():
            first = False
            try:
                record = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                record = None
            yield record_row(f"line {number}", record)


def _array_rows(text: str) -> Iterator[Row]:
    try:
        records = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise AesError(
            f"It is not valid JSON ({error}). Write one array of essays, or one essay on each line."
        ) from error
    for number, record in enumerate(records if isinstance(records, list) else [records], 1):
        yield record_row(f"item {number}", record)
