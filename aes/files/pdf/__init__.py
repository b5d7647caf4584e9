"""The paragraphs of a PDF: its visible characters, put into lines, columns and paragraphs."""

import re
import threading
from contextlib import closing
from typing import Any

from aes.core.errors import AesError
from aes.files.limits import MOST_PAGES, check_length
from aes.files.listed import Content
from aes.files.pdf.characters import LOST, Page, read_page
from aes.files.pdf.layout import paragraphs
from aes.languages.wording import Message

_PDFIUM = threading.Lock()
"""PDFium crashes if two threads call it at once, even for different files, or just to close one."""
_MOST_CHARACTERS_IN_FIELDS = 150
"""Enough for a name, a class and a date."""
_DAMAGED_WORD = re.compile(rf"\w*(?:(?<=[^\W\d]){LOST}|{LOST}(?=[^\W\d])|{LOST}{{3}}|(?<=[a-z])[ƟŌƩƫƞ])\w*")
"""Those Latin letters are what Word writes for Calibri's ligatures, as in "informaƟon"."""
_FEWEST_DAMAGED_WORDS = 3


def pdf_text(data: bytes) -> Content:
    pages = _pages(data)
    flags = tuple(dict.fromkeys(flag for page in pages for flag in page.flags))
    text = "\n\n".join(paragraphs(pages))
    if not text and "hidden_text" not in flags:
        raise AesError(Message("documents.no_text"))
    damaged = _DAMAGED_WORD.findall(text)
    if len(damaged) >= _FEWEST_DAMAGED_WORDS or text.count(LOST) > len(text) / 10:
        raise AesError(Message("documents.broken_text_layer", example=next(iter(damaged), text)[:20]))
    # A lost character that stands alone is a bullet or an ornament.
    return Content(text if damaged else re.sub(f"{LOST} ?", "", text), flags=flags)


def _pages(data: bytes) -> list[Page]:
    from pypdfium2 import PdfDocument, raw

    pages, characters, typed = [], 0, 0
    with _PDFIUM, closing(PdfDocument(data)) as document:
        if len(document) > MOST_PAGES:
            raise AesError(Message("documents.too_many_pages", limit=MOST_PAGES))
        for number in range(len(document)):
            with closing(document[number]) as page:
                typed += _characters_in_fields(page)
                if typed > _MOST_CHARACTERS_IN_FIELDS or document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                    raise AesError(Message("documents.form_fields"))
                pages.append(read_page(page, number))
                check_length(characters := characters + len(pages[-1].characters))
    if typed > characters:
        raise AesError(Message("documents.form_fields"))
    return pages


def _characters_in_fields(page: Any) -> int:
    """Form fields, and boxes typed onto the page, are no part of the page's text."""
    from pypdfium2 import raw

    count = 0
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if key := {raw.FPDF_ANNOT_WIDGET: b"V", raw.FPDF_ANNOT_FREETEXT: b"Contents"}.get(kind):
            owner = (
                None
                if raw.FPDFAnnot_HasKey(annotation, key)
                else raw.FPDFAnnot_GetLinkedAnnot(annotation, b"Parent")
            )
            size = raw.FPDFAnnot_GetStringValue(owner or annotation, key, None, 0)
            # In UTF-16 with an end mark. Short values are ticks, such as "Off".
            count += size // 2 - 1 if size > 10 else 0
            raw.FPDFPage_CloseAnnot(owner)
        raw.FPDFPage_CloseAnnot(annotation)
    return count
