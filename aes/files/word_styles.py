"""How a run of a .docx looks, from its own properties and the styles that it inherits."""

from collections.abc import Iterable, Iterator
from typing import Any

from aes.files.appearance import BLACK, WHITE, Appearance, Colour, blend, hex_colour

_HIGHLIGHTS = {"white": WHITE, "black": BLACK}
_OTHER_HIGHLIGHT: Colour = (1, 0.5, 0)
_THEME_COLOURS = {"background1": WHITE, "light1": WHITE, "bg1": WHITE, "lt1": WHITE, "tx1": BLACK}
_WHOLE = 100_000
"""Drawing properties count in thousandths of a percent."""


class Styles:
    def __init__(self, part: Any) -> None:
        self._by_id = {style.get("styleId"): style for style in part.iterfind("style")}
        self._defaults = part.findall("docDefaults/rPrDefault/rPr")
        paragraph_styles = part.iterfind("style[@type='paragraph']")
        defaults = (
            style.get("styleId") for style in paragraph_styles if style.get("default") in ("1", "true")
        )
        self._normal = next(defaults, None)

    def paragraph_properties(self, paragraph: Any) -> list[Any]:
        """Its own first, then those of its styles."""
        return paragraph.findall("pPr") + self.inherited(self._paragraph_style(paragraph), "pPr")

    def inherited(self, style_id: str | None, path: str) -> list[Any]:
        """What a style and those that it is based on hold at this path, the nearest first."""
        return [found for style in self._lineage(style_id) for found in style.iterfind(path)]

    def appearance(
        self, own: Any, paragraph: Any, table_style: str | None, behind: Colour | None
    ) -> Appearance:
        """That of a run, or a paragraph's mark, whose own properties are the element `own`, if any."""
        direct = [] if own is None else [own]
        layers = [
            self.inherited(value(first(direct, "rStyle")), "rPr"),
            self.inherited(self._paragraph_style(paragraph), "rPr"),
            self.inherited(table_style, "rPr"),
            self._defaults,
        ]
        properties = direct + [each for layer in layers for each in layer]
        if (vanish := first(direct, "vanish")) is not None:
            is_hidden = is_on(vanish)
        else:  # Each kind of style switches it, so that two cancel.
            is_hidden = sum(is_on(first(layer, "vanish")) for layer in layers) % 2 == 1
        background = shaded(first(properties, "shd"), behind)
        if (highlight := value(first(properties, "highlight"))) not in (None, "none"):
            background = _HIGHLIGHTS.get(highlight, _OTHER_HIGHLIGHT)
        width = min(_number(first(properties, "w"), 100) / 100, 1)
        size = _number(first(properties, "sz"), 20) / 2 * min(2 * width, 1)
        return Appearance(is_hidden, size, _ink(properties, background), background)

    def _paragraph_style(self, paragraph: Any) -> str | None:
        return value(paragraph.find("pPr/pStyle")) or self._normal

    def _lineage(self, style_id: str | None) -> Iterator[Any]:
        seen = set()
        while style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield (style := self._by_id[style_id])
            style_id = value(style.find("basedOn"))


def first(properties: Iterable[Any], path: str) -> Any:
    return next((found for each in properties for found in each.iterfind(path)), None)


def value(element: Any) -> str | None:
    return None if element is None else element.get("val")


def is_on(switch: Any) -> bool:
    return switch is not None and value(switch) not in ("0", "false", "off")


def shaded(shading: Any, behind: Colour | None) -> Colour | None:
    """The background under a `shd` element, if there is one."""
    if shading is None or value(shading) == "nil":
        return behind
    fill, pattern = hex_colour(shading.get("fill")) or behind, value(shading) or "clear"
    ink = hex_colour(shading.get("color")) or BLACK
    if pattern.startswith("pct"):
        return blend(ink, fill or WHITE, int(pattern[3:]) / 100)
    return {"clear": fill, "solid": ink}.get(pattern)


def filled(fill: Any) -> Colour | None:
    """The colour of a drawing's `solidFill`, or None if it takes more than its name to know it."""
    colour = fill.find("*")
    if colour is None or colour.find("lumMod") is not None:
        return None
    return hex_colour(value(colour)) or _THEME_COLOURS.get(colour.get("val"))


def _ink(properties: list[Any], background: Colour | None) -> Colour | None:
    colour = None
    if (named := first(properties, "color")) is not None:
        from_theme = None if named.get("themeShade") else _THEME_COLOURS.get(named.get("themeColor"))
        colour = from_theme or hex_colour(value(named))
    if (fill := first(properties, "textFill")) is None or first(
        properties, "textOutline/solidFill"
    ) is not None:
        return colour
    if fill.find("noFill") is not None:
        return background
    if (solid := fill.find("solidFill")) is None:
        return None
    transparency = _number(solid.find("*/alpha"), 0) / _WHOLE
    return blend(filled(solid) or colour or BLACK, background or WHITE, 1 - transparency)


def _number(element: Any, default: float) -> float:
    written = value(element) or str(default)
    # A size is in half points unless it names its unit.
    return 2 * float(written[:-2]) if written.endswith("pt") else float(written.removesuffix("%"))
