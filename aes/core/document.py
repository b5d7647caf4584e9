"""An essay's text, normalised and cut into sentences that keep their offsets in the original."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    text: str
    """Normalised. Models and features read this, never the original."""
    paragraph: int


@dataclass(frozen=True)
class Document:
    language: str
    sentences: tuple[Sentence, ...]
    """The body."""
    heading: tuple[Sentence, ...] = ()
    """Title and name lines above the body. They are no part of the argument and earn no marks."""
    has_unsure_breaks: bool = False
    """Whether hard wrapping may hide where a paragraph ends."""
    tables: Path | None = None
    """The folder of word lists and fitted weights to read it with. None: those that ship for its language."""
