"""An essay's argument: typed spans of its text and the relations between them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

Span = tuple[int, int]
"""Offsets into the text as it was read, in characters, end exclusive."""


@dataclass(frozen=True)
class Component:
    start: int
    end: int
    type: str
    confidence: float = 1.0
    """The miner's probability for the type; 1 for a given label."""


@dataclass(frozen=True)
class Relation:
    source: int
    target: int
    """Both index the components. Vertical relations point at the parent, horizontal ones at the later."""
    types: tuple[str, ...]
    """The main type, then any ways of arguing."""
    confidence: float = 1.0


@dataclass(frozen=True)
class Argument:
    sentences: tuple[Span, ...] = ()
    components: tuple[Component, ...] = ()
    """In the order of the text; they never overlap."""
    relations: tuple[Relation, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The `sentences`, `components` and `relations` of a line of an argument file."""
        return asdict(self)

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Self:
        return cls(
            tuple((start, end) for start, end in record.get("sentences", ())),
            tuple(
                Component(c["start"], c["end"], c["type"], c.get("confidence", 1.0))
                for c in record["components"]
            ),
            tuple(
                Relation(r["source"], r["target"], tuple(r["types"]), r.get("confidence", 1.0))
                for r in record.get("relations", ())
            ),
        )
