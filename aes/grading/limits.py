"""Limits from minimal pairs: how far a known change to an essay, such as empty talk, may move its score.

Marks alone cannot teach this, because among real essays the longer ones are also the better ones.
"""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

PRIOR = "prior"
"""The column of a limit's tables that holds the raw score of the grader that hands it on."""


@dataclass(frozen=True, eq=False)
class Limit:
    """The mean change of the raw score over some pairs of essays must be at most, or at least, `bound`."""

    name: str
    before: pd.DataFrame
    after: pd.DataFrame
    """Feature tables with a row for each pair. A feature that they lack counts as unchanged."""
    side: Literal["at most", "at least"]
    bound: float
    """In standard deviations of the scores."""
