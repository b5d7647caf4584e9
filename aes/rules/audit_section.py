"""The part of the rules page that holds the grader against a rubric."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from aes.grading.rubric import Criterion
from aes.languages.wording import Message
from aes.pages import Block, Section, Verdict, Verdicts
from aes.rules.audit import IGNORED_SHARE, Audit
from aes.rules.phrasing import Phrasing

_MOST_FEATURES_SHOWN = 15
_CLOSE_TO_LENGTH = 0.7
_MANY_SEEN = 0.05


def audit_finding(audit: Audit, say: Phrasing) -> str:
    """How many criteria the grader follows, what moves its scores, and how closely they follow length."""
    criteria = audit.criteria
    followed = criteria[criteria["verdict"] == "agrees"]
    sentences = [
        say(
            "audit.follows",
            name=audit.study.name or say("graders.unnamed"),
            count=len(followed),
            criteria=len(criteria),
        )
    ]
    if "weighting" in criteria and len(followed):
        sentences.append(say("audit.weighs", count=(followed["weighting"] == "right").sum()))
    if unknown := (criteria["verdict"] == "unknown").sum():
        sentences.append(say("audit.unknown", count=unknown))
    other = audit.outside["share"].sum() - audit.length_share
    shares = say("audit.shares", inside=criteria["share"].sum(), length=audit.length_share, other=other)
    return say.sentences(*sentences, shares, say.length(audit.study, audit.study.raw))


def audit_verdicts(audit: Audit, say: Phrasing) -> Verdicts:
    """One for each criterion."""
    rows = zip(audit.rubric.criteria, audit.criteria.to_dict("records"), strict=True)
    return Verdicts([_verdict(criterion, row, say) for criterion, row in rows])


def _verdict(criterion: Criterion, row: Mapping[Any, Any], say: Phrasing) -> Verdict:
    outcome = row["verdict"]
    if outcome == "agrees" and row.get("weighting", "right") != "right":
        outcome = row["weighting"]
    if not criterion.features:
        figures = [say("audit.unmeasured")]
    elif outcome == "unknown":
        figures = [say("audit.cannot_tell")]
    else:
        figures = [say("audit.weight", **row)] if "weight" in row else []
        figures.append(
            say("audit.share", share=row["share"])
            if outcome != "ignores"
            else say("audit.tiny", bar=IGNORED_SHARE)
        )
        if row["follows_length"] >= _CLOSE_TO_LENGTH and outcome != "ignores":
            figures.append(say("audit.close_to_length", r=say.number(row["follows_length"])))
    state: Literal["good", "bad", "open"] = (
        "good" if outcome == "agrees" else "bad" if outcome in ("ignores", "contradicts") else "open"
    )
    return Verdict(state, say(f"verdicts.{outcome}"), criterion.name, say.sentences(*figures))


def audit_section(audit: Audit, say: Phrasing) -> Section:
    """The figures behind the verdicts, and what to do about them."""
    criteria = audit.criteria.copy()
    criteria.insert(1, "wording", [criterion.wording for criterion in audit.rubric.criteria])
    features = audit.features.assign(wanted=audit.features["wanted"].map({1: "more", -1: "less"}))
    features.insert(2, "description", features["feature"].map(say.feature))
    weights = ["weight", "grader_weight"] if "weight" in criteria else ["share", "direction"]
    used = (features["share"] > 0).sum()

    blocks: list[Block] = [
        *_advice(audit, say),
        say.table("criteria", criteria, shown=["criterion", *weights, "wording"]),
        say.table("outside", audit.outside, formats={"group": say.group, "strongest": say.feature}),
        say.table(
            "criterion_features",
            features.sort_values("share", ascending=False),
            most_rows=min(used, _MOST_FEATURES_SHOWN),
            shown=["criterion", "description", "wanted", "share", "direction"],
            formats={"wanted": lambda wanted: say(f"audit.{wanted}")},
        ),
    ]
    if len(audit.traits):
        shown = ["criterion", "essays", "r", "length", "beyond_length"]
        blocks.append(say.table("traits", audit.traits, shown=shown))
    return Section(say("audit.section"), blocks)


def _advice(audit: Audit, say: Phrasing) -> Iterator[str]:
    study, criteria = audit.study, audit.criteria
    if audit.lacks_criteria:
        yield say("audit.lacks_criteria")
    unnamed = [
        say("audit.with_share", name=Message(f"criteria.names.{name}"), share=share)
        for name, share in audit.unnamed.items()
        if share >= IGNORED_SHARE
    ]
    if unnamed:
        yield say("audit.unnamed", names=say.listed(unnamed))
    if study.grader.content and (~study.unseen).mean() > _MANY_SEEN:
        yield say("audit.seen", seen=(~study.unseen).sum())
    measurable = criteria[[bool(criterion.features) for criterion in audit.rubric.criteria]]
    if not measurable.filter(["verdict", "weighting"]).isin(["agrees", "right"]).all(axis=None):
        yield say("audit.align")
