"""The paragraphs of a PDF, found from where its lines lie, without page numbers and running heads."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from aes.errors import AesError
from aes.paragraphs import WIDE, is_finished, unwrap
from aes.reading.limits import MOST_PAGES, check_length

_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
"""PDFium puts one of those two marks in place of a hyphen at a line's end, and the line end with it."""
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|第)?\s*\d{1,3}\s*页?(?:\s*(?:of|/|，|,)?\s*共?\s*\d{1,3}\s*页?)?|\d{1,3}\W*page)\W*",
    re.I,
)
_MARGIN_LINES = 3
_FEWEST_CHARACTERS_BESIDE_A_SCAN = 100


@dataclass(frozen=True)
class _Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_word: float
    """Its width."""
    page: int


def pdf_text(data: bytes) -> str:
    from pypdfium2 import PdfDocument

    pages: list[list[_Line]] = []
    with PdfDocument(data) as document:
        if len(document) > MOST_PAGES:
            raise AesError(f"It is over the limit of {MOST_PAGES} pages. Give each essay its own file.")
        characters = 0
        for number, page in enumerate(document):
            text = page.get_textpage()
            check_length(characters := characters + text.count_chars())
            if text.count_chars() < _FEWEST_CHARACTERS_BESIDE_A_SCAN and _is_picture(page):
                raise AesError(f"Page {number + 1} is a scan, with no text. Type it up or run OCR on it.")
            pages.append(list(_lines(text, number)))
    lines = _without_margins(pages)
    if not lines:
        raise AesError("It has no text. If it is a scan or handwriting, type it up or run OCR on it.")
    return "\n\n".join(unwrap(paragraph) for paragraph in _paragraphs(lines))


def _is_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > 0.4 * page.get_width() * page.get_height()


def _lines(text: Any, page: int) -> Iterator[_Line]:
    from pypdfium2.raw import FPDFText_GetUnicode

    # Asked for one by one, characters keep the numbers by which their boxes are known.
    content = "".join(chr(FPDFText_GetUnicode(text.raw, n)) for n in range(text.count_chars()))
    for match in _LINE.finditer(content):
        line = re.sub("[\x02\ufffe]", "-", match[0]).rstrip()
        word = 1 if WIDE.match(line) else len(line.split(maxsplit=1)[0])
        first, word_end, last = (
            text.get_charbox(match.start() + n, True) for n in (0, word - 1, len(line) - 1)
        )
        left, bottom, _, top = first
        line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield _Line(line, left, last[2], bottom, max(top - bottom, 1), word_end[2] - left, page)


def _without_margins(pages: list[list[_Line]]) -> list[_Line]:
    def pattern(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.baseline / 4)

    by_height = (sorted(page, key=lambda line: line.baseline) for page in pages)
    outer = {line for page in by_height for line in page[:_MARGIN_LINES] + page[-_MARGIN_LINES:]}
    recurrences = Counter(map(pattern, outer))
    running = {line for line in outer if recurrences[pattern(line)] > 1 or _PAGE_NUMBER.fullmatch(line.text)}
    return [line for page in pages for line in page if line not in running]


def _paragraphs(lines: list[_Line]) -> Iterator[list[str]]:
    """A paragraph starts after extra space or at an indent; failing those, after a line that ends early."""
    pairs = list(pairwise(lines))
    width_by_size = [line.right for line in lines if not is_finished(line.text)] or [
        max(x.right for x in lines)
    ]
    margin = max(width_by_size)

    def room(line: _Line, following: _Line) -> float:
        """What would be left of the line, in its own heights, had the next word been put on it."""
        return (margin - line.right - following.first_word) / line.size

    drops = sorted(a.baseline - b.baseline for a, b in pairs if a.page == b.page and room(a, b) < 1)
    spacing = drops[len(drops) // 2] if drops else 0.0
    paragraph = [lines[0].text]
    for line, following in pairs:
        spaced = line.page == following.page and line.baseline - following.baseline > spacing + line.size / 4
        indented = following.left - line.left > line.size * 0.8
        ends_early = room(line, following) > (1 if is_finished(line.text) else 4)
        runs_on = following.text[0].islower() and not is_finished(line.text)
        if (spaced or indented or ends_early) and not runs_on:
            yield paragraph
            paragraph = []
        paragraph.append(following.text)
    yield paragraph
