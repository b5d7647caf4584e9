"""The map of an argument: an indented tree with a row for each part, so that it keeps one width."""

from collections import defaultdict
from dataclasses import dataclass, field

from aes.core.argument import Relation
from aes.report.outline import Outline, Part

_DEEPEST_INDENT = 4
_EXCERPT = 84
"""In columns."""


@dataclass(frozen=True)
class Box:
    part: Part
    excerpt: str
    link: Relation | None
    """To the part that it serves."""
    sideways: list[Relation]
    """From earlier parts."""
    children: list["Box"] = field(default_factory=list)


def lay_out(outline: Outline) -> list[Box]:
    """The thesis's tree, then whatever serves no thesis. Greetings and the like are left out."""
    arriving = defaultdict(list)
    for relation in outline.sideways:
        arriving[relation.target].append(relation)
    linked = {end for relation in outline.sideways for end in (relation.source, relation.target)}
    roots = [
        part
        for number, part in outline.parts.items()
        if number not in outline.links
        and (part.label != "other" or outline.children[number] or number in linked)
    ]
    trees: list[Box] = []
    rows_at = {0: trees}
    for root in sorted(roots, key=lambda part: part.family != "thesis"):
        for part, depth in outline.below(root):
            excerpt = outline.excerpt(part.start, part.end, _EXCERPT)
            box = Box(part, excerpt, outline.links.get(part.number), arriving[part.number])
            rows_at[min(depth, _DEEPEST_INDENT)].append(box)
            rows_at[depth + 1] = box.children if depth < _DEEPEST_INDENT else []
    return trees
