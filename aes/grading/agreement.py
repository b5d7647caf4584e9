"""How well a grader agreed with people, as a saved model records it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from aes.core.arrays import Floats
from aes.grading.notes import pack_note, unpack_note
from aes.grading.scale import Scale
from aes.languages.wording import Message
from aes.stats.bootstrap import estimate
from aes.stats.metrics import qwk, within


@dataclass(frozen=True)
class Agreement:
    """QWK, exact and adjacent agreement on essays that a grader was not fitted on."""

    qwk: float | None
    """None where it is undefined."""
    low: float | None
    high: float | None
    """The 95% interval of QWK."""
    exact: float
    adjacent: float
    essays: int
    method: str
    """Ends the sentence "… on 50 essays"."""

    @classmethod
    def measure(cls, people: Floats, grader: Floats, scale: Scale, method: str) -> Self:
        kappa = estimate({"qwk": qwk}, people, grader)["qwk"]
        value, low, high = (None if math.isnan(x) else round(x, 4) for x in (kappa.value, *kappa.interval()))
        exact, adjacent = (round(float(within(people, grader, distance=d)), 4) for d in (0, scale.step))
        return cls(value, low, high, exact, adjacent, len(people), method)

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> Self:
        return cls(**{**record, "method": unpack_note(record["method"])})

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"method": pack_note(self.method)}

    @property
    def in_words(self) -> Message:
        """The figures as part of a sentence, in its reader's language."""
        key = "undefined" if self.qwk is None else "kappa"
        kappa = Message(f"training.agreement.{key}", **vars(self))
        return Message("training.agreement.whole", kappa=kappa, **vars(self))

    def __str__(self) -> str:
        return str(self.in_words)
