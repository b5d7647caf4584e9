"""The paragraphs of a .docx as they print: tracked changes accepted, without hidden text, heads or comments.

python-docx would leave out tracked insertions and content controls, and unpack every picture.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

from aes.core.errors import AesError
from aes.files.limits import LARGEST_WORD_TEXT, check_size

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = {"pPr", "del", "moveFrom", "rt", "Fallback"}
"""Layout, deleted and moved text, ruby annotations, and the second copy of a text box."""
_PARAGRAPH_EDGE = "\0"


def word_text(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        names = package.namelist()
        part = package.getinfo(min(name for name in names if re.fullmatch(r"word/document\d*\.xml", name)))
        check_size(part.file_size, LARGEST_WORD_TEXT)
        with package.open(part) as stream:
            document = ElementTree.fromstring(stream.read(part.file_size))
    paragraphs = "".join(_seen_text(document)).split(_PARAGRAPH_EDGE)
    text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
    if not text and any(name.startswith("word/media/") for name in names):
        raise AesError("It holds a picture and no text. Type it up or run OCR on it.")
    return text


def _seen_text(parent: ElementTree.Element) -> Iterator[str]:
    for node in parent:
        tag = node.tag.rpartition("}")[2]
        if tag == "t":
            yield node.text or ""
        elif tag in _CHARACTERS:
            yield _CHARACTERS[tag]
        elif tag == "p":
            yield from (_PARAGRAPH_EDGE, *_seen_text(node), _PARAGRAPH_EDGE)
        elif tag not in _UNSEEN and not (tag == "r" and _is_hidden(node)):
            yield from _seen_text(node)


def _is_hidden(run: ElementTree.Element) -> bool:
    vanish = run.find("{*}rPr/{*}vanish")
    return vanish is not None and {"0", "false", "off"}.isdisjoint(vanish.attrib.values())
