"""Train a model on marked essays, and measure how far it can be trusted."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from tqdm import tqdm

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.features.catalogue import CATALOGUE, GROUPS
from aes.files.columns import column_key
from aes.files.opening import as_essays
from aes.grading import KINDS
from aes.grading.agreement import Agreement
from aes.grading.alignment import unmet
from aes.grading.calibration import Calibration
from aes.grading.deep_score import groups_to_use
from aes.grading.fitted import FittedGrader
from aes.grading.grader import Grader
from aes.grading.mark_columns import cells_of, has_cells, read_marks_to_learn
from aes.grading.marked import Sample
from aes.grading.marks import read_number
from aes.grading.model import Model
from aes.grading.prior import builtin_prior
from aes.grading.rubric import Rubric
from aes.grading.scale import Scale
from aes.grading.total import (
    SEPARATE,
    Total,
    TotalChoice,
    Weights,
    as_formula,
    check_totals,
    scale_of_total,
    stated_weights,
    usual_weights,
    weighted_sum,
)
from aes.languages.wording import Message, unknown_choice
from aes.mining.miner import Miner, MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.table import feature_table
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import ACCEPTABLE_QWK, qwk

FEWEST_ESSAYS = 5
ENOUGH_ESSAYS = 50
_FOLDS = 5
_CLEARLY_REVERSED = 0.001
_FROM_THE_PROOFREADER = "language"
"""Its weights carry their corpora's terms, which a grader without the prior is to be free of."""

Traits = Sequence[str] | Mapping[str, Scale | str | None]


def train(
    essays: Any,
    *,
    column: str = "score",
    traits: Traits = (),
    total: TotalChoice = None,
    scale: Scale | str | None = None,
    kind: str = "boosted",
    groups: Sequence[str] | None = None,
    deep: bool = False,
    prior: bool = True,
    rubric: Rubric | str | os.PathLike[str] | None = None,
    miner: MinerChoice = None,
    name: str = "trained",
    **options: Unpack[RunOptions],
) -> Model:
    """Fit a grader to marked essays, and measure its agreement with people on essays that were held out.

    Parameters
    ----------
    essays
        Paths, a DataFrame, or `Essay`s. Near-copies count once.
    column : str
        The column of marks.
    traits : list or dict, optional
        More columns of marks, such as a rubric's criteria, each with a grader. A dict gives their scales.
    total : "sum", "separate" or dict, optional
        Whether the score is the sum of the traits, is learned by itself, or is their sum with these weights.
        By default it is their sum if it is so on every row, or if the essays have no score.
    scale : Scale or str, optional
        Of `column`, such as "0-60". By default the plainest that holds the marks.
    kind : {"boosted", "tree", "linear"}
    groups : list of str, optional
        The feature groups. By default all but `deep`.
    deep : bool
        Whether to add the group `deep`, which reads each essay with a base-size encoder. Training and scoring
        then take several times as long, and the encoder is downloaded once.
    prior : bool
        Whether to build on the built-in grader, where that is sound.
    rubric : Rubric or path, optional
        One for the score to obey. It is then a weighted sum of what the rubric names, with the rubric's
        directions and weights, and the model's `notes` say what that costs in agreement.
    miner : Miner or path, optional
        By default the built-in one.
    name : str
        What the model is called beside its scores.
    **options
        `workers`, `device`, `cluster` and `progress`.

    Returns
    -------
    Model
        Keep it with `save`.

    Examples
    --------
    >>> model = train("examples/class.csv", scale="1-6")
    >>> model.scale.full_marks, model.agreement["score"].essays
    (6.0, 24)
    """
    if kind not in KINDS:
        raise unknown_choice("grader", kind, KINDS)
    rubric = None if rubric is None else Rubric.open(rubric)
    if rubric:
        _check_beside_rubric(rubric, groups is not None or deep or kind == "tree", total, prior, miner)
        total = SEPARATE
    groups = groups_to_learn_from(groups, prior, miner)
    used = groups_to_use(groups, deep, kind)
    listed = list(as_essays(essays))
    marks, scales, weights = _read_sheet(listed, column, scale, traits, total)

    computed = [*(used or GROUPS), *rubric.groups] if rubric else used
    analysed = Sample.of(listed, feature_table(listed, miner=miner, groups=computed, **options))
    # Every grader of a model reads the same language, which the first column's marks decide.
    first = analysed.with_marks(marks.iloc[:, 0], marks.columns[0])
    language = first.table["language"].iloc[0]
    analysed.leave_out(analysed.table["language"] != language, Message("training.left_out.other_language"))
    own_miner = Miner.open(miner, language)
    given_labels = first.other_types(own_miner)
    built_on = builtin_prior(first.table, groups=groups, miner=own_miner) if prior else None

    graders, held_out = {}, {}
    quiet = not options.get("progress") or None
    for label in tqdm(list(marks), "Fitting", unit="grader", leave=False, disable=quiet):
        grader = Grader(kind, used, built_on, scales[label], inner_folds=_FOLDS)
        graders[label], held_out[label] = _fit(grader, analysed.with_marks(marks[label], label), label)
    notes: list[Message] = []
    if rubric:
        sample = analysed.with_marks(marks[column], column)
        aligned = _obeying(rubric, scales[column], built_on, language)
        free, (graders[column], held_out[column]) = held_out[column], _fit(aligned, sample, column)
        notes += [*_on_obeying(rubric, aligned), _cost(marks[column], held_out[column], free)]
    if weights:
        marks[column] = weighted_sum(marks, weights)
        held_out = {column: weighted_sum(pd.DataFrame(held_out), weights).dropna()} | held_out
        graders = {
            column: _total(graders, weights, held_out[column], marks[column], scales[column])
        } | graders

    method = Message("training.agreement.cross_validated", folds=_FOLDS)
    agreement = {
        label: Agreement.measure(
            marks[label][given.index].to_numpy(), given.to_numpy(), scales[label], method
        )
        for label, given in held_out.items()
    }
    if weights:
        notes.append(Message("training.total.note", column=column, formula=as_formula(weights)))
    notes += _cautions(agreement)
    if built_on or graders[column].criteria:
        notes.append(Message("training.note.prior"))
    if given_labels:
        notes.append(Message("training.note.labels", types=", ".join(given_labels)))
    by_id = dict(zip(analysed.table["id"][held_out[column].index], held_out[column].tolist(), strict=True))
    return Model(name, graders, own_miner, agreement, tuple(notes), given_labels, held_out=by_id)


