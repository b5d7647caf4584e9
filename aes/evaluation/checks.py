"""The checks that make an evaluation's verdict, each with its outcome and the reason in words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pandas as pd

from aes.evaluation.agreement import RULES
from aes.evaluation.fairness import GREATEST_DIFFERENCE, NOT_GIVEN, may_be_chance
from aes.evaluation.findings import Findings
from aes.evaluation.prompts import FEWEST_ESSAYS, MEAN, prompt_name
from aes.evaluation.verdicts import MET, NOT_CHECKED, NOT_MET
from aes.evaluation.wording import listed, sentences
from aes.languages.wording import Message


class Check(NamedTuple):
    """One question about the grader, and its answer."""

    name: str
    verdict: str
    reason: str
    """If it was not checked, this says what to supply."""
    certain: bool = False
    """Whether its intervals bear the verdict out, so that more essays are unlikely to turn it."""

    @property
    def subject(self) -> str:
        """What a reader calls it."""
        return _said(f"{self.name}.subject")


def checks(found: Findings) -> list[Check]:
    """The three acceptance rules, fairness, length and gaming."""
    rules = [_rule(name, found) for name in RULES]
    return [*rules, _fairness(found.fairness), _length(found.length), _gaming(found.gaming)]


def overall(verdicts: Iterable[str]) -> str:
    """Met only if everything was checked and met."""
    given = set(verdicts)
    return NOT_MET if NOT_MET in given else MET if given == {MET} else NOT_CHECKED


def headline(found: Findings, made: Sequence[Check]) -> str:
    """The verdict, and then the agreement."""
    failed, unchecked = (
        [_said(f"{check.name}.short") for check in made if check.verdict == verdict]
        for verdict in (NOT_MET, NOT_CHECKED)
    )
    if failed:
        parts = [_said("failed", count=len(failed), checks=len(made), names=listed(failed))]
    else:
        parts = [_said("incomplete" if unchecked else "passed", checks=len(made))]
    if failed and not any(check.certain for check in made if check.verdict == NOT_MET):
        parts.append(_said("uncertain"))
    if unchecked:
        parts.append(_said("unchecked", names=listed(unchecked)))
    top = found.agreement.iloc[0]
    if pd.isna(top["qwk"]):
        return sentences([*parts, Message("studies.undefined")])
    figures = {name: top[name] for name in ("essays", "qwk", "qwk_low", "qwk_high", "exact", "adjacent")}
    return sentences([*parts, _said("mean_agreement" if top["prompt"] == MEAN else "agreement", **figures)])


def _said(key: str, **values: object) -> str:
    return Message(f"evaluation.checks.{key}", **values)


def _made(name: str, verdict: str, reasons: list[str], certain: object) -> Check:
    return Check(
        name, verdict, sentences(reasons if certain else [*reasons, _said("uncertain")]), bool(certain)
    )


def _rule(name: str, found: Findings) -> Check:
    rows = found.acceptance[found.acceptance["rule"] == RULES[name][0]]
    measured = rows[rows["verdict"] != NOT_CHECKED]
    if measured.empty:
        lacks_rater = name == "degradation" and found.raters is None
        return Check(
            name, NOT_CHECKED, _said("degradation.missing") if lacks_rater else Message("studies.undefined")
        )
    failed = measured[measured["verdict"] == NOT_MET]
    low, high = measured["value"].min(), measured["value"].max()
    value = _said("value", value=low) if len(measured) == 1 else _said("values", low=low, high=high)
    parts = [_said(f"{name}.measured", value=value)]
    if len(failed) and len(rows) > 1:
        names = listed(map(prompt_name, failed["prompt"]))
        parts.append(_said("failed_on", count=len(failed), prompts=len(rows), names=names))
    if unmeasured := list(rows["prompt"].drop(measured.index)):
        parts.append(_said("unchecked_on", names=listed(map(prompt_name, unmeasured))))
    certain = failed["certain"].any() if len(failed) else measured["certain"].all()
    return _made(name, overall(rows["verdict"]), parts, certain)


def _fairness(groups: pd.DataFrame | None) -> Check:
    if groups is None:
        return Check("fairness", NOT_CHECKED, _said("fairness.missing"))
    rows = groups.to_dict("records")
    judged = [row for row in rows if row["verdict"] != NOT_CHECKED]
    if not judged:
        return Check("fairness", NOT_CHECKED, _said("fairness.small", fewest=FEWEST_ESSAYS))

    def named(chosen: Iterable[dict]) -> str:
        return listed(_said("fairness.group", column=row["column"], group=row["group"]) for row in chosen)

    marked = [row for row in judged if row["marked"]]
    counts = {"count": len(marked), "groups": len(judged), "limit": GREATEST_DIFFERENCE}
    parts = [_said("fairness.differs" if marked else "fairness.alike", **counts)]
    if harsh := [row for row in marked if row["smd"] < 0]:
        parts.append(_said("fairness.harsh", names=named(harsh)))
    if generous := [row for row in marked if row["smd"] > 0]:
        parts.append(_said("fairness.generous", names=named(generous)))
    if doubtful := sum(map(may_be_chance, marked)):
        parts.append(_said("fairness.chance", count=doubtful))
    if small := [row for row in rows if row["essays"] < FEWEST_ESSAYS and row["group"] != NOT_GIVEN]:
        parts.append(_said("fairness.unjudged", names=named(small), fewest=FEWEST_ESSAYS))
    if marked:
        return Check("fairness", NOT_MET, sentences(parts), doubtful < len(marked))
    widest = max(max(-row["smd_low"], row["smd_high"]) for row in judged)
    return _made("fairness", MET, parts, widest <= GREATEST_DIFFERENCE)


def _length(table: pd.DataFrame | None) -> Check:
    if table is None:
        return Check("length", NOT_CHECKED, _said("length.missing"))
    top = table.iloc[0]
    if pd.isna(top["gain"]):
        return Check("length", NOT_CHECKED, Message("studies.undefined"))
    parts = [_said("length.measured", qwk=top["qwk"], length_qwk=top["length_qwk"])]
    if pd.notna(top["r_at_equal_length"]):
        parts.append(_said("length.equal", r=top["r_at_equal_length"]))
    return _made(
        "length", MET if top["gain"] > 0 else NOT_MET, parts, top["gain_low"] > 0 or top["gain_high"] < 0
    )


def _gaming(changes: pd.DataFrame | None) -> Check:
    if changes is None:
        return Check("gaming", NOT_CHECKED, _said("gaming.missing"))
    failed = changes["change"][changes["verdict"] == NOT_MET]
    names = listed(Message(f"evaluation.gaming.changes.{change}") for change in failed)
    counts = {"count": len(failed), "changes": len(changes), "essays": changes["essays"].max()}
    reason = _said("gaming.failed" if len(failed) else "gaming.passed", names=names, **counts)
    certain = changes["certain"][failed.index].any() if len(failed) else changes["certain"].all()
    return _made("gaming", overall(changes["verdict"]), [reason], certain)
