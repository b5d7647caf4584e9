"""The essays in a table's rows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from aes.core.errors import AesError
from aes.files.arguments import read_argument
from aes.files.columns import GIVEN_ID, fold, missing_column
from aes.files.grid import Row
from aes.files.html import typed_text
from aes.files.listed import Content, ListedEssay
from aes.languages.wording import Message

_LONGEST_ID = 50
_TOTAL = re.compile(
    r"(?:(?:class|grand|overall) )?(?:total|average|avg|mean|median)(?: mark| score)?s?[.:]?"
    r"|(?:班级)?(?:[合总總][计計]|总分|平均[分值]?|均分|最[高低]分):?"
)
_FULL_MARKS = re.compile(
    r"points possible|maximum|max(?:imum|\.)? (?:marks?|score|points)|full marks|out of|满分|滿分"
)


def row_entries(rows: Iterable[Row], source: str, named: Mapping[str, str]) -> Iterator[ListedEssay]:
    """An entry for each row. In a table without ids the rows are numbered from 1."""
    columns: dict[str, None] = {}
    complaint = Message("tables.no_essay_rows")
    for number, row in enumerate(_flag_split_essays(rows), 1):
        columns |= dict.fromkeys(row.cells)
        if number == 1:
            complaint = Message("tables.at", place=row.place, problem=row.problem)
        cells = {name: cell for name, cell in row.cells.items() if name != "text"}
        if not (name := cells.get("id")):
            name = str(row.place if "id" in columns or not row.cells else number)
            cells[GIVEN_ID] = ""
        place = Message("tables.row_of", source=source, place=row.place)
        is_total = is_total_row(row)
        yield ListedEssay(name, place, partial(_row_content, row), cells, row.problem, is_total=is_total)
    if "text" not in columns:
        raise missing_column("text", named.get("text"), columns) if columns else AesError(complaint)


def is_total_row(row: Row) -> bool:
    """Whether it has a label such as Total in place of an id, and no essay."""
    return bool(_TOTAL.fullmatch(_label(row))) or is_full_marks_row(row)


def is_full_marks_row(row: Row) -> bool:
    """Whether it says what each column is out of, as Canvas's row Points Possible does."""
    return bool(_FULL_MARKS.fullmatch(_label(row)))


def _label(row: Row) -> str:
    text = row.cells.get("text", "").strip()
    label = row.cells.get("id") or text or next(filter(None, row.cells.values()), "")
    return fold(label) if text in ("", label) and len(label) < _LONGEST_ID else ""


def _flag_split_essays(rows: Iterable[Row]) -> Iterator[Row]:
    """Pasted into a spreadsheet, an essay's later paragraphs fall into rows of their own, without an id."""
    previous = None
    for row in rows:
        filled = [name for name, cell in row.cells.items() if cell]
        if previous and "id" in row.cells and filled == ["text"]:
            previous, row = (replace(each, flags=(*each.flags, "split_rows")) for each in (previous, row))
        if previous:
            yield previous
        previous = row
    if previous:
        yield previous


def _row_content(row: Row) -> Content:
    if "text" not in row.cells:
        raise AesError(Message("tables.no_text_field"))
    text = row.cells["text"]
    # An argument's offsets count the text as it stands.
    content = Content(text, read_argument(row.record, text)) if row.record else typed_text(text)
    return content._replace(flags=tuple(dict.fromkeys((*content.flags, *row.flags))))
