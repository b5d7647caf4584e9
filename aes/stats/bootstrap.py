"""Intervals by resampling essays within each prompt, for a metric averaged over the prompts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aes.stats.metrics import Value

RESAMPLES = 2000
_MOST_COUNTS_AT_ONCE = 2_000_000

Metric = Callable[..., Value]
"""Takes the columns, then the counts."""


@dataclass(frozen=True)
class Estimate:
    value: float
    resampled: NDArray[np.float64]

    @classmethod
    def average(cls, parts: Iterable[Self]) -> Self:
        """The mean of the parts that are defined."""
        rows = np.ma.masked_invalid([np.r_[part.value, part.resampled] for part in parts])
        rows[np.ma.getmaskarray(rows)[:, 0]] = np.ma.masked
        means = rows.mean(axis=0).filled(np.nan)
        return cls(float(means[0]), means[1:])

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        defined = self.resampled[~np.isnan(self.resampled)]
        if np.isnan(self.value) or not defined.size:
            return np.nan, np.nan
        low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2])
        return float(low), float(high)

    def cells(self, name: str) -> dict[str, float]:
        """The value and its 95% interval, as the columns that a page shows in one cell."""
        low, high = self.interval()
        return {name: self.value, f"{name}_low": low, f"{name}_high": high}


def estimate(metrics: Mapping[str, Metric], *columns: ArrayLike, seed: int = 0) -> dict[str, Estimate]:
    """Each metric of the columns, which stay paired when the essays are resampled.

    Essays with the same marks are interchangeable, so a resample is one multinomial draw over the distinct
    rows, and the time hardly depends on the number of essays.
    """
    rows, counts = np.unique(np.column_stack(columns).astype(float), axis=0, return_counts=True)
    random = np.random.default_rng(seed)
    resampled: dict[str, list[Value]] = {name: [] for name in metrics}
    for batch in np.array_split(np.arange(RESAMPLES), 1 + RESAMPLES * len(rows) // _MOST_COUNTS_AT_ONCE):
        draws = random.multinomial(counts.sum(), counts / counts.sum(), size=len(batch))
        for name, metric in metrics.items():
            resampled[name].append(metric(*rows.T, draws))
    return {
        name: Estimate(float(metric(*rows.T, counts)), np.concatenate(resampled[name]))
        for name, metric in metrics.items()
    }


def average(parts: Iterable[Mapping[str, Estimate]]) -> dict[str, Estimate]:
    """Each metric's mean over the parts, which must have been resampled with different seeds."""
    listed = list(parts)
    return {name: Estimate.average(part[name] for part in listed) for name in listed[0]}
