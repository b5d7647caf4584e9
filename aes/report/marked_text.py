"""An essay's text, cut wherever its marking changes."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from aes.core.analysis import SetAside
from aes.report.outline import Outline, Part

_Marked = TypeVar("_Marked", Part, SetAside)


@dataclass(frozen=True)
class Piece:
    text: str
    part: Part | None
    aside: SetAside | None
    opens: bool
    """Whether it is the first piece of its part or of its set-aside span, and so carries the label."""


def marked_paragraphs(outline: Outline) -> list[list[Piece]]:
    """Every character of every paragraph, once. Being set aside outranks lying inside a part."""
    parts = list(outline.parts.values())
    edges = sorted(
        {edge for part in parts for edge in (part.start, part.end)}
        | {edge for span in outline.set_aside for edge in (span.start, span.end)}
    )
    opened: set[Part | SetAside] = set()
    paragraphs = []
    for first, last in outline.paragraphs:
        pieces = []
        inner = edges[bisect_right(edges, first) : bisect_left(edges, last)]
        for start, end in pairwise([first, *inner, last]):
            aside = _holding(outline.set_aside, start)
            part = None if aside else _holding(parts, start)
            owner = aside or part
            pieces.append(Piece(outline.quote(start, end), part, aside, owner not in opened))
            opened.update([owner] if owner else [])
        paragraphs.append(pieces)
    return paragraphs


def _holding(spans: Sequence[_Marked], offset: int) -> _Marked | None:
    position = bisect_right(spans, offset, key=lambda span: span.start) - 1
    return spans[position] if position >= 0 and offset < spans[position].end else None
