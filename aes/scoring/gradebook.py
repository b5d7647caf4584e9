"""Fill marks and feedback into a copy of the teacher's own gradebook."""

import html
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path

from aes.core.errors import AesError
from aes.files.columns import column_key, is_class, is_identity
from aes.files.essays import students_of
from aes.files.gradebooks import Layout, title_of
from aes.files.grid import Address, Row, Value
from aes.files.joining import Student, join
from aes.files.own_tables import replacing_table
from aes.files.replacement import StrPath
from aes.files.sheets import Sheet
from aes.files.tables import changed_table, check_changeable, naming
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.grading.scored import Scored
from aes.languages.wording import Message, some_of
from aes.scoring.given_marks import is_given, is_same_mark, may_be_out_of, read_given
from aes.scoring.overrides import Overrides

Feedback = Callable[[Scored], str]
_MOST_NAMED = 200


def teachers_note(scored: Scored) -> str:
    """The feedback that goes into a gradebook by default."""
    return scored.override.note if scored.override else ""


@dataclass
class Filled:
    """What `fill_gradebook` did. The lists hold students' names, or failing those their ids."""

    column: str
    """The heading that the marks went under."""
    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Their cells held a mark already."""
    without_mark: list[str] = field(default_factory=list)
    """Their essays got no mark that the sheet can take."""
    without_essay: list[str] = field(default_factory=list)
    without_row: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        """The same for a person, as messages that can be translated."""
        lines: list[str] = [Message("scoring.filled.written", count=len(self.written), column=self.column)]
        for key in "kept", "without_mark", "without_essay", "without_row":
            if names := getattr(self, key):
                lines.append(
                    Message(f"scoring.filled.{key}", count=len(names), names=some_of(names, _MOST_NAMED))
                )
        return lines


def fill_gradebook(
    scores: Iterable[Scored],
    sheet: StrPath,
    output: StrPath,
    *,
    column: str | None = None,
    feedback: Feedback = teachers_note,
    encoding: str | None = None,
    id_column: str | None = None,
    force: bool = False,
) -> Filled:
    """Write a copy of a gradebook with the essays' marks and feedback in it, and nothing else changed.

    A mark or feedback that is in the sheet stays, unless the essay has a person's mark in `override`.
    Marks on another scale than the sheet's are refused.

    Parameters
    ----------
    scores : iterable of Scored
        As `score_essays` gives them.
    sheet, output : path
        A CSV file or a workbook, from a learning platform or of the teacher's own, and the name of its copy.
    column : str, optional
        The heading of the column for the marks, if several could be it.
    feedback : function of a Scored, optional
        Gives the text for the sheet's feedback column, if it has one. By default it is the teacher's note.
    encoding, id_column : str, optional
        As for `read_essays`.
    force : bool
        Replace `output` even if it is not an unedited copy that aes made.

    Returns
    -------
    Filled
        Whose marks were written, who has no essay, and which essays have no row.

    Examples
    --------
    >>> import aes, tempfile
    >>> folder = Path(tempfile.mkdtemp())
    >>> _ = (folder / "book.csv").write_text("id,Mark (out of 6)\\nen-01,\\nen-99,\\n")
    >>> scores = aes.score_essays(aes.read_essays("examples/essays/en-01.txt"))
    >>> filled = fill_gradebook(scores, folder / "book.csv", folder / "filled.csv")
    >>> filled.written, filled.without_essay
    (['en-01'], ['en-99'])
    """
    scores = list(scores)
    students = students_of(scored.essay for scored in scores)
    models = {scored.model for scored in scores if scored.model}
    book = Gradebook(sheet, students, models, column, feedback, encoding, id_column)
    with book.writing(output, force):
        for scored in scores:
            book.check_scale(scored)
            book.add(scored)
    return book.filled


class Gradebook:
    """A sheet joined to the essays, which takes their scores one at a time."""

    def __init__(
        self,
        path: StrPath,
        students: Sequence[Student],
        models: Iterable[Model],
        column: str | None = None,
        feedback: Feedback = teachers_note,
        encoding: str | None = None,
        id_column: str | None = None,
    ) -> None:
        """`models` are those that may score the essays."""
        self._named = {role: name for role, name in (("id", id_column), ("score", column)) if name}
        self._sheet = Sheet(path, encoding=encoding, **self._named)
        self._layout, self._feedback, self._encoding = Layout(self._sheet), feedback, encoding
        self._rows, spare = join(self._sheet, students)
        with naming(self._sheet.source):
            check_changeable(self._sheet.file)
            self._column = self._choose_column(column, models)
        self._scale: Scale | None = None
        self._changes: dict[Address, Value] = {}
        others = {
            row.cells.get("name") or row.place
            for row in filterfalse(self._layout.is_students, self._sheet.rows)
        }
        missing = [name for name in spare if name not in others]
        self.filled = Filled(self._sheet.heading(self._column), without_essay=missing)

    def marks(self, model: Model | None) -> Overrides:
        """Those that the sheet holds already. They are a person's."""
        return Overrides(self._sheet, self._rows, model, self._column)

    @contextmanager
    def writing(self, output: StrPath, force: bool = False) -> Iterator[None]:
        """Check the path now, and write the copy there if the block ends without an error."""
        file = self._sheet.file
        if Path(output).suffix.lower() != file.suffix:
            raise AesError(Message("scoring.same_format", suffix=file.suffix))
        with replacing_table(output, "gradebook", force=force) as draft:
            yield
            with naming(self._sheet.source):
                draft.write_bytes(
                    changed_table(file, self._changes, self._encoding, self._named | {"text": ""})
                )

    def check_scale(self, scored: Scored) -> None:
        """Raise unless the essay's grader marks on the sheet's scale."""
        if scored.grader and scored.essay.id in self._rows:
            with naming(self._sheet.source):
                self._check_scale(scored.grader.scale, self._rows[scored.essay.id])

    def add(self, scored: Scored) -> None:
        who = scored.essay.name or scored.essay.id
        row = self._rows.get(scored.essay.id)
        if row is None or self._column not in row.header.positions:
            self.filled.without_row.append(who)
            return
        who = row.cells.get("name") or who
        mark, existing = scored.final_mark, row.cells[self._column]
        is_persons = bool(scored.override and scored.override.mark)
        if is_given(existing) and (not is_persons or is_same_mark(existing, str(mark))):
            self.filled.kept.append(who)
        elif mark is None or (isinstance(mark, str) and self._takes_numbers_only(row)):
            self.filled.without_mark.append(who)
        else:
            self._changes[row.address(self._column)] = mark
            self.filled.written.append(who)
        self._add_feedback(scored, row)

    def _takes_numbers_only(self, row: Row) -> bool:
        return (
            self._layout.is_assignment(self._column)
            and self._layout.full_marks(self._column, row) is not None
        )

    def _add_feedback(self, scored: Scored, row: Row) -> None:
        column = self._layout.feedback_column
        if column is None or column not in row.header.positions:
            return
        if not row.cells[column] and (text := self._feedback(scored)):
            if self._layout.is_moodle:  # It shows the cell as HTML.
                text = html.escape(text, quote=False).replace("\n", "<br>")
            self._changes[row.address(column)] = text

    def _choose_column(self, asked: str | None, models: Iterable[Model]) -> str:
        headed = self._sheet.headed
        if asked:
            found = [name for name in headed if column_key(asked) == name]
            found = found or [name for name in headed if column_key(asked) == title_of(name)]
        else:
            traits = {column_key(name) for model in models for name in model.graders if name != model.column}
            besides = [name for name in headed if title_of(name) in traits]
            found = self._layout.mark_columns(besides) or self._empty_columns()
            found = [name for name in found if self._has_room(name)] or found
        if len(found) != 1:
            choices = (
                found or [name for name in headed if not is_identity(name) and not is_class(name)] or headed
            )
            key = "scoring.no_fill_column" if asked and not found else "scoring.which_column"
            raise AesError(Message(key, name=asked, columns=", ".join(map(self._sheet.heading, choices))))
        return found[0]

    def _empty_columns(self) -> list[str]:
        columns = (name for name in self._sheet.headed if name not in self._layout.note_columns)
        columns = (name for name in columns if not is_identity(name) and not is_class(name))
        return [name for name in columns if not any(row.cells.get(name) for row in self._sheet.rows)]

    def _has_room(self, column: str) -> bool:
        return not all(is_given(row.cells.get(column, "")) for row in self._rows.values())

    def _check_scale(self, scale: Scale, row: Row) -> None:
        full_marks = self._layout.full_marks(self._column, row)
        if not may_be_out_of(scale, full_marks):
            raise AesError(Message("scoring.other_full_marks", full_marks=full_marks, scale=scale.in_words))
        if self._scale is None:
            self._scale = scale
            self._check_marks_in_sheet(scale)
        elif scale != self._scale:
            raise AesError(Message("scoring.two_scales", one=self._scale.in_words, other=scale.in_words))

    def _check_marks_in_sheet(self, scale: Scale) -> None:
        """Where a sheet states no full marks, the marks that it holds may show them."""
        for row in filter(self._layout.is_students, self._sheet.rows):
            cell = row.cells.get(self._column, "")
            if is_given(cell) and not read_given(cell, scale):
                problem = Message("scoring.other_marks", mark=cell, scale=scale.in_words)
                raise AesError(Message("tables.at", place=row.place, problem=problem))
