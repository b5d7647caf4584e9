"""Write a report while the scores stream in."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from aes.grading.scored import Scored
from aes.languages import get_language
from aes.languages.wording import DEFAULT_LANGUAGE
from aes.pages.writing import INDEX, PageFolder, writing_pages
from aes.report.class_page import ClassRow, render_class
from aes.report.essay_page import EssayPage
from aes.report.reteaching import Reteaching
from aes.report.wording import templates

_NEAR_COPY_SLOT = "<!--near-copy-->"
"""In essay.html. No essay can hold it, since `<` is escaped."""


class Report:
    """Only one essay's text is held at a time: its page waits to learn whether there is a next one."""

    def __init__(self, pages: PageFolder, language: str | None, min_length: int | None) -> None:
        self.folder = pages.path
        self._pages = pages
        self._language = language
        self._min_length = min_length
        self._reteaching = Reteaching()
        self._entries: list[ClassRow] = []
        self._waiting: EssayPage | None = None
        self._languages: Counter[str] = Counter()
        self._near_copies: dict[int, int] = {}

    def add(self, scored: Scored) -> None:
        """Call it for every essay, in order. Scores need their explanations."""
        self._write_waiting(is_last=False)
        self._languages.update([scored.analysis.language] if scored.analysis.language else [])
        language = self._language or scored.analysis.language or self._commonest_language()
        self._waiting = page = EssayPage.of(scored, len(self._entries), language, self._min_length)
        self._entries.append(ClassRow.of(page))
        if page.fragments.outline:
            self._reteaching.add(page.position, page.fragments.outline, page.weaknesses)

    def flag_near_copy(self, position: int, other: int) -> None:
        """Positions count the essays added, from 0."""
        self._near_copies[position] = other

    def finish(self) -> None:
        self._write_waiting(is_last=True)
        for position, other in self._near_copies.items():
            self._show_near_copy(self._entries[position], self._entries[other])
        language = self._language or self._commonest_language()
        self._pages.write(INDEX, render_class(self._entries, self._reteaching, language))

    def _commonest_language(self) -> str:
        return max(self._languages, key=self._languages.__getitem__, default=DEFAULT_LANGUAGE)

    def _write_waiting(self, is_last: bool) -> None:
        if self._waiting:
            self._pages.write(self._entries[-1].link, self._waiting.render(is_last))

    def _show_near_copy(self, entry: ClassRow, other: ClassRow) -> None:
        entry.flags = tuple(dict.fromkeys([*entry.flags, "near_copy"]))
        notice = templates(entry.language).get_template("near_copy.html").render(other=other)
        self._pages.write(entry.link, self._pages.read(entry.link).replace(_NEAR_COPY_SLOT, notice))


@contextmanager
def open_report(
    folder: str | os.PathLike[str], language: str | None = None, min_length: int | None = None
) -> Iterator[Report]:
    """A report that appears in `folder`, whole, when the block ends.

    Without a `language`, each essay's page is in its own, and the class page in the commonest.
    """
    code = language and get_language(language).code
    with writing_pages(folder, "report") as draft:
        report = Report(draft, code, min_length)
        yield report
        report.finish()
