"""Measure a grader's agreement with people on essays that it was not fitted on."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Unpack

import numpy as np
import pandas as pd

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.evaluation import disagreements
from aes.evaluation.agreement import acceptance, agreement, confusion
from aes.evaluation.evaluation_page import Evaluation
from aes.evaluation.fairness import fairness, groups_of
from aes.evaluation.gaming import gaming as try_changes
from aes.evaluation.length import beside_length, marks_by_length
from aes.evaluation.predictions import fit, predict, predict_unseen, run_all
from aes.evaluation.prompts import labelled
from aes.evaluation.raters import rater_agreement
from aes.evaluation.sample import ScaleChoice, cells, read_sample
from aes.evaluation.splits import Split, Splitter
from aes.evaluation.uncertainty import coverage, handing_over
from aes.files.opening import as_essays
from aes.grading.deep_score import groups_to_use
from aes.grading.fitted import FittedGrader
from aes.grading.mark_columns import read_marks
from aes.grading.marked import Sample
from aes.grading.marks import is_unmarked
from aes.grading.model import Model
from aes.grading.prior import builtin_prior
from aes.grading.scale import Scale
from aes.grading.scoring import model_for_essays
from aes.languages.wording import Message
from aes.mining.miner import Miner, MinerChoice
from aes.pages import input_name
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures
from aes.pipeline.table import feature_table, with_index_of

_SECOND_RATER = "score2"


@dataclass(frozen=True)
class _Tested:
    """Essays with the scores of graders that had not seen them."""

    method: str
    sample: Sample
    predictions: pd.DataFrame
    models: dict[int, Model]
    """By an essay's position, the model that scored it."""
    splits: list[Split]
    """For the length-only grader. There are none if the essays are too few to fit it."""


def evaluate(
    essays: Any,
    *,
    model: Model | str | os.PathLike[str] | None = None,
    folds: int | str | None = None,
    cross_prompt: bool = False,
    test: str | None = None,
    column: str = "score",
    scale: ScaleChoice = None,
    raters: Sequence[str] | None = None,
    by: Sequence[str] = (),
    gaming: int = 20,
    kind: str = "boosted",
    groups: list[str] | None = None,
    deep: bool = False,
    own_features: OwnFeatures | None = None,
    prior: bool = True,
    miner: MinerChoice = None,
    **options: Unpack[RunOptions],
) -> Evaluation:
    """Measure the agreement with people of a saved grader, or of graders fitted as `train` fits them.

    Parameters
    ----------
    essays
        Paths, a DataFrame, or `Essay`s. Near-copies count once.
    model : Model, path or "builtin", optional
        It is judged on the essays that it has not seen. By default graders are fitted, fold by fold.
    folds : int or str, optional
        How many folds (by default 5), or the column that gives them.
    cross_prompt : bool
        Whether to leave one prompt out at a time instead.
    test : str, optional
        "COLUMN=A,B": test on those essays and train on the rest instead.
    column : str
        The people's marks. A model with a trait of that name is judged on that trait.
    scale : Scale, str or dict, optional
        One for all essays, or one for each prompt. By default it is read from the marks.
    raters : list of str, optional
        The columns of two raters' marks, or only the second's where `column` is the first's. By default
        `score2` is the second rater of `score`.
    by : list of str
        Columns that divide the writers into groups, for fairness.
    gaming : int
        How many essays each gaming change is tried on. 0 leaves that check out.
    own_features : dict, optional
        Groups of your own, as in `feature_table`.
    kind, groups, deep, prior, miner, **options
        As in `train`.

    Returns
    -------
    Evaluation
        Its `predictions` and `left_out` keep the index of a DataFrame given. `page()` shows it all.

    Examples
    --------
    >>> result = evaluate("examples/class.csv", folds=3, kind="linear", groups=["length"], gaming=0)
    >>> len(result.predictions), result.qwk > 0.5
    (24, True)
    """
    listed, splitter = list(as_essays(essays)), Splitter(folds, cross_prompt, test)
    splitter.check(listed)
    writers = {name: groups_of(listed, name) for name in ([by] if isinstance(by, str) else by)}
    if raters is None:
        marked_twice = not all(is_unmarked(essay.columns.get(_SECOND_RATER, "")) for essay in listed)
        raters = [_SECOND_RATER] if column == "score" and marked_twice else []
    if len([cells(listed, name) for name in raters]) > 2:
        raise AesError(Message("studies.errors.many_raters"))
    if gaming < 0:
        raise AesError(Message("studies.errors.gaming_count", count=gaming))

    if model is None:
        used = groups_to_use(groups, deep, kind)
        sample = read_sample(listed, column, scale, miner, _with_length(used), own_features, options)
        method, splits = splitter.splits(sample)
        built_on = (
            builtin_prior(sample.table, groups=groups, miner=miner, new_prompts=True) if prior else None
        )
        sample.notes.append(Message("studies.notes.prior" if built_on else "studies.notes.no_prior"))
        if prior and groups is None and not built_on:
            sample.notes.append(Message("studies.notes.prior_refused"))
        fit_one = partial(fit, kind=kind, groups=used, prior=built_on, own_features=own_features)
        graders = run_all(fit_one, splits, "Fitting graders", options)
        method = Message("studies.methods.fitted", kind=Message(f"studies.kinds.{kind}"), method=method)
        tested = _test_fitted(method, sample, splits, graders, column, miner)
    else:
        fitting = (splitter, kind, groups, deep, own_features, prior, miner)
        if fitting != (Splitter(), "boosted", None, False, None, True, None):
            raise AesError(Message("studies.errors.saved_as_it_is"))
        tested = _test_saved(model_for_essays(model, listed), listed, column, scale, options)
    return _measure(essays, tested, column, raters, writers, gaming, own_features, options)


