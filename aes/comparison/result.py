"""What a comparison of two groups found."""

from dataclasses import dataclass

import pandas as pd

SIGNIFICANCE = 0.05


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two groups of essays, and how their networks of relation types differ."""

    names: tuple[str, str]
    """Of the first and the second group."""
    source: str
    """What the page calls the input."""
    column: str
    """That chose the groups."""
    by_thirds: bool
    """Whether the groups are the highest and lowest thirds by that column, or have the values in `names`."""
    language: str
    """Of most of the essays."""
    essays: pd.DataFrame
    """`id`, `group`, any `mark`, whether it was `mined`, its `words`, `components`, `x` and `y`."""
    marks: tuple[str, ...]
    """The range of each third's marks, as people write them. Other groups have none."""
    edges: pd.DataFrame
    """By pair of types: the `first` and `second` group's mean weight, their `difference`, a corrected `p`."""
    types: pd.DataFrame
    """The same by type, for the share of the weight on its edges."""
    gap: float
    """Between the groups' means."""
    chance_gap: float
    p: float
    auc: float
    """How well the first axis tells apart essays that it was not fitted on: 0.5 is chance."""
    variance: tuple[float, float]
    """The share on each axis."""
    window: int
    permutations: int
    left_out: pd.DataFrame
    """`id` and `reason`."""

    def typical_of(self, name: str) -> list[str]:
        """The relation types that are significantly stronger in this group, the clearest first."""
        lead = self.types["difference"] * (1, -1)[self.names.index(name)]
        return list(lead[(lead > 0) & (self.types["p"] <= SIGNIFICANCE)].sort_values(ascending=False).index)
