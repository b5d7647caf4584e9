"""Headings within a section, and long texts that open on request."""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Subheading:
    """A heading within a section."""

    title: str
    quotation: str = ""
    """Someone else's words on the same subject, to set below it."""
    kind: ClassVar[str] = "subheading"


@dataclass(frozen=True)
class Folded:
    """A long text. Until it is opened, and on paper, only its label and its opening show."""

    label: str
    opening: str
    text: str
    kind: ClassVar[str] = "folded"
