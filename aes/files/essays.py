"""The essays of any mix of inputs, joined to their marks and picked by their cells."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import Cells, column_key, missing_column
from aes.files.limits import check_length
from aes.files.listed import ListedEssay
from aes.files.prompts import Prompts
from aes.files.selection import RowFilter, language_code
from aes.files.sheets import Sheet
from aes.languages import detect_language
from aes.languages.wording import some_of, unknown_choice

_log = logging.getLogger("aes")
_OWN_FIELDS = ("prompt", "title", "language")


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
        self._sources, self._conditions, self._prompts, self._language = (
            sources,
            conditions,
            prompts,
            language,
        )
        self._joins: list[tuple[dict[str, str], dict[str, dict[str, str]]]] = []
        if sheets:
            ids = self.ids()
            self._joins = [_join(sheet, ids) for sheet in sheets]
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
                cells = dict(entry.cells)
                for blank, rows in self._joins:
                    joined = blank | rows.get(name, {})
                    cells |= {k: v for k, v in joined.items() if k != "text" and (v or k not in _OWN_FIELDS)}
                repeats = entry.id if name != entry.id else ""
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
        columns: dict[str, None] = {}
        values: dict[RowFilter, dict[str, None]] = {
            condition: {} for condition in self._conditions if not condition.is_on_language
        }
        repeated, unworded, unmarked, totals, count = [], set(), [], [], 0
        for entry in self._entries():
            columns |= dict.fromkeys(entry.cells)
            for condition, seen in values.items():
                seen[entry.cells.get(condition.column, "")] = None
            if entry.repeats and any(entry.repeats in rows for _, rows in self._joins):
                raise AesError(
                    f"Two essays have the id {entry.repeats!r}, so its marks fit neither. Rename one."
                )
            if self._is_wanted(entry):
                count += 1
                repeated += [entry.id] if entry.repeats else []
                unmarked += [entry.id] if any(entry.id not in rows for _, rows in self._joins) else []
                if self._prompts.lacks(name := entry.cells.get("prompt", "")):
                    unworded.add(name or "(none)")
            elif entry.is_total:
                totals.append(entry.source)
        if not columns:
            raise AesError("No essays were found. Give .txt, .md, .docx or PDF files, or a table of essays.")
        for role, name in named.items():
            if role != "text" and column_key(name) not in columns:
                raise AesError(f"The input cannot be read as asked. {missing_column(role, name, columns)}")
        for condition in values:
            if condition.column not in columns:
                error = unknown_choice("column", condition.column, columns)
                raise AesError(f"{error} To add columns, give a sheet with --scores.")
        if not count:
            found = "".join(f"; {c.column} is one of: {some_of(seen)}" for c, seen in values.items())
            asked = " and ".join(condition.written for condition in self._conditions)
            raise AesError(f"No essay has {asked or 'a row in the table'}{found}.")
        _notice("Rows of totals or averages were left out", totals)
        _notice("Ids that came twice were numbered", repeated)
        _notice("Essays without a row in the sheet", unmarked)
        _notice("Prompts without a wording in the sheet", sorted(unworded))
        return count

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
            return replace(essay, problem=str(error))
        return replace(essay, **content._asdict())


def _join(sheet: Sheet, ids: Sequence[str]) -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """A blank row, so that an essay missing from the sheet keeps no older mark, and the rows by essay."""
    rows, spare = sheet.match(ids)
    if not rows:
        raise AesError(
            f"{sheet.source}: None of its ids ({some_of(spare[:3])}) is an essay's ({some_of(ids[:3])}). "
            "Write each essay's id or file name, or name the right column with --id-column."
        )
    _notice(f"Rows of {sheet.source} without an essay", spare)
    return dict.fromkeys(sheet.columns, ""), rows


def _notice(what: str, names: Collection[str]) -> None:
    if names:
        _log.warning("%s (%d): %s", what, len(names), some_of(names))
