"""A page's characters in lines, without footnotes and their marks."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from aes.files.pdf.characters import Character
from aes.languages.characters import RADICALS, WIDE, plain_letters

_NOTE_MARK = re.compile(r"[\d*†‡\[\],①-⑳]")
_SPACE = 0.2
"""Lengths here are in font sizes."""
_DROP_CAP = 1.8
_MOST_LINES_BACK = 100


class Line:
    def __init__(self, characters: Sequence[Character], page: int) -> None:
        self.characters, self.page = characters, page
        self.left, self.right = characters[0].left, max(character.right for character in characters)
        self.baseline = median_low(character.baseline for character in characters)
        self.size = median_low(character.size for character in characters)

    @cached_property
    def text(self) -> str:
        """Surrogate pairs are joined, and characters replace the radicals that share their glyphs."""
        spaced = (" " * _are_apart(*pair) + pair[1].text for pair in pairwise(self.characters))
        text = self.characters[0].text + "".join(spaced)
        paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return plain_letters(paired).translate(RADICALS)

    @cached_property
    def first_word(self) -> Sequence[Character]:
        return self.characters[: 1 if WIDE.match(self.text) else len(self.text.split(maxsplit=1)[0])]

    def gaps(self, least: float) -> list[int]:
        """The positions of the characters that follow a gap of at least this many font sizes."""
        pairs = enumerate(pairwise(self.characters), 1)
        return [n for n, (before, after) in pairs if after.left - before.right >= least * self.size]


def page_lines(characters: Sequence[Character], page: int) -> list[Line]:
    lines = _with_drop_caps(_joined([Line(run, page) for run in _runs(characters)]))
    marks = {line: [each for each in line.characters if _is_note_mark(each, line)] for line in lines}
    cited = [line for line in lines if set(marks[line]) - set(line.first_word)]
    if cited:
        numbers = tuple({mark.text for line in cited for mark in marks[line] if mark.text != ","})
        lines = _without_footnotes(lines, numbers, cited[0].size)
    return [Line([each for each in line.characters if each not in marks[line]], page) for line in lines]


def _runs(characters: Sequence[Character]) -> Iterator[list[Character]]:
    run: list[Character] = []
    for character in characters:
        if run and not _continues(run[-1], character):
            yield run
            run = []
        run.append(character)
    if run:
        yield run


def _joined(pieces: list[Line]) -> list[Line]:
    """What is set in another font, such as the quotation marks in Chinese, may be drawn after its line."""
    lines: list[Line] = []
    for piece in pieces:
        level = (n for n in reversed(range(len(lines))[-_MOST_LINES_BACK:]) if _touches(lines[n], piece))
        if not (touched := list(level)):
            lines.append(piece)
            continue
        characters = [each for n in touched for each in lines[n].characters] + list(piece.characters)
        for n in touched[:-1]:
            del lines[n]
        lines[touched[-1]] = Line(sorted(characters, key=lambda character: character.left), piece.page)
    return lines


def _touches(one: Line, other: Line) -> bool:
    size = min(one.size, other.size)
    is_level = (
        abs(one.baseline - other.baseline) < 0.3 * size and max(one.size, other.size) < _DROP_CAP * size
    )
    return is_level and max(one.left, other.left) - min(one.right, other.right) < 0.6 * size


def _continues(before: Character, after: Character) -> bool:
    size = max(before.size, after.size)
    is_drop_cap = size > _DROP_CAP * min(before.size, after.size) and before.text.isalpha()
    if is_drop_cap and after.text.isalpha():
        size = min(before.size, after.size)
    return abs(before.baseline - after.baseline) < 0.7 * size and after.left > before.left - size / 2


def _with_drop_caps(lines: list[Line]) -> list[Line]:
    """A large letter beside the first lines of a paragraph starts the highest of them."""
    for cap in [line for line in lines if len(line.characters) == 1 and line.text.isalpha()]:
        beside = [
            line
            for line in lines
            if cap.size > _DROP_CAP * line.size
            and -line.size / 2 < line.baseline - cap.baseline < 0.8 * cap.size
            and cap.left < line.left < cap.right + 2 * line.size
        ]
        if beside:
            top = max(beside, key=lambda line: line.baseline)
            start, *rest = top.characters
            letter = start._replace(text=cap.text, right=start.left)
            whole = Line([letter, start._replace(is_spaced=False), *rest], top.page)
            lines = [whole if line is top else line for line in lines if line is not cap]
    return lines


def _are_apart(before: Character, after: Character) -> bool:
    gap = (after.left - before.right) / after.size
    pair = before.text + after.text
    # Squared paper and justified lines spread Chinese, and its punctuation needs no space.
    if WIDE.search(pair) and not re.search("[A-Za-z0-9]", pair):
        return gap > 1.5
    return after.is_spaced or gap > _SPACE


def _is_note_mark(character: Character, line: Line) -> bool:
    is_raised = character.baseline - line.baseline > 0.2 * line.size and character.size < 0.9 * line.size
    return is_raised and _NOTE_MARK.match(character.text) is not None


def _without_footnotes(lines: list[Line], marks: tuple[str, ...], usual_size: float) -> list[Line]:
    """Footnotes are small, start with a mark, and have none of the essay below them."""
    body = [line.baseline for line in lines if line.size > 0.95 * usual_size and len(line.text) > 20]
    below = [
        line for line in lines if line.baseline < min(body, default=0) and line.size <= 0.95 * usual_size
    ]
    top = max((line.baseline for line in below if line.text.startswith(marks)), default=None)
    return [line for line in lines if top is None or line not in below or line.baseline > top]