def groups_to_learn_from(
    groups: Sequence[str] | None, prior: bool, miner: MinerChoice
) -> Sequence[str] | None:
    """The groups that were asked for, or the default ones. None stands for all that are usual."""
    if groups is None and not (prior and Miner.named(miner) is None):
        return [group for group in GROUPS if group != _FROM_THE_PROOFREADER]
    return groups


def _read_sheet(
    essays: Sequence[Essay], column: str, scale: Scale | str | None, traits: Traits, total: TotalChoice
) -> tuple[pd.DataFrame, dict[str, Scale], Weights | None]:
    """The columns of marks to learn, the scale of each and of the total, and the weights if it is a sum."""
    named = [traits] if isinstance(traits, str) else traits
    stated = dict(named) if isinstance(named, Mapping) else dict.fromkeys(named)
    stated = {label: own for label, own in stated.items() if column_key(label) != column_key(column)}
    weights = stated_weights(total, column, list(stated))
    stated |= {label: None for label in weights or () if label not in stated}
    read = {label: _marks_to_learn(essays, label, own) for label, own in stated.items()}
    marks = pd.DataFrame({label: own for label, (own, _) in read.items()}, range(len(essays)))
    scales = {label: own for label, (_, own) in read.items()}
    if total is None:
        weights = usual_weights(essays, column, marks)
    if weights:
        scales[column] = scale_of_total(scales, weights, _stated_total(essays, column, scale))
        check_totals(essays, column, marks, weights)
    else:
        own_marks, scales[column] = _marks_to_learn(essays, column, scale)
        marks.insert(0, column, own_marks)
    return marks, scales, weights


def _stated_total(essays: Sequence[Essay], column: str, scale: Scale | str | None) -> Scale | None:
    """The total's scale if it was given, as an option or by marks such as 14/20."""
    if scale:
        return Scale.from_text(scale) if isinstance(scale, str) else scale
    cells = cells_of(essays, column) if has_cells(essays, column) else []
    tops = {number[1] for number in map(read_number, cells) if number and number[1]}
    return Scale.from_text(f"0-{tops.pop()}") if len(tops) == 1 else None


def _marks_to_learn(essays: Sequence[Essay], label: str, scale: Scale | str | None) -> tuple[Floats, Scale]:
    marks, scale = read_marks_to_learn(essays, label, scale)
    _require_enough(label, marks[~np.isnan(marks)])
    return marks, scale


def _fit(grader: Grader, sample: Sample, label: str) -> tuple[FittedGrader, pd.Series]:
    """The fitted grader, and the mark that each essay got from the fold that held it out."""
    with_copies = sample.table  # The grader learns from one of each family, but must recognise them all.
    sample.leave_out_copies()
    _require_enough(label, sample.table["mark"].to_numpy())
    _require_rising(label, sample.table)
    fitted = grader.fit(with_copies.drop(columns="mark"), with_copies["mark"].to_numpy()).fitted_
    return fitted, pd.Series(fitted.grade(grader.held_out_), grader.design_.index)


