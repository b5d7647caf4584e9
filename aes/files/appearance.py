"""What a person can see of formatted text. Every format is judged by the one rule here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from aes.core.errors import AesError
from aes.files.grid_paper import Cells, grid_paragraphs, is_grid_paper
from aes.files.listed import Content
from aes.languages.wording import Message

Colour = tuple[float, float, float]
"""Red, green and blue, each from 0 to 1."""
WHITE: Colour = (1, 1, 1)
BLACK: Colour = (0, 0, 0)
_LARGEST_TINY_SIZE = 4
"""In points. The small print of a contract has 6."""
_LEAST_CONTRAST = 0.13
"""In any one of red, green and blue. On white, #e0e0e0 falls short and #d9d9d9 can be read."""
_PARAGRAPH_EDGE = "\0"
FEWEST_CHARACTERS_BESIDE_A_PICTURE = 100
"""With fewer, the text is a name or a heading, and the essay is in the picture."""


@dataclass(frozen=True, slots=True)
class Appearance:
    """How a piece of text is shown."""

    is_hidden: bool = False
    size: float = 12
    """In points."""
    colour: Colour | None = None
    """None if the program picks one that can be read."""
    background: Colour | None = WHITE
    """None if it is a picture or a pattern, on which any colour may show."""

    @property
    def is_visible(self) -> bool:
        if self.is_hidden or self.size <= _LARGEST_TINY_SIZE:
            return False
        if self.colour is None or self.background is None:
            return True
        contrast = max(abs(ink - paper) for ink, paper in zip(self.colour, self.background, strict=True))
        return contrast >= _LEAST_CONTRAST


def hex_colour(digits: str | None) -> Colour | None:
    """The colour that six hexadecimal digits stand for, or None for a word such as "auto".

    >>> hex_colour("#FF0000"), hex_colour("auto")
    ((1.0, 0.0, 0.0), None)
    """
    if digits is None or not re.fullmatch("#?[0-9a-fA-F]{6}", digits):
        return None
    red, green, blue = bytes.fromhex(digits.removeprefix("#"))
    return red / 255, green / 255, blue / 255


def blend(colour: Colour, behind: Colour, opacity: float) -> Colour:
    """What a partly transparent colour looks like over another."""
    red, green, blue = (opacity * a + (1 - opacity) * b for a, b in zip(colour, behind, strict=True))
    return red, green, blue


class VisibleText:
    """Collects a document's visible text in paragraphs, and notes whether any words were hidden."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._has_hidden_words = False
        self._grid: Cells = []
        """The rows of squared paper that nothing has followed yet. It may go on in the next table."""

    def add(self, text: str, appearance: Appearance) -> None:
        if appearance.is_visible or (text.isspace() and not appearance.is_hidden):
            if text.strip():
                self._end_grid()
            self._pieces.append(text)
        elif text:
            self._has_hidden_words |= any(map(str.isalnum, text))
            if not appearance.is_hidden:
                self._pieces.append(" ")  # White letters take up room, so they still part two words.

    def end_paragraph(self) -> None:
        self._pieces.append(_PARAGRAPH_EDGE)

    @contextmanager
    def cell(self, row: list[str]) -> Iterator[None]:
        """What is added meanwhile becomes a cell of this row, for `add_table`."""
        outside = self._pieces, self._grid
        self._pieces, self._grid = [], []
        yield
        row.append(self._text())
        self._pieces, self._grid = outside

    def add_table(self, rows: Cells) -> None:
        if is_grid_paper(rows):
            self._grid = [*self._grid, *rows]
        elif rows:
            self._end_grid()
            self._add_paragraphs([cell for row in rows for cell in row])

    def content(self, has_picture: bool = False) -> Content:
        text = self._text()
        if has_picture and len(text) < FEWEST_CHARACTERS_BESIDE_A_PICTURE:
            raise AesError(Message("documents.only_a_picture"))
        return Content(text, flags=("hidden_text",) if self._has_hidden_words else ())

    def _text(self) -> str:
        self._end_grid()
        paragraphs = "".join(self._pieces).split(_PARAGRAPH_EDGE)
        return "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())

    def _end_grid(self) -> None:
        if self._grid:
            self._add_paragraphs(grid_paragraphs(self._grid))
            self._grid = []

    def _add_paragraphs(self, paragraphs: list[str]) -> None:
        self._pieces.append(_PARAGRAPH_EDGE.join(["", *paragraphs, ""]))
