"""A feedback sheet for each student, and one document that prints them all."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO

from markupsafe import Markup

from aes.files.file_names import FileNames
from aes.files.replacement import StrPath
from aes.grading.scored import Scored
from aes.languages.wording import DEFAULT_LANGUAGE, say
from aes.pages.writing import PageFolder, writing_pages
from aes.report.feedback import Feedback
from aes.report.marked_text import marked_paragraphs
from aes.report.marks import is_no_exam_mark, total_mark, trait_marks
from aes.report.outline import Outline
from aes.report.wording import templates

WHOLE_CLASS = "whole-class.html"
"""Not `index.html`, which a web server would show to any student who is given the folder's address."""


@dataclass(frozen=True)
class _Pointed:
    """A passage that a remark points at."""

    start: int
    end: int
    style: str
    sign: str


def render_sheet(scored: Scored, feedback: Feedback, marks: bool = True) -> str:
    """One student's sheet, as a whole page."""
    return _sheet_page(scored, feedback, _sheet(scored, feedback, marks))


def render_class_sheets(sheets: Iterable[tuple[Scored, Feedback]], marks: bool = True) -> str:
    """One page that prints these students' sheets, each from a new side."""
    pairs = list(sheets)
    languages = Counter(feedback.language for _, feedback in pairs)
    return "".join(_class_page((_sheet(*pair, marks) for pair in pairs), languages))


def write_sheets(sheets: Iterable[tuple[Scored, Feedback]], folder: StrPath, *, marks: bool = True) -> None:
    """Write `ID.html` for each student, and `whole-class.html`, which prints them all.

    Parameters
    ----------
    sheets : iterable of (Scored, Feedback)
        Each essay with what to say of it: `feedback_for(scored)`, perhaps edited.
    folder : path
        It appears whole, and replaces only an unedited folder of sheets.
    marks : bool
        Whether to show the mark and the criteria.

    Examples
    --------
    >>> import aes, os, tempfile
    >>> folder = os.path.join(tempfile.mkdtemp(), "feedback")
    >>> scores = aes.score_essays("examples/essays/en-01.txt")
    >>> write_sheets(((scored, aes.feedback_for(scored)) for scored in scores), folder, marks=False)
    >>> sorted(name for name in os.listdir(folder) if name.endswith(".html"))
    ['en-01.html', 'whole-class.html']
    """
    with open_sheets(folder, marks) as opened:
        for scored, feedback in sheets:
            opened.add(scored, feedback)


class Sheets:
    """Writes each sheet as it comes. A copy waits in `spool` for the document of the whole class."""

    def __init__(self, pages: PageFolder, spool: IO[str], marks: bool) -> None:
        self.folder = pages.path
        self._pages, self._spool, self._marks = pages, spool, marks
        self._names = FileNames([".html"], reserved=[WHOLE_CLASS.removesuffix(".html"), "index"])
        self._languages: Counter[str] = Counter()

    def add(self, scored: Scored, feedback: Feedback) -> None:
        sheet = _sheet(scored, feedback, self._marks)
        name = self._names.stem_for(scored.essay.id)
        self._pages.write(f"{name}.html", _sheet_page(scored, feedback, sheet))
        self._spool.write(sheet)
        self._languages[feedback.language] += 1

    def finish(self) -> None:
        self._spool.seek(0)
        self._pages.write(WHOLE_CLASS, _class_page(map(Markup, self._spool), self._languages))


@contextmanager
def open_sheets(folder: StrPath, marks: bool = True) -> Iterator[Sheets]:
    """Sheets that appear in `folder`, all together, when the block ends."""
    with (
        writing_pages(folder, "feedback") as draft,
        TemporaryFile("w+", encoding="utf-8", errors="replace") as spool,
    ):
        sheets = Sheets(draft, spool, marks)
        yield sheets
        sheets.finish()


def _sheet(scored: Scored, feedback: Feedback, marks: bool) -> Markup:
    outline, total = Outline.of_scored(scored), total_mark(scored)
    traits = trait_marks(scored)
    if "not_an_argument" in scored.flags:  # The teacher is told to mark it by hand.
        shown, traits = bool(total.given), [trait for trait in traits if trait.given]
    else:
        shown = bool(total.text)
    page = templates(feedback.language).get_template("sheet.html")
    return Markup(
        page.render(
            essay=scored.essay,
            feedback=feedback,
            total=total if marks and shown else None,
            traits=traits if marks else [],
            is_no_exam_mark=not total.given and is_no_exam_mark(scored.model),
            outline=outline,
            paragraphs=outline and marked_paragraphs(outline, _pointed(feedback), scored.analysis.slips),
            slips=dict.fromkeys(slip.kind for slip in scored.analysis.slips),
        )
    )


def _pointed(feedback: Feedback) -> list[_Pointed]:
    signs = [(target, "target", str(number)) for number, target in enumerate(feedback.targets, 1)]
    signs += [(feedback.strength, "strength", "★")] if feedback.strength else []
    passages: list[_Pointed] = []
    for remark, style, sign in signs:
        if remark.span and not any(p.start < remark.span[1] and remark.span[0] < p.end for p in passages):
            passages.append(_Pointed(*remark.span, style, sign))
    return sorted(passages, key=lambda passage: passage.start)


def _sheet_page(scored: Scored, feedback: Feedback, sheet: Markup) -> str:
    title = say(feedback.language, "feedback.sheet.title", name=scored.essay.name or scored.essay.id)
    return templates(feedback.language).get_template("sheets.html").render(title=title, sheets=[sheet])


def _class_page(sheets: Iterable[Markup], languages: Counter[str]) -> Iterator[str]:
    language = max(languages, key=languages.__getitem__, default=DEFAULT_LANGUAGE)
    title = say(language, "feedback.sheet.whole_class")
    return templates(language).get_template("sheets.html").generate(title=title, sheets=sheets)
