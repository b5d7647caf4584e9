"""Whether the grader sees more in an essay than its length."""

from dataclasses import replace

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.evaluation.predictions import fit, predict
from aes.evaluation.prompts import FEWEST_ESSAYS, Estimates, as_table, by_prompt
from aes.evaluation.splits import Split
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import pearson, qwk

_KEPT = ["id", "prompt", "prompt_name", "scale", "mark", "digest", "family", "words"]
_AGAINST_LENGTH: dict[str, Metric] = {
    "qwk": lambda people, grader, _, counts: qwk(people, grader, counts),
    "length_qwk": lambda people, _, length, counts: qwk(people, length, counts),
    "gain": lambda people, grader, length, counts: qwk(people, grader, counts) - qwk(people, length, counts),
}


def marks_by_length(split: Split) -> pd.Series:
    """The test essays' marks from a grader that knows nothing of an essay but its number of words."""
    bare = replace(split, train=split.train[_KEPT], test=split.test[_KEPT])
    return predict(fit(bare, "linear", ["length"]), bare.test, split.name)["grader"]


def beside_length(predictions: pd.DataFrame) -> pd.DataFrame:
    """For each prompt: the grader beside the length-only one, and its agreement at equal length.

    `predictions` also has `words` and `length_only`.
    """
    return as_table(by_prompt(predictions, _measure), predictions)


def _measure(essays: pd.DataFrame, seed: int) -> Estimates:
    people, grader, length = essays["people"], essays["grader"], np.log1p(essays["words"].to_numpy())
    beyond = [_beyond(length, marks.to_numpy()) for marks in (people, grader)]
    return (
        estimate(_AGAINST_LENGTH, people, grader, essays["length_only"], seed=seed)
        | estimate({"r_at_equal_length": pearson}, *beyond, seed=seed)
        | estimate({"r_people_length": pearson}, people, length, seed=seed)
        | estimate({"r_grader_length": pearson}, grader, length, seed=seed)
    )


def _beyond(length: Floats, marks: Floats) -> Floats:
    """How far each mark lies above those of equally long essays."""
    powers = np.vander(length - length.mean(), 3 if len(marks) >= FEWEST_ESSAYS else 2)
    return marks - powers @ np.linalg.lstsq(powers, marks)[0]
