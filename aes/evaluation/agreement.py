"""The grader against the people's marks: agreement, the confusion matrix and the acceptance rules."""

from functools import partial

import numpy as np
import pandas as pd

from aes.evaluation.prompts import (
    FEWEST_ESSAYS,
    MEAN,
    POOLED,
    Estimates,
    as_table,
    by_prompt,
    counted,
    prompt_name,
)
from aes.evaluation.verdicts import MET, NOT_CHECKED, NOT_MET
from aes.grading.notes import joined
from aes.languages.wording import Message
from aes.stats import metrics
from aes.stats.bootstrap import Metric, estimate

RULES: dict[str, tuple[str, float, float]] = {
    "qwk": (f"QWK at least {metrics.ACCEPTABLE_QWK:.2f}", metrics.ACCEPTABLE_QWK, np.inf),
    "degradation": ("at most 0.10 below the people's", -np.inf, 0.1),
    "smd": ("mean difference within 0.15", -0.15, 0.15),
}
"""Each rule's name in the table, and the least and greatest value that meets it."""
_ESSAYS_TO_BE_CERTAIN = 50
"""With fewer, the bootstrap's intervals are too narrow."""
_MOST_LEVELS_LISTED = 201
"""On a finer scale the confusion matrix has only the levels that were given."""


def agreement(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each prompt, after their mean; last, if they share a scale, all of them pooled."""
    measured = by_prompt(predictions, _measure)
    if MEAN in measured and predictions["scale"].nunique() == 1:
        measured[POOLED] = _measure(predictions, 0)
    notes = {str(prompt): _note(essays) for prompt, essays in predictions.groupby("prompt")}
    if MEAN in measured:
        kept = set(counted(predictions)["prompt"])
        if dropped := [p for p in notes if p not in kept or np.isnan(measured[p]["qwk"].value)]:
            notes[MEAN] = Message(
                "studies.cautions.mean_lacks", prompts=joined(map(prompt_name, dropped), ", ")
            )
    in_order = pd.Series([notes.get(prompt, "") for prompt in measured], dtype=object)
    return as_table(measured, predictions).assign(note=in_order)


def confusion(predictions: pd.DataFrame) -> list[pd.DataFrame]:
    """A matrix for each scale, people's marks down and the grader's across, with every level of it."""
    matrices = []
    for scale in predictions["scale"].unique():
        essays = predictions[predictions["scale"] == scale]
        counts = pd.crosstab(essays["people"], essays["grader"])
        levels = counts.index.union(counts.columns)
        if len(scale.levels) <= _MOST_LEVELS_LISTED:
            levels = levels.union(scale.levels)
        counts = counts.reindex(index=levels, columns=levels, fill_value=0)
        matrices.append(counts.rename(index=scale.format, columns=scale.format))
    return matrices


def acceptance(agreed: pd.DataFrame, raters: pd.DataFrame | None) -> pd.DataFrame:
    """Each rule's verdict for each prompt, and whether the whole interval bears it out."""
    figures = agreed[~agreed["prompt"].isin([MEAN, POOLED])].set_index("prompt")
    if raters is not None:
        figures = figures.join(raters.set_index("prompt").filter(like="degradation"))
    rows = []
    for prompt, row in figures.iterrows():
        for name, (rule, least, most) in RULES.items():
            value, low, high = (row.get(name + end, np.nan) for end in ("", "_low", "_high"))
            verdict = NOT_CHECKED if np.isnan(value) else MET if least <= round(value, 9) <= most else NOT_MET
            certain = (least <= low and high <= most) or high < least or low > most
            rows.append(
                (prompt, rule, value, low, high, verdict, certain and row["essays"] >= _ESSAYS_TO_BE_CERTAIN)
            )
    columns = ["prompt", "rule", "value", "value_low", "value_high", "verdict", "certain"]
    return pd.DataFrame(rows, columns=columns)


def _measure(essays: pd.DataFrame, seed: int) -> Estimates:
    chosen: dict[str, Metric] = {
        "qwk": metrics.qwk,
        "exact": metrics.within,
        "adjacent": partial(metrics.within, distance=essays["scale"].iloc[0].step),
        "smd": metrics.smd,
        "kappa": metrics.kappa,
        "r": metrics.pearson,
        "macro_precision": metrics.macro_precision,
        "macro_recall": metrics.macro_recall,
        "macro_f1": metrics.macro_f1,
    }
    return estimate(chosen, essays["people"], essays["grader"], seed=seed)


def _note(essays: pd.DataFrame) -> str:
    if essays["people"].nunique() == 1:
        return Message("studies.cautions.people_alike")
    if essays["grader"].nunique() == 1:
        return Message("studies.cautions.grader_alike")
    return Message("studies.cautions.few") if len(essays) < FEWEST_ESSAYS else ""
