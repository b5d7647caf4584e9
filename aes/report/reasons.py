"""Why an essay got its raw score: its SHAP contributions by group, rounded so that they still add up."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from aes.features.catalogue import CATALOGUE, LEARNED_GROUPS, Feature
from aes.grading.scored import Explanation

_FEATURES_SHOWN = 2
_NOTABLE = 0.1
"""Of the largest group. Naming anything smaller would bury the ones that matter."""


@dataclass(frozen=True)
class Detail:
    feature: Feature
    amount: float
    value: float
    typical: float

    @property
    def form(self) -> str:
        """How to word the value. Content scores mean nothing to a reader but as high or low."""
        if self.feature.group in LEARNED_GROUPS:
            return "level"
        return self.feature.kind


@dataclass(frozen=True)
class Reason:
    group: str
    """A feature group, or the reason for a deduction."""
    amount: float
    details: list[Detail]


@dataclass(frozen=True)
class Reasons:
    """`base` and the groups' amounts add up to `total`, the raw score. All are in whole hundredths."""

    base: float
    groups: list[Reason]
    """From the one that raised the score most to the one that lowered it most."""
    total: float

    @property
    def largest(self) -> float:
        return max((abs(reason.amount) for reason in self.groups), default=0.0)

    @property
    def raised_most(self) -> list[str]:
        return [reason.group for reason in self.groups[:2] if reason.amount > _NOTABLE * self.largest]

    @property
    def lowered_most(self) -> list[str]:
        return [reason.group for reason in self.groups[:-3:-1] if -reason.amount > _NOTABLE * self.largest]


def reasons_for(explanation: Explanation, typical: Mapping[str, float]) -> Reasons:
    amounts: dict[str, float] = defaultdict(float, explanation.deductions)
    for name, amount in explanation.contributions.items():
        amounts[CATALOGUE[name].group] += amount
    base, total = round(explanation.base, 2), round(explanation.base + sum(amounts.values()), 2)
    rounded = _round_to_total({group: amount for group, amount in amounts.items() if amount}, total - base)

    least = max(0.005, _NOTABLE * max(map(abs, amounts.values()), default=0))
    details: dict[str, list[Detail]] = defaultdict(list)
    for name, amount in sorted(explanation.contributions.items(), key=lambda item: -abs(item[1])):
        feature, value = CATALOGUE[name], explanation.values[name]
        # A typical value explains nothing to a reader, and may only stand in for a missing prompt.
        if value == typical[name]:
            continue
        shown = details[feature.group]
        leads = not shown and abs(amounts[feature.group]) >= least and amount * amounts[feature.group] > 0
        if len(shown) < _FEATURES_SHOWN and abs(amount) >= (0.005 if leads else least):
            shown.append(Detail(feature, amount, value, typical[name]))
    groups = [Reason(group, amount, details[group]) for group, amount in rounded.items() if amount]
    return Reasons(base, sorted(groups, key=lambda reason: -reason.amount), total)


def _round_to_total(amounts: dict[str, float], total: float) -> dict[str, float]:
    """To hundredths, by largest remainders: rounding each alone would miss the total."""
    hundredths = {name: math.floor(100 * amount) for name, amount in amounts.items()}
    order = sorted(amounts, key=lambda name: hundredths[name] - 100 * amounts[name])
    each, extra = divmod(round(100 * total) - sum(hundredths.values()), len(order) or 1)
    return {name: (hundredths[name] + each + (rank < extra)) / 100 for rank, name in enumerate(order)}
