"""From text to a `Document`: normalised once, and cut into sentences."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from aes.core.argument import Span
from aes.core.document import Document, Sentence
from aes.languages import get_language
from aes.languages.characters import INVISIBLE, blanked, plain_letters, visible
from aes.languages.headings import count_heading_lines
from aes.languages.paragraphs import find_paragraphs, number_paragraphs
from aes.languages.rules import Language

_MOST_SENTENCES = 800
"""The miner's memory grows with the square of their number. No real essay comes near this."""
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")
_LETTER = re.compile(r"[^\W_]")


def prepare(text: str, language: str, tables: Path | None = None) -> Document:
    """Normalise a text, and cut it into a heading and the sentences of its paragraphs.

    >>> [s.text for s in prepare("Rain\\n\\nIt  pours.We stay “in”.", "en").sentences]
    ['It pours.', 'We stay "in".']
    """
    rules = get_language(language)
    excerpt = visible(text)
    standard = _standardise_characters(excerpt.text, rules)
    spans, has_unsure_breaks = find_paragraphs(standard, rules)
    pieces = [span for span in spans if _LETTER.search(standard, *span)]

    def normal(span: Span) -> str:
        return tidy(standard[slice(*span)], rules)

    def sentence(span: Span, paragraph: int) -> Sentence:
        return Sentence(*excerpt.in_original(span), normal(span), paragraph)

    top = count_heading_lines(map(normal, pieces), rules)
    heading = (sentence(span, number - top) for number, span in enumerate(pieces[:top]))
    numbered = [
        (span, number)
        for piece, number in zip(pieces[top:], number_paragraphs(standard, pieces[top:], rules), strict=True)
        for span in _sentences(standard, piece, rules)
    ]
    body = (sentence(span, number) for span, number in _few_enough(numbered))
    return Document(language, tuple(body), tuple(heading), has_unsure_breaks, tables)


def standardise(text: str, rules: Language) -> str:
    """The text with variant characters replaced one for one, so that offsets hold."""
    return _standardise_characters(blanked(text), rules)


def tidy(standard: str, rules: Language) -> str:
    """The normal form of a piece of standardised text."""
    if not standard.isascii():
        standard = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), standard)
        standard = unicodedata.normalize("NFC", INVISIBLE.sub("", standard))
    return rules.tidy(standard)


def _standardise_characters(text: str, rules: Language) -> str:
    return rules.standardise(plain_letters(_CONTROL.sub(" ", text)))


def _few_enough(sentences: list[tuple[Span, int]]) -> Iterator[tuple[Span, int]]:
    """The sentences with their paragraphs' numbers. If there are too many, neighbours are joined."""
    size = max(math.ceil(len(sentences) / _MOST_SENTENCES), 1)
    new_numbers: dict[int, int] = {}
    for first in range(0, len(sentences), size):
        spans, paragraphs = zip(*sentences[first : first + size], strict=True)
        yield (spans[0][0], spans[-1][1]), new_numbers.setdefault(paragraphs[0], len(new_numbers))


def _sentences(standard: str, paragraph: Span, rules: Language) -> Iterator[Span]:
    start, end = paragraph
    stops = [start, *(start + offset for offset in rules.sentence_ends(standard[start:end])), end]
    # Bare punctuation stays with the next sentence, or with the last.
    ends = [last for first, last in pairwise(stops) if _LETTER.search(standard, first, last)]
    for first, last in pairwise([start, *ends[:-1], end]):
        tokens = [match.span() for match in rules.token.finditer(standard, first, last)]
        pieces = math.ceil(len(tokens) / rules.longest_sentence)
        for piece in range(pieces):
            low, high = (len(tokens) * n // pieces for n in (piece, piece + 1))
            yield tokens[low][0], tokens[high - 1][1]