def _with_length(groups: Sequence[str] | None) -> list[str] | None:
    """The length-only grader needs that group, whichever the grader may use."""
    return None if groups is None else ["length", *([groups] if isinstance(groups, str) else groups)]


def _test_fitted(
    method: str,
    sample: Sample,
    splits: list[Split],
    graders: Sequence[FittedGrader],
    column: str,
    miner: MinerChoice,
) -> _Tested:
    own_miner, types = Miner.open(miner, sample.table["language"].iloc[0]), sample.other_types(miner)
    predictions = []
    models: dict[Any, Model] = {}
    for split, grader in zip(splits, graders, strict=True):
        predictions.append(predict(grader, split.test, split.name))
        models |= dict.fromkeys(
            split.test.index, Model(split.name, {column: grader}, own_miner, other_types=types)
        )
    return _Tested(method, sample, pd.concat(predictions), models, splits)


def _test_saved(
    saved: Model, essays: Sequence[Essay], column: str, scale: ScaleChoice, options: RunOptions
) -> _Tested:
    essays = list(map(saved.adapt, essays))
    trait = column if column in saved.graders else saved.column
    method = Message("studies.methods.saved", name=saved.name, hash=saved.hash, column=trait)
    model = saved if trait == saved.column else replace(saved, graders={trait: saved.graders[trait]})
    scale = scale or _on_scale_of(model.scale, essays, column)
    sample = read_sample(essays, column, scale, saved.miner, _with_length(saved.groups), None, options)
    predictions = predict_unseen(model.grader, sample)
    splits: list[Split] = []
    with suppress(AesError):  # Too few essays to fit a grader to, which the page then says.
        splits = Splitter().splits(replace(sample, notes=[]))[1]
    return _Tested(method, sample, predictions, dict.fromkeys(predictions.index, model), splits)


def _measure(
    given: Any,
    tested: _Tested,
    column: str,
    raters: Sequence[str],
    writers: dict[str, pd.Series],
    gaming: int,
    own_features: OwnFeatures | None,
    options: RunOptions,
) -> Evaluation:
    sample, model = tested.sample, next(iter(tested.models.values()))
    predictions = labelled(tested.predictions).join(sample.table["words"].astype(int))
    predictions["length_only"] = pd.concat(map(marks_by_length, tested.splits)) if tested.splits else np.nan
    agreed = agreement(predictions)
    between = rater_agreement(predictions, sample, raters) if raters else None

    furthest = disagreements.largest(predictions)
    # Only a grader that can be saved can write an essay's page.
    explained = (
        []
        if own_features
        else disagreements.explained(furthest, sample.essays, tested.models, options.get("device", "cpu"))
    )
    changes = None
    if gaming and not model.other_types:
        graders = {position: own.grader for position, own in tested.models.items()}
        groups = {group for grader in set(graders.values()) for group in grader.groups}
        table_of = partial(
            feature_table, miner=model.miner, groups=groups, own_features=own_features, **options
        )
        changes = try_changes(sample.essays, predictions, graders, table_of, model.language, gaming)

    return Evaluation(
        method=tested.method,
        source=input_name(sample.essays),
        column=column,
        language=model.language,
        predictions=with_index_of(given, predictions),
        agreement=agreed,
        confusion=confusion(predictions),
        by_mark=disagreements.by_mark(predictions),
        disagreements=with_index_of(given, furthest),
        explained=explained,
        raters=between,
        acceptance=acceptance(agreed, between),
        length=beside_length(predictions) if tested.splits else None,
        coverage=coverage(predictions),
        handing_over=handing_over(predictions),
        fairness=fairness(predictions, writers) if writers else None,
        gaming=changes,
        left_out=with_index_of(given, sample.left_out),
        notes=sample.notes,
    )


def _on_scale_of(own: Scale, essays: Sequence[Essay], column: str) -> Scale:
    """A saved grader's scale, in finer steps if people's marks need them."""
    cells(essays, column)
    with suppress(AesError):
        return read_marks(essays, column, own)[1]
    try:
        return read_marks(essays, column, own if own.labels else f"{own.minimum:g}-{own.maximum:g}")[1]
    except AesError as error:
        raise AesError(Message("studies.errors.other_scale", error=error)) from None
