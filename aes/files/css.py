"""The part of CSS that decides whether text can be seen."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

from aes.files.appearance import WHITE, Appearance, Colour, blend

Style = Mapping[str, list[Any]]
"""The tokens of each property's value."""
_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "rem": 12}
_FAR_OFF_THE_PAGE = -500
"""In points."""
_SHRINKING = ("transform", "clip", "clip-path")
_NO_AREA = re.compile(
    r"(?:scale[xy]?|circle)\(0(?:px|%)?[,)]|inset\((?:[5-9]\d|100)%\)|rect\((?:[01](?:px)?[, ]*){4}\)", re.I
)
_FAINTEST_OPACITY = 0.1


class StyleSheets:
    """A page's own style sheets. Linked ones are never fetched."""

    def __init__(self, sheets: Iterable[str]) -> None:
        self._matcher = cssselect2.Matcher()
        for sheet in sheets:
            self._add(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True))

    def _add(self, rules: list[Any]) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                with suppress(cssselect2.SelectorError):  # A browser skips such a rule too.
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        self._matcher.add_selector(selector, _declarations(rule.content))
            elif _is_for_the_screen(rule):
                self._add(tinycss2.parse_rule_list(rule.content))

    def style(self, element: cssselect2.ElementWrapper, defaults: str) -> Style:
        """An element's own properties, after the cascade. `defaults` are declarations that rank lowest."""
        declarations = _declarations(defaults)
        for _specificity, _order, pseudo_element, matched in self._matcher.match(element):
            declarations += [] if pseudo_element else matched
        declarations += _declarations(element.etree_element.get("style", ""))
        declarations.sort(key=lambda declaration: declaration.important)
        shorthands = {"background-color": "background", "font": "font-size"}
        return {
            shorthands.get(declaration.lower_name, declaration.lower_name): [
                token for token in declaration.value if token.type != "whitespace"
            ]
            for declaration in declarations
        }


def _is_for_the_screen(rule: Any) -> bool:
    is_media = rule.type == "at-rule" and rule.lower_at_keyword == "media" and bool(rule.content)
    return is_media and tinycss2.serialize(rule.prelude).strip().lower() in ("all", "screen")


def _declarations(source: Any) -> list[Any]:
    parsed = tinycss2.parse_blocks_contents(source, skip_comments=True)
    return [each for each in parsed if each.type == "declaration"]


def keyword(style: Style, name: str) -> str:
    """A property's value if it is a word, such as "none", and otherwise nothing."""
    return next((token.lower_value for token in style.get(name, ()) if token.type == "ident"), "")


def styled(parent: Appearance, style: Style) -> Appearance:
    """The appearance of an element that has this style."""
    background = parent.background
    if fill := _colour(style.get("background", ()), parent.background or WHITE):
        background = fill
    if any(map(_is_picture, [*style.get("background", ()), *style.get("background-image", ())])):
        background = None
    ink = style.get("-webkit-text-fill-color", []) or style.get("color", [])
    size = _length(style, "font-size", parent.size)
    if keyword(style, "font-size").endswith(("small", "medium", "large", "initial")) and size is None:
        size = Appearance().size
    return replace(
        parent,
        is_hidden=parent.is_hidden or _hides(style),
        size=parent.size if size is None else size,
        colour=_colour(ink, background or WHITE) or parent.colour,
        background=background,
    )


def _hides(style: Style) -> bool:
    def is_below(limit: float, *names: str) -> bool:
        lengths = (_length(style, name, Appearance().size) for name in names)
        return any(length is not None and length < limit for length in lengths)

    opacities = (
        token.value / (100 if token.type == "percentage" else 1)
        for token in style.get("opacity", ())
        if token.type in ("number", "percentage")
    )
    is_clipped = keyword(style, "overflow") in ("hidden", "clip")
    return (
        keyword(style, "display") == "none"
        or keyword(style, "visibility") in ("hidden", "collapse")
        or keyword(style, "mso-hide") == "all"
        or any(_NO_AREA.search(tinycss2.serialize(style.get(name, ()))) for name in _SHRINKING)
        or any(opacity <= _FAINTEST_OPACITY for opacity in opacities)
        or is_below(_FAR_OFF_THE_PAGE, "left", "top", "text-indent", "margin-left", "margin-top")
        or (is_clipped and is_below(1, "width", "height", "max-width", "max-height"))
    )


def _length(style: Style, name: str, font_size: float) -> float | None:
    """The first length in a property's value, in points."""
    for token in style.get(name, ()):
        if token.type == "dimension" and token.lower_unit in (units := _POINTS | {"em": font_size}):
            return token.value * units[token.lower_unit]
        if token.type == "percentage":
            return token.value / 100 * font_size
        if token.type == "number" and token.value == 0:
            return 0
    return None


def _colour(tokens: Iterable[Any], behind: Colour) -> Colour | None:
    for token in tokens:
        colour = parse_color(token)
        if colour is not None and not isinstance(colour, str) and colour.space in ("srgb", "hsl", "hwb"):
            red, green, blue = (part or 0 for part in colour.to("srgb").coordinates)
            return blend((red, green, blue), behind, colour.alpha)
    return None


def _is_picture(token: Any) -> bool:
    return token.type == "url" or (
        token.type == "function" and token.lower_name.endswith(("url", "gradient"))
    )
