"""The text of a file that holds one essay, without what belongs to its format."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from aes.errors import AesError
from aes.reading.encoding import decode
from aes.reading.files import File, parsing
from aes.reading.limits import LARGEST_DOCUMENT, LARGEST_TEXT_FILE, check_length, check_size
from aes.reading.pdf import pdf_text

_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*\r?\n", re.DOTALL)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_OTHER_FORMAT = re.compile(rb"%PDF-|PK\x03\x04|\{\\rtf|\xd0\xcf\x11\xe0|\xff\xd8\xff|\x89PNG")
_WORD_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WORD_UNSEEN = {"pPr", "del", "moveFrom", "rt", "drawing", "pict", "object", "AlternateContent"}
_ADVICE = {
    ".doc .rtf .odt .pages .wps .wpd .docm .html .htm": "Open it and save it as .docx.",
    ".jpg .jpeg .png .heic .gif .bmp .tif .tiff .webp": "It is a picture: type it up or run OCR on it.",
    ".xls .ods .numbers .et": "Open it and save it as .xlsx.",
    ".zip .rar .7z .gz .tar .tgz": "Unpack it and give the folder.",
    ".gdoc .url .lnk .webloc .icloud": "It is only a link: download the document as .docx.",
}


def read_document(file: File, encoding: str | None) -> str:
    with parsing(file.suffix):
        if file.suffix not in DOCUMENT_READERS:
            file.open().close()
            raise unsupported(file, "Save it as .txt, .md, .docx or a PDF with text.")
        return DOCUMENT_READERS[file.suffix](file, encoding)


def unsupported(file: File, otherwise: str) -> AesError:
    advice = next((advice for kinds, advice in _ADVICE.items() if file.suffix in kinds.split()), otherwise)
    kind = f"{file.suffix} files" if file.suffix else "Files without an extension"
    return AesError(f"{kind} cannot be read. {advice}")


def _plain_text(file: File, encoding: str | None) -> str:
    data = file.read(LARGEST_TEXT_FILE)
    if _OTHER_FORMAT.match(data):
        raise AesError(f"It is another kind of file, renamed {file.suffix}. Open it and save it as .docx.")
    return decode(data, encoding)


def _markdown_text(file: File, encoding: str | None) -> str:
    source = _plain_text(file, encoding)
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
    return "\n\n".join(filter(None, blocks))


@cache
def _markdown_parser() -> Any:
    from markdown_it import MarkdownIt

    # An indented paragraph of an essay is no code block, and words in angle brackets are no HTML.
    return MarkdownIt("commonmark", {"html": False}).disable("code").enable("table")


def _word_text(file: File, _encoding: str | None) -> str:
    from docx import Document

    data = io.BytesIO(file.read(LARGEST_DOCUMENT))
    with zipfile.ZipFile(data) as package:
        check_size(sum(part.file_size for part in package.infolist()), LARGEST_DOCUMENT)
    body = Document(data).element.body
    paragraphs = ("".join(_seen_text(node)) for node in body.xpath(".//w:p") if not _is_fallback(node))
    text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
    if not text and body.xpath(".//w:drawing | .//w:pict"):
        raise AesError("It holds a picture and no text. Type it up or run OCR on it.")
    return text


def _seen_text(node: Any) -> Iterator[str]:
    """A paragraph as it prints, tracked changes accepted. (python-docx's own text drops insertions.)"""
    for child in node:
        tag = _tag(child)
        if tag == "t":
            yield child.text or ""
        elif tag in _WORD_CHARACTERS:
            yield _WORD_CHARACTERS[tag]
        elif tag not in _WORD_UNSEEN and not (tag == "r" and child.rPr is not None and _is_hidden(child.rPr)):
            yield from _seen_text(child)


def _is_hidden(properties: Any) -> bool:
    return properties.vanish is not None and properties.vanish.val


def _is_fallback(paragraph: Any) -> bool:
    """Word stores a text box twice, once for older readers."""
    return any(_tag(ancestor) == "Fallback" for ancestor in paragraph.iterancestors())


def _tag(node: Any) -> str:
    return str(node.tag).rpartition("}")[2]


DOCUMENT_READERS: dict[str, Callable[[File, str | None], str]] = {
    ".txt": _plain_text,
    ".md": _markdown_text,
    ".markdown": _markdown_text,
    ".docx": _word_text,
    ".pdf": lambda file, _encoding: pdf_text(file.read(LARGEST_DOCUMENT)),
}
