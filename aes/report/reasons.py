"""Why an essay got its raw score: its SHAP contributions by criterion and group, rounded to add up."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from aes.features.catalogue import CATALOGUE, CRITERIA, CRITERION_COLUMNS, LEARNED_GROUPS, Feature
from aes.grading.scored import Explanation

_FEATURES_SHOWN = 2
_REASONS_NAMED = 2
_NOTABLE = 0.1
"""Of the largest row. Naming anything smaller would bury the ones that matter."""
_APART = ("length", "prompt", *LEARNED_GROUPS)
"""The groups of features that measure something other than the criteria do."""
_FINER = ("finer_argument", "finer_language")
"""The other groups only adjust the criteria. Under their own names they would seem to contradict them."""
_OF_LANGUAGE = ("vocabulary", "grammar", "conventions", "language", "lexical")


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
        """The largest criterion, then the largest rows. Finer points are named only for want of any other."""
        notable = [reason.name for reason in rows if abs(reason.amount) > _NOTABLE * self.largest]
        criteria = [name for name in notable if name in CRITERION_COLUMNS.values()]
        named = dict.fromkeys([*criteria[:1], *(name for name in notable if name not in _FINER)])
        return list(named)[:_REASONS_NAMED] or notable[:1]


def reasons_for(explanation: Explanation, typical: Mapping[str, float]) -> Reasons:
    """A row for each criterion, group of features and deduction that moved the score."""
    largest_first = sorted(explanation.contributions.items(), key=lambda item: -abs(item[1]))
    has_criteria = any(CATALOGUE[name].group == CRITERIA for name in explanation.contributions)
    amounts: dict[str, float] = defaultdict(float, explanation.deductions)
    telling: dict[str, list[tuple[Feature, float]]] = defaultdict(list)
    for name, amount in largest_first:
        feature = CATALOGUE[name]
        # "More commas than usual, so less" explains nothing: only what is better or worse than typical does.
        is_telling = amount * feature.direction * (explanation.values[name] - typical[name]) > 0
        row = _row_of(feature, is_telling) if has_criteria else feature.group
        amounts[row] += amount
        if is_telling and feature.group not in (CRITERIA, *LEARNED_GROUPS) and abs(amount) >= 0.005:
            telling[row].append((feature, amount))
    base, total = round(explanation.base, 2), round(explanation.base + sum(amounts.values()), 2)
    rounded = _round_to_total({row: amount for row, amount in amounts.items() if amount}, total - base)

    def details(row: str) -> list[Detail]:
        """Those that pull the way that their row does, and that differ from the typical as written."""
        features = (feature for feature, amount in telling[row] if amount * rounded[row] > 0)
        written = (
            Detail(each, _written(each, explanation.values[each.name]), _written(each, typical[each.name]))
            for each in features
        )
        return list(islice((detail for detail in written if detail.value != detail.typical), _FEATURES_SHOWN))

    rows = [Reason(row, amount, details(row)) for row, amount in rounded.items() if amount]
    return Reasons(base, sorted(rows, key=lambda reason: -reason.amount), total)


def _row_of(feature: Feature, is_telling: bool) -> str:
    """A nearly typical criterion may pull a little the wrong way, since the base is a mean, not a median."""
    if feature.group == CRITERIA and is_telling:
        return feature.name
    if feature.group in _APART:
        return feature.group
    subject = feature.name.removeprefix("criterion_") if feature.group == CRITERIA else feature.group
    return "finer_language" if subject in _OF_LANGUAGE else "finer_argument"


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
