"""An essay's argument: typed spans of its text and the relations between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

Span = tuple[int, int]
"""Offsets into the text as it was read, in characters, end exclusive."""

EFFECTIVENESS = {"ineffective": 0.0, "adequate": 0.5, "effective": 1.0}
"""The ratings that people give components, as values of `Component.quality`."""
INEFFECTIVE, EFFECTIVE = 1 / 3, 2 / 3
"""A quality up to the one counts as ineffective, and from the other as effective."""


@dataclass(frozen=True)
class Component:
    """A passage that does one job in the argument.

    Parameters
    ----------
    start, end : int
        Offsets into the essay's text, end exclusive.
    type : str
        One of the scheme's types (docs/scheme.md), or a label of your own corpus.

    Examples
    --------
    >>> Component(0, 27, "major_claim", quality=0.9).type
    'major_claim'
    """

    start: int
    end: int
    type: str
    confidence: float = 1.0
    """The miner's probability for the type; 1 for a given label."""
    quality: float | None = None
    """How well it does its job: 0 is ineffective, 0.5 adequate and 1 effective. None if nobody judged it."""


@dataclass(frozen=True)
class Relation:
    """A link between two components.

    Parameters
    ----------
    source, target : int
        Positions in `Argument.components`.
    types : tuple of str
        The scheme's relation types (docs/scheme.md), or labels of your own corpus.

    Examples
    --------
    >>> Relation(1, 0, ("positive", "example")).types[0]
    'positive'
    """

    source: int
    target: int
    """Both index the components. Vertical relations point at the parent, horizontal ones at the later."""
    types: tuple[str, ...]
    """The main type, then any ways of arguing."""
    confidence: float = 1.0


@dataclass(frozen=True)
class Argument:
    """An essay's components and the relations between them.

    Parameters
    ----------
    sentences : tuple of (start, end)
    components : tuple of Component
    relations : tuple of Relation

    Examples
    --------
    >>> argument = Argument.from_json({"components": [{"start": 0, "end": 9, "type": "claim"}]})
    >>> argument.to_json()["components"]
    [{'start': 0, 'end': 9, 'type': 'claim', 'confidence': 1.0}]
    """

    sentences: tuple[Span, ...] = ()
    components: tuple[Component, ...] = ()
    """In the order of the text; they never overlap."""
    relations: tuple[Relation, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The `sentences`, `components` and `relations` of a line of an argument file."""
        components = [
            {name: value for name, value in vars(component).items() if value is not None}
            for component in self.components
        ]
        relations = [dict(vars(relation)) for relation in self.relations]
        return {"sentences": self.sentences, "components": components, "relations": relations}

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Self:
        return cls(
            tuple((start, end) for start, end in record.get("sentences", ())),
            tuple(
                Component(
                    c["start"], c["end"], c["type"], c.get("confidence", 1.0), as_quality(given_quality(c))
                )
                for c in record["components"]
            ),
            tuple(
                Relation(r["source"], r["target"], tuple(r["types"]), r.get("confidence", 1.0))
                for r in record.get("relations", ())
            ),
        )


def as_quality(given: str | float | None) -> float | None:
    """The quality that a rating's name or a number stands for. Raises ValueError for any other word."""
    if not isinstance(given, str):
        return given
    written = given.strip().lower()
    return EFFECTIVENESS.get(written) if not written or written in EFFECTIVENESS else float(written)


def given_quality(component: Mapping[str, Any]) -> Any:
    """The quality in a component's record, as it is written. Corpora call the field `effectiveness`."""
    return component.get("quality", component.get("effectiveness"))
