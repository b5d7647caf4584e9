"""The lists of a page: its verdicts, and the terms that it explains."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple


class Verdict(NamedTuple):
    """The outcome of one check."""

    state: Literal["good", "bad", "open"]
    outcome: str
    """The state in a word or two."""
    subject: str
    text: str


@dataclass(frozen=True)
class Verdicts:
    """Outcomes that stay in view at any width, as a table's would not."""

    items: Sequence[Verdict]
    kind: ClassVar[str] = "verdicts"


@dataclass(frozen=True)
class Terms:
    """What each term means."""

    meanings: Mapping[str, str]
    kind: ClassVar[str] = "terms"
