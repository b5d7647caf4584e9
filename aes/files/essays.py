"""The essays of any mix of inputs, joined to their marks and picked by their cells."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import GIVEN_ID, Cells, column_key, missing_column
from aes.files.grid import Row
from aes.files.joining import Student, join
from aes.files.limits import check_length
from aes.files.listed import ListedEssay
from aes.files.prompts import Prompts
from aes.files.selection import RowFilter, language_code
from aes.files.sheets import Sheet
from aes.languages import detect_language
from aes.languages.wording import Message, message_of, some_of, unknown_choice

_log = logging.getLogger("aes")
_KEPT_UNLESS_GIVEN = ("prompt", "title", "language", "name", "class")
_NEVER_JOINED = ("text", "id", GIVEN_ID)


class Joined(NamedTuple):
    """A sheet, and its rows by essay id."""

    sheet: Sheet
    rows: Mapping[str, Row]

    def laid_over(self, essay_id: str, own: Mapping[str, str]) -> dict[str, str]:
        """The essay's cells with the sheet's. An essay that the sheet lacks keeps no older mark."""
        given = self.rows[essay_id].cells if essay_id in self.rows else {}
        kept = (*_NEVER_JOINED, "student_id", "platform") if own.get("platform") else _NEVER_JOINED
        cells = dict(own)
        for column in self.sheet.columns:
            cell = given.get(column, "")
            if column not in kept and (cell or column not in _KEPT_UNLESS_GIVEN):
                cells[column] = cell
        return cells


class Essays:
    """Essays in input order. It has a length, can be gone through many times, and holds no text in memory."""

    def __init__(
        self,
        sources: Sequence[Iterable[ListedEssay]],
        sheets: Sequence[Sheet],
        conditions: Sequence[RowFilter],
        prompts: Prompts,
        language: str | None,
        named: Mapping[str, str],
        index: Any = None,
    ) -> None:
        self._sources = sources
        self._conditions = conditions
        self._prompts = prompts
        self._language = language
        self.sheets: list[Joined] = []
        self.columns: dict[str, None] = {}
        """The names of the cells that any of the essays has."""
        self.id_column = named.get("id")
        """As the user named it, for the sheets that are joined later."""
        if sheets:
            students = self.students()
            self.sheets = [_join(sheet, students) for sheet in sheets]
        self._length = self._survey(named)
        self.index = None if index is None else index[list(map(self._is_wanted, self._entries()))]
        """The pandas index of the essays, if they are the rows of one DataFrame or Series."""

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Essay]:
        return map(self._essay, filter(self._is_wanted, self._entries()))

    def ids(self) -> list[str]:
        """The id of every essay in the input, also of those that `where` leaves out."""
        return [entry.id for entry in self._entries()]

    def students(self) -> list[Student]:
        """Whose each essay in the input is, also of those that `where` leaves out."""
        return [Student.of(entry.id, entry.cells) for entry in self._entries() if not entry.is_total]

    def cells(self) -> Iterator[Mapping[str, str]]:
        """The cells of each essay. No document is opened for them."""
        return (Cells(dict(entry.cells)) for entry in filter(self._is_wanted, self._entries()))

    def _entries(self) -> Iterator[ListedEssay]:
        """Every entry, with an id that no other has and the cells of its rows in the sheets."""
        seen: Counter[str] = Counter()
        for source in self._sources:
            for entry in source:
                name = entry.id
                while name in seen:
                    seen[entry.id] += 1
                    name = f"{entry.id} ({seen[entry.id]})"
                seen[name] = 1
                repeats = entry.id if name != entry.id else ""
                cells = ({GIVEN_ID: repeats} if repeats else {}) | dict(entry.cells)
                for joined in self.sheets:
                    cells = joined.laid_over(name, cells)
                yield replace(entry, id=name, cells=cells | {"id": name}, repeats=repeats)

    def _is_wanted(self, entry: ListedEssay) -> bool:
        if entry.problem:
            return True
        return not entry.is_total and all(self._meets(entry, condition) for condition in self._conditions)

    def _meets(self, entry: ListedEssay, condition: RowFilter) -> bool:
        if not condition.is_on_language:
            return condition.holds(entry.cells)
        essay = self._essay(entry)
        language = essay.language or detect_language(essay.text)
        # An essay that has no words to tell by may be in either, and must get its row.
        return condition.holds({"language": language or ""}) or not (language or essay.text.strip())

    def _survey(self, named: Mapping[str, str]) -> int:
        """Count the essays, and find now whatever would otherwise stop a long run midway or go unnoticed."""
        values: dict[RowFilter, dict[str, None]] = {
            condition: {} for condition in self._conditions if not condition.is_on_language
        }
        repeated, unworded, unmarked, totals, count = [], set(), [], [], 0
        for entry in self._entries():
            self.columns |= dict.fromkeys(entry.cells)
            for condition, seen in values.items():
                seen[entry.cells.get(condition.column, "")] = None
            if self._is_wanted(entry):
                count += 1
                if entry.repeats:
                    repeated.append(entry.id)
                if any(entry.id not in joined.rows for joined in self.sheets):
                    unmarked.append(entry.id)
                if self._prompts.lacks(name := entry.cells.get("prompt", "")):
                    unworded.add(name or "(none)")
            elif entry.is_total:
                totals.append(entry.source)
        self._check_columns(named, values)
        if not count:
            raise _none_is_wanted(self._conditions, values)
        notice("tables.totals", totals)
        notice("tables.repeated_ids", repeated)
        notice("sheets.without_row", unmarked)
        notice("sheets.without_wording", sorted(unworded))
        return count

    def _check_columns(self, named: Mapping[str, str], conditions: Iterable[RowFilter]) -> None:
        if not self.columns:
            raise AesError(Message("tables.no_essays"))
        for role, name in named.items():
            if role != "text" and column_key(name) not in self.columns:
                raise AesError(Message("tables.not_as_asked", error=missing_column(role, name, self.columns)))
        for condition in conditions:
            if condition.column not in self.columns:
                error = unknown_choice("column", condition.column, self.columns)
                raise AesError(Message("tables.add_columns", error=error))

    def _essay(self, entry: ListedEssay) -> Essay:
        essay = Essay(
            entry.id,
            "",
            language=self._language or language_code(entry.cells.get("language", "")),
            title=entry.cells.get("title", ""),
            prompt=self._prompts.wording(entry.cells.get("prompt", "")),
            source=entry.source,
            problem=entry.problem,
            columns=Cells(dict(entry.cells)),
        )
        if entry.problem:
            return essay
        try:
            content = entry.read()
            check_length(len(content.text))
        except AesError as error:
            return replace(essay, problem=message_of(error))
        return replace(essay, **content._asdict())


def students_of(essays: Iterable[Essay]) -> list[Student]:
    """Whose the essays are, for joining a sheet to them."""
    if isinstance(essays, Essays):
        return essays.students()
    students = [Student.of(essay.id, essay.columns) for essay in essays]
    counts = Counter(student.essay_id for student in students)
    if repeated := [essay_id for essay_id, count in counts.items() if count > 1]:
        raise AesError(Message("sheets.repeated_ids", ids=some_of(repeated)))
    return students


def notice(key: str, names: Collection[str], **values: object) -> None:
    """Log the wording under the key, with the count and the first few of the names, if there are any."""
    if names:
        _log.warning(Message(key, count=len(names), names=some_of(names), **values))


def _join(sheet: Sheet, students: Sequence[Student]) -> Joined:
    rows, spare = join(sheet, students)
    notice("sheets.without_essay", spare, source=sheet.source)
    return Joined(sheet, rows)


def _none_is_wanted(conditions: Sequence[RowFilter], values: Mapping[RowFilter, Collection[str]]) -> AesError:
    if not conditions:
        return AesError(Message("tables.no_essays"))
    message = Message("tables.none_wanted", asked=", ".join(condition.written for condition in conditions))
    for condition, seen in values.items():
        message = Message("tables.with_values", start=message, column=condition.column, values=some_of(seen))
    return AesError(message)
