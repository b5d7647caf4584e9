"""Why an essay got its raw score: its SHAP contributions by criterion and group, rounded to add up."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from aes.features.catalogue import CATALOGUE, CRITERIA, LEARNED_GROUPS, Feature
from aes.grading.scored import Explanation

_FEATURES_SHOWN = 2
_REASONS_NAMED = 2
_NOTABLE = 0.1
"""Of the largest row. Naming anything smaller would bury the ones that matter."""


@dataclass(frozen=True)
class Detail:
    feature: Feature
    value: str
    typical: str


@dataclass(frozen=True)
class Reason:
    name: str
    """A criterion's column, a feature group, or the reason for a deduction."""
    amount: float
    details: list[Detail]
    is_plain: bool
    """Whether a reader can see it for themselves: a deduction, or a criterion that stands out that way."""


@dataclass(frozen=True)
class Reasons:
    """`base` and the rows' amounts add up to `total`, the raw score. All are in whole hundredths."""

    base: float
    rows: list[Reason]
    """From the one that raised the score most to the one that lowered it most."""
    total: float

    @property
    def largest(self) -> float:
        return max((abs(reason.amount) for reason in self.rows), default=0.0)

    @property
    def raised_by(self) -> list[str]:
        return self._named([reason for reason in self.rows if reason.amount > 0])

    @property
    def lowered_by(self) -> list[str]:
        return self._named([reason for reason in reversed(self.rows) if reason.amount < 0])

    def _named(self, rows: list[Reason]) -> list[str]:
        """The largest of these rows, and after it plain ones before others."""
        notable = [reason for reason in rows if abs(reason.amount) > _NOTABLE * self.largest]
        rest = sorted(notable[1:], key=lambda reason: not reason.is_plain)
        return [reason.name for reason in [*notable[:1], *rest][:_REASONS_NAMED]]


def reasons_for(explanation: Explanation, typical: Mapping[str, float]) -> Reasons:
    """A row for each criterion, feature group and deduction that moved the score."""
    amounts: dict[str, float] = defaultdict(float, explanation.deductions)
    for name, amount in explanation.contributions.items():
        amounts[_row_of(name)] += amount
    base, total = round(explanation.base, 2), round(explanation.base + sum(amounts.values()), 2)
    rounded = _round_to_total({row: amount for row, amount in amounts.items() if amount}, total - base)

    details: dict[str, list[Detail]] = defaultdict(list)
    plain = set(explanation.deductions)
    for name, amount in sorted(explanation.contributions.items(), key=lambda item: -abs(item[1])):
        feature, row, value = CATALOGUE[name], _row_of(name), explanation.values[name]
        # "More commas than usual, so less" explains nothing, nor does a detail that pulls against its row.
        if amount * feature.direction * (value - typical[name]) <= 0 or amount * rounded.get(row, 0) <= 0:
            continue
        if feature.group == CRITERIA:
            plain.add(row)
        elif (
            feature.group not in LEARNED_GROUPS
            and abs(amount) >= 0.005
            and len(details[row]) < _FEATURES_SHOWN
        ):
            detail = Detail(feature, _written(feature, value), _written(feature, typical[name]))
            details[row] += [detail] if detail.value != detail.typical else []
    rows = [Reason(row, amount, details[row], row in plain) for row, amount in rounded.items() if amount]
    return Reasons(base, sorted(rows, key=lambda reason: -reason.amount), total)


def _row_of(column: str) -> str:
    group = CATALOGUE[column].group
    return column if group == CRITERIA else group


def _written(feature: Feature, value: float) -> str:
    if feature.kind == "truth":
        return "yes" if value >= 0.5 else "no"
    if feature.kind == "share":
        return f"{value:.0%}"
    return f"{value:z,.0f}" if abs(value) >= 100 else f"{round(value, 1 if abs(value) >= 2 else 2):zg}"


def _round_to_total(amounts: dict[str, float], total: float) -> dict[str, float]:
    """To hundredths, by largest remainders: rounding each alone would miss the total."""
    hundredths = {name: math.floor(100 * amount) for name, amount in amounts.items()}
    order = sorted(amounts, key=lambda name: hundredths[name] - 100 * amounts[name])
    each, extra = divmod(round(100 * total) - sum(hundredths.values()), len(order) or 1)
    return {name: (hundredths[name] + each + (rank < extra)) / 100 for rank, name in enumerate(order)}
