"""Characters that are no part of the writing in any language, and letters that have a plainer form."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from aes.core.argument import Span

WIDE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
"""Characters that take two columns, and need no space between words."""
INVISIBLE = re.compile(
    r"[\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]+"
)
RADICALS = str.maketrans(
    "⺟⺠⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳",
    "母民虎西见角贝车长长长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟",
)
"""PDF files give these radicals for the characters that look the same. Unicode's normal forms leave them."""

_MAILBOX = r"(?<![\w.+-])[\w.+-]{1,64}@(?=[\w-]+\.[a-z])"
_SITE_WITH_PATH = r"(?<![\w.-])(?:[\w-]{1,63}\.){1,4}(?:com|org|net|edu|gov|uk|cn)/"
_CHINESE_PATH = r"(?<=[/=])(?=[\u3400-\u9fff])[^\s，。；！？）]{1,200}(?=[ \t]*(?:[\r\n]|\Z))"
"""Only at a line's end, since no space parts a link from a Chinese sentence that goes on."""
_ADDRESS = (
    rf"(?:(?:https?|ftp)://|www\.|{_MAILBOX}|{_SITE_WITH_PATH})[\w!#-'*-;=?@~]*[\w/=#](?:{_CHINESE_PATH})?"
)
_LINK = re.compile(rf"[(<\[（]{_ADDRESS}[)>\]）]|{_ADDRESS}", re.ASCII | re.IGNORECASE)
_ENORMOUS_WORD = re.compile(
    r"\b(?:[A-Za-z0-9]{1,45}[_-]){20,}[A-Za-z0-9]*|[^\W_\u3000-\u9fff]{46,}|([\u3400-\u9fff])\1{19,}"
)
"""The longest word in a dictionary has 45 letters, and no compound has twenty parts."""
_LINE_ENDS_HERE = re.compile(r"[ \t]*(?:[\r\n]|\Z)")
_VARIANT_LETTER = re.compile(r"[\u2f00-\u2fd5\uf900-\ufaff０-９Ａ-Ｚａ-ｚ\U0001d400-\U0001d7ff]")
"""Kangxi radicals, compatibility ideographs, and full-width and mathematical letters and digits."""


class Excerpt(NamedTuple):
    """What is left of a text, with the offset in the original of each of its characters."""

    text: str
    offsets: Sequence[int]

    def without(self, spans: Sequence[Span]) -> "Excerpt":
        """The excerpt less these spans of its own text, which are in order."""
        if not spans:
            return self
        edges = [0, *chain.from_iterable(spans), len(self.text)]
        kept = [slice(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        offsets = list(chain.from_iterable(self.offsets[piece] for piece in kept))
        return Excerpt("".join(self.text[piece] for piece in kept), offsets)

    def in_original(self, span: Span) -> Span:
        return self.offsets[span[0]], self.offsets[span[1] - 1] + 1


def visible(text: str) -> Excerpt:
    """The text without invisible characters, links and enormous "words", none of which may move a mark.

    >>> visible("Re\\u200bad it (https://example.org/a?b=1) now.").text
    'Read it now.'
    """
    excerpt = Excerpt(text, range(len(text))).without([match.span() for match in INVISIBLE.finditer(text)])
    for pattern in (_LINK, _ENORMOUS_WORD):
        excerpt = excerpt.without(list(_with_space_before(pattern, excerpt.text)))
    return excerpt


def blanked(text: str) -> str:
    """The text with spaces for what `visible` leaves out, so that offsets hold. No word is split."""

    def spaces(match: re.Match[str]) -> str:
        return " " * len(match[0])

    def spaces_unless_in_a_word(run: re.Match[str]) -> str:
        around = text[run.start() - 1 : run.start()] + text[run.end() : run.end() + 1]
        return run[0] if len(around) == 2 and around.isalnum() else spaces(run)

    return _ENORMOUS_WORD.sub(spaces, _LINK.sub(spaces, INVISIBLE.sub(spaces_unless_in_a_word, text)))


def plain_letters(text: str) -> str:
    """The text with each variant of a letter replaced by the letter, one for one.

    >>> plain_letters("Ｗｈｙ ⼈")
    'Why 人'
    """
    return _VARIANT_LETTER.sub(lambda letter: unicodedata.normalize("NFKC", letter[0])[0], text)


def _with_space_before(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    """Each match with the white space that led to it, which would otherwise look like a paragraph break."""
    for match in pattern.finditer(text):
        start, end = match.span()
        spaces = " \t\r\n" if _LINE_ENDS_HERE.match(text, end) else " "
        while start and text[start - 1] in spaces:
            start -= 1
        yield start, end
