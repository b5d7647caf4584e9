"""Everything that is learned from one essay before a grader sees it. It holds none of the essay's text."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from aes.core.argument import Argument

Status = Literal["ok", "unreadable", "blank", "unsupported_language", "not_an_essay", "failed"]
FAULTS: tuple[Status, ...] = ("unreadable", "failed")
"""The essay could not be taken in, whatever it says. A command then exits with status 1."""


SET_ASIDE_REASONS = ("repeated", "copied", "foreign", "garbled")
"""Those that raise a flag. A list of sources is set aside too, but is no cause for concern."""


@dataclass(frozen=True)
class SetAside:
    start: int
    end: int
    reason: str
    """One of `SET_ASIDE_REASONS`, or "references"."""


@dataclass(frozen=True)
class Slip:
    """A misspelling or another small error that is sure enough to be shown to the writer."""

    start: int
    end: int
    kind: str
    """One of "spelling", "grammar", "capital" and "punctuation"."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """What `analyse` and `mine` learn from one essay. Its fields are described below.

    Examples
    --------
    >>> import aes
    >>> [(essay, analysis)] = aes.analyse([aes.Essay("1", " ")])
    >>> analysis.ok, analysis.status
    (False, 'blank')
    """

    status: Status = "ok"
    """Unless it is "ok", only `reason` and perhaps `language` are filled in."""
    reason: str = ""
    """What is wrong and what to do about it, for a person."""
    language: str | None = None
    digest: str = ""
    """Of the normalised body, so it is equal for duplicates."""
    argument: Argument = field(default_factory=Argument)
    """The essay's own, if it came with one. Otherwise the miner's, of the text that was not set aside."""
    set_aside: tuple[SetAside, ...] = ()
    """Repeated, copied or foreign text. It earns no marks."""
    slips: tuple[Slip, ...] = ()
    """In the order of the text."""
    features: Mapping[str, float] = field(default_factory=dict)
    signals: Mapping[str, float] = field(default_factory=dict)
    """What the flags are raised on."""
    ngrams: NDArray[np.uint32] = field(default_factory=lambda: np.empty(0, np.uint32))
    vector: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))
    """This and `ngrams` are what the `content` group is computed from, and empty without that group."""
    deep_vector: NDArray[np.float32] = field(default_factory=lambda: np.empty(0, np.float32))
    """What the `deep` group is computed from, and empty without that group."""
    topic: NDArray[np.float16] = field(default_factory=lambda: np.empty(0, np.float16))
    signature: bytes = b""
    """For finding near-copies."""

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    def to_record(self) -> dict[str, Any]:
        """As JSON values and arrays, for the cache."""
        return vars(self) | {
            "argument": self.argument.to_json(),
            "set_aside": [astuple(span) for span in self.set_aside],
            "slips": [astuple(slip) for slip in self.slips],
            "signature": self.signature.hex(),
        }

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        rebuilt: dict[str, Any] = {
            "argument": Argument.from_json(record["argument"]),
            "set_aside": tuple(SetAside(*span) for span in record["set_aside"]),
            "slips": tuple(Slip(*slip) for slip in record["slips"]),
            "signature": bytes.fromhex(record["signature"]),
        }
        return cls(**record | rebuilt)
