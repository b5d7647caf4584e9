"""What every language provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from aes.languages.lexicon import Lexicon
from aes.languages.proofreader import Proofreader

# Typing habits that mean the same in any language. Each maps one character to one, so offsets hold.
TYPOGRAPHY = str.maketrans(
    dict.fromkeys("“”„‟＂「」\x93\x94", '"')
    | dict.fromkeys("‘’‚‛＇`´『』\x91\x92", "'")
    | dict.fromkeys("‐‑‒–−\x96", "-")
    | {"―": "—", "\x97": "—", "\x85": "…"}
)


class Encoder(NamedTuple):
    """A published encoder."""

    name: str
    revision: str
    megabytes: int
    separator: str
    """What it is given before each sentence."""


class Language(ABC):
    """How a language is written, and through `lexicon` what is known of its words."""

    code: str
    name: str
    other_names: tuple[str, ...]
    """What a table may call it, in lower case."""
    miner_encoder: str
    """The name on the hub of the encoder that a new miner starts from."""
    miner_layers: int
    """How many of its layers a new miner keeps."""
    token: re.Pattern[str]
    """The smallest piece of text that a component can begin or end with."""
    longest_sentence: int
    """In tokens. Text without punctuation is cut at this length."""
    long_sentence: int
    """In tokens. Most students' essays have no longer sentence."""
    longest_heading: int
    """In tokens."""
    longest_title_with_stop: int
    """In tokens. A longer first line that ends with a full stop is the essay's first sentence."""
    full_stop: str
    stops: str
    """The punctuation that ends a sentence."""
    clause_stops: str
    """Other punctuation that a line or a part of a long sentence may rightly end with."""
    closers: str
    """The quotes and brackets that may follow a stop."""
    salutation: re.Pattern[str]
    """The first words of a letter."""
    statement: re.Pattern[str]
    """Found in a short line with a full stop that is more likely a sentence than a title."""
    opening: re.Pattern[str]
    """Found in a short first line that belongs to the essay, such as an epigraph."""
    other_view: re.Pattern[str]
    """Found near the start of a passage that reports what others think."""
    turn: re.Pattern[str]
    """Found near the start of a passage that turns against what came before."""
    paragraph_gap: re.Pattern[str]
    """The white space that marks a paragraph in a text typed without line ends."""
    proofreader: type[Proofreader]
    deep_encoder: Encoder
    """The base-size one that the proofreader learned from, and that `aes train --deep` reads."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    def ends_clause(self, sentence: str) -> bool:
        """Whether a normalised sentence ends with punctuation that can end one."""
        return sentence.rstrip(self.closers).endswith(tuple(self.stops + self.clause_stops))

    def rejoin_broken_words(self, text: str) -> str:
        """Undo hyphenation at the ends of lines, in a language that has it."""
        return text

    @abstractmethod
    def length(self, text: str) -> int:
        """The length of any text as a teacher counts it: in words, or in 字."""

    @abstractmethod
    def is_label(self, line: str) -> bool:
        """Whether a normalised line is written as a name, a date or a form's field is, not as a sentence."""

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
