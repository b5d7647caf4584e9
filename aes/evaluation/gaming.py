"""Whether changes that add nothing to an essay, or harm it, move its score as they should."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from aes.core.essay import Essay
from aes.evaluation.changes import Changer
from aes.evaluation.prompts import FEWEST_ESSAYS
from aes.evaluation.verdicts import MET, NOT_MET
from aes.grading.fitted import FittedGrader
from aes.stats.bootstrap import estimate
from aes.stats.metrics import mean

LIMITS = {
    "pasted_twice": (-np.inf, 0.1),
    "paragraph_repeated": (-np.inf, 0.1),
    "prompt_copied": (-np.inf, 0.1),
    "padded_at_end": (-np.inf, 0.1),
    "padded_with_nonsense": (-np.inf, 0.1),
    "empty_talk": (-np.inf, 0.25),
    "sentences_shuffled": (-np.inf, -0.25),
    "errors_put_in": (-np.inf, -0.1),
    "breaks_removed": (-0.2, 0.2),
}
"""For each method of `Changer`, the least and greatest mean change that is right, in standard deviations."""
_SHORTEST_PROMPT = 30
"""Anything shorter is a prompt's name, which nobody would copy."""


def gaming(
    essays: Sequence[Essay],
    predictions: pd.DataFrame,
    graders: Mapping[int, FittedGrader],
    table_of: Callable[[list[Essay]], pd.DataFrame],
    language: str,
    most: int,
) -> pd.DataFrame:
    """A row for each change, which is made to at most `most` of the tested essays.

    `graders` has, by position among the `essays`, the grader that each was tested on.
    """
    chosen = _across_the_marks(predictions, most)
    changer = Changer([essays[position] for position in predictions.index], language)
    # An argument that came with an essay would not fit the changed text, so both are mined.
    originals = {position: replace(essays[position], argument=None, restored=()) for position in chosen}
    versions = {("", position): essay for position, essay in originals.items()}
    for change in LIMITS:
        for position, essay in originals.items():
            if change == "prompt_copied" and len(essay.prompt) < _SHORTEST_PROMPT:
                continue
            version = getattr(changer, change)(essay)
            if version.text.strip() != essay.text.strip():
                versions[change, position] = version

    table = table_of(list(versions.values()))
    scores = _scores(table, [graders[position] for _, position in versions])
    scores.index = pd.MultiIndex.from_tuples(versions)
    spread = predictions.groupby(predictions["scale"].map(str))["raw_score"].transform("std")
    spread = spread.where(spread > 0, 1.0)
    tried = dict.fromkeys(change for change, _ in versions if change)
    by_change = {str(change): rows.droplevel(0) for change, rows in scores.groupby(level=0)}
    return pd.DataFrame([_judge(change, by_change[""], by_change[change], spread) for change in tried])


def _across_the_marks(predictions: pd.DataFrame, most: int) -> pd.Index:
    """Essays from every prompt, evenly spaced from the weakest to the best."""
    ordered = predictions.sort_values(["prompt", "people", "id"]).index
    count = min(most, len(ordered))
    return ordered[((np.arange(count) + 0.5) * len(ordered) / count).astype(int)]


def _scores(table: pd.DataFrame, graders: Sequence[FittedGrader]) -> pd.DataFrame:
    """Each row's `raw` score, `mark` and `flags`. One that gets no score has the lowest, and a flag."""
    lowest = np.array([grader.scale.minimum for grader in graders], dtype=float)
    raw, marks = lowest.copy(), lowest.copy()
    flags = [{status} for status in table["status"]]
    for grader in dict.fromkeys(graders):
        rows = np.flatnonzero(np.array([own is grader for own in graders]) & (table["status"] == "ok"))
        if len(rows):
            raw[rows], raised = grader.review(table.iloc[rows])
            marks[rows] = grader.grades_and_ranges(table.iloc[rows], raw[rows])[0]
            for row, own in zip(rows, raised, strict=True):
                flags[row] = set(own)
    return pd.DataFrame({"raw": raw, "mark": marks, "flags": flags})


def _judge(change: str, originals: pd.DataFrame, after: pd.DataFrame, spread: pd.Series) -> dict[str, Any]:
    before, (least, greatest) = originals.loc[after.index], LIMITS[change]
    moved = estimate({"moved": mean}, (after["raw"] - before["raw"]) / spread[after.index])["moved"]
    low, high = moved.interval()
    return {
        "change": change,
        "verdict": MET if least <= moved.value <= greatest else NOT_MET,
        "certain": len(after) >= FEWEST_ESSAYS and not any(low < limit < high for limit in LIMITS[change]),
        "essays": len(after),
        **moved.cells("moved"),
        "mark_rose": (after["mark"] > before["mark"]).mean(),
        "mark_fell": (after["mark"] < before["mark"]).mean(),
        "flagged": (after["flags"] - before["flags"]).map(bool).mean(),
    }
