"""Whether the grader knows when it is unsure: its ranges' coverage, and what a person's help buys."""

import numpy as np
import pandas as pd

from aes.evaluation.prompts import Estimates, as_table, by_prompt, counted
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import mean, qwk

SHARES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5)


def coverage(predictions: pd.DataFrame) -> pd.DataFrame:
    """How often the people's mark lies in the 80% range, and how many marks a range holds."""

    def measure(essays: pd.DataFrame, seed: int) -> Estimates:
        low, high = essays["likely_low"], essays["likely_high"]
        chosen: dict[str, Metric] = {
            "coverage": lambda covered, _, counts: mean(covered, counts),
            "width": lambda _, width, counts: mean(width, counts),
        }
        widths = 1 + (high - low) / essays["scale"].iloc[0].step
        return estimate(chosen, essays["people"].between(low, high), widths, seed=seed)

    return as_table(by_prompt(predictions, measure), predictions)


def handing_over(predictions: pd.DataFrame) -> pd.DataFrame:
    """QWK against the share of each prompt's essays that go to a person, least certain first."""
    rows = []
    # Shuffled, so that ties do not go by a file's order, which may be that of the marks.
    for _, essays in counted(predictions).sample(frac=1, random_state=0).groupby("prompt"):
        # Each fold has its own grader, whose doubts do not compare with another's.
        doubts = essays.groupby("fold")["doubt"]
        places = (doubts.rank(method="first", ascending=False) - 0.5) / doubts.transform("size")
        ordered = essays.iloc[np.argsort(places.to_numpy(), kind="stable")]
        people, grader = ordered["people"].to_numpy(), ordered["grader"].to_numpy()
        for share in SHARES:
            handed = np.arange(len(people)) < round(share * len(people))
            chances = np.repeat([handed.mean(), 1 - handed.mean()], len(people))
            rows.append(
                {
                    "share": share,
                    "qwk": qwk(people, np.where(handed, people, grader)),
                    "qwk_at_random": qwk(np.r_[people, people], np.r_[people, grader], chances),
                    "qwk_of_rest": qwk(people, grader, 1.0 - handed),
                }
            )
    return pd.DataFrame(rows).groupby("share", as_index=False).mean()
