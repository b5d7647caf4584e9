"""The text of a file that holds one essay, without what belongs to its format."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from aes.core.errors import AesError
from aes.files.encoding import decode
from aes.files.html import html_text
from aes.files.limits import LARGEST_DOCUMENT, LARGEST_MARKUP, LARGEST_TEXT_FILE, check_length
from aes.files.listed import Content
from aes.files.listing import File, parsing
from aes.files.opendocument import opendocument_text
from aes.files.pdf import pdf_text
from aes.files.rich_text import rich_text
from aes.files.word import word_text
from aes.languages.wording import Message

_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*\r?\n", re.DOTALL)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_OTHER_FORMAT = re.compile(rb"%PDF-|PK\x03\x04|\{\\rtf|\xd0\xcf\x11\xe0|\xff\xd8\xff|\x89PNG")
_ADVICE = {
    "document": ".doc .pages .wps .wpd .docm .dotx .mht",
    "picture": ".jpg .jpeg .png .heic .gif .bmp .tif .tiff .webp",
    "workbook": ".numbers .et",
    "archive": ".rar .7z .gz .tar .tgz",
    "link": ".gdoc .url .lnk .webloc .icloud",
}


def read_document(file: File, encoding: str | None) -> Content:
    """The text that a person sees in the file, with flags for what else the reader noticed."""
    with parsing(file.suffix):
        if file.suffix not in DOCUMENT_READERS:
            file.open().close()
            raise _unsupported(file.suffix)
        content = DOCUMENT_READERS[file.suffix](file, encoding)
    if "hidden_text" in content.flags and not content.text:
        raise AesError(Message("documents.only_hidden"))
    if "\ufffd" in content.text and "damaged_text" not in content.flags:
        return content._replace(flags=(*content.flags, "damaged_text"))
    return content


def plain_text(file: File, encoding: str | None, limit: int = LARGEST_TEXT_FILE) -> str:
    data = file.read(limit)
    if _OTHER_FORMAT.match(data):
        raise AesError(Message("documents.renamed", suffix=file.suffix))
    return decode(data, encoding)


def _unsupported(suffix: str) -> AesError:
    kind = next((kind for kind, suffixes in _ADVICE.items() if suffix in suffixes.split()), "other")
    key = "documents.unsupported" if suffix else "documents.no_extension"
    return AesError(Message(key, suffix=suffix, advice=Message(f"documents.advice.{kind}")))


def _web_page(file: File, encoding: str | None) -> Content:
    return html_text(plain_text(file, encoding, LARGEST_MARKUP))


def _markdown(file: File, encoding: str | None) -> Content:
    source = plain_text(file, encoding)
    check_length(len(source))
    blocks = []
    for block in _markdown_parser().parse(_COMMENT.sub("", _FRONT_MATTER.sub("", source))):
        if block.type == "fence":
            blocks.append(block.content.rstrip())
        elif block.type == "inline":
            pieces = (piece for piece in block.children if piece.type != "image")
            blocks.append(
                "".join("\n" if piece.type.endswith("break") else piece.content for piece in pieces)
            )
    return Content("\n\n".join(filter(None, blocks)))


@cache
def _markdown_parser() -> Any:
    from markdown_it import MarkdownIt

    # An indented paragraph of an essay is no code block, and words in angle brackets are no HTML.
    return MarkdownIt("commonmark", {"html": False}).disable("code").enable("table")


DOCUMENT_READERS: dict[str, Callable[[File, str | None], Content]] = {
    ".txt": lambda file, encoding: Content(plain_text(file, encoding)),
    ".md": _markdown,
    ".markdown": _markdown,
    ".html": _web_page,
    ".htm": _web_page,
    ".docx": lambda file, _encoding: word_text(file.read(LARGEST_DOCUMENT)),
    ".odt": lambda file, _encoding: opendocument_text(file.read(LARGEST_DOCUMENT)),
    ".rtf": lambda file, _encoding: rich_text(file.read(LARGEST_DOCUMENT)),
    ".pdf": lambda file, _encoding: pdf_text(file.read(LARGEST_DOCUMENT)),
}
