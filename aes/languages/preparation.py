"""From text to a `Document`: normalised once, and cut into sentences."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from aes.core.argument import Span
from aes.core.document import Document, Sentence
from aes.languages import Language, get_language
from aes.languages.paragraphs import find_paragraphs, is_finished

_MOST_HEADING_LINES = 8
_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_STRAY_INVISIBLE = re.compile(rf"(?<![{_INVISIBLE}])(?:(?<!\w)[{_INVISIBLE}]+|[{_INVISIBLE}]++(?!\w))")
_DROP_INVISIBLE = str.maketrans("", "", _INVISIBLE)
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
_LETTER = re.compile(r"[^\W_]")
_SALUTATION_OR_EPIGRAPH = re.compile(r"[,，]$|题记")
_NEXT_SENTENCE = re.compile(r"(?<=[.。]) ?\w{3}")


def prepare(text: str, language: str, tables: Path | None = None) -> Document:
    """Normalise and segment a text.

    >>> [s.text for s in prepare("Rain\\n\\nIt  pours.We stay “in”.", "en").sentences]
    ['It pours.', 'We stay "in".']
    """
    rules = get_language(language)
    standard = standardise(text, rules)
    spans, has_unsure_breaks = find_paragraphs(standard, rules)
    paragraphs = [span for span in spans if _LETTER.search(standard, *span)]
    top = 0
    while top < min(len(paragraphs) - 1, _MOST_HEADING_LINES) and _is_heading(
        tidy(standard[slice(*paragraphs[top])], rules), rules
    ):
        top += 1

    def sentence(span: Span, paragraph: int) -> Sentence:
        return Sentence(*span, tidy(standard[slice(*span)], rules), paragraph)

    body = (
        sentence(span, number)
        for number, paragraph in enumerate(paragraphs[top:])
        for span in _sentences(standard, paragraph, rules)
    )
    heading = (sentence(span, number - top) for number, span in enumerate(paragraphs[:top]))
    return Document(language, tuple(body), tuple(heading), has_unsure_breaks, tables)


def standardise(text: str, rules: Language) -> str:
    """The text with variant characters replaced one for one."""
    text = _STRAY_INVISIBLE.sub(lambda match: " " * len(match[0]), _CONTROL.sub(" ", text))
    return rules.standardise(text)


def tidy(standard: str, rules: Language) -> str:
    """The normal form of a piece of standardised text."""
    if not standard.isascii():
        standard = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), standard)
        standard = unicodedata.normalize("NFC", standard.translate(_DROP_INVISIBLE))
    return rules.tidy(standard)


def _is_heading(line: str, rules: Language) -> bool:
    tokens = rules.token.findall(line)
    if len(tokens) > rules.longest_heading or _SALUTATION_OR_EPIGRAPH.search(line):
        return False
    if any(_NEXT_SENTENCE.match(line, end) for end in rules.sentence_ends(line)):
        return False
    # A short question or exclamation on a line of its own at the top is a title too.
    return not is_finished(line) or not line.rstrip("\"')）").endswith((".", "。", "…"))


def _sentences(standard: str, paragraph: Span, rules: Language) -> Iterator[Span]:
    start, end = paragraph
    stops = [start, *(start + offset for offset in rules.sentence_ends(standard[start:end])), end]
    # Bare punctuation stays with the next sentence, or with the last.
    ends = [last for first, last in pairwise(stops) if _LETTER.search(standard, first, last)]
    for first, last in pairwise([start, *ends[:-1], end]):
        tokens = [match.span() for match in rules.token.finditer(standard, first, last)]
        pieces = -(-len(tokens) // rules.longest_sentence)
        for piece in range(pieces):
            low, high = (len(tokens) * n // pieces for n in (piece, piece + 1))
            yield tokens[low][0], tokens[high - 1][1]
