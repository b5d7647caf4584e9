"""Agreement with people, and the difference from their marks, for each group of writers."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.evaluation.prompts import FEWEST_ESSAYS
from aes.evaluation.sample import cells
from aes.evaluation.verdicts import MET, NOT_CHECKED, NOT_MET
from aes.languages.wording import Message
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import mean, qwk, within

GREATEST_DIFFERENCE = 0.1
NOT_GIVEN = "(not given)"
_MOST_GROUPS = 100
_METRICS: dict[str, Metric] = {
    "smd": lambda people, grader, _, counts: mean(grader - people, counts),
    "relative_smd": lambda people, _, relative, counts: mean(relative - people, counts),
    "qwk": lambda people, grader, _, counts: qwk(people, grader, counts),
    "exact": lambda people, grader, _, counts: within(people, grader, counts),
}


def groups_of(essays: Sequence[Essay], column: str) -> pd.Series:
    """Each essay's group. Spellings that differ only in case are one group."""
    written = cells(essays, column)
    groups = written.groupby(written.str.casefold()).transform("first").replace("", NOT_GIVEN)
    if groups.nunique() > _MOST_GROUPS:
        raise AesError(
            Message("studies.errors.many_groups", column=column, count=groups.nunique(), most=_MOST_GROUPS)
        )
    return groups


def fairness(predictions: pd.DataFrame, groups: Mapping[str, pd.Series]) -> pd.DataFrame:
    """A row for each group of each column. Prompts whose marks are all equal cannot be standardised."""
    marks, prompts = predictions[["people", "grader"]], predictions.groupby("prompt")[["people", "grader"]]
    centre, spread = prompts.transform("mean"), prompts.transform("std", ddof=0).round(9).replace(0, np.nan)
    standard = marks.sub(centre["people"], axis=0).div(spread["people"], axis=0)
    standard["relative"] = ((marks - centre) / spread)["grader"].fillna(0)
    rows: list[dict[str, Any]] = []
    for column, members in groups.items():
        for group, essays in standard.dropna().groupby(members):
            rows.append({"column": column, "group": group, "essays": len(essays)})
            for name, found in estimate(_METRICS, *essays.to_numpy().T).items():
                rows[-1] |= found.cells(name)
            verdict = _verdict(rows[-1])
            rows[-1] |= {"verdict": verdict, "marked": verdict == NOT_MET}
    return pd.DataFrame(rows).assign(note=pd.Series(map(_note, rows), dtype=object))


def may_be_chance(row: Mapping[Any, Any]) -> bool:
    """Whether the interval of a group's difference holds 0."""
    return bool(row["smd_low"] <= 0 <= row["smd_high"])


def _verdict(row: Mapping[str, Any]) -> str:
    if row["essays"] < FEWEST_ESSAYS or row["group"] == NOT_GIVEN:
        return NOT_CHECKED
    return NOT_MET if abs(row["smd"]) > GREATEST_DIFFERENCE else MET


def _note(row: Mapping[str, Any]) -> str:
    if row["essays"] < FEWEST_ESSAYS:
        return Message("studies.cautions.few")
    if not row["marked"]:
        return ""
    direction = "generous" if row["smd"] > 0 else "harsh"
    return Message(f"studies.cautions.{direction}{'_by_chance' * may_be_chance(row)}")
