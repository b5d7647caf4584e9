"""The essays in a table's rows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from aes.core.errors import AesError
from aes.files.arguments import read_argument
from aes.files.columns import fold, missing_column
from aes.files.grid import Row
from aes.files.listed import Content, ListedEssay

_LONGEST_ID = 50
_TOTAL = re.compile(
    r"(?:(?:class|grand|overall) )?(?:total|average|avg|mean|median)(?: mark| score)?s?[.:]?"
    r"|(?:班级)?(?:[合总總][计計]|总分|平均[分值]?|均分|最[高低]分):?"
)


def row_entries(rows: Iterable[Row], source: str, named: Mapping[str, str]) -> Iterator[ListedEssay]:
    """In a table without ids the rows are numbered from 1."""
    columns: dict[str, None] = {}
    complaint = "It has no rows of essays below a header."
    for number, row in enumerate(rows, 1):
        columns |= dict.fromkeys(row.cells)
        complaint = f"{row.place}: {row.problem}" if number == 1 else complaint
        cells = {name: cell for name, cell in row.cells.items() if name != "text"}
        name = cells.get("id") or (row.place if "id" in columns else str(number))
        read = partial(_row_content, row)
        yield ListedEssay(name, f"{source}, {row.place}", read, cells, row.problem, is_total=_is_total(row))
    if "text" not in columns:
        raise missing_column("text", named.get("text"), columns) if columns else AesError(complaint)


def _is_total(row: Row) -> bool:
    """It has a label such as Total in place of an id, and no essay."""
    text = row.cells.get("text", "").strip()
    label = row.cells.get("id") or text or next(filter(None, row.cells.values()), "")
    return text in ("", label) and len(label) < _LONGEST_ID and bool(_TOTAL.fullmatch(fold(label)))


def _row_content(row: Row) -> Content:
    if "text" not in row.cells:
        raise AesError("It has no field for the text, such as `text` or `essay`.")
    text = row.cells["text"]
    return Content(text, read_argument(row.record, text) if row.record else None)
