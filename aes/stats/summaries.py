"""Summaries that are 0, never undefined, when there is nothing to summarise."""

import math
from collections.abc import Iterable


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def mean(values: Iterable[float]) -> float:
    numbers = list(values)
    return ratio(math.fsum(numbers), len(numbers))


def spread(values: Iterable[float]) -> float:
    """The standard deviation."""
    numbers = list(values)
    centre = mean(numbers)
    return math.sqrt(ratio(math.dist(numbers, [centre] * len(numbers)) ** 2, len(numbers)))
