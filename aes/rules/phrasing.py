"""Rules and their page in plain words."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from aes.core.arrays import Floats
from aes.features.catalogue import CATALOGUE, CRITERIA, CRITERION_COLUMNS, KNOWN_GROUPS, group_name
from aes.grading.scale import Scale
from aes.languages import get_language
from aes.languages.wording import say, wording
from aes.pages import Table
from aes.rules.rule import CRITERIA_TOTAL, Condition, Rule, exact
from aes.rules.study import Study

_INNER_QUOTES = str.maketrans("“”", "‘’")
_CRITERION_STEP, _CRITERION_TOP = 0.5, 5
_PERCENTAGES = ("share", "weight", "grader_weight", "precision", "recurrence", "same_features", "exact")
_CORRELATIONS = ("direction", "follows_length", "qwk", "gini", "r", "length", "beyond_length")
_FORMATS = dict.fromkeys(_PERCENTAGES, "{:.0%}".format) | dict.fromkeys(_CORRELATIONS, "{:z.2f}".format)


class Phrasing:
    """The wording of rules in one language, for one scale. Call it with a key of the topic `rules`."""

    def __init__(self, language: str, scale: Scale) -> None:
        self.language, self.scale = get_language(language).code, scale

    def __call__(self, key: str, /, **values: object) -> str:
        return say(self.language, f"rules.{key}", **values)

    def sentences(self, *sentences: str) -> str:
        """One after another."""
        return self("space").join(filter(None, sentences))

    def listed(self, items: Iterable[str]) -> str:
        """With the language's comma between them."""
        return self("comma").join(items)

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        *,
        most_rows: int = 200,
        shown: Sequence[str] = (),
        formats: Mapping[str, Callable[[Any], str]] | None = None,
    ) -> Table:
        """With its caption and headings."""
        headings = wording(self.language, "rules")["headings"]
        return Table(
            name, frame, self(f"tables.{name}"), headings, most_rows, shown, {**_FORMATS, **(formats or {})}
        )

    def number(self, value: float) -> str:
        """A correlation."""
        return say(self.language, "pages.undefined") if math.isnan(value) else f"{value:z.2f}"

    def feature(self, name: str) -> str:
        """A researcher's own features, like her groups, go by the names that she gave them."""
        if name == CRITERIA_TOTAL:
            return self("criteria_total")
        return CATALOGUE[name].describe(self.language) if name in CATALOGUE else name

    def group(self, name: str) -> str:
        """What a reader calls a feature group."""
        return group_name(name, self.language) if name in (*KNOWN_GROUPS, CRITERIA) else name

    def values(self, values: pd.Series) -> str:
        """Criteria's marks and features' values, by their names."""
        return self.listed(
            self("words" if name == "words" else "value", feature=self.feature(str(name)), value=value)
            for name, value in values.items()
        )

    def length(self, study: Study, scores: Floats) -> str:
        """How closely a grader's scores follow length, beside how closely people's marks do."""
        own, people = study.follows_length(scores), study.follows_length(study.marks)
        if math.isnan(own):
            return ""
        key = "length.grader" if math.isnan(people) else "length.both"
        return self(key, grader=self.number(own), people=self.number(people))

    def condition(self, condition: Condition) -> str:
        """
        >>> say = Phrasing("en", Scale(1, 6))
        >>> say.condition(Condition("claims", 2, 4))
        '“claims” is more than 2 and at most 4'
        >>> say.condition(Condition("criterion_evidence", 2.8, 3.8))
        'Evidence is 3 to 3.5'
        """
        has_low, has_high = math.isfinite(condition.above), math.isfinite(condition.at_most)
        key = "between" if has_low and has_high else "above" if has_low else "at_most"
        name = self.feature(condition.feature).translate(_INNER_QUOTES)
        if condition.feature in (CRITERIA_TOTAL, *CRITERION_COLUMNS.values()):
            lowest, highest = _mark_up_to(condition.above) + _CRITERION_STEP, _mark_up_to(condition.at_most)
            at_top = lowest == _CRITERION_TOP and condition.feature != CRITERIA_TOTAL
            key = "exactly" if lowest == highest or at_top else key
            return self(f"mark.{key}", feature=name, lowest=lowest, highest=highest)
        if condition.feature in CATALOGUE and CATALOGUE[condition.feature].kind == "truth":
            key = "yes" if has_low else "no"
        return self(key, feature=name, above=exact(condition.above), at_most=exact(condition.at_most))

    def rule(self, rule: Rule) -> str:
        """As one sentence."""
        conditions = self("and").join(map(self.condition, rule.conditions))
        return self(
            "rule" if conditions else "always", conditions=conditions, grade=self.scale.format(rule.grade)
        )


def _mark_up_to(threshold: float) -> float:
    """Criteria are marked in halves, so a threshold between two marks can be said as the lower one."""
    return threshold - threshold % _CRITERION_STEP if math.isfinite(threshold) else threshold
