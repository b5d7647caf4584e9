"""The paragraphs of a PDF, found from where its lines lie, without page numbers and running heads."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import Any

from aes.core.errors import AesError
from aes.files.limits import MOST_PAGES, check_length
from aes.languages.paragraphs import WIDE, is_finished, unwrap

_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*[\x02\ufffe]?")
"""PDFium puts one of those two marks in place of a hyphen at a line's end, and the line end with it."""
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|第)?\s*\d{1,3}\s*页?(?:\s*(?:of|/|，|,)?\s*共?\s*\d{1,3}\s*页?)?|\d{1,3}\W*page)\W*",
    re.I,
)
_RADICALS = {
    code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)
} | str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰⻳", "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙龟"
)
_OUTER_LINES = 3
_EDGE = 60
"""In points: heads and feet lie this near the top and bottom of a page."""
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
            pages.append(_own_lines(list(_lines(text, number)), page.get_height()))
    lines = _without_running_lines(pages)
    if not lines:
        raise AesError("It has no text. If it is a scan or handwriting, type it up or run OCR on it.")
    return "\n\n".join(unwrap(paragraph) for paragraph in _paragraphs(lines))


def _is_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > 0.4 * page.get_width() * page.get_height()


def _lines(text: Any, page: int) -> Iterator[_Line]:
    from pypdfium2 import raw

    # Asked for one by one, characters keep the numbers by which their places are known.
    content = "".join(chr(raw.FPDFText_GetUnicode(text.raw, n)) for n in range(text.count_chars()))
    left, baseline, matrix = c_double(), c_double(), raw.FS_MATRIX()
    for match in _LINE.finditer(content):
        line, first = re.sub("[\x02\ufffe]", "-", match[0]).rstrip(), match.start()
        word = 1 if WIDE.match(line) else len(line.split(maxsplit=1)[0])
        word_end, right = (
            text.get_charbox(first + length - 1, loose=True)[2] for length in (word, len(line))
        )
        raw.FPDFText_GetCharOrigin(text.raw, first, left, baseline)
        raw.FPDFText_GetMatrix(text.raw, first, matrix)
        size = raw.FPDFText_GetFontSize(text.raw, first) * math.hypot(matrix.c, matrix.d)
        yield _Line(
            _as_typed(line), left.value, right, baseline.value, max(size, 1), word_end - left.value, page
        )


def _as_typed(line: str) -> str:
    """Surrogate pairs joined, and characters in place of the radicals that share their glyphs."""
    line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return line.translate(_RADICALS)


def _own_lines(lines: list[_Line], height: float) -> list[_Line]:
    """A page's lines without its number. A head or foot may be drawn at any time; it is put in its place."""
    heights = sorted(line.baseline for line in lines)
    outermost = heights[:1] + heights[-1:]

    def zone(line: _Line) -> int:
        return -1 if line.baseline > height - _EDGE else int(line.baseline < _EDGE)

    def is_numbered(line: _Line) -> bool:
        number = rf"(?:^|\s){line.page + 1}(?:\s*(?:/|of)\s*\d+)?$"
        return bool(zone(line) and line.baseline in outermost and re.search(number, line.text))

    return sorted((line for line in lines if not is_numbered(line)), key=zone)


def _without_running_lines(pages: list[list[_Line]]) -> list[_Line]:
    def pattern(line: _Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.baseline / 4)

    by_height = (sorted(page, key=lambda line: line.baseline) for page in pages)
    outer = {line for page in by_height for line in page[:_OUTER_LINES] + page[-_OUTER_LINES:]}
    recurrences = Counter(map(pattern, outer))
    running = {line for line in outer if recurrences[pattern(line)] > 1 or _PAGE_NUMBER.fullmatch(line.text)}
    return [line for page in pages for line in page if line not in running]


def _paragraphs(lines: list[_Line]) -> Iterator[list[str]]:
    """A paragraph starts after extra space, at an indent, or after a line that ends early."""
    left = min(line.left for line in lines)
    right = sorted(line.right for line in lines)[-1 - len(lines) // 10]  # An odd line runs into the margin.
    middle = (left + right) / 2
    in_columns = 3 * sum(line.left > middle for line in lines) > len(lines)
    gutter = max((line.right for line in lines if line.right < middle), default=right)

    def room(line: _Line, following: _Line) -> float:
        """What would be left of the line, in its own heights, had the next word been put on it."""
        margin = gutter if in_columns and line.right < middle else right
        return (margin - line.right - following.first_word) / line.size

    drops = [a.baseline - b.baseline for a, b in pairwise(lines) if a.page == b.page and room(a, b) < 1]
    spacing = median_low(drops or [math.inf])
    paragraph = [lines[0].text]
    for line, following in pairwise(lines):
        drop = line.baseline - following.baseline if line.page == following.page else 0
        spare, indent = room(line, following), 0.8 * line.size
        indented = indent < following.left - (left if spare > 0 else line.left) < middle - left
        if drop > spacing + line.size / 4 or indented or spare > (0.5 if is_finished(line.text) else 4):
            yield paragraph
            paragraph = []
        paragraph.append(following.text)
    yield paragraph
