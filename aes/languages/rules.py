"""What every language provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator

# Typing habits that mean the same in any language. Each maps one character to one, so offsets hold.
TYPOGRAPHY = str.maketrans(
    dict.fromkeys("“”„‟＂「」\x93\x94", '"')
    | dict.fromkeys("‘’‚‛＇`´『』\x91\x92", "'")
    | dict.fromkeys("‐‑‒–−\x96", "-")
    | {"―": "—", "\x97": "—", "\x85": "…"}
)


class Language(ABC):
    code: str
    name: str
    other_names: tuple[str, ...]
    """What a table may call it, in lower case."""
    token: re.Pattern[str]
    """The smallest piece of text that a component can begin or end with."""
    longest_sentence: int
    """In tokens. Text without punctuation is cut at this length."""
    longest_heading: int
    """In tokens."""
    paragraph_gap: re.Pattern[str]
    """The white space that marks a paragraph in a text typed without line ends."""

    @abstractmethod
    def share(self, text: str) -> float:
        """How much of the text looks like this language; 0.5 or more is a match."""

    @abstractmethod
    def standardise(self, text: str) -> str:
        """Replace variant characters one for one, so that offsets hold."""

    @abstractmethod
    def sentence_ends(self, paragraph: str) -> Iterator[int]:
        """Offsets at which the sentences of a standardised paragraph end."""

    @abstractmethod
    def tidy(self, sentence: str) -> str:
        """A standardised sentence on one line, spaced in one fixed way."""


def closing_quotes(paragraph: str) -> set[int]:
    """Where the straight quotes that close a quotation are, for text in which no space shows it."""
    quotes = [quote.start() for quote in re.finditer('"', paragraph)]
    return {*quotes[1::2], *quotes[-1:]}
