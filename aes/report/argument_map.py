"""Where everything in the map of an argument goes. templates/map.svg draws it.

The map is an indented tree, a row for each part, so that it keeps one width however long the essay is.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from aes.core.argument import Relation
from aes.core.display import shorten
from aes.report.outline import Outline, Part

WIDTH = 400
BOX_HEIGHT = 41
_ROW_HEIGHT = 50
_GAP_BETWEEN_TREES = 12
_INDENT = 22
_DEEPEST_INDENT = 4
_LANE_WIDTH = 19
_MOST_LANES = 3
_PADDING = 18
_LETTER_WIDTH = 6.3
"""Of the excerpts' font, on average. A Chinese character takes two."""


@dataclass(frozen=True)
class Box:
    part: Part
    x: int
    y: int
    width: int
    excerpt: str


@dataclass(frozen=True)
class Arc:
    """A sideways relation, drawn to the right of the boxes."""

    relation: Relation
    x: int
    source: Box
    target: Box


@dataclass(frozen=True)
class ArgumentMap:
    boxes: dict[int, Box]
    """By the part's number, top first."""
    arcs: list[Arc]
    height: int
    width: int = WIDTH
    box_height: int = BOX_HEIGHT


def lay_out(outline: Outline) -> ArgumentMap:
    """The thesis's tree, then whatever serves no thesis. Greetings and the like are left out."""
    rows = list(_rows(outline))
    row_of = {part.number: row for row, (part, _) in enumerate(rows)}
    lanes = _lanes(outline.sideways, row_of)
    right = WIDTH - 2 - _LANE_WIDTH * max(lanes.values(), default=0)
    boxes, y = {}, 2
    for row, (part, depth) in enumerate(rows):
        y += _GAP_BETWEEN_TREES if row and not depth else 0
        x = 2 + _INDENT * min(depth, _DEEPEST_INDENT)
        room = int((right - x - _PADDING) / _LETTER_WIDTH)
        boxes[part.number] = Box(part, x, y, right - x, shorten(outline.quote(part.start, part.end), room))
        y += _ROW_HEIGHT
    arcs = [
        Arc(relation, right + _LANE_WIDTH * lane - 6, boxes[relation.source], boxes[relation.target])
        for relation, lane in lanes.items()
    ]
    return ArgumentMap(boxes, arcs, y)


def _rows(outline: Outline) -> Iterator[tuple[Part, int]]:
    linked = {end for relation in outline.sideways for end in (relation.source, relation.target)}
    roots = [
        part
        for number, part in outline.parts.items()
        if number not in outline.links
        and (part.label != "other" or outline.children[number] or number in linked)
    ]
    for root in sorted(roots, key=lambda part: part.family != "thesis"):
        yield from outline.below(root)


def _lanes(relations: list[Relation], row_of: dict[int, int]) -> dict[Relation, int]:
    """Short arcs take the inner lanes, and arcs that pass the same rows take different ones."""
    rows = {r: range(*sorted((row_of[r.source], row_of[r.target]))) for r in relations}
    taken: dict[int, set[int]] = {lane: set() for lane in range(1, _MOST_LANES + 1)}
    lanes = {}
    for relation in sorted(rows, key=lambda relation: len(rows[relation])):
        lane = next((lane for lane in taken if taken[lane].isdisjoint(rows[relation])), _MOST_LANES)
        taken[lane].update(rows[relation])
        lanes[relation] = lane
    return lanes
