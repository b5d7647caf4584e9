"""Rules and their figures as a page, with tables and drawings beside it."""

import os
from collections.abc import Iterator

import numpy as np
import pandas as pd

from aes.grading.training import ENOUGH_ESSAYS
from aes.pages import Figure, Page, Section
from aes.rules.audit_section import audit_finding, audit_section
from aes.rules.drawing import draw_tree
from aes.rules.extraction import Findings
from aes.rules.phrasing import Phrasing
from aes.rules.reliability import best_rules
from aes.rules.rule import RuleTree
from aes.rules.study import Study

_PRECISION = ["precision", "precision_low", "precision_high"]
_MOST_GRADES_LISTED = 15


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
    study = found.study
    say = Phrasing(language or study.table["language"].iloc[0], study.grader.scale)
    trees = {"tree": study.tree} | {f"tree-{group}": tree for group, tree in found.group_trees.items()}
    drawings = {f"{name}.svg": draw_tree(tree, say) for name, tree in trees.items()}
    page = Page(
        say("title", rules=len(found.rules)),
        list(_sections(found, say)),
        say("space").join(_finding(found, say)),
        say.language,
        kind="rules",
        attachments={"essays.csv": _essays(study), **drawings},
    )
    page.write(folder)
    return page


def worded(rules: pd.DataFrame, tree: RuleTree, say: Phrasing) -> pd.DataFrame:
    """Rows of the tree's rule table, with grades as marks and each rule's `text`."""
    table = rules.assign(grade=rules["grade"].map(say.scale.format))
    table.insert(2, "text", [say.rule(tree.rules[number - 1]) for number in rules["rule"]])
    return table


def _finding(found: Findings, say: Phrasing) -> Iterator[str]:
    study = found.study
    yield say(study.origin)
    for row in found.agreement.to_dict("records"):
        yield say(f"with_{row['with']}", exact=row["exact"], essays=row["essays"], qwk=say.number(row["qwk"]))
    if found.agreement.empty:
        yield say("unchecked")
    if found.audit:
        yield audit_finding(found.audit, say)
    if len(study.table) < ENOUGH_ESSAYS:
        yield say("too_few", essays=len(study.table), enough=ENOUGH_ESSAYS)


def _sections(found: Findings, say: Phrasing) -> Iterator[Section]:
    study, tree = found.study, found.study.tree
    best = worded(best_rules(found.rules), tree, say)
    missing = [
        say.scale.format(level) for level in say.scale.levels if level not in set(found.rules["grade"])
    ]
    listed = say("comma").join(missing[:_MOST_GRADES_LISTED]) + "…" * (len(missing) > _MOST_GRADES_LISTED)
    yield Section(
        say("best"),
        [
            say("precision_grader" if study.origin == "surrogate" else "precision_people")
            + say("space")
            + say("measures"),
            say.table(
                "best_rules", best[["grade", "rule", "text", "support", "gini", *_PRECISION, "recurrence"]]
            ),
            *([say("no_rule", grades=listed)] if missing else []),
        ],
    )
    if found.audit:
        yield audit_section(found.audit, study, say)
    agreement = found.agreement.replace({"with": {name: say(name) for name in ("grader", "people")}})
    drawing = Figure(say("tree_figure"), draw_tree(tree, say))
    yield Section(say("tree"), [drawing, *([say.table("agreement", agreement)] if len(agreement) else [])])
    queries = pd.DataFrame(
        {"rule": rule.number, "grade": say.scale.format(rule.grade), "query": rule.query}
        for rule in tree.rules
    )
    yield Section(
        say("rules"),
        [
            say("applying"),
            say.table("rules", worded(found.rules, tree, say)),
            say.table("queries", queries, 0),
        ],
    )
    yield _group_section(found, say)


def _group_section(found: Findings, say: Phrasing) -> Section:
    names = {group: say.group(group) for group in found.group_trees}
    rules = pd.concat(
        worded(own, found.group_trees[str(group)], say)
        for group, own in found.group_rules.groupby("group", sort=False)
    )
    surest = rules.sort_values("precision_low", ascending=False).groupby("group")["text"].first()
    summary = found.group_agreement.drop(columns="essays").join(surest, on="group")
    summary["group"] = [f"{names[group]} ({group})" for group in summary["group"]]
    return Section(
        say("groups"),
        [
            say("groups_people" if found.study.origin == "fitted" else "groups_grader"),
            say.table("groups", summary),
            say.table("group_rules", rules.set_index("group").reset_index(), 0),
        ],
    )


def _essays(study: Study) -> pd.DataFrame:
    """With the features' values unrounded, so that anyone can apply the rules and get the same grades."""
    tree, mark = study.tree, study.grader.scale.format
    used = dict.fromkeys(condition.feature for rule in tree.rules for condition in rule.conditions)
    about = study.table[["id"]].assign(
        held_out=study.checking,
        rule=tree.apply(study.design),
        rule_grade=list(map(mark, tree.predict(study.design))),
        grader_grade=list(map(mark, study.grader.grade(study.raw))),
        mark=["" if np.isnan(number) else mark(number) for number in study.marks],
    )
    return about.join(study.design[list(used)])
