"""Agreement between predicted arguments and reference ones. docs/miner.md defines each measure."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from aes.core.argument import Argument, Span
from aes.stats.bootstrap import estimate

Items = set[tuple[Any, ...]]
"""What an argument asserts, under one measure. An item's last field is its label."""

NO_RELATION = "none"
PAIR_REACH = 15


def owner_of(span: Span, argument: Argument) -> int | None:
    """The position of the component that covers most of a sentence or token. None if none touches it."""
    start, end = span
    overlaps = [min(end, c.end) - max(start, c.start) for c in argument.components]
    return overlaps.index(max(overlaps)) if max(overlaps, default=0) > 0 else None


def end_to_end_items(argument: Argument, units: Sequence[Span]) -> dict[str, Items]:
    """Counted on the reference's sentences or tokens, each owned by the component that covers most of it."""
    owned: dict[int, list[int]] = {}
    for number, span in enumerate(units):
        if (owner := owner_of(span, argument)) is not None:
            owned.setdefault(owner, []).append(number)
    types = [component.type for component in argument.components]
    spans = [(owned[n][0], owned[n][-1]) if n in owned else (None, n) for n in range(len(types))]
    tags = {unit: "inside" if unit > run[0] else "begins" for run in owned.values() for unit in run}
    links = [(spans[link.source], spans[link.target], link.types) for link in argument.relations]
    return {
        "identification": {(unit, tags.get(unit, "outside")) for unit in range(len(units))},
        "unit_type": {(unit, types[owner]) for owner, run in owned.items() for unit in run},
        "component": set(zip(spans, types, strict=True)),
        "link": {(source, target, "linked") for source, target, _ in links},
        "relation": {(source, target, name) for source, target, names in links for name in names},
    }


def pair_items(argument: Argument, pairs: Iterable[tuple[int, int]] | None = None) -> Items:
    """The labels of ordered pairs of given components; by default, of all at most `PAIR_REACH` apart."""
    if pairs is None:
        pairs = (
            pair
            for pair in permutations(range(len(argument.components)), 2)
            if abs(pair[0] - pair[1]) <= PAIR_REACH
        )
    types = {(link.source, link.target): link.types for link in argument.relations}
    return {(*pair, name) for pair in pairs for name in types.get(pair, (NO_RELATION,))}


@dataclass(frozen=True)
class Tally:
    """One measure over many essays."""

    labels: list[str]
    counts: np.ndarray
    """By essay and label: items that agree, reference items, predicted items."""

    @classmethod
    def of(cls, essays: Sequence[tuple[Items, Items]]) -> "Tally":
        counters = [
            [Counter(item[-1] for item in items) for items in (reference & predicted, reference, predicted)]
            for reference, predicted in essays
        ]
        labels = sorted({label for essay in counters for counter in essay for label in counter})
        counts = [[[counter[label] for counter in essay] for label in labels] for essay in counters]
        return cls(labels, np.array(counts).reshape(len(essays), len(labels), 3))

    def micro(self) -> dict[str, float]:
        """Precision, recall and F1 in percent, with a 95% interval of F1 from resampling the essays."""
        totals = self.counts.sum(axis=(0, 1))
        return _precision_recall(totals) | self._with_interval(lambda by_label: _f1(by_label.sum(axis=-2)))

    def macro(self) -> dict[str, float]:
        """The mean F1 of the labels that occur in the reference or the prediction."""

        def mean(totals: np.ndarray) -> np.ndarray:
            return _f1(totals).sum(axis=-1) / totals.any(axis=-1).sum(axis=-1).clip(1)

        return self._with_interval(mean)

    def by_label(self) -> list[dict[str, Any]]:
        return [
            {"label": label, "reference": int(totals[1]), "predicted": int(totals[2])}
            | _precision_recall(totals)
            | {"f1": float(_f1(totals))}
            for label, totals in zip(self.labels, self.counts.sum(axis=0), strict=True)
        ]

    def _with_interval(self, f1_of: Callable[[np.ndarray], np.ndarray]) -> dict[str, float]:
        """`f1_of` takes the totals by label, of the essays or of each resample of them."""

        def metric(essays: np.ndarray, times_drawn: np.ndarray) -> np.ndarray:
            return f1_of(np.tensordot(times_drawn.astype(float), self.counts[essays.astype(int)], axes=1))

        return estimate({"f1": metric}, np.arange(len(self.counts)))["f1"].cells("f1")


def _f1(totals: np.ndarray) -> np.ndarray:
    return 200 * totals[..., 0] / (totals[..., 1] + totals[..., 2]).clip(1)


def _precision_recall(totals: np.ndarray) -> dict[str, float]:
    agreed, reference, predicted = totals.tolist()
    return {"precision": 100 * agreed / max(predicted, 1), "recall": 100 * agreed / max(reference, 1)}
