"""A person has the last word: a sheet of corrected marks and notes, laid over the machine's scores."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from aes.core.errors import AesError
from aes.files.columns import usual_role
from aes.files.joining import Student, join
from aes.files.replacement import StrPath
from aes.files.sheets import Sheet
from aes.files.tables import naming
from aes.grading.marks import plain
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.grading.scored import Override, Scored
from aes.languages import LANGUAGES
from aes.languages.wording import some_of

_MARK_COLUMNS = ("override", "corrected_score", "corrected_mark", "teacher_score", "教师评分", "score")
_NOTE_COLUMNS = ("note", "notes", "comment", "comments", "remark", "remarks", "备注", "批注", "评语")
_NO_CORRECTION = ("", "-", "/", "n/a")
_OWN_COLUMN = "grader_hash"
"""A sheet that has it is a table of our scores, which a person has edited."""


class Overrides:
    """The rows of a sheet by essay. Whatever can be checked before scoring is checked here."""

    def __init__(
        self,
        path: StrPath,
        students: Sequence[Student],
        model: Model | None = None,
        encoding: str | None = None,
    ) -> None:
        """`students` are those of all the essays, and `model` is None for the built-in graders."""
        sheet = Sheet(path, encoding=encoding)
        self._source = sheet.source
        rows, self.unknown_ids = join(sheet, students)
        self._rows = {essay: row.cells for essay, row in rows.items()}
        self._scales = [model.scale] if model else [Model.builtin(code).scale for code in LANGUAGES]
        self._mark_columns = [name for name in _MARK_COLUMNS if name in sheet.columns]
        self._note_columns = [name for name in _NOTE_COLUMNS if name in sheet.columns]
        with naming(self._source):
            self._check_columns(sheet)
            for essay, cells in self._rows.items():
                if mark := self._written_mark(cells):
                    _read_mark(essay, mark, self._scales)
        if self.unknown_ids:
            logging.getLogger("aes").warning(
                "Rows of %s that match no essay, and so change nothing (%d): %s",
                *(self._source, len(self.unknown_ids), some_of(self.unknown_ids)),
            )

    def apply(self, scored: Scored) -> Scored:
        """The machine's score stays as it is, beside the person's."""
        cells = self._rows.get(scored.essay.id)
        if cells is None:
            return scored
        mark, score = self._written_mark(cells), None
        with naming(self._source):
            if mark:
                scales = [scored.grader.scale] if scored.grader else self._scales
                mark, score = _read_mark(scored.essay.id, mark, scales)
            if mark and self._mark_columns[0] == "score" and _is_machines_own(cells, score, scored):
                mark, score = None, None
        note = "\n".join(filter(None, map(cells.get, self._note_columns)))
        return replace(scored, override=Override(mark, score, note)) if mark or note else scored

    def _written_mark(self, cells: Mapping[str, str]) -> str | None:
        mark = cells.get(self._mark_columns[0], "") if self._mark_columns else ""
        return None if plain(mark) in _NO_CORRECTION else mark

    def _check_columns(self, sheet: Sheet) -> None:
        # A sheet of notes alone is fine, but marks under a name that we don't know must not be passed over.
        others = [name for name in sheet.columns if usual_role(name) != "id" and name not in _NOTE_COLUMNS]
        if not self._mark_columns and (others or not self._note_columns):
            raise AesError(
                f"It has no column for the corrected marks. Its columns are: {', '.join(sheet.columns)}. "
                "Call that column `score`, and the notes `note`."
            )


def _read_mark(essay: str, mark: str, scales: list[Scale]) -> tuple[str, float]:
    for scale in scales:
        try:
            score = scale.parse(mark)
        except AesError:
            continue
        if score is not None:
            return scale.format(score), score
    raise AesError(
        f"The mark {mark!r} for {essay} is not on the scale {' or '.join(map(str, scales))}. "
        "Correct it, or empty the cell to keep the machine's mark."
    )


def _is_machines_own(cells: Mapping[str, str], score: float | None, scored: Scored) -> bool:
    """In an edited table of scores, only the marks that were changed are a person's."""
    if not cells.get(_OWN_COLUMN) or not scored.model:
        return False
    if cells.get("machine_score"):
        return plain(cells["machine_score"]) == plain(cells["score"])
    if cells[_OWN_COLUMN] != scored.model.hash:
        raise AesError(
            "It holds another grader's scores, so a person's corrections cannot be told from them. "
            "Put the corrected marks in a new column called `override`."
        )
    return score == scored.score
