"""A person has the last word: sheets of marks and notes, laid over the machine's scores."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Self

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import column_key, is_class, is_identity
from aes.files.essays import Essays, notice
from aes.files.gradebooks import Layout, title_of
from aes.files.grid import Row
from aes.files.joining import Student, join
from aes.files.replacement import StrPath
from aes.files.selection import language_code
from aes.files.sheets import Sheet
from aes.files.tables import naming
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.grading.scored import Override, Scored
from aes.languages import detect_language
from aes.languages.wording import Message, some_of
from aes.scoring.earlier import added_columns, is_table_of_scores, typed_marks
from aes.scoring.given_marks import is_given, may_be_out_of, models_in_use, read_given

TOTAL = ""
"""Stands in the place of a trait's name for the essay's own mark."""


class Overrides:
    """One sheet's marks and notes by essay. `model` is None for the built-in graders."""

    def __init__(
        self, sheet: Sheet, rows: Mapping[str, Row], model: Model | None, column: str | None = None
    ) -> None:
        """`rows` are the sheet's by essay id. If `column` is given, only the marks in it are read."""
        self._sheet, self._rows, self._layout = sheet, rows, Layout(sheet)
        self._models = models_in_use(model)
        self._is_earlier_output = is_table_of_scores(sheet.headed)
        self._note_columns = [] if column else self._layout.note_columns
        self._columns = {} if column else {trait: name for name, trait in self._trait_columns().items()}
        with naming(sheet.source):
            self._totals = [column] if column else self._total_columns(model)
            if len(self._totals) == 1:
                self._columns[TOTAL] = self._totals[0]
            self._marks = {trait: self._written(name) for trait, name in self._columns.items()}
            if self._is_earlier_output and not column and self._totals != ["score"]:
                # She may have added a column, and changed a mark in place too.
                self._marks[TOTAL] = self._changed_in_place() | self._marks.get(TOTAL, {})

    @classmethod
    def read(
        cls,
        path: StrPath,
        students: Sequence[Student],
        model: Model | None = None,
        encoding: str | None = None,
        id_column: str | None = None,
    ) -> Self:
        """A sheet of corrections. Whatever can be checked before scoring is checked here."""
        sheet = Sheet(path, encoding=encoding, **({"id": id_column} if id_column else {}))
        rows, spare = join(sheet, students)
        overrides = cls(sheet, rows, model)
        with naming(sheet.source):
            overrides._check_columns()
        overrides.check_marks()
        notice("sheets.without_essay", spare, source=sheet.source)
        return overrides

    @classmethod
    def of_joined_sheets(cls, essays: Iterable[Essay], model: Model | None, strict: bool) -> list[Self]:
        """The marks and notes in the sheets that the essays were read with.

        Marks on another scale than the grader's are refused if `strict`, and otherwise override nothing.
        """
        if not isinstance(essays, Essays):
            return []
        layers = [cls(sheet, rows, model) for sheet, rows in essays.sheets]
        for layer in layers:
            if len(layer._totals) > 1:
                notice("scoring.unused_columns", layer._headings(layer._totals), source=layer._sheet.source)
            if strict:
                layer.check_marks()
            elif any(layer._marks.values()):
                layer._drop_other_scales(essays)
        return [layer for layer in layers if layer._columns or layer._note_columns]

    def check_marks(self) -> None:
        """Raise if a mark is on the scale of none of the graders."""
        for trait, marks in self._marks.items():
            for essay_id in marks:
                self._read(essay_id, trait, self._models)

    def apply(self, scored: Scored) -> Scored:
        """The machine's scores stay as they are, beside the person's. Earlier overrides yield to these."""
        essay_id, earlier = scored.essay.id, scored.override or Override(None, None)
        models = [scored.model] if scored.model else self._models
        given = {
            trait: self._read(essay_id, trait, models)
            for trait, marks in self._marks.items()
            if essay_id in marks and _scales(trait, models)
        }
        note = self.note(essay_id)
        if not given and not note:
            return scored
        total = given.pop(TOTAL, earlier)
        override = Override(total.mark, total.score, note or earlier.note, {**earlier.traits, **given})
        return replace(scored, override=override)

    def mark(self, essay_id: str, trait: str = TOTAL) -> str:
        """As it is written. It is empty if the person gave none."""
        return self._marks.get(trait, {}).get(essay_id, "")

    def note(self, essay_id: str) -> str:
        cells = self._rows[essay_id].cells if essay_id in self._rows else {}
        return "\n".join(dict.fromkeys(filter(None, map(cells.get, self._note_columns))))

    def _trait_columns(self) -> dict[str, str]:
        """The trait of each column that holds marks for one."""
        traits = {}
        for trait in (name for model in self._models for name in model.graders if name != model.column):
            key = column_key(trait)
            names = [f"score_{key}"] if self._is_earlier_output else [f"score_{key}", key]
            for name in self._sheet.headed:
                is_language = any(language_code(row.cells.get(name, "")) for row in self._rows.values())
                if title_of(name) in names and not is_language:
                    traits[name] = trait
        return traits

    def _total_columns(self, model: Model | None) -> list[str]:
        """One, unless the sheet has none or leaves it open."""
        learned = (
            [column_key(model.column)] if model and column_key(model.column) in self._sheet.headed else []
        )
        own = ["score"] if "score" in self._sheet.headed else []
        found = self._layout.corrections or ([] if self._is_earlier_output else learned) or own
        found = found or self._layout.mark_columns(besides=self._columns.values())
        return [name for name in found if self._is_filled(name)] or found[:1]

    def _is_filled(self, column: str) -> bool:
        return any(is_given(row.cells.get(column, "")) for row in self._rows.values())

    def _written(self, column: str) -> dict[str, str]:
        rows = [row.cells for row in self._rows.values()]
        if self._is_earlier_output and column.partition("_")[0] == "score":
            cells = typed_marks(rows, column, self._models)
        else:
            cells = [row.get(column, "") for row in rows]
        return {essay_id: cell for essay_id, cell in zip(self._rows, cells, strict=True) if is_given(cell)}

    def _changed_in_place(self) -> dict[str, str]:
        try:
            return self._written("score")
        except AesError:  # A new column is the very cure that this error advises.
            return {}

    def _check_columns(self) -> None:
        """Marks under a heading that we don't know must not be passed over."""
        if len(self._totals) > 1:
            raise AesError(
                Message("scoring.two_mark_columns", columns=", ".join(self._headings(self._totals)))
            )
        used = (*self._columns.values(), *self._note_columns, self._layout.maximum_column)
        others = added_columns(self._sheet.headed) if self._is_earlier_output else self._sheet.headed
        id_column = column_key(self._sheet.id_column or "")
        unused = [
            name
            for name in others
            if name not in (*used, id_column) and not is_identity(name) and not is_class(name)
        ]
        filled = self._headings(filter(self._is_filled, unused))
        if not self._columns and (filled or not self._note_columns):
            raise AesError(
                Message("scoring.no_mark_column", columns=", ".join(self._headings(self._sheet.headed)))
            )
        if filled and self._is_earlier_output:
            raise AesError(Message("scoring.added_columns", columns=", ".join(filled)))
        notice("scoring.unused_columns", filled, source=self._sheet.source)

    def _headings(self, columns: Iterable[str]) -> list[str]:
        return list(map(self._sheet.heading, columns))

    def _drop_other_scales(self, essays: Iterable[Essay]) -> None:
        """A teacher's marks need not be on a built-in grader's scale. One column must not mix two scales."""
        by_language: dict[str | None, list[str]] = {}
        for essay in essays:
            if essay.id in self._rows:
                by_language.setdefault(essay.language or detect_language(essay.text), []).append(essay.id)
        for language, ids in by_language.items():
            models = [model for model in self._models if model.language == language] or self._models
            for trait, marks in self._marks.items():
                marked = [essay_id for essay_id in ids if essay_id in marks and _scales(trait, models)]
                if off := [marks[name] for name in marked if not self._on_a_scale(name, trait, models)]:
                    shown = {"marks": some_of(dict.fromkeys(off), 5), "scale": _said(_scales(trait, models))}
                    notice("scoring.beside", marked, source=self._sheet.source, **shown)
                    self._marks[trait] = {name: mark for name, mark in marks.items() if name not in marked}

    def _on_a_scale(self, essay_id: str, trait: str, models: Sequence[Model]) -> Override | None:
        scales = (
            scale for scale in _scales(trait, models) if may_be_out_of(scale, self._top(essay_id, trait))
        )
        return next(filter(None, (read_given(self._marks[trait][essay_id], scale) for scale in scales)), None)

    def _top(self, essay_id: str, trait: str) -> float | None:
        if trait != TOTAL:
            return None
        return self._layout.full_marks(self._columns.get(TOTAL, "score"), self._rows[essay_id])

    def _read(self, essay_id: str, trait: str, models: Sequence[Model]) -> Override:
        if mark := self._on_a_scale(essay_id, trait, models):
            return mark
        written, top = self._marks[trait][essay_id], self._top(essay_id, trait)
        problem = Message(
            "scoring.off_scale",
            mark=f"{written}/{top:g}" if top and "/" not in written else written,
            essay=f"{essay_id} ({trait})" if trait else essay_id,
            scale=_said(_scales(trait, models)),
        )
        raise AesError(Message("tables.at", place=self._sheet.source, problem=problem))


def _said(scales: Sequence[Scale]) -> str:
    first, *others = dict.fromkeys(scales)
    return Message("scoring.either", one=first.in_words, other=_said(others)) if others else first.in_words


def _scales(trait: str, models: Iterable[Model]) -> list[Scale]:
    if trait == TOTAL:
        return [model.scale for model in models]
    return [
        model.graders[trait].scale for model in models if trait in model.graders and trait != model.column
    ]
