"""Rules and their figures as a page, with tables and drawings beside it."""

import os
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from aes.grading.training import ENOUGH_ESSAYS
from aes.languages.wording import wording
from aes.pages import Block, Figure, Page, Section, Terms, input_name
from aes.rules.audit_section import audit_finding, audit_section, audit_verdicts
from aes.rules.drawing import draw_tree
from aes.rules.extraction import Findings
from aes.rules.level_section import level_section
from aes.rules.phrasing import Phrasing
from aes.rules.reliability import best_rules
from aes.rules.rule import RuleTree
from aes.rules.study import Study


def write_rules(found: Findings, folder: str | os.PathLike[str], language: str | None = None) -> Page:
    """Write rules as a page, with their tables and the trees' drawings beside it.

    Parameters
    ----------
    found : Findings
        What `extract_rules` returned.
    folder : str or path
        It is written whole or not at all, and replaces only an unedited folder of rules.
    language : "en" or "zh", optional
        By default the essays' own.

    Returns
    -------
    Page
        Its `lead` gives the finding in a few sentences.

    Examples
    --------
    >>> import aes
    >>> found = aes.extract_rules(aes.read_essays("examples/class.csv"), resamples=2)
    >>> aes.write_rules(found, "rules").language
    'en'
    """
    study, audit = found.study, found.audit
    say = Phrasing(language or study.table["language"].iloc[0], study.grader.scale)
    trees = {"tree": study.tree} | {f"tree-{group}": tree for group, tree in found.group_trees.items()}
    drawings = {f"{name}.svg": draw_tree(tree, say) for name, tree in trees.items()}
    subject = "marks" if study.origin == "fitted" else "grader"
    page = Page(
        say("title.rubric", name=audit.rubric.name) if audit else say(f"title.{subject}"),
        list(_sections(found, say)),
        say.sentences(*_lead(found, say)),
        say.language,
        kind="rules",
        attachments={"essays.csv": _essays(study), **drawings},
        source=_source(study, say),
        verdicts=audit_verdicts(audit, say) if audit else None,
    )
    page.write(folder)
    return page


def worded(rules: pd.DataFrame, tree: RuleTree, say: Phrasing) -> pd.DataFrame:
    """Rows of the tree's rule table, with grades as marks and each rule's `text`."""
    table = rules.assign(grade=rules["grade"].map(say.scale.format))
    table.insert(2, "text", [say.rule(tree.rules[number - 1]) for number in rules["rule"]])
    return table


def _source(study: Study, say: Phrasing) -> str:
    left_out = max(len(study.essays) - len(study.table), 0)
    named = say("source", name=input_name(study.essays), essays=len(study.table), scale=say.scale.in_words)
    return say.sentences(named, say("left_out", count=left_out) if left_out else "")


def _lead(found: Findings, say: Phrasing) -> Iterator[str]:
    """With a rubric, that is the question, and the finding on the rules goes with the rules."""
    study = found.study
    if found.audit:
        yield audit_finding(found.audit, say)
    else:
        yield from _on_the_rules(found, say)
        if study.origin != "fitted":
            yield say.length(study, study.raw)
        elif not np.isnan(people := study.follows_length(study.marks)):
            yield say("length.people", people=say.number(people))
    if len(study.table) < ENOUGH_ESSAYS:
        yield say("too_few", essays=len(study.table), enough=ENOUGH_ESSAYS)


def _on_the_rules(found: Findings, say: Phrasing) -> Iterator[str]:
    study = found.study
    yield say(study.origin, name=study.name or say("graders.unnamed"))
    for row in found.agreement.to_dict("records"):
        yield say(f"with_{row['with']}", exact=row["exact"], essays=row["essays"], qwk=say.number(row["qwk"]))
    if found.agreement.empty:
        yield say("unchecked")
    else:
        yield say("reliable", count=(found.rules["verdict"] == "reliable").sum(), rules=len(found.rules))


def _sections(found: Findings, say: Phrasing) -> Iterator[Section]:
    levels = level_section(found, say)
    if found.audit:
        yield audit_section(found.audit, say)
        levels = replace(levels, blocks=[say.sentences(*_on_the_rules(found, say)), *levels.blocks])
    yield levels
    yield _figure_section(found, say)
    if found.group_trees:
        yield _group_section(found, say)
    yield Section(say("terms.section"), [_terms(found, say)])


def _figure_section(found: Findings, say: Phrasing) -> Section:
    tree = found.study.tree
    queries = pd.DataFrame(
        {"rule": rule.number, "grade": say.scale.format(rule.grade), "query": rule.query}
        for rule in tree.rules
    )
    blocks: list[Block] = [
        Figure(say("tree_figure"), draw_tree(tree, say)),
        say.table(
            "rules",
            worded(found.rules, tree, say),
            shown=["rule", "grade", "verdict", "precision", "support", "gini", "recurrence"],
            formats={"verdict": lambda verdict: say(f"reliability.{verdict}")},
        ),
    ]
    if len(found.agreement):
        blocks.append(say.table("agreement", found.agreement, formats={"with": say}))
    blocks += [
        say("applying"),
        say.table("best_rules", worded(best_rules(found.rules), tree, say), most_rows=0),
        say.table("queries", queries, most_rows=0),
    ]
    return Section(say("tree"), blocks)


def _group_section(found: Findings, say: Phrasing) -> Section:
    rules = pd.concat(
        worded(own, found.group_trees[str(group)], say)
        for group, own in found.group_rules.groupby("group", sort=False)
    )
    return Section(
        say("groups"),
        [
            say("groups_people" if found.study.origin == "fitted" else "groups_grader"),
            say.table("groups", found.group_agreement.drop(columns="essays"), formats={"group": say.group}),
            say.table("group_rules", rules.set_index("group").reset_index(), most_rows=0),
        ],
    )


def _terms(found: Findings, say: Phrasing) -> Terms:
    """The criteria that the rules speak of, and then the statistics."""
    criteria, terms = wording(say.language, "criteria"), wording(say.language, "rules")["terms"]
    meanings = {criteria["names"][name]: criteria["asks"][name] for name in found.study.grader.criteria}
    return Terms(meanings | (terms["audit"] if found.audit else {}) | terms["rules"])


def _essays(study: Study) -> pd.DataFrame:
    """With the features' values unrounded, so that anyone can apply the rules and get the same grades."""
    tree, mark = study.tree, study.grader.scale.format
    used = dict.fromkeys(condition.feature for rule in tree.rules for condition in rule.conditions)
    about = study.table[["id"]].assign(
        held_out=study.checking,
        rule=tree.apply(study.design),
        rule_grade=list(map(mark, tree.predict(study.design))),
        grader_grade=list(map(mark, study.grades)),
        mark=["" if np.isnan(number) else mark(number) for number in study.marks],
    )
    return about.join(study.design[list(used)])
