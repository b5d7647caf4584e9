"""The text of a web page, or of what an online editor stored, as a browser shows it."""

import html
import re
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

from cssselect2 import ElementWrapper
from lxml import etree

from aes.core.errors import AesError
from aes.files import css
from aes.files.appearance import BLACK, FEWEST_CHARACTERS_BESIDE_A_PICTURE, Appearance, VisibleText
from aes.files.listed import Content
from aes.languages.wording import Message

_BLOCKS = frozenset(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table td "
    "textarea th tr ul".split()
)
_NO_TEXT = frozenset(
    "title script style template noscript del rt rp select button svg audio video".split()  # noqa: SIM905
)
"""Code, controls, tracked deletions and ruby annotations."""
_EMBEDS = ("iframe", "frame", "object", "embed")
_BLOCK_TAGS = "p|div|li|h[1-6]|td|pre|blockquote|body"
_INLINE_TAGS = "span|font|a|b|i|u|s|em|strong|sub|sup|mark|small"
_BLOCK = re.compile(rf"</(?:{_BLOCK_TAGS})>|^\s*<(?:{_BLOCK_TAGS})(?:\s[^<>]*)?>", re.IGNORECASE)
_INLINE = re.compile(rf"</(?:{_INLINE_TAGS})>|<br\b[^<>]*>", re.IGNORECASE)
_LINE_END = re.compile(r"<br\b[^<>]*>[ \t]*(?:\r\n?|\n)?|\r\n?|\n", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[a-zA-Z]+|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_KEPT_SPACE = "\ufdd0"
"""A noncharacter, which stands for a space that must not collapse."""


def html_text(markup: str) -> Content:
    """The visible text of HTML, with a blank line between paragraphs. Hidden words raise a flag.

    >>> content = html_text("<p>Tom &amp; Jo.</p><p>Yes.<span style='color: white'>No.</span></p>")
    >>> content.text, content.flags
    ('Tom & Jo.\\n\\nYes.', ('hidden_text',))
    """
    root = parse_html(markup)
    if root is None:
        return Content("")
    visible = VisibleText()
    try:
        _Page(root, visible).read()
    except RecursionError as error:
        raise AesError(Message("documents.nested_too_deeply")) from error
    content = visible.content(has_picture=root.find(".//img") is not None)
    lines = (re.sub(" +", " ", line).strip(" ") for line in content.text.split("\n"))
    text = "\n".join(line.replace(_KEPT_SPACE, " ").replace("\xa0", " ").rstrip() for line in lines)
    text = re.sub(r"\n{3,}", "\n\n", text).strip("\n")
    if next(root.iter(*_EMBEDS), None) is not None:
        if len(text) < FEWEST_CHARACTERS_BESIDE_A_PICTURE:
            raise AesError(Message("documents.embedded_document"))
        content = content._replace(flags=(*content.flags, "damaged_text"))
    return content._replace(text=text)


def typed_text(text: str) -> Content:
    """Online editors store HTML. An essay that only mentions a tag, or has x < y, is plain text."""
    if _BLOCK.search(text):
        return html_text(text)
    if _INLINE.search(text):  # Without blocks, line ends are the writer's own.
        return html_text(_LINE_END.sub("<br>", text))
    return Content(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def parse_html(markup: str) -> Any:
    """The root element, or None if there is none."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows these end tags, and the parser would drop it.
    markup = re.sub(r"(?i)</(?:body|html)\s*>", "", markup)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise AesError(Message("documents.nested_too_deeply"))
    return root


class _Page:
    def __init__(self, root: Any, visible: VisibleText) -> None:
        self._root, self._visible = root, visible
        self._sheets = css.StyleSheets(style.text or "" for style in root.iter("style"))
        self._tables: list[list[list[str]]] = []
        """The rows so far of each table that the element being read lies in."""

    def read(self) -> None:
        self._read(ElementWrapper.from_html_root(self._root), Appearance(colour=BLACK), keeps_spaces=False)

    def _read(self, wrapper: Any, parent: Appearance, keeps_spaces: bool) -> None:
        element = wrapper.etree_element
        if element.tag in _NO_TEXT:
            return
        style = self._sheets.style(wrapper, ";".join(_default_style(element)))
        appearance = css.styled(parent, style)
        if white_space := css.keyword(style, "white-space"):
            keeps_spaces = white_space.startswith(("pre", "break-spaces"))
        is_block = element.tag in _BLOCKS or css.keyword(style, "display") == "block"

        def add(text: str | None) -> None:
            if text and keeps_spaces:
                self._visible.add(text.replace(" ", _KEPT_SPACE), appearance)
            elif text:
                self._visible.add(_SPACES.sub(" ", text), appearance)

        if is_block and not appearance.is_hidden:
            self._visible.end_paragraph()
        if element.tag == "br":
            self._visible.add("\n", appearance)
        if element.tag == "input" and element.get("type", "text").lower() == "text":
            add(element.get("value"))
        add(element.text)
        if element.tag == "table":
            self._tables.append([])
        elif element.tag == "tr" and self._tables:
            self._tables[-1].append([])
        for child in wrapper.iter_children():
            is_cell = element.tag == "tr" and child.local_name in ("td", "th") and self._tables
            with self._visible.cell(self._tables[-1][-1]) if is_cell else nullcontext():
                self._read(child, appearance, keeps_spaces)
            add(child.etree_element.tail)
        if element.tag == "table":
            self._visible.add_table(self._tables.pop())
        if is_block and not appearance.is_hidden:
            self._visible.end_paragraph()


def _default_style(element: Any) -> Iterator[str]:
    """What a tag and its attributes mean in CSS."""
    is_closed = element.tag == "dialog" and element.get("open") is None
    if is_closed or element.get("hidden") is not None:
        yield "display: none"
    if element.tag in ("pre", "textarea"):
        yield "white-space: pre"
    for attribute, name in (("color", "color"), ("text", "color"), ("bgcolor", "background")):
        if colour := element.get(attribute):
            yield f"{name}: {'#' if re.fullmatch('[0-9a-fA-F]{6}', colour) else ''}{colour}"
