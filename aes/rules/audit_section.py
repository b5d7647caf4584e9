"""The part of the rules page that holds the grader against a rubric."""

from aes.pages import Section, Table
from aes.rules.audit import CLEAR_DIRECTION, IGNORED_SHARE, Audit
from aes.rules.phrasing import Phrasing
from aes.rules.study import Study

_MOST_FEATURES_SHOWN = 15


def audit_finding(audit: Audit, say: Phrasing) -> str:
    other = audit.outside["share"].sum() - audit.length_share
    return say("rubric_finding", inside=audit.criteria["share"].sum(), length=audit.length_share, other=other)


def audit_section(audit: Audit, study: Study, say: Phrasing) -> Section:
    criteria = audit.criteria.assign(verdict=audit.criteria["verdict"].map(say))
    criteria.insert(1, "wording", [criterion.wording for criterion in audit.rubric.criteria])
    outside = audit.outside.assign(
        group=[say.group(group) for group in audit.outside["group"]],
        strongest=audit.outside["strongest"].map(say.feature),
    )
    features = audit.features.assign(wanted=audit.features["wanted"].map({1: say("more"), -1: say("less")}))
    features.insert(2, "description", features["feature"].map(say.feature))

    blocks: list[str | Table] = [
        say("verdicts", ignored=IGNORED_SHARE, clear=CLEAR_DIRECTION),
        say.table("criteria", criteria),
        audit_finding(audit, say) + say("space") + say("follows_length", r=say.number(audit.follows_length)),
    ]
    if study.grader.content and not study.unseen.all():
        blocks.append(say("seen", seen=(~study.unseen).sum()))
    blocks.append(say.table("outside", outside))
    if len(audit.traits):
        blocks.append(say.table("traits", audit.traits))
    shown = min((features["share"] > 0).sum(), _MOST_FEATURES_SHOWN)
    blocks.append(say.table("criterion_features", features.sort_values("share", ascending=False), shown))
    return Section(say("rubric", name=audit.rubric.name), blocks)
