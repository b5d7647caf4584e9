"""What a fitted grader already knows of the essays that it is to be judged on."""

import numpy as np
import pandas as pd

from aes.evaluation.sample import Sample
from aes.grading.fitted import FittedGrader
from aes.grading.prior import builtin_prior
from aes.grading.profile import sketches
from aes.mining.miner import MinerChoice

_SAME_TOPIC = 0.65
"""The cosine between two sets of essays' mean topic sketches. Among PERSUADE's training essays it is at most
0.5 between two prompts, and about 0.8 or more between a prompt and five more of its essays."""


def seen_essays(grader: FittedGrader, table: pd.DataFrame) -> pd.Series:
    """For each essay, whether the grader was fitted on it, or on one here that it nearly copies."""
    return table["family"].isin(table["family"][grader.seen(table)])


def seen_prompts(grader: FittedGrader, table: pd.DataFrame) -> pd.Series:
    """For each essay, whether the grader was fitted on its prompt, by whatever name."""
    seen = pd.Series(grader.seen_prompts(table), table.index)
    if grader.profile and grader.profile.topics:
        centres = np.array([topic.centre for topic in grader.profile.topics.values()])
        for _, essays in table.groupby("prompt"):
            total = sketches(essays).sum(axis=0)
            seen[essays.index] |= (centres @ total).max() > _SAME_TOPIC * np.linalg.norm(total)
    return seen


def safe_prior(
    sample: Sample, kind: str, groups: list[str] | None, miner: MinerChoice
) -> FittedGrader | None:
    """The prior that `train` would build on, unless it has seen any of these essays or prompts."""
    prior = builtin_prior(sample.table, kind=kind, groups=groups, miner=miner)
    if prior and not (seen_essays(prior, sample.table) | seen_prompts(prior, sample.table)).any():
        sample.notes.append("The graders build on the built-in one, which has seen none of these essays.")
        return prior
    reason = ": it has seen some of these essays or prompts" if prior else ""
    sample.notes.append(f"The graders do not build on the built-in one{reason}.")
    return None
