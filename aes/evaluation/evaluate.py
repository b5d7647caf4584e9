"""Measure a grader's agreement with people on essays that it was not fitted on."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Unpack

import pandas as pd

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.evaluation.agreement import acceptance, agreement, confusion
from aes.evaluation.evaluation_result import Evaluation
from aes.evaluation.fairness import fairness, groups_of
from aes.evaluation.predictions import fit_and_predict, predict_unseen, run_all
from aes.evaluation.prompts import labelled
from aes.evaluation.raters import rater_agreement
from aes.evaluation.sample import ScaleChoice, cells, read_sample
from aes.evaluation.splits import Splitter
from aes.evaluation.uncertainty import coverage, handing_over
from aes.features.catalogue import with_deep
from aes.files.opening import as_essays
from aes.grading.mark_columns import read_marks
from aes.grading.marked import Sample
from aes.grading.marks import is_unmarked
from aes.grading.model import Model
from aes.grading.prior import builtin_prior
from aes.grading.scale import Scale
from aes.grading.scoring import model_for_essays
from aes.mining.miner import MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures
from aes.pipeline.table import with_index_of

_SECOND_RATER = "score2"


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
    >>> result = evaluate("examples/class.csv", folds=3, kind="linear", groups=["length"])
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
        raise AesError("--raters takes two columns, or one if the score is the first rater's mark.")

    if model is None:
        used = with_deep(groups) if deep else groups
        sample = read_sample(listed, column, scale, miner, used, own_features, options)
        method, splits = splitter.splits(sample)
        built_on = None
        if prior:
            built_on = builtin_prior(sample.table, groups=groups, miner=miner, new_prompts=True)
            sample.notes.append(
                "The graders build on the built-in one, which has seen none of these essays."
                if built_on
                else "The graders do not build on the built-in one."
            )
        fit = partial(fit_and_predict, kind=kind, groups=used, prior=built_on, own_features=own_features)
        predictions = pd.concat(run_all(fit, splits, "Fitting graders", options))
        return _measure(essays, f"{kind} graders, by {method}", predictions, sample, raters, writers)

    if deep or (splitter, kind, groups, own_features, prior, miner) != (
        Splitter(),
        "boosted",
        None,
        None,
        True,
        None,
    ):
        raise AesError("A saved model is judged as it is. With --model, leave out the options for fitting.")
    saved = model_for_essays(model, listed)
    listed = list(map(saved.adapt, listed))
    criterion = column if column in saved.graders else saved.column
    grader = saved.graders[criterion]
    scale = scale or _on_scale_of(grader.scale, listed, column)
    sample = read_sample(listed, column, scale, saved.miner, saved.groups, None, options)
    method = f"the saved grader {saved.name} ({saved.hash}), for {criterion}"
    return _measure(essays, method, predict_unseen(grader, sample), sample, raters, writers)


def _measure(
    given: Any,
    method: str,
    scores: pd.DataFrame,
    sample: Sample,
    raters: Sequence[str],
    writers: dict[str, pd.Series],
) -> Evaluation:
    predictions = labelled(scores)
    agreed = agreement(predictions)
    between = rater_agreement(predictions, sample, raters) if raters else None
    return Evaluation(
        method,
        with_index_of(given, predictions),
        agreed,
        confusion(predictions),
        between,
        acceptance(agreed, between),
        coverage(predictions),
        handing_over(predictions),
        fairness(predictions, writers) if writers else None,
        with_index_of(given, sample.left_out),
        sample.notes,
    )


def _on_scale_of(own: Scale, essays: Sequence[Essay], column: str) -> Scale:
    """A saved grader's scale, in finer steps if people's marks need them."""
    cells(essays, column)
    with suppress(AesError):
        return read_marks(essays, column, own)[1]
    try:
        return read_marks(essays, column, own if own.labels else f"{own.minimum:g}-{own.maximum:g}")[1]
    except AesError as error:
        raise AesError(
            f"{error} If the marks are on another scale than the grader's, state theirs with --scale, and "
            "the grader's will be mapped onto it."
        ) from None
