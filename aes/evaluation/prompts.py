"""Measuring each prompt by itself, and then the mean: pooling would reward telling the prompts apart."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from aes.languages.wording import Message
from aes.stats.bootstrap import Estimate, average

MEAN, POOLED = "mean of prompts", "all prompts pooled"
_SMALL, _NONE = "(small prompts)", "(no prompt)"
_IN_WORDS = {MEAN: "mean", POOLED: "pooled", _SMALL: "small", _NONE: "none"}
FEWEST_ESSAYS = 10
"""Figures from fewer come with a warning."""
_FEWEST_IN_A_MEAN = 5
_LONGEST_LABEL = 40

Estimates = Mapping[str, Estimate]


def labelled(predictions: pd.DataFrame) -> pd.DataFrame:
    """With a short, distinct label for each prompt, and the small prompts of a scale as one."""
    prompts = predictions["prompt"]
    labels = prompts.map({prompt: _label(prompt, n) for n, prompt in enumerate(sorted(set(prompts)), 1)})
    small = prompts.map(prompts.value_counts()) < _FEWEST_IN_A_MEAN
    scales = predictions["scale"]
    for scale in scales.unique():
        if prompts[(rows := small & (scales == scale))].nunique() > 1:
            labels[rows] = (
                _SMALL if scales.nunique() == 1 else f"{_SMALL} {scale.minimum:g}–{scale.maximum:g}"
            )
    return predictions.assign(prompt=labels).sort_index()


def prompt_name(label: str) -> str:
    """A prompt's label as a reader of any language can be shown it."""
    if label.startswith(f"{_SMALL} "):
        return Message("studies.prompts.small_on", scale=label.removeprefix(f"{_SMALL} "))
    return Message(f"studies.prompts.{_IN_WORDS[label]}") if label in _IN_WORDS else label


def counted(predictions: pd.DataFrame) -> pd.DataFrame:
    """The essays of the prompts that enter a mean."""
    large = predictions.groupby("prompt")["prompt"].transform("size") >= _FEWEST_IN_A_MEAN
    return predictions[large] if large.any() else predictions


def by_prompt(
    predictions: pd.DataFrame, measure: Callable[[pd.DataFrame, int], Estimates]
) -> dict[str, Estimates]:
    """`measure(essays, seed)` for each prompt. The first entry is their mean, or the only one."""
    groups = enumerate(predictions.groupby("prompt"))
    each = {str(prompt): measure(essays, seed) for seed, (prompt, essays) in groups}
    if len(each) == 1:
        return each
    return {MEAN: average(each[prompt] for prompt in counted(predictions)["prompt"].unique())} | each


def as_table(measured: Mapping[str, Estimates], predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each prompt, with its number of essays and each estimate with its interval."""
    sizes = predictions["prompt"].value_counts().to_dict() | {MEAN: len(counted(predictions))}
    rows: list[dict[str, Any]] = []
    for prompt, estimates in measured.items():
        rows.append({"prompt": prompt, "essays": sizes.get(prompt, len(predictions))})
        for name, estimate in estimates.items():
            rows[-1] |= estimate.cells(name)
    return pd.DataFrame(rows)


def _label(prompt: str, number: int) -> str:
    if len(prompt) > _LONGEST_LABEL or prompt in _IN_WORDS:
        return f"{number:02}. {' '.join(prompt.split())[:_LONGEST_LABEL]}…"
    return prompt or _NONE
