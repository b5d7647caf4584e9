"""Fit the proofreader's levels: linear read-outs of its mean state and of direct evidence."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import corpora
import numpy as np
import pairs
import pandas as pd
from scipy.optimize import lsq_linear

from aes import Essay
from aes.features.language import evidence
from aes.languages import LANGUAGES, LEXICONS
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.languages.proofreader import Proofreader, Weights


class Plan(NamedTuple):
    """How one level is learned."""

    marks: dict[str, float]
    """The weights of people's traits in its target."""
    rising: Sequence[str]
    falling: Sequence[str]
    """The evidence that may only raise the level, and that which may only lower it."""
    error_cost: float
    """What the errors of an `errors_in` pair should take off, in SDs of the target."""
    state_penalty: float
    """The ridge penalty on the mean state, for each essay."""
    steadiness: float = 0.3
    """The weight of the pairs that should leave the level alone, against all the marked essays."""


_GRAMMAR = ("grammar_doubts", "gap_doubts", "spelling_doubts")
_CONVENTIONS = (
    "spelling_doubts",
    "capital_doubts",
    "punctuation_doubts",
    "unknown_words",
    "missing_capitals",
)
_WORDS = ("word_rarity", "long_words", "idioms")
PLANS = {
    "en": {
        "vocabulary_level": Plan({"vocabulary": 1}, _WORDS, ["repeated_words"], 0.3, 0.1),
        "grammar_level": Plan({"grammar": 0.75, "syntax": 0.25}, [], _GRAMMAR, 1.0, 0.1),
        "conventions_level": Plan({"conventions": 1}, [], _CONVENTIONS, 0.7, 0.1),
        "cohesion_level": Plan({"cohesion": 1}, [], ["repeated_words"], 0.3, 0.1),
    },
    "zh": {
        "vocabulary_level": Plan({"language_use": 1}, _WORDS, ["repeated_words"], 0.2, 3, 1),
        "grammar_level": Plan({"language_use": 1}, [], _GRAMMAR, 0.7, 5, 1),
        "conventions_level": Plan({"language_use": 1}, [], ["spelling_doubts"], 0.7, 50, 1),
        "cohesion_level": Plan({"logic": 1}, [], [], 0.2, 2, 1),
    },
}
MARKED = {"en": corpora.ellipse, "zh": corpora.chinese}
TRAITS = {"en": corpora.ELLIPSE_TRAITS, "zh": corpora.CHINESE_TRAITS}
CONTRAST = 0.5
"""How much a trait's distance from the essay's other traits is stretched. Otherwise the levels are alike."""
SAME_POLISH = ("waffle", "evidence", "hollow", "tight")
"""The kinds of pair that should leave the levels where they were."""
ERRORS_WEIGHT = 0.3
"""Of the pairs with more errors, against all the marked essays."""
_EVIDENCE_PENALTY = 0.01


class Examples(NamedTuple):
    """Inputs of the read-outs: of marked essays, and the changes within two sets of pairs."""

    marks: pd.DataFrame
    marked: pd.DataFrame
    more_errors: pd.DataFrame
    same_polish: pd.DataFrame


def with_levels(weights: Weights, language: str, folder: Path) -> Weights:
    """The weights with read-outs that are fitted on the `train` essays and pairs."""
    examples = read_examples(LANGUAGES[language].proofreader(LEXICONS[language], weights), folder)
    tensors, levels = dict(weights.tensors), {}
    for level, plan in PLANS[language].items():
        fitted = fit(plan, examples)
        of_state = fitted.filter(like="state")
        tensors[f"levels.{level}"] = of_state.to_numpy(np.float32)
        levels[level] = fitted.drop(of_state.index).to_dict()
    return replace(weights, tensors=tensors, levels=levels)


def read_examples(reader: Proofreader, folder: Path) -> Examples:
    language = reader.lexicon.code
    essays, written = MARKED[language](folder, "train"), pairs.read_pairs(folder, language, "train")

    def changes(kinds: Sequence[str]) -> pd.DataFrame:
        chosen = [pair for pair in written if pair.kind in kinds]
        return inputs(reader, [p.version for p in chosen]) - inputs(reader, [p.original for p in chosen])

    marks = pd.DataFrame([essay.columns for essay in essays])[list(TRAITS[language])].astype(float)
    more_errors = pd.concat([changes(["errors_in"]), -changes(["errors_out"])])
    return Examples(marks, inputs(reader, essays), more_errors, changes(SAME_POLISH))


def inputs(reader: Proofreader, essays: Sequence[Essay]) -> pd.DataFrame:
    rows = []
    for essay in essays:
        passage = Passage(prepare(essay.text, reader.lexicon.code))
        state, found = evidence(passage, reader.read(passage.sentences))
        rows.append({f"state {n}": value for n, value in enumerate(state.tolist())} | found)
    return pd.DataFrame(rows)


def fit(plan: Plan, examples: Examples) -> pd.Series:
    """Ridge regression on marks and pairs together, in which evidence keeps its plain direction."""
    states = list(examples.marked.filter(like="state"))
    columns = [*states, *plan.rising, *plan.falling]
    marked = examples.marked[columns]
    centre, scale = marked.mean(), marked.std().replace(0, 1)
    target = sum(weight * examples.marks[trait] for trait, weight in plan.marks.items())
    target += CONTRAST * (target - examples.marks.mean(axis=1))

    equations = [
        (marked - centre, target - target.mean(), 1),
        (examples.more_errors[columns], -plan.error_cost * target.std(), ERRORS_WEIGHT),
        (examples.same_polish[columns], 0, plan.steadiness),
    ]
    left = [rows / scale * np.sqrt(weight / len(rows)) for rows, _, weight in equations]
    right = [np.full(len(rows), wanted) * np.sqrt(weight / len(rows)) for rows, wanted, weight in equations]
    penalties = [plan.state_penalty if column in states else _EVIDENCE_PENALTY for column in columns]
    lowest = [0 if column in plan.rising else -np.inf for column in columns]
    highest = [0 if column in plan.falling else np.inf for column in columns]
    solved = lsq_linear(
        np.vstack([*left, np.diag(np.sqrt(penalties))]),
        np.concatenate([*right, np.zeros(len(columns))]),
        (lowest, highest),
        method="bvls",
    )
    weights = solved.x / scale
    return pd.concat([weights, pd.Series({"intercept": target.mean() - weights @ centre})])
