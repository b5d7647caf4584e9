"""From essays, and perhaps a saved grader, to rules and their figures."""

import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.opening import as_essays
from aes.grading.mark_columns import has_cells, read_marks, read_marks_to_learn
from aes.grading.marked import Sample, marked_sample
from aes.grading.model import Model
from aes.grading.rubric import Rubric
from aes.grading.scale import Scale
from aes.grading.scoring import model_for_essays
from aes.languages.wording import unknown_choice
from aes.mining.miner import MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures, catalogue_groups
from aes.pipeline.table import feature_table
from aes.rules import reliability
from aes.rules.audit import Audit, audit
from aes.rules.rule import RuleTree
from aes.rules.study import Study

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Findings:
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
        default a tree is fitted to three quarters of the marks.
    rubric : Rubric or path, optional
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
        raise AesError("The number of resamples cannot be negative. Give 0 to leave recurrence out.")
    if model is not None and (scale or groups or own_features or miner):
        raise AesError(
            "A model brings its own scale, groups and miner. Leave out those options or the model."
        )
    rubric = rubric if rubric is None or isinstance(rubric, Rubric) else Rubric.load(rubric)
    listed = list(as_essays(essays))
    traits = _trait_marks(listed, rubric) if rubric else {}
    also = ["length", *rubric.groups] if rubric else []
    if model is None and not has_cells(listed, column):
        raise AesError(
            f"These essays have no marks in a column {column!r} to fit a tree to. Give them with --scores or "
            "--score-column, or name a grader with --model or --builtin."
        )
    if model is None:
        computed = [*catalogue_groups(groups, own_features), *also]
        marks, scale = read_marks_to_learn(listed, column, scale)
        sample = marked_sample(listed, marks, column, miner, computed, own_features, options)
        sample.leave_out_copies()
        study = Study.of_marks(*sample.marked(scale), groups, seed, own_features)
    else:
        study = _study_of_model(listed, model_for_essays(model, listed), column, also, seed, options)
    traits = {name: marks[study.table.index] for name, marks in traits.items()}
    audited = audit(study, rubric, traits) if rubric else None
    return measure(study, audited, resamples, seed, options.get("progress", False))


def measure(
    study: Study, audited: Audit | None = None, resamples: int = 50, seed: int = 0, progress: bool = False
) -> Findings:
    trees = reliability.group_trees(study)
    recurrence = reliability.recurrence(study, resamples, seed, progress)
    rules = reliability.rule_table(study.tree, study.design, study.truth, study.fitting, study.checking)
    return Findings(
        study,
        rules.join(recurrence),
        _agreement(study),
        trees,
        *_group_tables(study, trees),
        audited,
    )


def _study_of_model(
    essays: Sequence[Essay], model: Model, column: str, also: Sequence[str], seed: int, options: RunOptions
) -> Study:
    if column not in ("score", *model.graders) and not has_cells(essays, column):
        raise unknown_choice("column of marks", column, model.graders)
    grader = model.graders.get(column, model.grader)
    if column not in model.graders and column == "score" and has_cells(essays, model.column):
        column = model.column
    marks = _model_marks(essays, column, grader.scale)
    table = feature_table(
        list(map(model.adapt, essays)), miner=model.miner, groups=[*grader.groups, *also], **options
    )
    sample = Sample.of(essays, table)
    sample.leave_out_copies()
    return Study.of_grader(grader, sample.table, marks[sample.table.index], seed)


def _model_marks(essays: Sequence[Essay], column: str, scale: Scale) -> Floats:
    """A model can be studied without marks, or with marks on another scale than its own."""
    if has_cells(essays, column):
        try:
            return read_marks(essays, column, scale)[0]
        except AesError as error:
            _log.warning("The marks are not compared with the model's grades. %s", error)
    return np.full(len(essays), np.nan)


def _trait_marks(essays: Sequence[Essay], rubric: Rubric) -> dict[str, Floats]:
    named = dict.fromkeys(criterion.trait for criterion in rubric.criteria if criterion.trait)
    if missing := [name for name in named if not has_cells(essays, name)]:
        _log.warning("These essays have no marks for the rubric's traits %s.", ", ".join(missing))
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


def _group_tables(study: Study, trees: Mapping[str, RuleTree]) -> tuple[pd.DataFrame, pd.DataFrame]:
    truth = study.marks if study.origin == "fitted" else study.grades
    held_out, rules, agreement = study.held_out, [], []
    for group, tree in trees.items():
        rules.append(
            reliability.rule_table(tree, study.design, truth, ~held_out, held_out).assign(group=group)
        )
        measured = reliability.agreement(truth[held_out], tree.predict(study.design[held_out]))
        agreement.append({"group": group, "rules": len(tree.rules), **measured})
    return pd.concat(rules, ignore_index=True), pd.DataFrame(agreement).sort_values("qwk", ascending=False)
