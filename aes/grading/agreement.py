"""How well a grader agreed with people, as a saved model records it."""

import math
from dataclasses import dataclass
from typing import Self

from aes.core.arrays import Floats
from aes.grading.scale import Scale
from aes.stats.bootstrap import estimate
from aes.stats.metrics import qwk, within


@dataclass(frozen=True)
class Agreement:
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

    def __str__(self) -> str:
        kappa = (
            "undefined" if self.qwk is None else f"{self.qwk:.2f} (95%: {self.low:.2f} to {self.high:.2f})"
        )
        return (
            f"QWK {kappa}, the same mark for {self.exact:.0%} and within one step for {self.adjacent:.0%}, "
            f"on {self.essays:,} essays {self.method}"
        )
