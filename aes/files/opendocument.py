"""The paragraphs of an .odt as they print: tracked changes accepted, without heads, notes or comments."""

import io
import re
import zipfile
from dataclasses import replace
from typing import Any

from aes.core.errors import AesError
from aes.files.appearance import WHITE, Appearance, VisibleText, blend, hex_colour
from aes.files.limits import LONGEST_ESSAY, check_length
from aes.files.listed import Content
from aes.files.packages import read_part
from aes.languages.wording import Message

_CHARACTERS = {"tab": "\t", "line-break": "\n"}
_UNSEEN = {"tracked-changes", "note", "annotation", "ruby-text", "placeholder", "number", "binary-data"}
_DESCRIPTIONS = {"title", "desc"}
_HIDDEN = {"hidden-text", "hidden-paragraph"}
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text"}
_FAMILIES |= dict.fromkeys(("frame", "custom-shape", "rect"), "graphic")
_MOST_COLUMNS = 100


def opendocument_text(data: bytes) -> Content:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        document, styles = read_part(package, "content.xml"), read_part(package, "styles.xml")
    body = document.xpath("body/text")[0]
    if body.xpath(".//object-ole | .//control"):
        raise AesError(Message("documents.embedded_document"))
    reader = _Reader(styles, document)
    page = styles.xpath("//page-layout[1]/page-layout-properties/@background-color")
    reader.read(body, Appearance(background=hex_colour(next(iter(page), None)) or WHITE))
    return reader.visible.content(has_picture=body.find(".//image") is not None)


class _Reader:
    def __init__(self, *parts: Any) -> None:
        self._styles = {
            (style.get("family"), style.get("name")): style
            for part in parts
            for style in part.iter("style", "default-style")
        }
        self._frames: list[tuple[Any, Appearance]] = []
        self._spaces = 0
        self.visible = VisibleText()

    def read(self, element: Any, parent: Appearance) -> None:
        appearance = self._appearance(element, parent)
        if element.tag in _CHARACTERS:
            self.visible.add(_CHARACTERS[element.tag], appearance)
        elif element.tag == "s":
            count = min(int(element.get("c", 1)), LONGEST_ESSAY)
            check_length(self._spaces + count)
            self._spaces += count
            self.visible.add(" " * count, appearance)
        elif element.tag == "table":
            self._table(element, appearance)
        else:
            self._children(element, appearance)
        if element.tag in ("p", "h"):
            self.visible.end_paragraph()
            # A frame may be anchored in the middle of a sentence.
            frames, self._frames = self._frames, []
            for frame, around in frames:
                self.read(frame, around)

    def _children(self, element: Any, appearance: Appearance) -> None:
        is_in_paragraph = bool(element.xpath("ancestor-or-self::p | ancestor-or-self::h"))

        def add(text: str | None) -> None:
            if text and (is_in_paragraph or text.strip()):
                self.visible.add(re.sub(r"[ \t\r\n]+", " ", text), appearance)

        add(element.text)
        for child in element:
            is_drawing = _FAMILIES.get(child.tag) == "graphic"
            if is_drawing and is_in_paragraph:
                self._frames.append((child, appearance))
            elif child.tag not in _UNSEEN and not (
                child.tag in _DESCRIPTIONS and element.tag not in ("p", "h", "span")
            ):
                self.read(child, appearance)
            add(child.tail)

    def _table(self, table: Any, appearance: Appearance) -> None:
        rows: list[list[str]] = []
        for row in table.xpath("table-row | *[not(self::table-row)]/table-row"):
            rows.append([])
            for cell in row.iterfind("table-cell"):
                with self.visible.cell(rows[-1]):
                    self.read(cell, self._appearance(row, appearance))
                if not rows[-1][-1]:
                    rows[-1] += [""] * (min(int(cell.get("number-columns-repeated", 1)), _MOST_COLUMNS) - 1)
        self.visible.add_table(rows)

    def _appearance(self, element: Any, appearance: Appearance) -> Appearance:
        if element.tag in _HIDDEN or element.get("display") == "none":
            return replace(appearance, is_hidden=True)
        family, name = _FAMILIES.get(element.tag, element.tag), element.get("style-name")
        lineage: list[Any] = []
        while name and (style := self._styles.get((family, name))) is not None and style not in lineage:
            lineage.append(style)
            name = style.get("parent-style-name")
        if family == "paragraph" and (family, None) in self._styles:
            lineage.append(self._styles[family, None])
        styled = appearance
        for style in reversed(lineage):
            for properties in style:
                styled = _with_properties(styled, properties, appearance)
        return styled


def _with_properties(appearance: Appearance, properties: Any, around: Appearance) -> Appearance:
    background = appearance.background
    if properties.get("fill") == "none" or properties.get("background-color") == "transparent":
        background = around.background
    elif properties.get("fill") in ("gradient", "bitmap", "hatch"):
        background = None
    else:
        fill = properties.get("background-color") or properties.get("fill-color")
        background = hex_colour(fill) or background
    if properties.tag != "text-properties":
        return replace(appearance, background=background)
    colour = hex_colour(properties.get("color")) or appearance.colour
    if properties.get("use-window-font-color") == "true":
        colour = None
    if (opacity := float(properties.get("opacity", "100").removesuffix("%")) / 100) < 1 and properties.get(
        "color"
    ):
        # LibreOffice writes an opacity of 0 beside its automatic colour.
        colour = colour and blend(colour, background or WHITE, opacity)
    size = appearance.size
    if written := re.fullmatch(r"([\d.]+)(pt|%)", properties.get("font-size", "")):
        size = float(written[1]) * (size / 100 if written[2] == "%" else 1)
    display = properties.get("display")
    return Appearance(display == "none" if display else appearance.is_hidden, size, colour, background)
