"""The paragraphs of an .rtf. striprtf finds the text, and knows nothing of how it looks.

So marks are first put into the source wherever the look changes, and they come out with the text.
"""

import re
from dataclasses import dataclass, replace

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from aes.core.errors import AesError
from aes.files.appearance import WHITE, Appearance, Colour, VisibleText
from aes.files.listed import Content
from aes.languages.wording import Message

_CONTROL = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\.|[{}]", re.DOTALL)
_SHOWN, _WHITE, _HIDDEN, _DELETED, _PARAGRAPH, _CELL, _ROW = "\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5\ufdd6\ufdd7"
"""Noncharacters, which no text holds."""
_APPEARANCES = {_SHOWN: Appearance(), _WHITE: Appearance(colour=WHITE), _HIDDEN: Appearance(is_hidden=True)}
_ENDS = dict.fromkeys(("par", "nestcell", "sect", "\\\n", "\\\r"), _PARAGRAPH) | {"cell": _CELL, "row": _ROW}
_SETTINGS = {
    "v": "hidden",
    "deleted": "deleted",
    "fs": "half_points",
    "cf": "ink",
    "cb": "shading",
    "chcbpat": "shading",
    "highlight": "highlight",
    "cbpat": "paragraph_shading",
    "intbl": "in_table",
}


@dataclass(frozen=True)
class _Format:
    """Colours are numbers in the colour table, where 0 is none."""

    hidden: int = 0
    deleted: int = 0
    half_points: int = 24
    ink: int = 0
    shading: int = 0
    highlight: int = 0
    paragraph_shading: int = 0
    in_table: int = 0
    in_margin: bool = False


def rich_text(data: bytes) -> Content:
    source = data.decode("latin-1").removeprefix("\xef\xbb\xbf").lstrip()
    if not source.startswith("{\\rtf"):
        raise AesError(Message("documents.renamed", suffix=".rtf"))
    # Bytes beyond ASCII are in the file's own code page. A link's address would be added to its words.
    escaped = re.sub("[\x80-\xff]", lambda byte: f"\\'{ord(byte[0]):02x}", remove_pict_groups(source))
    text = rtf_to_text(_Marker(escaped).marked().replace("HYPERLINK ", ""), errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _visible(text).content(has_picture="\\pict" in source)


def _visible(marked: str) -> VisibleText:
    visible, look = VisibleText(), _SHOWN

    def add(text: str) -> None:
        nonlocal look
        for piece in re.split(f"([{_SHOWN}-{_CELL}])", text):
            if piece in (*_APPEARANCES, _DELETED):
                look = piece
            elif piece in (_PARAGRAPH, _CELL):
                if look in (_SHOWN, _WHITE):
                    visible.end_paragraph()
            elif look != _DELETED:
                visible.add(piece, _APPEARANCES[look])

    *rows, rest = marked.split(_ROW)
    table: list[list[str]] = []
    for row in rows:
        # Only a cell's end is marked, so the paragraphs before its last are taken to lie above the table.
        first, *others = row.split(_CELL)
        above, _, first = first.rpartition(_PARAGRAPH)
        if above:
            visible.add_table(table)
            add(above + _PARAGRAPH)
            table = []
        table.append([])
        for cell in [first, *others[:-1]]:
            with visible.cell(table[-1]):
                add(cell)
        add("".join(others[-1:]))
    visible.add_table(table)
    add(rest)
    return visible


class _Marker:
    def __init__(self, source: str) -> None:
        self._source = source
        table = re.search(r"\\colortbl([^}]*)", source)
        self._colours = dict(enumerate(map(_colour, table[1].split(";")))) if table else {}
        self._groups = [_Format()]
        self._look = _SHOWN
        self._cell_shadings: list[int] = []
        self._cell_shading = self._cell = 0

    def marked(self) -> str:
        marked = _CONTROL.sub(self._follow, self._source)
        if len(self._groups) > 1:  # It was cut short.
            raise AesError(Message("documents.damaged", kind=".rtf"))
        return marked

    def _follow(self, control: re.Match[str]) -> str:
        written, word, number = control[0], control[1], int(control[2] or 1)
        if written == "{":
            self._groups.append(self._groups[-1])
        elif written == "}" and len(self._groups) > 1:
            self._groups.pop()
        elif word:
            self._groups[-1] = _changed(self._groups[-1], word, number)
            self._follow_table(word, number)
        if end := _ENDS.get(word or written):
            written = "{}" + end
        if (look := self._current_look()) == self._look:
            return written
        self._look = look
        return written + look

    def _follow_table(self, word: str, number: int) -> None:
        if word == "trowd":
            self._cell_shadings = []
        elif word == "clcbpat":
            self._cell_shading = number
        elif word == "cellx":
            self._cell_shadings.append(self._cell_shading)
            self._cell_shading = 0
        elif word in ("cell", "row"):
            self._cell = self._cell + 1 if word == "cell" else 0

    def _current_look(self) -> str:
        now = self._groups[-1]
        if now.deleted or now.hidden:
            return _DELETED if now.deleted else _HIDDEN
        cell = self._cell_shadings[self._cell : self._cell + 1] if now.in_table else []
        grounds = map(
            self._colours.get, filter(None, (now.highlight, now.shading, now.paragraph_shading, *cell))
        )
        background = next(filter(None, grounds), WHITE)
        appearance = Appearance(False, now.half_points / 2, self._colours.get(now.ink), background)
        return _SHOWN if appearance.is_visible else _WHITE


def _changed(now: _Format, word: str, number: int) -> _Format:
    if word in ("shptxt", "dptxbxtext", "objemb") and not now.in_margin:
        raise AesError(Message("documents.text_box"))
    if word in _SETTINGS:
        return replace(now, **{_SETTINGS[word]: number})  # type: ignore[arg-type]
    if word == "plain":
        return _Format(
            paragraph_shading=now.paragraph_shading, in_table=now.in_table, in_margin=now.in_margin
        )
    if word == "pard":
        return replace(now, paragraph_shading=0, in_table=0)
    return replace(now, in_margin=True) if re.fullmatch("(?:header|footer)[lrf]?", word) else now


def _colour(entry: str) -> Colour | None:
    parts = {name: int(level) / 255 for name, level in re.findall(r"\\(red|green|blue)(\d+)", entry)}
    return (parts.get("red", 0), parts.get("green", 0), parts.get("blue", 0)) if parts else None
