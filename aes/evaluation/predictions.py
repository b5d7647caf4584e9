"""Each test essay's score beside its mark, from graders fitted fold by fold or from a saved one.

The frame has `id`, `prompt`, `fold`, `scale`, `people`, `grader`, `raw_score`, `likely_low`, `likely_high`,
`doubt` and `flags`. Every table of an evaluation is made from it.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from aes.core.errors import AesError
from aes.evaluation.sample import convert, same_ends
from aes.evaluation.splits import Split
from aes.grading.fitted import FittedGrader
from aes.grading.grader import Grader
from aes.grading.marked import Sample
from aes.languages.wording import Message
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures

Job = TypeVar("Job")
Result = TypeVar("Result")


def fit(
    split: Split,
    kind: str,
    groups: Sequence[str] | None,
    prior: FittedGrader | None = None,
    own_features: OwnFeatures | None = None,
) -> FittedGrader:
    """A grader that is fitted to the split's training essays, and gives marks on the test essays' scale."""
    grader = Grader(kind, groups, prior, split.scale, any_topic=split.new_prompts, own_features=own_features)
    return on_test_scale(grader.fit(split.train, split.marks).fitted_, split)


def on_test_scale(grader: FittedGrader, split: Split) -> FittedGrader:
    """The split's grader, moved to the test essays' scale if it was fitted on another."""
    return grader if split.scale == split.test_scale else grader.rescaled(split.test_scale, split.test)


def predict_unseen(grader: FittedGrader, sample: Sample) -> pd.DataFrame:
    """By a saved grader. The essays that it was fitted on are left out of the sample."""
    seen = pd.Series(grader.seen(sample.table), sample.table.index)
    if seen.all():
        raise AesError(Message("studies.errors.all_seen"))
    sample.leave_out(seen, Message("training.left_out.trained_on"))
    sample.leave_out_copies()
    known = grader.seen_prompts(sample.table).mean()
    sample.notes.append(Message("studies.notes.known_prompts", share=known))
    predictions = predict(grader, sample.table, "")
    for scale in predictions["scale"].unique():
        if not same_ends(scale, grader.scale):
            rows, columns = predictions["scale"] == scale, ["grader", "likely_low", "likely_high"]
            steps = (
                convert(predictions.loc[rows, columns], grader.scale, scale) - scale.minimum
            ) / scale.step
            predictions.loc[rows, columns] = scale.levels[np.rint(steps).astype(int)]
            sample.notes.append(
                Message("studies.notes.mapped", own=grader.scale.in_words, other=scale.in_words)
            )
    return predictions


def run_all(
    work: Callable[[Job], Result], jobs: Sequence[Job], what: str, options: RunOptions
) -> list[Result]:
    """In threads, since LightGBM and NumPy release the interpreter's lock."""
    with threadpool_limits(1):
        threads = Parallel(options.get("workers") or -1, prefer="threads", return_as="generator")
        results: Iterable[Result] = threads(delayed(work)(job) for job in jobs)
        return list(tqdm(results, what, len(jobs), leave=False, disable=not options.get("progress") or None))


def tested_essays(table: pd.DataFrame, fold: str) -> pd.DataFrame:
    """The columns of the predictions that need no grader."""
    return table[["id"]].assign(
        prompt=table["prompt_name"], scale=table["scale"], fold=fold, people=table["mark"]
    )


def predict(grader: FittedGrader, table: pd.DataFrame, fold: str) -> pd.DataFrame:
    """The frame of predictions for these essays."""
    raw, flags = grader.review(table)
    grades, ranges = grader.grades_and_ranges(table, raw)
    return tested_essays(table, fold).assign(
        grader=grades,
        raw_score=raw,
        likely_low=ranges[:, 0],
        likely_high=ranges[:, 1],
        doubt=grader.doubt(raw),
        flags=[" ".join(codes) for codes in flags],
    )
