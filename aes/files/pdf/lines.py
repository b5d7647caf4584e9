"""A page's characters in lines, without footnotes and their marks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from aes.files.pdf.characters import Character
from aes.languages.characters import WIDE

_RADICALS = {
    code: unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)
} | str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰⻳", "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙龟"
)
_NOTE_MARK = re.compile(r"[\d*†‡\[\],①-⑳]")
_SPACE = 0.2
"""Lengths here are in font sizes."""
_DROP_CAP = 1.8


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
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_RADICALS)

    @cached_property
    def first_word(self) -> Sequence[Character]:
        return self.characters[: 1 if WIDE.match(self.text) else len(self.text.split(maxsplit=1)[0])]

    def gaps(self, least: float) -> list[int]:
        """The positions of the characters that follow a gap of at least this many font sizes."""
        pairs = enumerate(pairwise(self.characters), 1)
        return [n for n, (before, after) in pairs if after.left - before.right >= least * self.size]


def page_lines(characters: Sequence[Character], page: int) -> list[Line]:
    lines = [Line(run, page) for run in _runs(characters)]
    marks = {line: [each for each in line.characters if _is_note_mark(each, line)] for line in lines}
    cited = [line for line in lines if set(marks[line]) - set(line.first_word)]
    if cited:
        numbers = tuple({mark.text for line in cited for mark in marks[line] if mark.text != ","})
        lines = _without_footnotes(lines, numbers, cited[0].size)
    return [Line([each for each in line.characters if each not in marks[line]], page) for line in lines]


def _runs(characters: Sequence[Character]) -> Iterator[list[Character]]:
    run: list[Character] = []
    for character in characters:
        if len(run) == 1 and _is_drop_cap(run[0], character):
            place = {"left": character.left, "right": character.left, "baseline": character.baseline}
            run = [character._replace(text=run[0].text, **place)]  # type: ignore[arg-type]
            character = character._replace(is_spaced=False)
        elif run and not _continues(run[-1], character):
            yield run
            run = []
        run.append(character)
    if run:
        yield run


def _continues(before: Character, after: Character) -> bool:
    size = max(before.size, after.size)
    return abs(before.baseline - after.baseline) < 0.7 * size and after.left > before.left - 2 * size


def _is_drop_cap(letter: Character, following: Character) -> bool:
    is_beside = 0 <= following.baseline - letter.baseline < letter.size and following.left > letter.left
    return is_beside and letter.size > _DROP_CAP * following.size


def _are_apart(before: Character, after: Character) -> bool:
    if WIDE.match(before.text) and WIDE.match(after.text):  # Squared paper and justified lines spread them.
        return after.left - before.right > 1.5 * after.size
    return after.is_spaced or after.left - before.right > _SPACE * after.size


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
