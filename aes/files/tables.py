"""The rows of a table in any format, with the usual columns under their usual names."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache

from aes.core.errors import AesError
from aes.files.columns import find_roles, student_cells
from aes.files.delimited import change_delimited, delimited_rows
from aes.files.encoding import decode, decode_lines
from aes.files.grid import Address, Row, Value
from aes.files.json_tables import json_rows
from aes.files.limits import LARGEST_PACKED_TABLE
from aes.files.listing import File, parsing
from aes.files.workbooks import WORKBOOK_SUFFIXES, XLSX_SUFFIXES, change_workbook, workbook_rows
from aes.languages.wording import Message

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES, *_JSON_SUFFIXES)
_WORKBOOK_STARTS = (b"\xd0\xcf\x11\xe0", b"PK")
_DECIMAL_COMMA = re.compile(r"-?\d+,(?!\d{3}$)\d+")
"""With three digits after it, the comma may mark thousands; such a cell is left as it is."""
_PARAGRAPH = 100
"""In characters. A longer cell without a heading is taken for part of the essay, and not for a remark."""


def table_rows(file: File, encoding: str | None, named: Mapping[str, str]) -> Iterator[Row]:
    """Each row, with a role's cell also under the role's name. `named` holds chosen columns by role."""
    with parsing(file.suffix):
        yield from with_roles(_rows(file, encoding, named), named)


def with_roles(rows: Iterator[Row], named: Mapping[str, str]) -> Iterator[Row]:
    roles_of = cache(lambda header: find_roles(header, named))
    for row in rows:
        roles = roles_of(tuple(row.cells))
        verbatim = {roles.get(role) for role in ("id", "title", "prompt")}
        cells = {name: cell.strip() if name in verbatim else _plain(cell) for name, cell in row.cells.items()}
        cells |= {role: cells[name] for role, name in roles.items()}
        problem = row.problem
        if named.get("text"):
            cells.pop("text", None)
        if "text" in roles:
            cells.pop(roles["text"], None)
            cells["text"] = row.cells[roles["text"]]
            if not problem and _has_spilled(row, roles["text"]):
                problem = Message("tables.spilled")
        yield replace(row, cells=cells | student_cells(cells), problem=problem)


def check_changeable(file: File) -> None:
    """Raise unless `changed_table` can write this format."""
    if file.suffix in _JSON_SUFFIXES or (_is_workbook(file) and file.suffix not in XLSX_SUFFIXES):
        raise AesError(Message("tables.cannot_change", suffix=file.suffix))


def changed_table(
    file: File, changes: Mapping[Address, Value], encoding: str | None, named: Mapping[str, str]
) -> bytes:
    """The file's content with new values in these cells, and all else as it was, its encoding too."""
    data = file.read(LARGEST_PACKED_TABLE)
    if _is_workbook(file):
        with parsing(file.suffix):
            return change_workbook(data, changes)
    text = decode(data, encoding)
    codec, start = _saved_as(data, text, encoding)
    try:
        return (start + change_delimited(text, changes, named.values())).encode(codec)
    except UnicodeEncodeError as error:
        character = error.object[error.start]
        raise AesError(Message("tables.not_in_encoding", character=character, encoding=codec)) from error


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the file's name before the message of an error that stops the command."""
    try:
        yield
    except AesError as error:
        raise AesError(Message("tables.at", place=source, problem=error)) from error


def _saved_as(data: bytes, text: str, named: str | None) -> tuple[str, str]:
    """The encoding, and the byte-order mark if any, that give exactly these bytes back."""
    for codec in "utf-8", "utf-16-le", "utf-16-be", named or "cp1252", "gb18030", "cp950":
        for start in "", "\ufeff":
            with suppress(UnicodeError):
                if (start + text).encode(codec) == data:
                    return codec, start
    raise AesError(Message("tables.unknown_encoding"))


def _has_spilled(row: Row, text_column: str) -> bool:
    """Whether the essay goes on in cells without a heading, as when a spreadsheet splits pasted text."""
    if not row.unheaded:
        return False
    is_beside = row.header.positions[text_column] + 1 in row.unheaded
    return is_beside or any(len(cell) > _PARAGRAPH for cell in row.unheaded.values())


def _plain(cell: str) -> str:
    cell = cell.strip()
    return cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell


def _is_workbook(file: File) -> bool:
    """Blackboard calls its tab-separated text .xls."""
    is_text = file.suffix == ".xls" and not file.start().startswith(_WORKBOOK_STARTS)
    return file.suffix in WORKBOOK_SUFFIXES and not is_text


def _rows(file: File, encoding: str | None, named: Mapping[str, str]) -> Iterator[Row]:
    if file.suffix not in (*TABLE_SUFFIXES, ".txt"):
        raise AesError(Message("tables.not_a_table", choices=", ".join(TABLE_SUFFIXES)))
    with file.open() as stream:
        if _is_workbook(file):
            yield from workbook_rows(stream, file.suffix, named)
        elif file.suffix in _JSON_SUFFIXES:
            yield from json_rows(decode_lines(stream, encoding))
        else:
            yield from delimited_rows(decode_lines(stream, encoding), named.values())
