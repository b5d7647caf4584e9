"""An essay's text, cut wherever its marking changes."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol, TypeVar

from aes.core.analysis import SetAside, Slip
from aes.report.outline import Outline


class Stretch(Protocol):
    """Whatever is marked: a part of the argument, or a passage that a remark points at."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


_Marked = TypeVar("_Marked", bound=Stretch)


@dataclass(frozen=True)
class Piece:
    runs: list[tuple[str, Slip | None]]
    """Its text, cut at its slips."""
    stretch: Stretch | None
    aside: SetAside | None
    opens: bool
    """Whether it is the first piece of its stretch or of its set-aside span, and so carries the label."""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)


def marked_paragraphs(
    outline: Outline,
    stretches: Sequence[Stretch],
    slips: Sequence[Slip] = (),
    set_aside: Sequence[SetAside] = (),
) -> list[list[Piece]]:
    """Every character of every paragraph, once. Being set aside outranks lying inside a stretch.

    Each sequence is in the order of the text, and has no overlaps.
    """
    edges, slip_edges = _edges([*stretches, *set_aside]), _edges(slips)
    opened: set[Stretch | None] = set()
    paragraphs = []
    for first, last in outline.paragraphs:
        pieces = []
        for start, end in _cut(first, last, edges):
            aside = _holding(set_aside, start)
            stretch = None if aside else _holding(stretches, start)
            runs = [(outline.quote(*run), _holding(slips, run[0])) for run in _cut(start, end, slip_edges)]
            pieces.append(Piece(runs, stretch, aside, (aside or stretch) not in opened))
            opened.add(aside or stretch)
        paragraphs.append(pieces)
    return paragraphs


def _edges(spans: Sequence[Stretch]) -> list[int]:
    return sorted({edge for span in spans for edge in (span.start, span.end)})


def _cut(start: int, end: int, edges: list[int]) -> list[tuple[int, int]]:
    return list(pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]))


def _holding(spans: Sequence[_Marked], offset: int) -> _Marked | None:
    position = bisect_right(spans, offset, key=lambda span: span.start) - 1
    return spans[position] if position >= 0 and offset < spans[position].end else None
