"""Rules and their page in plain words."""

import math

import pandas as pd

from aes.features.catalogue import CATALOGUE, KNOWN_GROUPS, group_name
from aes.grading.scale import Scale
from aes.languages import get_language
from aes.languages.wording import wording
from aes.pages import Table
from aes.rules.rule import Condition, Rule, exact

_INNER_QUOTES = str.maketrans("“”", "‘’")


class Phrasing:
    def __init__(self, language: str, scale: Scale) -> None:
        self.language, self.scale = get_language(language).code, scale

    def __call__(self, key: str, /, **values: object) -> str:
        return wording(self.language, "rules")[key].format(**values)

    def table(self, name: str, frame: pd.DataFrame, most_rows: int = 200) -> Table:
        return Table(
            name, frame, self(f"{name}_table"), wording(self.language, "rules")["headings"], most_rows
        )

    def number(self, value: float) -> str:
        return self("undefined") if math.isnan(value) else f"{value:z.2f}"

    def feature(self, name: str) -> str:
        """A researcher's own features, like her groups, go by the names that she gave them."""
        return CATALOGUE[name].describe(self.language) if name in CATALOGUE else name

    def group(self, name: str) -> str:
        return group_name(name, self.language) if name in KNOWN_GROUPS else name

    def condition(self, condition: Condition) -> str:
        """
        >>> Phrasing("en", Scale(1, 6)).condition(Condition("claims", 2, 4))
        '“claims” is more than 2 and at most 4'
        """
        bounded = math.isfinite(condition.above), math.isfinite(condition.at_most)
        if condition.feature in CATALOGUE and CATALOGUE[condition.feature].kind == "truth":
            key = "yes" if bounded[0] else "no"
        else:
            key = "between" if all(bounded) else "above" if bounded[0] else "at_most"
        name = self.feature(condition.feature).translate(_INNER_QUOTES)
        return self(key, feature=name, above=exact(condition.above), at_most=exact(condition.at_most))

    def rule(self, rule: Rule) -> str:
        conditions = self("and").join(map(self.condition, rule.conditions))
        return self(
            "rule" if conditions else "always", conditions=conditions, grade=self.scale.format(rule.grade)
        )
