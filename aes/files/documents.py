"""The text of a file that holds one essay, without what belongs to its format."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from aes.core.errors import AesError
from aes.files.encoding import decode
from aes.files.limits import LARGEST_DOCUMENT, LARGEST_TEXT_FILE, check_length
from aes.files.listing import File, parsing
from aes.files.pdf import pdf_text
from aes.files.word import word_text

_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*\r?\n", re.DOTALL)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_OTHER_FORMAT = re.compile(rb"%PDF-|PK\x03\x04|\{\\rtf|\xd0\xcf\x11\xe0|\xff\xd8\xff|\x89PNG")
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


DOCUMENT_READERS: dict[str, Callable[[File, str | None], str]] = {
    ".txt": _plain_text,
    ".md": _markdown_text,
    ".markdown": _markdown_text,
    ".docx": lambda file, _encoding: word_text(file.read(LARGEST_DOCUMENT)),
    ".pdf": lambda file, _encoding: pdf_text(file.read(LARGEST_DOCUMENT)),
}
