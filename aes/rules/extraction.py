"""From essays, and perhaps a saved grader, to rules and their figures."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.opening import as_essays
from aes.grading.grader import Grader
from aes.grading.mark_columns import has_cells, read_marks, read_marks_to_learn
from aes.grading.marked import Sample, marked_sample
from aes.grading.model import Model
from aes.grading.prior import builtin_prior
from aes.grading.rubric import Rubric
from aes.grading.scale import Scale
from aes.grading.scoring import BUILTIN, model_for_essays
from aes.grading.training import groups_to_learn_from
from aes.languages import language_name
from aes.languages.wording import Message
from aes.mining.miner import MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures, catalogue_groups
from aes.pipeline.table import feature_table
from aes.rules import reliability
from aes.rules.audit import Audit, audit
from aes.rules.rule import RuleTree
from aes.rules.study import Study, with_fair_content

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Findings:
    """What `extract_rules` gives."""

    study: Study
    """Its `tree` has the rules."""
    rules: pd.DataFrame
    """A row for each rule, with the columns that docs/rules.md defines."""
    agreement: pd.DataFrame
    """Of the rules on held-out essays, `with` people and, for a surrogate, with the grader: its fidelity."""
    group_trees: Mapping[str, RuleTree]
    group_rules: pd.DataFrame
    group_agreement: pd.DataFrame
    audit: Audit | None


def extract_rules(
    essays: Any,
    *,
    model: Model | str | os.PathLike[str] | None = None,
    rubric: Rubric | str | os.PathLike[str] | None = None,
    column: str = "score",
    scale: Scale | str | None = None,
    groups: Sequence[str] | None = None,
    own_features: OwnFeatures | None = None,
    miner: MinerChoice = None,
    resamples: int = 50,
    seed: int = 0,
    **options: Unpack[RunOptions],
) -> Findings:
    """Read a decision tree as rules, measure them, and hold the grader against any `rubric`.

    Parameters
    ----------
    essays
        Paths, a DataFrame, or `Essay`s. Near-copies count once.
    model : Model or path, optional
        A tree gives its own rules, and any other is imitated by a surrogate tree. It needs no marks. By
        default a tree is fitted to three quarters of the marks, and essays without marks get the built-in
        grader.
    rubric : Rubric or path, optional
        It is held against the model or, without one, against the grader that `train` fits to the marks.
    column : str
        The column of marks, which also picks among a model's graders.
    own_features : dict, optional
        Groups of your own, as in `feature_table`.
    resamples : int
        How many trees are grown to see which rules recur.
    seed : int
    scale, groups, miner, **options
        As in `train`.

    Returns
    -------
    Findings
        Its `rules` has a row for each rule. `write_rules` makes the page.

    Examples
    --------
    >>> found = extract_rules("examples/class.csv", groups=["length"], resamples=0)
    >>> int(found.rules["support"].sum() + found.rules["held_out"].sum())
    24
    """
    if resamples < 0:
        raise AesError(Message("rules.errors.resamples"))
    chooses_grader = bool(scale or groups or own_features or miner)
    if model is not None and chooses_grader:
        raise AesError(Message("rules.errors.model_has_its_own"))
    rubric = None if rubric is None else Rubric.open(rubric)
    listed = list(as_essays(essays))
    traits = _trait_marks(listed, rubric) if rubric else {}
    also = ["length", *(rubric.groups if rubric else ())]
    if model is None and not has_cells(listed, column):
        if column != "score" or chooses_grader:
            raise AesError(Message("rules.errors.no_marks", column=column))
        model = BUILTIN
    if model is None:
        computed = [*catalogue_groups(groups, own_features), *also]
        marks, scale = read_marks_to_learn(listed, column, scale)
        sample = marked_sample(listed, marks, column, miner, computed, own_features, options)
        sample.leave_out_copies()
        table, marks, _ = sample.marked(scale)
        groups = groups_to_learn_from(groups, True, miner)
        prior = builtin_prior(table, groups=groups, miner=miner)
        grader = Grader(groups=groups, prior=prior, scale=scale, own_features=own_features)
        study = replace(Study.of_marks(grader, table, marks, seed), essays=listed)
        scoring = _as_trained(grader, study, table, seed) if rubric else study
    else:
        scoring = study = _study_of_model(
            listed, model_for_essays(model, listed), column, also, seed, options
        )
    traits = {name: marks[study.table.index] for name, marks in traits.items()}
    audited = audit(scoring, rubric, traits) if rubric else None
    return measure(study, audited, resamples, seed, options.get("progress", False))


def measure(
    study: Study, audited: Audit | None = None, resamples: int = 50, seed: int = 0, progress: bool = False
) -> Findings:
    """Check a study's rules, and grow and check a tree for each feature group."""
    designs = reliability.group_designs(study)
    trees = {group: study.group_tree(design) for group, design in designs.items()}
    rules = reliability.rule_table(
        study.tree, study.design, study.truth, study.fitting, study.checking, study.tolerance
    )
    return Findings(
        study,
        rules.join(reliability.recurrence(study, resamples, seed, progress)),
        _agreement(study),
        trees,
        *_group_tables(study, trees, designs),
        audited,
    )


