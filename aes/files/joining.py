"""Which row of a sheet is whose essay. Marks sheets, corrections and gradebooks are all joined here."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from aes.core.errors import AesError
from aes.files.columns import GIVEN_ID, candidates, column_key, is_id, missing_column
from aes.files.grid import Row
from aes.files.ids import IdIndex, class_key, id_key, name_keys, name_parts, names_agree, plain_name
from aes.files.rows import is_total_row
from aes.files.sheets import Sheet
from aes.files.tables import naming
from aes.languages.wording import Message, some_of

_PARTICIPANT = re.compile(r"\D+(\d+)")
"""Moodle's `Participant 501`, in any language."""


class Student(NamedTuple):
    """What tells whose an essay is."""

    essay_id: str
    given_id: str
    """The id as the input gave it. It is empty for a row that aes numbered, and two essays may share it."""
    name: str
    class_name: str
    other_ids: Mapping[str, str]
    """By column: a student number, a user name, an email address."""
    platform: str

    @classmethod
    def of(cls, essay_id: str, cells: Mapping[str, str]) -> "Student":
        others = {column: cell for column, cell in cells.items() if column != "id" and is_id(column) and cell}
        name, class_name, platform = (cells.get(column, "") for column in ("name", "class", "platform"))
        return cls(essay_id, cells.get(GIVEN_ID, essay_id), name, class_name, others, platform.casefold())

    @property
    def key(self) -> tuple[str, ...]:
        """It is equal for two essays only if they are surely one student's."""
        known_as = self.other_ids.get("student_id") or self.given_id or self.name or self.essay_id
        return known_as, self.name, self.class_name


class Join(NamedTuple):
    rows: dict[str, Row]
    """By essay id."""
    spare: list[str]
    """Who the rows without an essay are for."""


def join(sheet: Sheet, students: Sequence[Student]) -> Join:
    """Give each row to its essay: by id where one matches, and otherwise by name and class.

    Raises if two essays fit a row, two rows fit an essay, an id leads to another name, or no row matches.
    """
    with naming(sheet.source):
        register = _Register(students, sheet.rows)
        id_column, by_id = _best_id_column(sheet, register)
        claimed = {position for found in by_id for position in found}
        matched: dict[str, Row] = {}
        spare: list[tuple[Row, str]] = []
        for row, found_by_id in zip(sheet.rows, by_id, strict=True):
            written_id, name = row.cells.get(id_column, ""), row.cells.get("name", "")
            label = name or written_id
            if found_by_id:
                found = register.confirmed(row, found_by_id, written_id)
            else:
                # Where the ids are in use, a namesake under another id is another student.
                has_own_id = bool(written_id and claimed)
                found = [n for n in register.by_name(row) if not (has_own_id and register.has_id(n, claimed))]
            if len(found) > 1:
                raise _fits_two(row, label, [students[position] for position in found])
            if not found:
                if not is_total_row(row):
                    spare.append((row, label or row.place))
                continue
            essay_id = students[found[0]].essay_id
            first = matched.setdefault(essay_id, row)
            if first is not row and not (found_by_id and first.cells == row.cells):
                raise AesError(Message("sheets.two_rows", one=first.place, other=row.place, essay=essay_id))
        for row, label in spare:
            if not (claimed and row.cells.get(id_column)):
                fitting = (students[position] for position in register.by_part_of_name(row))
                if len(without_row := [each for each in fitting if each.essay_id not in matched]) > 1:
                    raise _fits_two(row, label, without_row)
        labels = [label for _, label in spare]
        if not matched:
            raise _nothing_matches(labels, students)
        return Join(matched, labels)


