"""What every language knows about its words. The data files are described in README.md."""

import gzip
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

SENTENCE_START = "^"
MASKED = "_"
"""Stands for a name that was blanked out. It fits anywhere, since masks also hide words such as "may"."""
RAREST = 2.5
"""The Zipf frequency given to words rarer than one in a million."""


def tables_of(language: str) -> Path:
    """The folder of the word lists and fitted weights that ship for a language."""
    return Path(__file__).parent / language / "tables"


class Token(NamedTuple):
    """A word or a piece of punctuation."""

    text: str
    """In lower case."""
    kind: str
    """A function word or punctuation stands for itself, and any other word for its part of speech."""
    part: str
    """noun, verb, adjective, adverb, idiom, name, number, unknown, function or punctuation."""
    stem: str = ""
    """Of a content word: what its forms share."""
    zipf: float = 7.0
    """log10 of its uses in a billion words."""


class Lexicon(ABC):
    """A language's words and set phrases, and the folder of tables that were fitted for it."""

    code: str
    function_words: frozenset[str]
    long_word: int
    """The fewest characters of a long word."""
    most_long_words: float
    most_obscure_words: float
    """Shares of the content words, well beyond those of any training essay. More is nonsense."""
    least_title_relevance: float | None = None
    """How much an essay must share with its title, where a title's words are expected in the essay."""
    punctuation: Mapping[str, str]
    """The characters that are counted, by feature name."""
    habits: Mapping[str, re.Pattern[str]]
    """Expressions and slips that are counted, by feature name. They are sought a sentence to a line."""
    signpost: re.Pattern[str]
    """Words that open a step of the argument, such as "secondly"."""
    closing: re.Pattern[str]
    """Words that open a conclusion."""
    references: re.Pattern[str]
    """The heading of a list of sources."""
    closing_note: re.Pattern[str]
    """A whole line below an essay that is about it: a word count, or its writer's or teacher's name."""
    valediction: re.Pattern[str]
    """The words that sign a letter off, such as "Yours sincerely"."""
    task_words: str
    """Words that name or set a task and say nothing of its topic."""

    def __init__(self, tables: Path | None = None) -> None:
        self.tables = tables or tables_of(self.code)
        # Screening and every group of features read the same sentences.
        self.tokens = lru_cache(maxsize=2048)(self._tokens)
        self._token = lru_cache(maxsize=30_000)(self._look_up)

    @abstractmethod
    def split(self, sentence: str) -> list[str]:
        """The words and punctuation of a normalised sentence."""

    @abstractmethod
    def content_word(self, word: str) -> Token:
        """Look up a word, as written, that is neither a number nor a function word."""

    @abstractmethod
    def units(self, tokens: Sequence[Token]) -> list[str]:
        """The pieces in which wording is compared. An edit to one piece leaves its neighbours alone."""

    @abstractmethod
    def pieces(self, stem: str) -> Sequence[str]:
        """Parts of a stem that related words may share."""

    def has_function_word(self, sentence: str) -> bool:
        return any(token.part == "function" for token in self.tokens(sentence))

    def zipf(self, word: str) -> float:
        """log10 of a word's uses in a billion words."""
        frequency = self._frequencies.get(word)
        return math.log10(frequency) + 9 if frequency else RAREST

    @cached_property
    def tags(self) -> dict[str, str]:
        """The dictionary: each word's usual part of speech."""
        tags: dict[str, str] = {}
        for tag, *words in self._rows("words"):
            tags.update(dict.fromkeys(words, tag))
        return tags

    @cached_property
    def pair_fits(self) -> dict[tuple[str, str], float]:
        """The pointwise mutual information of each pair of kinds, in students' essays."""
        kinds, *rows = self._rows("syntax")
        return {
            (first, second): int(tenths) / 10
            for first, row in zip(kinds, rows, strict=True)
            for second, tenths in zip(kinds, row, strict=True)
        }

    def _tokens(self, sentence: str) -> tuple[Token, ...]:
        return tuple(map(self._token, self.split(sentence)))

    def _look_up(self, word: str) -> Token:
        text = word.lower()
        if not any(map(str.isalnum, word)):
            return Token(text, text, "punctuation")
        if text in self.function_words:
            return Token(text, text, "function")
        if word[0].isdigit():
            return Token(text, "NUMBER", "number")
        return self.content_word(word)

    @cached_property
    def _frequencies(self) -> dict[str, float]:
        from wordfreq import get_frequency_dict

        return get_frequency_dict(self.code, "small")

    def _rows(self, name: str) -> list[list[str]]:
        packed = (self.tables / f"{name}.txt.gz").read_bytes()
        return [line.split() for line in gzip.decompress(packed).decode().splitlines()]
