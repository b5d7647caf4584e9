"""A tree as SVG, a line for each branch. Labels stay text, so the reader's own fonts show any script."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from aes.core import display
from aes.rules.phrasing import Phrasing
from aes.rules.rule import RuleTree

_ROW, _INDENT, _FONT = 24, 22, 13
_RESULT_WIDTH, _BAR_WIDTH = 290, 80
_COLUMN = 0.54 * _FONT
"""The width of a Latin letter. It is generous, since the font is the reader's."""
_NARROWEST = 700
_INK, _LINE, _WASH, _ACCENT = "#1c2430", "#8792a2", "#edf1f6", "#1f5fa8"


def draw_tree(tree: RuleTree, say: Phrasing) -> str:
    """Each leaf's line ends with its grade, its rule's number, and its support as a number and a bar."""
    lines = list(_lines(tree, say, 0, 0, say("all_essays")))
    rules = {rule.leaf: rule for rule in tree.rules}
    largest = max(rule.support for rule in tree.rules)
    results = max(_left(depth) + round(_COLUMN * display.width(label)) for _, depth, label in lines) + _INDENT
    width, height = results + _RESULT_WIDTH + _BAR_WIDTH, _ROW * len(lines)
    svg = Element(
        "svg",
        {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}", "fill": _INK},
        width=str(width),
        style=f"font: {_FONT}px system-ui, sans-serif; dominant-baseline: central; "
        f"min-width: {min(width, _NARROWEST)}px",
    )

    def add(tag: str, text: str = "", **attributes: object) -> None:
        SubElement(svg, tag, {name: str(value) for name, value in attributes.items()}).text = text

    parents: dict[int, int] = {}
    for row, (node, depth, label) in enumerate(lines):
        x, y = _left(depth), row * _ROW + _ROW // 2
        parents[depth] = y
        if rule := rules.get(node):
            add("rect", x=x - 4, y=y - 10, width=width - x + 4, height=20, rx=3, fill=_WASH)
            grade = say("leaf_grade", grade=say.scale.format(rule.grade))
            add("text", grade, x=results, y=y, style="font-weight: bold")
            add("text", say("leaf_rule", rule=rule.number, essays=rule.support), x=results + 130, y=y)
            bar = round((_BAR_WIDTH - 6) * rule.support / largest, 1)
            add("rect", x=width - _BAR_WIDTH, y=y - 4, width=bar, height=8, fill=_ACCENT)
        if depth:
            add(
                "path",
                d=f"M{x - _INDENT + 6} {parents[depth - 1] + 9}V{y}H{x - 5}",
                fill="none",
                stroke=_LINE,
            )
        add("text", label, x=x, y=y)
    return tostring(svg, encoding="unicode")


def _lines(
    tree: RuleTree, say: Phrasing, node: int, depth: int, label: str
) -> Iterator[tuple[int, int, str]]:
    yield node, depth, label
    for child, condition in tree.branches(node):
        yield from _lines(tree, say, child, depth + 1, say.condition(condition))


def _left(depth: int) -> int:
    return 4 + depth * _INDENT