def _as_trained(grader: Grader, study: Study, table: pd.DataFrame, seed: int) -> Study:
    """The grader that would give the marks. The small tree that was grown for the rules never would."""
    trained = Study.of_grader(*with_fair_content(grader.fit(table, study.marks), table), study.marks, seed)
    return replace(trained, name=Message("rules.graders.trained"))


def _study_of_model(
    essays: Sequence[Essay], model: Model, column: str, also: Sequence[str], seed: int, options: RunOptions
) -> Study:
    if column not in ("score", *model.graders) and not has_cells(essays, column):
        raise AesError(Message("rules.errors.no_column", column=column, choices=", ".join(model.graders)))
    grader = model.graders.get(column, model.grader)
    name = _name_of(model, column if grader is not model.grader else "")
    if column not in model.graders and column == "score" and has_cells(essays, model.column):
        column = model.column
    marks = _model_marks(essays, column, grader.scale)
    table = feature_table(
        list(map(model.adapt, essays)), miner=model.miner, groups=[*grader.groups, *also], **options
    )
    sample = Sample.of(essays, table)
    sample.leave_out_copies()
    study = Study.of_grader(grader, sample.table, marks[sample.table.index], seed)
    return replace(study, name=name, essays=essays)


def _name_of(model: Model, trait: str) -> str:
    if model.hash == Model.builtin(model.language).hash:
        name = Message("rules.graders.builtin", language=language_name(model.language))
    else:
        name = Message("rules.graders.saved", name=model.name, hash=model.hash)
    return Message("rules.graders.of_trait", name=name, trait=trait) if trait else name


def _model_marks(essays: Sequence[Essay], column: str, scale: Scale) -> Floats:
    """A model can be studied without marks, or with marks on another scale than its own."""
    if has_cells(essays, column):
        try:
            return read_marks(essays, column, scale)[0]
        except AesError as error:
            _log.warning(Message("rules.errors.marks_not_compared", error=error))
    return np.full(len(essays), np.nan)


def _trait_marks(essays: Sequence[Essay], rubric: Rubric) -> dict[str, Floats]:
    named = dict.fromkeys(criterion.trait for criterion in rubric.criteria if criterion.trait)
    if missing := [name for name in named if not has_cells(essays, name)]:
        _log.warning(Message("rules.errors.no_traits", names=", ".join(missing)))
    return {name: read_marks(essays, name)[0] for name in named if name not in missing}


def _agreement(study: Study) -> pd.DataFrame:
    given = study.tree.predict(study.design)
    checks = {"people": (study.marks, study.checking & study.unseen & ~np.isnan(study.marks))}
    if study.origin == "surrogate":
        checks = {"grader": (study.truth, study.checking)} | checks
    return pd.DataFrame(
        {"with": name, **reliability.agreement(truth[rows], given[rows])}
        for name, (truth, rows) in checks.items()
        if rows.any()
    )


def _group_tables(
    study: Study, trees: Mapping[str, RuleTree], designs: Mapping[str, pd.DataFrame]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    if not trees:
        return pd.DataFrame(), pd.DataFrame()
    truth, held_out, rules, agreement = study.described, study.held_out, [], []
    for group, tree in trees.items():
        own = reliability.rule_table(tree, designs[group], truth, ~held_out, held_out, study.tolerance)
        rules.append(own.assign(group=group))
        measured = reliability.agreement(truth[held_out], tree.predict(designs[group][held_out]))
        agreement.append({"group": group, "rules": len(tree.rules), **measured})
    return pd.concat(rules, ignore_index=True), pd.DataFrame(agreement).sort_values("qwk", ascending=False)
