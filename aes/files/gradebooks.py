"""Where a teacher's sheet or a platform's gradebook keeps marks, full marks and feedback."""

import re
from collections.abc import Collection

from aes.files.columns import full_marks, is_called, usual_role
from aes.files.grid import Row
from aes.files.joining import lists_participants
from aes.files.rows import is_full_marks_row, is_total_row
from aes.files.sheets import Sheet

_HER_MARK = re.compile(
    r"overrides?|corrections?|final_?(?:mark|grade)"
    r"|(?:my|our|teacher'?s?|corrected|moderated|revised|agreed|new|human)_?(?:mark|score|grade)s?"
    r"|(?:我的|教师|教師|老师|老師|人工|修正|最终|复核)(?:评分|評分|打分|给分|分数|得分|成绩)"
)
_MAXIMUM = (
    "maximum_grade max_grade maximum_mark max_mark max_marks maximum_score max_score max_points "
    "points_possible possible_points full_marks out_of maximum max 满分 滿分 最高成绩 最高分"
)
_NOTE = re.compile(
    r"feedback|comment|komment|coment|remark|(?:^|_)notes?$|备注|備註|批注|批语|评语|評語|点评|反馈"
)
_FEEDBACK = re.compile(r"feedback|comment|komment|coment|批语|评语|評語|点评|反馈")
_NOT_HERS = re.compile(r"format|files?$|^(?:student|submission)'?s?_comment")
_CANVAS_COLUMN = re.compile(r".+\(\d+\)")
_BLACKBOARD_COLUMN = re.compile(r".+\[total_pts:(?!_up_to).*\]_?\|\d+")
"""`Title [Total Pts: 6 Score] |ID`. A column that Blackboard works out itself says "up to"."""
_MOODLE_NUMBER = re.compile(r"\d+\.\d\d")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class Layout:
    """The columns of a sheet that has a row for each student."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self.is_moodle = lists_participants(sheet) and (
            sheet.headed[0] == "identifier"
            or any(self._is_constant(name, _MOODLE_NUMBER) for name in sheet.headed)
        )
        self._is_canvas = "id" in sheet.headed[1:3] and any(map(_CANVAS_COLUMN.fullmatch, sheet.headed))
        self._full_marks_row = next(filter(self._holds_full_marks, sheet.rows), None)
        self.maximum_column = self._find_maximum_column()
        self.note_columns = [
            name for name in sheet.headed if _NOTE.search(name) and not _NOT_HERS.search(name)
        ]

    @property
    def feedback_column(self) -> str | None:
        """The one that students see. A column of notes is the teacher's own."""
        return next(filter(_FEEDBACK.search, self.note_columns), None)

    @property
    def corrections(self) -> list[str]:
        """The columns whose headings say that a person's marks are in them, such as "My mark"."""
        return [name for name in self._sheet.headed if _HER_MARK.fullmatch(title_of(name))]

    def mark_columns(self, besides: Collection[str] = ()) -> list[str]:
        """The columns that may hold the essay's mark, of the surest kind that the sheet has."""
        columns = [name for name in self._sheet.headed if name not in (*besides, self.maximum_column)]
        kinds = (
            [name for name in columns if self.is_assignment(name)],
            [name for name in self.corrections if name in columns],
            [name for name in columns if usual_role(name) == "score" or is_called(name, "points")],
            [name for name in columns if self._stated_full_marks(name)],
            self._before_maximum(),
        )
        return next(filter(None, kinds), [])

    def is_assignment(self, column: str) -> bool:
        """Whether it is a platform's column of marks, which takes numbers only."""
        if self.is_moodle:
            return [column] == self._before_maximum()
        return bool(
            _BLACKBOARD_COLUMN.fullmatch(column) or (self._is_canvas and _CANVAS_COLUMN.fullmatch(column))
        )

    def is_students(self, row: Row) -> bool:
        """False for totals and full marks, and for Canvas's rows without an ID, such as Manual Posting."""
        return not is_total_row(row) and not (self._is_canvas and not row.cells.get("id"))

    def full_marks(self, column: str, row: Row) -> float | None:
        """What the sheet says that this row's mark is out of."""
        beside = _number(row.cells.get(self.maximum_column or "", ""))
        return self._stated_full_marks(column) or beside

    def _holds_full_marks(self, row: Row) -> bool:
        """Canvas may translate the label Points Possible."""
        has_label = bool(row.cells.get(self._sheet.headed[0]))
        return is_full_marks_row(row) or (self._is_canvas and has_label and not row.cells.get("id"))

    def _stated_full_marks(self, column: str) -> float | None:
        below = self._full_marks_row.cells.get(column, "") if self._full_marks_row else ""
        return _number(below) or full_marks(self._sheet.heading(column))

    def _find_maximum_column(self) -> str | None:
        headed = self._sheet.headed
        if named := [name for name in headed if is_called(name, _MAXIMUM)]:
            return named[0]
        # Moodle translates its headings, and Teams heads full marks with Points, after the assignment's name.
        if self.is_moodle:
            return next((name for name in reversed(headed) if self._is_constant(name, _MOODLE_NUMBER)), None)
        is_teams = headed[-2:] == ["points", "feedback"] and headed[-4:-3] == ["email_address"]
        return "points" if is_teams and self._is_constant("points", _NUMBER) else None

    def _is_constant(self, column: str, form: re.Pattern[str]) -> bool:
        cells = {row.cells.get(column, "") for row in self._sheet.rows}
        return len(cells) == 1 and bool(form.fullmatch(cells.pop()))

    def _before_maximum(self) -> list[str]:
        position = self._sheet.headed.index(self.maximum_column) if self.maximum_column else 0
        return [self._sheet.headed[position - 1]] if position > 1 else []


def title_of(column: str) -> str:
    """A column's key without the full marks or the number that follow its title.

    >>> title_of("essay_1_(4021)"), title_of("my_mark_/6")
    ('essay_1', 'my_mark')
    """
    return re.sub(r"_?[(\[/].*", "", column)


def _number(cell: str) -> float | None:
    return float(cell) if _NUMBER.fullmatch(cell) else None
