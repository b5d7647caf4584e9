"""Train a model on marked essays, and measure how far it can be trusted."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Unpack

import numpy as np
from sklearn.base import clone
from tqdm import tqdm

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.grading import KINDS
from aes.grading.agreement import Agreement
from aes.grading.grader import Grader
from aes.grading.mark_columns import check_marks
from aes.grading.marked import Marked, other_types, with_marks
from aes.grading.model import Model
from aes.grading.prior import builtin_prior
from aes.grading.scale import Scale
from aes.languages.wording import unknown_choice
from aes.mining.miner import Miner, MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.table import feature_table
from aes.stats.folds import folds
from aes.stats.metrics import ACCEPTABLE_QWK

FEWEST_ESSAYS = 5
ENOUGH_ESSAYS = 50


def train(
    essays: Iterable[Essay],
    *,
    column: str = "score",
    traits: Sequence[str] | Mapping[str, Scale | str | None] = (),
    scale: Scale | str | None = None,
    kind: str = "boosted",
    groups: Sequence[str] | None = None,
    prior: bool = True,
    miner: MinerChoice = None,
    name: str = "trained",
    **options: Unpack[RunOptions],
) -> Model:
    """Fit a grader to the marks in `column`, and one to each of the `traits`, and cross-validate them.

    `scale` is that of `column`; `traits` may map each to its own. With `prior`, the graders build on the
    built-in one wherever `builtin_prior` allows. Use `Model.save` to keep the result.
    """
    if kind not in KINDS:
        raise unknown_choice("grader", kind, KINDS)
    listed = list(essays)
    scales = {column: scale} | (dict(traits) if isinstance(traits, Mapping) else dict.fromkeys(traits))
    scales[column] = scale
    for label, stated in scales.items():
        _require_enough(label, check_marks(listed, label, stated))

    table = feature_table(listed, miner=miner, groups=groups, **options)
    marked = {label: with_marks(table, listed, label, stated) for label, stated in scales.items()}
    main = marked[column].table
    own_miner = Miner.open(miner, main["language"].iloc[0])
    given_labels = other_types(own_miner, main, listed)
    built_on = builtin_prior(main, kind=kind, groups=groups, miner=own_miner) if prior else None
    graders, agreement, notes = {}, {}, []
    for label, data in marked.items():
        _require_enough(label, data.marks[~data.table["digest"].duplicated()])
        grader = Grader(kind, groups, built_on, data.scale)
        agreement[label] = _cross_validate(grader, data, label, options.get("progress", False))
        graders[label] = grader.fit(data.table, data.marks).fitted_
        notes += _cautions(label, agreement[label])
    if built_on:
        notes.append("It builds on the built-in grader, and carries that grader's terms of use.")
    if given_labels:
        notes.append(
            f"It scores only essays that come labelled {', '.join(given_labels)}. To score bare text, make a "
            "miner with `aes miner train` and train again with --miner."
        )
    return Model(name, graders, own_miner, agreement, tuple(notes), given_labels)


def _cross_validate(grader: Grader, data: Marked, label: str, progress: bool) -> Agreement:
    table, marks, scale = data
    splits, given = folds(table, marks), np.empty(len(marks))
    for fit, test in tqdm(
        splits, f"Checking {label}", unit="fold", leave=False, disable=not progress or None
    ):
        given[test] = clone(grader).fit(table.iloc[fit], marks[fit]).predict(table.iloc[test])
    return Agreement.measure(marks, given, scale, f"by {len(splits)}-fold cross-validation")


def _require_enough(label: str, marks: np.ndarray) -> None:
    if len(marks) < FEWEST_ESSAYS:
        raise AesError(
            f"Too few essays: {len(marks)} different ones have a mark for {label!r} and can be scored. "
            f"Training needs {FEWEST_ESSAYS}, and {ENOUGH_ESSAYS} to be of much use. Mark more, or use the "
            "built-in grader: `aes score` without --model."
        )
    if np.ptp(marks) == 0:
        raise AesError(
            f"Every essay has the same mark for {label!r}. Add essays with better and worse marks."
        )


def _cautions(label: str, agreement: Agreement) -> list[str]:
    cautions = []
    if agreement.essays < ENOUGH_ESSAYS:
        cautions.append(
            f"Too few essays: {agreement.essays} marks for {label!r} can neither teach a grader nor show "
            f"how good it is. Mark at least {ENOUGH_ESSAYS}, and until then check every score."
        )
    if (agreement.qwk or 0) < ACCEPTABLE_QWK:
        cautions.append(
            f"Its QWK for {label!r} is below the usual bar of {ACCEPTABLE_QWK:.2f}: use it as a second "
            "opinion, not as the mark."
        )
    return cautions
