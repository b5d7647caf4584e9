"""JSON Lines and JSON arrays, with an object for each row."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from aes.core.errors import AesError
from aes.files.arguments import STRUCTURE, from_ceamc
from aes.files.columns import column_key
from aes.files.grid import Row
from aes.languages.wording import Message, message_of


def json_rows(lines: Iterator[str]) -> Iterator[Row]:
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
            yield record_row(Message("tables.line", n=number), record)


def record_row(place: str, record: Any) -> Row:
    """The row of a JSON object, or of a DataFrame."""
    if not isinstance(record, dict):
        return Row(place, {}, Message("tables.broken_json_line"))
    record = {column_key(str(name)): value for name, value in record.items()}
    try:
        record = from_ceamc(record) if "sents" in record else record
    except AesError as error:
        return Row(place, {"id": _cell(record.get("essay_id"))}, message_of(error))
    if "components" not in record:
        return Row(place, {name: _cell(value) for name, value in record.items()})
    return Row(place, {name: _cell(record[name]) for name in record if name not in STRUCTURE}, record=record)


def write_json_lines(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
        stream.writelines(map(json_line, records))


def json_line(record: Mapping[str, Any]) -> str:
    """The record as one line, with its line end."""
    line = json.dumps(record, ensure_ascii=False, default=lambda numpy_value: numpy_value.tolist())
    # Some readers take these for line ends.
    return re.sub("[\x85\u2028\u2029]", lambda match: f"\\u{ord(match[0]):04x}", line) + "\n"


def _array_rows(text: str) -> Iterator[Row]:
    try:
        records = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise AesError(Message("tables.broken_json", error=error)) from error
    for number, record in enumerate(records if isinstance(records, list) else [records], 1):
        yield record_row(Message("tables.item", n=number), record)


def _cell(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n\n".join(value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
