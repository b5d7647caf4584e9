"""The paragraphs of a .docx as they print: tracked changes accepted, without heads, notes or comments.

python-docx would leave out tracked insertions and content controls, and unpack every picture.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from aes.core.errors import AesError
from aes.files.appearance import WHITE, Appearance, Colour, VisibleText, hex_colour
from aes.files.listed import Content
from aes.files.packages import read_part
from aes.files.word_styles import Styles, filled, first, is_on, shaded, value
from aes.languages.wording import Message

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"pPr", "rPr", "sdtPr", "del", "moveFrom", "rt", "Fallback"}
"""Layout, deleted and moved text, ruby annotations, and the second copy of a text box."""
_EMBEDDED_TEXT = re.compile("Word|WPS|KWPS|Acro|Package|opendocument|LibreOffice", re.I)
_HALF_A_PAGE = 5_000_000
"""In the units of drawings, 360,000 to the centimetre."""


class _Setting(NamedTuple):
    """What surrounds an element."""

    background: Colour | None
    paragraph: Any = None
    table_style: str | None = None
    appearance: Appearance = Appearance()


def word_text(data: bytes) -> Content:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        names = package.namelist()
        document = read_part(package, min(n for n in names if re.fullmatch(r"word/document\d*\.xml", n)))
        styles = min((name for name in names if re.fullmatch(r"word/styles\d*\.xml", name)), default="")
        reader = _Reader(Styles(read_part(package, styles)))
        shows_colour = is_on(read_part(package, "word/settings.xml").find("displayBackgroundShape"))
    reader.read(document.find("body"), _Setting(_page_colour(document, shows_colour)))
    content = reader.visible.content(has_picture=bool(document.xpath("//blip | //imagedata")))
    has_diagram = document.find(".//relIds") is not None  # SmartArt keeps its words elsewhere.
    return content._replace(flags=(*content.flags, "damaged_text")) if has_diagram else content


class _Reader:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._boxes: list[tuple[Any, _Setting]] = []
        self.visible = VisibleText()

    def read(self, parent: Any, setting: _Setting) -> None:
        for node in _shown(parent):
            if node.tag == "t" or node.tag in _CHARACTERS:
                self.visible.add(_CHARACTERS.get(node.tag) or node.text or "", setting.appearance)
            elif node.tag == "r" and setting.paragraph is not None:
                self.read(node, setting._replace(appearance=self._appearance(node.find("rPr"), setting)))
            elif node.tag == "p":
                self._paragraph(node, setting)
            elif node.tag == "tbl":
                self._table(node, setting)
            elif node.tag == "txbxContent":
                self._boxes.append((node, _Setting(_box_colour(node, setting.background))))
            elif node.tag == "altChunk":
                raise AesError(Message("documents.unmerged_part"))
            elif node.tag == "subDoc" or _EMBEDDED_TEXT.match(node.get("ProgID", "")):
                raise AesError(Message("documents.embedded_document"))
            else:
                self.read(node, setting)

    def _appearance(self, properties: Any, setting: _Setting) -> Appearance:
        return self._styles.appearance(properties, setting.paragraph, setting.table_style, setting.background)

    def _paragraph(self, paragraph: Any, setting: _Setting) -> None:
        properties = self._styles.paragraph_properties(paragraph)
        behind = None if paragraph.xpath("r//anchor[@behindDoc='1']") else setting.background
        setting = setting._replace(paragraph=paragraph, background=shaded(first(properties, "shd"), behind))
        self.read(paragraph, setting)
        frame = first(properties, "framePr")
        is_drop_cap = frame is not None and frame.get("dropCap") in ("drop", "margin")
        is_mark_deleted = paragraph.xpath("pPr/rPr/del | pPr/rPr/moveFrom")
        is_mark_hidden = self._appearance(paragraph.find("pPr/rPr"), setting).is_hidden
        if (is_drop_cap or is_mark_deleted or is_mark_hidden) and not self._boxes:
            return
        self.visible.end_paragraph()
        # A text box may be anchored in the middle of a sentence.
        boxes, self._boxes = self._boxes, []
        for box, box_setting in boxes:
            self.read(box, box_setting)

    def _table(self, table: Any, setting: _Setting) -> None:
        style = value(table.find("tblPr/tblStyle"))
        shadings = [*table.iterfind("tblPr/shd"), *self._styles.inherited(style, "*/shd")]
        ground = shaded(next(iter(shadings), None), setting.background)
        has_shaded_headings = bool(self._styles.inherited(style, "tblStylePr/tcPr/shd"))
        rows: list[list[str]] = []
        for row in _nearest(table, "tr"):
            if row.find("trPr/del") is not None:
                continue
            rows.append([])
            for cell in _nearest(row, "tc"):
                is_heading = has_shaded_headings and (len(rows) == 1 or not rows[-1])
                background = shaded(cell.find("tcPr/shd"), None if is_heading else ground)
                with self.visible.cell(rows[-1]):
                    self.read(cell, _Setting(background, table_style=style))
        self.visible.add_table(rows)


def _shown(parent: Any) -> Iterator[Any]:
    for node in parent:
        is_placeholder = node.tag == "sdt" and is_on(node.find("sdtPr/showingPlcHdr"))
        if node.tag not in _UNSEEN and not is_placeholder:
            yield node


def _nearest(parent: Any, tag: str) -> Iterator[Any]:
    """Rows and cells may be wrapped in content controls."""
    for node in _shown(parent):
        yield from [node] if node.tag == tag else _nearest(node, tag)


def _page_colour(document: Any, shows_colour: bool) -> Colour | None:
    drawings_behind = document.xpath("//anchor[@behindDoc='1']/extent/@cy")
    if any(int(height) > _HALF_A_PAGE for height in drawings_behind):
        return None
    background = document.find("background")
    if background is None or not shows_colour:
        return WHITE
    return None if len(background) else hex_colour(background.get("color")) or WHITE


def _box_colour(content: Any, behind: Colour | None) -> Colour | None:
    shape = content.getparent().getparent()
    if shape.tag != "wsp":  # A shape of Word 2003.
        fill = shape.get("fillcolor", "#ffffff").split()[0].replace("white", "#ffffff")
        return behind if shape.get("filled") in ("f", "false") else hex_colour(fill)
    if (fill := shape.find("spPr/solidFill")) is not None:
        return filled(fill)
    is_styled = shape.xpath("spPr/gradFill | spPr/blipFill | spPr/pattFill | style/fillRef[@idx!='0']")
    return None if is_styled and shape.find("spPr/noFill") is None else behind
