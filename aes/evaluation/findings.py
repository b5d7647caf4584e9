"""What an evaluation found."""

from dataclasses import dataclass

import pandas as pd

from aes.grading.scored import Scored


@dataclass(frozen=True, eq=False)
class Findings:
    """The tables of an evaluation. docs/metrics.md defines their columns. One that is None was not made."""

    method: str
    source: str
    """What the page calls the input."""
    column: str
    """Of the people's marks."""
    language: str
    """Of the essays."""
    predictions: pd.DataFrame
    agreement: pd.DataFrame
    """The first row is the headline."""
    confusion: list[pd.DataFrame]
    by_mark: pd.DataFrame
    disagreements: pd.DataFrame
    """The rows of `predictions` whose marks lie furthest apart."""
    explained: list[Scored]
    """Those essays with their reasons. A grader with features of your own gives none."""
    raters: pd.DataFrame | None
    acceptance: pd.DataFrame
    length: pd.DataFrame | None
    coverage: pd.DataFrame
    handing_over: pd.DataFrame
    fairness: pd.DataFrame | None
    gaming: pd.DataFrame | None
    left_out: pd.DataFrame
    """The `id` and `reason` of each essay that was not used."""
    notes: list[str]

    @property
    def qwk(self) -> float:
        """The mean over the prompts."""
        return float(self.agreement["qwk"].iloc[0])