class _Register:
    """The students, found by what a sheet may know of them. Each is known by its position."""

    def __init__(self, students: Sequence[Student], rows: Iterable[Row]) -> None:
        self._students = students
        self._ids = IdIndex(student.given_id for student in students)
        self._sheet_classes = {class_key(row.cells.get("class", "")) for row in rows} - {""}
        self._other_ids: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._platform_ids: dict[str, list[int]] = defaultdict(list)
        self._names: dict[str, list[int]] = defaultdict(list)
        self._name_parts: dict[str, set[int]] = defaultdict(set)
        self._plain_names: dict[str, list[int]] = defaultdict(list)
        self.is_from_moodle = any(student.platform == "moodle" for student in students)
        for position, student in enumerate(students):
            for column, cell in student.other_ids.items():
                self._other_ids[column][id_key(cell)].append(position)
            if student.platform and "student_id" in student.other_ids:
                self._platform_ids[id_key(student.other_ids["student_id"])].append(position)
            if student.name:
                self._names[name_keys(student.name)[0]].append(position)
                self._plain_names[plain_name(student.name)].append(position)
                for part in name_parts(student.name):
                    self._name_parts[part].add(position)

    def by_id(self, row: Row, column: str) -> list[int]:
        written = row.cells.get(column, "")
        participant = _PARTICIPANT.fullmatch(written) if self.is_from_moodle else None
        if found := self._platform_ids.get(id_key(participant[1] if participant else written)):
            return found
        found = self._other_ids[column].get(id_key(written)) or self._ids.find(written)
        # Each class may number its students from 1.
        return [n for n in found if self._is_in_class(n, row) or self._has_own_id_and_name(n, row, found)]

    def by_name(self, row: Row) -> list[int]:
        if not (name := row.cells.get("name", "")):
            return []
        for form in name, name_keys(name)[1]:
            in_ids = {*self._ids.find(form), *self._ids.find_person(form)}
            # An id such as `9b/Ann Lee` counts only where nothing says that it is someone else's.
            found = {n for n in in_ids if self._may_be_called(n, name)}
            found.update(self._names.get(name_keys(form)[0], ()))
            if found:
                return sorted(n for n in found if self._is_in_class(n, row))
        return [n for n in self._plain_names.get(plain_name(name), ()) if self._is_in_class(n, row)]

    def by_part_of_name(self, row: Row) -> list[int]:
        """Those whom a shortened name, such as `Sam` or `A. Lee`, may stand for."""
        name = row.cells.get("name", "")
        sharing = self._name_parts.get(max(name_parts(name), key=len, default=""), ())
        return sorted(n for n in sharing if self._may_be_called(n, name) and self._is_in_class(n, row))

    def confirmed(self, row: Row, found: list[int], written_id: str) -> list[int]:
        """Those of the essays with the row's id that its name allows, or the two that id and name lead to."""
        name = row.cells.get("name", "")
        agreeing = [position for position in found if self._may_be_called(position, name)]
        if not agreeing:
            other = self._students[found[0]].name
            raise _at(row, Message("sheets.names_disagree", id=written_id, name=name, other=other))
        if len(agreeing) == 1 and self._students[agreeing[0]].name:
            # Li Yang may be written Yang Li, but not in a class that has a Yang Li too.
            named = [n for n in self._names.get(name_keys(name)[0], ()) if self._is_in_class(n, row)]
        else:
            named = self.by_name(row)
        return [position for position in agreeing if position in named] or agreeing + named

    def has_id(self, position: int, claimed: set[int]) -> bool:
        """Whether the essay goes by an id of its own, and not just by its student's name."""
        student = self._students[position]
        return position in claimed or (bool(student.name) and student.given_id not in ("", student.name))

    def _may_be_called(self, position: int, name: str) -> bool:
        own = self._students[position].name
        return not own or not name or names_agree(own, name)

    def _has_own_id_and_name(self, position: int, row: Row, rivals: list[int]) -> bool:
        """An id and a name that both match outweigh a class that is written in another way."""
        student, name = self._students[position], row.cells.get("name", "")
        has_both = bool(student.name and name) and student.given_id != student.name
        return len(rivals) == 1 and has_both and names_agree(student.name, name)

    def _is_in_class(self, position: int, row: Row) -> bool:
        """False only if both sides name a class, and they differ. A folder's name may be the class."""
        student, wanted = self._students[position], class_key(row.cells.get("class", ""))
        folders = set(map(class_key, student.given_id.split("/")[:-1])) & self._sheet_classes
        classes = {class_key(student.class_name)} if student.class_name else folders
        return not wanted or not classes or wanted in classes


def _best_id_column(sheet: Sheet, register: _Register) -> tuple[str, list[list[int]]]:
    """The column of ids that finds the most essays, and what it finds for each row."""
    if sheet.id_column and column_key(sheet.id_column) in sheet.columns:
        columns = [column_key(sheet.id_column)]
    else:
        # A column called Essay may hold file names, and Moodle translates the heading of its first.
        columns = [*filter(is_id, sheet.headed), *candidates("text", sheet.headed)]
        columns += sheet.headed[:1] if register.is_from_moodle and lists_participants(sheet) else []
    if not columns:
        if "name" not in sheet.columns:
            raise missing_column("id", sheet.id_column, sheet.columns)
        return "", [[] for _ in sheet.rows]
    found = {column: [register.by_id(row, column) for row in sheet.rows] for column in columns}
    counts = {column: len({tuple(essays) for essays in found[column] if essays}) for column in columns}
    best, *rivals = (column for column in columns if counts[column] == max(counts.values()))
    for rival in rivals:
        pairs = list(zip(found[best], found[rival], strict=True))
        if any((one or other) and not set(one) & set(other) for one, other in pairs):
            raise AesError(Message("tables.two_columns", one=best, other=rival, role="id"))
        found[best] = [[position for position in one if position in other] for one, other in pairs]
    return best, found[best]


def lists_participants(sheet: Sheet) -> bool:
    """Whether its first column is that of Moodle's grading worksheet."""
    return all(_PARTICIPANT.fullmatch(row.cells.get(sheet.headed[0], "")) for row in sheet.rows)


def _nothing_matches(spare: list[str], students: Sequence[Student]) -> AesError:
    if students and not any(student.given_id or student.name for student in students):
        return AesError(Message("sheets.only_row_numbers"))
    essays = [student.name or student.essay_id for student in students[:3]]
    return AesError(Message("sheets.nothing_matches", rows=some_of(spare[:3]), essays=some_of(essays)))


def _fits_two(row: Row, label: str, students: Sequence[Student]) -> AesError:
    one, other = (student.essay_id for student in students[:2])
    return _at(row, Message("sheets.two_essays", label=label, one=one, other=other))


def _at(row: Row, problem: Message) -> AesError:
    return AesError(Message("tables.at", place=row.place, problem=problem))
