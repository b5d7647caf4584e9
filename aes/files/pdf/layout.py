"""Paragraphs, found from where lines lie, without page numbers, line numbers and running heads."""

import math
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from aes.files.pdf.characters import Page
from aes.files.pdf.lines import Line, page_lines
from aes.languages.paragraphs import is_finished, unwrap

_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|p\.|第)?\s*\d{1,3}\s*页?(?:\s*(?:of|/|，|,)?\s*共?\s*\d{1,3}\s*页?)?|\d{1,3}\W*page)\W*",
    re.I,
)
_OUTER_LINES = 3
_EDGE = 60
"""In points: heads and feet lie this near the top and bottom of a page."""
_NARROWEST_COLUMN = 8
"""In font sizes."""
_MOST_COLUMNS = 4
_LEAST_SHARE_OF_A_COLUMN = 0.1


class _Margins(NamedTuple):
    left: float
    right: float


def paragraphs(pages: Sequence[Page]) -> list[str]:
    by_page = [_own_lines(page_lines(page.characters, n), page.height) for n, page in enumerate(pages)]
    lines = _without_running_lines(by_page, _line_numbers([line for page in by_page for line in page]))
    if not lines:
        return []
    edges = _column_edges(lines)
    lines = _column_by_column(lines, edges)
    return [unwrap(paragraph) for paragraph in _paragraphs(lines, _margins(lines, edges))]


def _own_lines(lines: list[Line], height: float) -> list[Line]:
    """A page's lines without its number. A head or foot may be drawn at any time; it is put in its place."""
    heights = sorted(line.baseline for line in lines)
    outermost = heights[:1] + heights[-1:]

    def zone(line: Line) -> int:
        return -1 if line.baseline > height - _EDGE else int(line.baseline < _EDGE)

    def is_numbered(line: Line) -> bool:
        number = rf"(?:^|\s){line.page + 1}(?:\s*(?:/|of)\s*\d+)?$"
        return bool(zone(line) and line.baseline in outermost and re.search(number, line.text))

    return sorted((line for line in lines if not is_numbered(line)), key=zone)


def _line_numbers(lines: list[Line]) -> dict[Line, int]:
    """The lines that start with their number, and how many digits it has."""
    numbers = {
        line: digits[0] for line in lines if (digits := re.match("[0-9]{1,4}(?![0-9.,)、])", line.text))
    }
    if len(numbers) < 0.7 * len(lines):  # Only every fifth line may have one, or the numbers stand apart.
        numbers = {line: n for line, n in numbers.items() if line.text == n or len(n) in line.gaps(0.7)}
    steps = Counter(int(later) - int(earlier) for earlier, later in pairwise(numbers.values()))
    is_counting = len(numbers) > 2 and 2 * max(steps[1], steps[2], steps[5], steps[10]) >= len(numbers)
    return {line: len(number) for line, number in numbers.items()} if is_counting else {}


def _without_running_lines(pages: list[list[Line]], numbered: dict[Line, int]) -> list[Line]:
    def pattern(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.baseline / 4)

    def unnumbered(page: list[Line]) -> list[Line]:
        rests = ((line.characters[numbered.get(line, 0) :], line.page) for line in page)
        return [Line(characters, number) for characters, number in rests if characters]

    pages = list(map(unnumbered, pages))
    by_height = (sorted(page, key=lambda line: line.baseline) for page in pages)
    outer = {line for page in by_height for line in page[:_OUTER_LINES] + page[-_OUTER_LINES:]}
    recurrences = Counter(map(pattern, outer))
    running = {line for line in outer if recurrences[pattern(line)] > 1 or _PAGE_NUMBER.fullmatch(line.text)}
    return [line for page in pages for line in page if line not in running]


def _gutters(line: Line) -> list[int]:
    """Where the line may pass from one column to the next. Squared paper has a gap after every character."""
    gaps = line.gaps(1)
    return gaps if len(gaps) < _MOST_COLUMNS else []


def _column_edges(lines: list[Line]) -> list[float]:
    """Where the second and later columns start: many lines start there, and few run across."""
    starts = Counter(round(line.characters[n].left) for line in lines for n in (0, *_gutters(line)))
    size = median_low(line.size for line in lines)
    edges = [min(starts) - size]
    for start, count in sorted(starts.items()):
        if (
            count < max(3, _LEAST_SHARE_OF_A_COLUMN * len(lines))
            or start < edges[-1] + _NARROWEST_COLUMN * size
        ):
            continue
        before = [line for line in lines if line.left < start - size]
        across = sum(
            any(start - size < each.left < start - size / 4 for each in line.characters) for line in before
        )
        if len(before) - across > max(across, 2):
            edges.append(start - size / 4)
    return edges[1:]


def _column_by_column(lines: list[Line], edges: list[float]) -> list[Line]:
    """Some programs draw a page row by row, across its columns."""
    pieces = []
    for line in lines:
        columns = [bisect(edges, character.left) for character in line.characters]
        cuts = [0, *(n for n in _gutters(line) if columns[n] != columns[n - 1]), len(columns)]
        pieces += [Line(line.characters[start:end], line.page) for start, end in pairwise(cuts)]
    if len(pieces) - len(lines) < 3:
        return lines
    return sorted(pieces, key=lambda line: (line.page, bisect(edges, line.left)))


def _margins(lines: list[Line], edges: list[float]) -> dict[Line, _Margins]:
    columns: dict[tuple[int, int], list[Line]] = defaultdict(list)
    for line in lines:
        columns[bisect(edges, line.left), bisect(edges, line.right)].append(line)
    margins: dict[Line, _Margins] = {}
    for column in columns.values():
        rights = sorted(line.right for line in column)
        right = rights[-1 - len(column) // 10]  # An odd line runs into the margin.
        margins |= dict.fromkeys(column, _Margins(min(line.left for line in column), right))
    return margins


def _paragraphs(lines: list[Line], margins: dict[Line, _Margins]) -> Iterator[list[str]]:
    """A paragraph starts after extra space, at an indent, or after a line that ends early."""

    def room(line: Line, following: Line) -> float:
        """What would be left of the line, in its own heights, had the next word been put on it."""
        word = following.first_word[-1].right - following.left
        return (margins[line].right - line.right - word) / line.size

    def drop(line: Line, following: Line) -> float:
        return line.baseline - following.baseline if line.page == following.page else 0

    def indent(line: Line) -> float:
        return line.left - margins[line].left

    drops = [drop(*pair) for pair in pairwise(lines) if drop(*pair) > 0 and room(*pair) < 1]
    spacing = median_low(drops or [math.inf])
    usual_size = median_low(line.size for line in lines)
    paragraph = [lines[0].text]
    for line, following in pairwise(lines):
        spare, (left, right) = room(line, following), margins[following]
        is_indented = (
            0.8 * line.size < indent(following) - (0 if spare > 0 else indent(line)) < (right - left) / 2
        )
        # A heading's lines are further apart than those of the text.
        scale = max(following.size / usual_size, 1)
        is_spaced = drop(line, following) > spacing * scale + line.size / 4
        if is_spaced or is_indented or spare > (0.5 if is_finished(line.text) else 4):
            yield paragraph
            paragraph = []
        paragraph.append(following.text)
    yield paragraph
