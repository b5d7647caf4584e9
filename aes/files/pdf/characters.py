"""The characters that a person sees on a page, and where they lie when it is turned upright.

The page is drawn with and without its text. That shows what lies behind each character, and whether the
character leaves any ink: it may be covered, clipped away or off the page.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, c_uint
from typing import Any, NamedTuple

from aes.core.errors import AesError
from aes.files.appearance import FEWEST_CHARACTERS_BESIDE_A_PICTURE, WHITE, Appearance, Colour, blend
from aes.files.limits import check_length
from aes.languages.characters import WIDE
from aes.languages.wording import Message

LOST = "\ufffd"
"""Stands for a character whose meaning the file does not store."""
_LINE_END_HYPHENS = (0x2, 0xFFFE)
"""PDFium puts one of these in place of a hyphen at a line's end."""
_PIXELS = 1100
"""Along the longer side of a page."""
_FAINTEST_INK, _PRINTED = 8, 60
"""Differences in brightness, out of 255."""
_SCAN_COVERS = 0.4
_SKEW = 10
"""In degrees. The lines of a scan are never quite level."""
_WATERMARK_SIZE, _WATERMARK_BRIGHTNESS = 30, 0.45
_MOST_WORDS_IN_A_STAMP = 25


class Character(NamedTuple):
    """Lengths are in points, from the bottom left."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_spaced: bool
    """Whether a space comes before it."""


class Page(NamedTuple):
    characters: list[Character]
    height: float
    flags: list[str]


class _Glyph(NamedTuple):
    text: str
    number: int
    box: tuple[float, float, float, float]
    angle: float
    size: float
    is_spaced: bool
    ink: tuple[Colour, float] | None
    """Its colour and opacity, or None if it is not drawn at all."""
    has_font: bool


def read_page(page: Any, number: int) -> Page:
    with closing(page.get_textpage()) as text:
        check_length(text.count_chars())
        angle = _upright_angle(text)
    page.set_rotation(angle)  # PDFium orders the text as it would show the page.
    with closing(page.get_textpage()) as text:
        glyphs = list(_glyphs(text))
        picture = _Picture(page)
        glyphs = [glyph for glyph in glyphs if not picture.is_watermark(glyph)]
        seen = _seen(glyphs, picture, number)
        _, bottom, _, top = _turned(page.get_bbox(), angle)
        characters = [_placed(text, glyph, angle, bottom) for glyph in seen if _is_along(glyph.angle, angle)]
    flags = ["hidden_text"] if any(glyph.text.isalnum() for glyph in set(glyphs) - set(seen)) else []
    askew = "".join(" " * glyph.is_spaced + glyph.text for glyph in seen if not _is_along(glyph.angle, angle))
    if len({*askew.split(), *WIDE.findall(askew)}) > _MOST_WORDS_IN_A_STAMP:
        flags.append("damaged_text")
    return Page(characters, top - bottom, flags)


def _seen(glyphs: list[_Glyph], picture: "_Picture", number: int) -> list[_Glyph]:
    """Those that show, and those that OCR laid invisibly over or under the printed words of a picture."""
    seen = set(filter(picture.shows, glyphs))
    undrawn = {glyph for glyph in glyphs if glyph.ink is None}
    is_scan = picture.covered > _SCAN_COVERS and len(seen) < FEWEST_CHARACTERS_BESIDE_A_PICTURE
    if is_scan and not undrawn and len(glyphs) < FEWEST_CHARACTERS_BESIDE_A_PICTURE:
        raise AesError(Message("documents.scanned_page", page=number + 1))
    layer = set(glyphs) if is_scan else undrawn
    if picture.covered and picture.has_print_under(layer, anywhere=is_scan):
        seen |= {glyph for glyph in layer if Appearance(size=glyph.size).is_visible}
    return [glyph for glyph in glyphs if glyph in seen]


def _upright_angle(text: Any) -> int:
    """The right angle at which most of the page's text is written."""
    from pypdfium2 import raw

    matrix, angles = raw.FS_MATRIX(), Counter[float]()
    for index in range(text.count_chars()):
        if not raw.FPDFText_IsGenerated(text, index) and raw.FPDFText_GetMatrix(text, index, matrix):
            angles[_angle(matrix)] += 1

    def characters_along(upright: int) -> int:
        return sum(count for angle, count in angles.items() if _is_along(angle, upright))

    return max((0, 90, 180, 270), key=characters_along)


def _angle(matrix: Any) -> float:
    return math.degrees(math.atan2(matrix.b, matrix.a))


