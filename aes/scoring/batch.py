"""Score a whole batch: the table of scores with near-copies flagged, people's marks and the pages."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, Self, Unpack

import pandas as pd

from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.essays import Essays, students_of
from aes.files.grid import Row
from aes.files.opening import as_essays, index_of
from aes.files.own_tables import starts_with, write_own_table
from aes.files.replacement import StrPath
from aes.grading.model import Model
from aes.grading.scored import Scored
from aes.grading.scoring import ModelChoice, open_model, score_essays
from aes.languages.wording import DEFAULT_LANGUAGE, Message, translated
from aes.pipeline.options import RunOptions
from aes.report.feedback import check_min_length, feedback_for
from aes.report.sheets import Sheets, open_sheets
from aes.report.writer import Report, open_report
from aes.scoring.earlier import added_columns, is_table_of_scores, typed_marks
from aes.scoring.given_marks import is_given, is_same_mark, models_in_use
from aes.scoring.gradebook import Gradebook
from aes.scoring.overrides import Overrides
from aes.scoring.summary import Summary
from aes.stats.near_copies import near_copies

_SPOOL_BYTES_IN_MEMORY = 1_000_000
_FIRST_COLUMNS = ("id", "score", "raw_score", "status", "flags")
_OPTIONAL_COLUMNS = ("name", "class", "given_score")


def score(
    inputs: Any,
    model: ModelChoice = None,
    *,
    report: StrPath | None = None,
    report_language: str | None = None,
    feedback: StrPath | None = None,
    feedback_marks: bool = True,
    min_length: int | None = None,
    overrides: StrPath | None = None,
    overrides_encoding: str | None = None,
    **options: Unpack[RunOptions],
) -> pd.DataFrame:
    """Score essays, and give the table that `aes score` writes.

    Parameters
    ----------
    inputs : what `read_essays` takes or, for its options, what it returns
    model : Model, path or "builtin", optional
        By default each language has its built-in one.
    report : path, optional
        A folder for the teacher's pages.
    report_language : {"en", "zh"}, optional
        That of the pages. By default it is each essay's own.
    feedback : path, optional
        A folder for a sheet for each student, in the essay's language, and a document that prints them all.
    feedback_marks : bool
        Whether the sheets show the mark and the criteria.
    min_length : int, optional
        The least length that was asked for, in words or in 字. Pages point out shorter essays.
    overrides : path, optional
        A sheet of marks and notes by a person, which stand in place of the machine's.
    overrides_encoding : str, optional
        That sheet's, if it cannot be detected.
    **options
        `workers`, `device`, `cluster`, `cache` and `progress`, as for `analyse`.

    Returns
    -------
    DataFrame
        A row for every essay, in input order. It keeps the index of a DataFrame or Series.

    Examples
    --------
    >>> score("examples/essays/en-01.txt")[["id", "status"]]
          id  status
    0  en-01  scored
    """
    batch = _Batch.of(inputs, model, overrides, overrides_encoding, min_length)
    with batch.writing_pages(report, report_language, feedback, feedback_marks):
        return pd.DataFrame(list(batch.rows(options)), index=index_of(inputs))


def write_scores(
    essays: Any,
    output: StrPath | None,
    model: ModelChoice = None,
    *,
    report: StrPath | None = None,
    report_language: str | None = None,
    feedback: StrPath | None = None,
    feedback_marks: bool = True,
    min_length: int | None = None,
    overrides: StrPath | None = None,
    overrides_encoding: str | None = None,
    fill: StrPath | None = None,
    fill_column: str | None = None,
    force: bool = False,
    reason_language: str = DEFAULT_LANGUAGE,
    **options: Unpack[RunOptions],
) -> Summary:
    """Score any number of essays into a table file, in little memory.

    Parameters
    ----------
    essays, model, report, report_language, feedback, feedback_marks, min_length
        As for `score`.
    overrides, overrides_encoding, **options
        As for `score`.
    output : path or None
        A .csv, .tsv, .xlsx or .jsonl file. None prints CSV.
    fill : path, optional
        A gradebook. `output` is then a copy of it with marks and feedback, as from `fill_gradebook`.
    fill_column : str, optional
        The heading of the gradebook's column for the marks.
    force : bool
        Replace `output` even if it is not an unedited table of scores. An input is never replaced.
    reason_language : {"en", "zh"}
        That of the column `reason`.

    Returns
    -------
    Summary
        The counts that the command prints.

    Examples
    --------
    >>> import tempfile
    >>> summary = write_scores("examples/essays/en-01.txt", Path(tempfile.mkdtemp(), "scores.csv"))
    >>> print(str(summary).splitlines()[0])
    Scored 1 of 1 essay.
    """
    if fill and (output is None or output == "-"):
        raise AesError(Message("scoring.fill_needs_output"))
    if fill_column and not fill:
        raise AesError(Message("scoring.column_needs_fill"))
    batch = _Batch.of(essays, model, overrides, overrides_encoding, min_length, fill, fill_column)
    with batch.writing_pages(report, report_language, feedback, feedback_marks):
        for pages, folder in (batch.report, report), (batch.feedback, feedback):
            if pages and folder and output and _is_within(output, folder):
                # Pages replace their whole folder, so a table inside it must arrive with them.
                output = pages.folder / Path(output).resolve().relative_to(Path(folder).resolve())
        rows = batch.rows(options, reason_language)
        if batch.gradebook and output:
            with batch.gradebook.writing(output, force):
                for _ in rows:  # Making the rows fills the gradebook and the report.
                    pass
            batch.summary.filled = batch.gradebook.filled
        else:
            write_own_table(rows, output, "scores", batch.loses_nothing_of, force=force)
    return batch.summary


def _feedback_text(scored: Scored, min_length: int | None) -> str:
    return feedback_for(scored, min_length=min_length).as_text()


def _is_within(path: StrPath, folder: StrPath) -> bool:
    return Path(path).resolve().is_relative_to(Path(folder).resolve())


@dataclass
class _Batch:
    essays: Iterable[Essay]
    model: Model | None
    sheets: list[Overrides]
    """People's marks. A later sheet's take the place of an earlier one's."""
    gradebook: Gradebook | None = None
    min_length: int | None = None
    report: Report | None = None
    feedback: Sheets | None = None
    summary: Summary = field(default_factory=lambda: Summary("scored"))

    @classmethod
    def of(
        cls,
        inputs: Any,
        choice: ModelChoice,
        overrides: StrPath | None,
        encoding: str | None,
        min_length: int | None,
        fill: StrPath | None = None,
        fill_column: str | None = None,
    ) -> Self:
        check_min_length(min_length)
        essays, model = as_essays(inputs), open_model(choice)
        sheets, gradebook = Overrides.of_joined_sheets(essays, model, strict=bool(model or fill)), None
        if overrides or fill:
            essays = list(essays) if isinstance(essays, Iterator) else essays
            students = students_of(essays)
            id_column = essays.id_column if isinstance(essays, Essays) else None
        if fill:
            models = models_in_use(model)
            hook = partial(_feedback_text, min_length=min_length)
            gradebook = Gradebook(fill, students, models, fill_column, hook, encoding, id_column)
            sheets.append(gradebook.marks(model))
        if overrides:
            sheets.append(Overrides.read(overrides, students, model, encoding, id_column))
        return cls(essays, model, sheets, gradebook, min_length)

    @contextmanager
    def writing_pages(
        self, report: StrPath | None, language: str | None, feedback: StrPath | None, marks: bool
    ) -> Iterator[None]:
        if report and feedback and (_is_within(report, feedback) or _is_within(feedback, report)):
            raise AesError(Message("feedback.same_folder"))
        with ExitStack() as stack:
            if report is not None:
                self.report = stack.enter_context(open_report(report, language, self.min_length))
            if feedback is not None:
                self.feedback = stack.enter_context(open_sheets(feedback, marks))
            yield

    def rows(self, options: RunOptions, language: str = DEFAULT_LANGUAGE) -> Iterator[dict[str, Any]]:
        """The first essay may be a copy of the last, so the rows wait on disk until all have been seen."""
        ids, signatures = [], []
        seen: dict[str, None] = {}
        with SpooledTemporaryFile(_SPOOL_BYTES_IN_MEMORY) as spool:
            for scored in score_essays(self.essays, self.model, explain=self.report is not None, **options):
                row = self._take(scored)
                row["reason"] = translated(row["reason"], language)
                seen |= dict.fromkeys(row)  # Each language's model may have traits of its own.
                spool.write(json.dumps(row).encode() + b"\n")
                ids.append(scored.essay.id)
                signatures.append(scored.analysis.signature)

            usual = Scored(Essay("", ""), Analysis()).row(bool(self.sheets))
            optional = (name for name in _OPTIONAL_COLUMNS if name in seen)
            columns = dict.fromkeys([*_FIRST_COLUMNS, *optional, *usual, *seen])
            copies = near_copies(signatures)
            spool.seek(0)
            for position, line in enumerate(spool):
                row = columns | json.loads(line)
                if position in copies:
                    row["flags"] = f"{row['flags']} near_copy".lstrip()
                    row["near_copy_of"] = ids[copies[position]]
                    if self.report:
                        self.report.flag_near_copy(position, copies[position])
                self.summary.flagged += bool(row["flags"])
                self.summary.flags.update(row["flags"].split())
                yield row

    def loses_nothing_of(self, old_rows: Iterator[Row]) -> bool:
        """Whether these are a table of scores, in which any mark or note by a person is one of this run's."""
        first = next(old_rows, None)
        if first is None or not starts_with(first, *_FIRST_COLUMNS) or "grader_hash" not in first.cells:
            return False
        rows = [first.cells, *(row.cells for row in old_rows)]
        columns = dict.fromkeys(name for row in rows for name in row)
        if added_columns(columns) or not all(row.get("status") for row in rows):
            return False
        for column in (name for name in columns if name.partition("_")[0] == "score"):
            for row, mark in zip(rows, typed_marks(rows, column, models_in_use(self.model)), strict=True):
                given = (sheet.mark(row["id"], column.partition("_")[2]) for sheet in self.sheets)
                if mark and not any(is_same_mark(mark, other) for other in given):
                    return False
        notes = ((row["id"], row["note"]) for row in rows if row.get("note"))
        return all(any(sheet.note(name) == note for sheet in self.sheets) for name, note in notes)

    def _take(self, scored: Scored) -> dict[str, Any]:
        """Lay people's marks over the essay's, pass it to the other outputs, and give its row."""
        if self.gradebook:
            self.gradebook.check_scale(scored)
        for sheet in self.sheets:
            scored = sheet.apply(scored)
        row = scored.row(bool(self.sheets))
        is_persons = bool(scored.override and scored.override.mark)
        cells = scored.essay.columns
        if not is_persons and is_given(cells.get("score", "")) and not is_table_of_scores(cells):
            row["given_score"] = cells["score"]
        notes = self.summary.notes
        notes[Message("summary.notes.by_a_person")] += is_persons
        notes[Message("summary.notes.beside")] += "given_score" in row
        notes[Message("summary.notes.mined_afresh")] += scored.analysis.ok and scored.essay.argument not in (
            None,
            scored.analysis.argument,
        )
        self.summary.count(scored.essay, scored.analysis)
        if scored.model:
            self.summary.models[scored.model.language] = scored.model
        if self.report:
            self.report.add(scored)
        if self.feedback:
            self.feedback.add(scored, feedback_for(scored, min_length=self.min_length))
        if self.gradebook:
            self.gradebook.add(scored)
        return row