def _check_beside_rubric(
    rubric: Rubric, own_choice: bool, total: TotalChoice, prior: bool, miner: MinerChoice
) -> None:
    if own_choice:
        raise AesError(Message("rubric.training.own_choice"))
    if total not in (None, SEPARATE):
        raise AesError(Message("rubric.training.total"))
    if rubric.names_builtin and not (prior and Miner.named(miner) is None):
        raise AesError(Message("rubric.training.needs_builtin"))


def _obeying(rubric: Rubric, scale: Scale, prior: FittedGrader | None, language: str) -> Grader:
    """Essays that the built-in grader has seen rule out its score, but a rubric still needs its criteria."""
    criteria = Model.builtin(language).grader.criteria if rubric.names_builtin and not prior else None
    return Grader(prior=prior, scale=scale, inner_folds=_FOLDS, criteria=criteria, rubric=rubric)


def _on_obeying(rubric: Rubric, grader: Grader) -> list[Message]:
    key = "directions" if rubric.weights is None else "weights"
    notes = [Message(f"rubric.training.{key}", name=rubric.name)]
    if names := unmet(rubric, grader.fitted_, grader.design_):
        notes.append(Message("rubric.training.unmet", names=", ".join(f"“{name}”" for name in names)))
    if grader.criteria:
        notes.append(Message("rubric.training.seen"))
    return notes


def _cost(people: pd.Series, aligned: pd.Series, free: pd.Series) -> Message:
    """Both graders' marks are from the same folds, so the interval is of a paired difference."""
    metrics: dict[str, Metric] = {
        "aligned": lambda marks, aligned, _, counts: qwk(marks, aligned, counts),
        "free": lambda marks, _, free, counts: qwk(marks, free, counts),
        "change": lambda marks, aligned, free, counts: qwk(marks, aligned, counts) - qwk(marks, free, counts),
    }
    found = estimate(metrics, people[aligned.index], aligned, free[aligned.index])
    if np.isnan(found["change"].value):
        return Message("rubric.training.cost_unknown")
    low, high = found["change"].interval()
    values = {name: each.value for name, each in found.items()}
    return Message("rubric.training.cost", low=low, high=high, **values)


def _total(
    graders: Mapping[str, FittedGrader],
    weights: Weights,
    held_out: pd.Series,
    people: pd.Series,
    scale: Scale,
) -> Total:
    if len(held_out) < FEWEST_ESSAYS:
        raise AesError(Message("training.total.too_few", count=len(held_out), fewest=FEWEST_ESSAYS))
    calibration = Calibration.fit(held_out.to_numpy(), people[held_out.index].to_numpy(), scale)
    return Total.of(graders, weights, calibration)


def _require_enough(label: str, marks: Floats) -> None:
    if len(marks) < FEWEST_ESSAYS:
        sizes = {"count": len(marks), "fewest": FEWEST_ESSAYS, "enough": ENOUGH_ESSAYS}
        raise AesError(Message("training.too_few", column=label, **sizes))
    if np.ptp(marks) == 0:
        raise AesError(Message("training.same_mark", column=label))


def _require_rising(label: str, table: pd.DataFrame) -> None:
    """Graders are held to raise the mark for a merit, which they cannot learn where 1 is the best mark."""
    directions = pd.Series(
        {name: CATALOGUE[name].direction for name in table if name in CATALOGUE}, dtype=float
    )
    merit = (table[directions.index].rank() * directions).sum(axis=1)
    if merit.nunique() > 1 and spearmanr(merit, table["mark"], alternative="less").pvalue < _CLEARLY_REVERSED:
        scale = "<".join(f"{mark:g}" for mark in sorted(set(table["mark"]), reverse=True))
        raise AesError(Message("training.reversed", column=label, scale=scale))


def _cautions(agreement: Mapping[str, Agreement]) -> list[Message]:
    """Columns with the same number of essays share one caution, as do all that agree too little."""
    few: dict[int, list[str]] = {}
    for label, measured in agreement.items():
        if measured.essays < ENOUGH_ESSAYS:
            few.setdefault(measured.essays, []).append(label)
    cautions = [
        Message("training.note.few", count=count, column=", ".join(labels), enough=ENOUGH_ESSAYS)
        for count, labels in few.items()
    ]
    if weak := [label for label, measured in agreement.items() if (measured.qwk or 0) < ACCEPTABLE_QWK]:
        cautions.append(Message("training.note.weak", column=", ".join(weak), bar=ACCEPTABLE_QWK))
    return cautions