class _Picture:
    """A page in pixels."""

    def __init__(self, page: Any) -> None:
        from pypdfium2 import raw

        page.set_rotation(0)
        self._left, _, _, self._top = page.get_bbox()
        self._scale = _PIXELS / max(page.get_size())
        whole = self._drawn(page)
        area = 0.0
        for each in page.get_objects([raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE]):
            if each.type == raw.FPDF_PAGEOBJ_TEXT:
                raw.FPDFPageObj_SetIsActive(each, False)
            else:
                left, bottom, right, top = each.get_bounds()
                area += (right - left) * (top - bottom)
        self.covered = area / math.prod(page.get_size())
        """The share of the page that pictures take."""
        self._ground = self._drawn(page)
        self._is_blank = self._ground.min() == 255
        changed = abs(whole - self._ground) > _FAINTEST_INK
        self._inked = changed[..., 0] | changed[..., 1] | changed[..., 2]  # Far quicker than `any`.

    def shows(self, glyph: _Glyph) -> bool:
        behind = self._behind(glyph)
        if glyph.ink is None or behind is None:
            return False
        if glyph.has_font and not self._inked[self._window(glyph, 1)].any():
            return False
        colour, opacity = glyph.ink
        return Appearance(False, glyph.size, blend(colour, behind, opacity), behind).is_visible

    def is_watermark(self, glyph: _Glyph) -> bool:
        """Whether it is large, and pale on a pale ground."""
        if glyph.size < _WATERMARK_SIZE or glyph.ink is None:
            return False
        behind, (colour, opacity) = self._behind(glyph) or WHITE, glyph.ink
        return min(*blend(colour, behind, opacity), *behind) > _WATERMARK_BRIGHTNESS

    def _behind(self, glyph: _Glyph) -> Colour | None:
        """None if it is off the page."""
        pixels = self._ground[self._window(glyph, 1)]
        if not pixels.size:
            return None
        if self._is_blank:
            return WHITE
        red, green, blue = (pixels.mean(axis=(0, 1)) / 255).tolist()
        return red, green, blue

    def has_print_under(self, glyphs: set[_Glyph], anywhere: bool) -> bool:
        if anywhere:
            return bool(glyphs) and _has_print(self._ground)
        return 2 * sum(_has_print(self._ground[self._window(glyph, 3)]) for glyph in glyphs) > len(glyphs)

    def _drawn(self, page: Any) -> Any:
        with closing(page.render(self._scale, draw_annots=False, rev_byteorder=True)) as bitmap:
            return bitmap.to_numpy()[:, :, :3].astype("int16")

    def _window(self, glyph: _Glyph, margin: int) -> tuple[slice, slice]:
        def pixels(start: float, end: float) -> slice:
            return slice(
                max(int(start * self._scale) - margin, 0), max(int(end * self._scale) + margin + 1, 0)
            )

        left, bottom, right, top = glyph.box
        return pixels(self._top - top, self._top - bottom), pixels(left - self._left, right - self._left)


def _has_print(pixels: Any) -> bool:
    return bool(pixels.size) and (pixels.max(axis=(0, 1)) - pixels.min(axis=(0, 1))).max() > _PRINTED


def _glyphs(text: Any) -> Iterator[_Glyph]:
    from pypdfium2 import raw

    matrix, is_spaced = raw.FS_MATRIX(), False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text, index)
        character = "-" if code in _LINE_END_HYPHENS else chr(code)
        if character in "\r\n":  # Lines are found from the characters' places.
            continue
        if character.isspace():
            is_spaced = True
            continue
        is_unmapped = not character.isascii() and raw.FPDFText_HasUnicodeMapError(text, index) == 1
        if is_unmapped or unicodedata.category(character) in ("Cc", "Co"):
            character = LOST
        raw.FPDFText_GetMatrix(text, index, matrix)
        height, width = math.hypot(matrix.c, matrix.d), math.hypot(matrix.a, matrix.b)
        size = abs(raw.FPDFText_GetFontSize(text, index)) * min(height, 2 * width)
        box = text.get_charbox(index)
        if size < 2:  # A font of pictures may have any scale of its own.
            size = max(size, 0 if _has_font_name(text, index) else 1.5 * (box[3] - box[1]))
        ink, has_font = _ink(text, index), _has_font(text, index, character)
        yield _Glyph(character, index, box, _angle(matrix), size, is_spaced, ink, has_font)
        is_spaced = False


def _ink(text: Any, index: int) -> tuple[Colour, float] | None:
    from pypdfium2 import raw

    mode = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(text, index))
    is_outline = mode in (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
    levels = [c_uint(0), c_uint(0), c_uint(0), c_uint(255)]
    (raw.FPDFText_GetStrokeColor if is_outline else raw.FPDFText_GetFillColor)(text, index, *levels)
    red, green, blue, opacity = (level.value / 255 for level in levels)
    is_drawn = opacity and mode not in (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
    return ((red, green, blue), opacity) if is_drawn else None


def _has_font_name(text: Any, index: int) -> bool:
    from pypdfium2 import raw

    return raw.FPDFText_GetFontInfo(text, index, None, 0, None) > 1


def _has_font(text: Any, index: int, character: str) -> bool:
    """Chinese in a font that the file does not carry leaves no ink on a computer that lacks the font."""
    from pypdfium2 import raw

    font = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(text, index))
    return character.isascii() or (character != LOST and raw.FPDFFont_GetIsEmbedded(font) == 1)


def _is_along(angle: float, upright: int) -> bool:
    return abs((angle - upright + 180) % 360 - 180) < _SKEW


def _placed(text: Any, glyph: _Glyph, angle: int, page_bottom: float) -> Character:
    from pypdfium2 import raw

    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(text, glyph.number, x, y)
    left, baseline, _, _ = _turned((x.value, y.value, x.value, y.value), angle)
    _, _, right, _ = _turned(text.get_charbox(glyph.number, loose=True), angle)
    return Character(glyph.text, left, right, baseline - page_bottom, glyph.size, glyph.is_spaced)


def _turned(box: tuple[float, float, float, float], angle: int) -> tuple[float, float, float, float]:
    left, bottom, right, top = box
    for _ in range(angle // 90):
        left, bottom, right, top = bottom, -right, top, -left
    return left, bottom, right, top
