"""The marked essays that an evaluation rests on, whose prompts may be marked on different scales."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from aes.core.arrays import Floats
from aes.core.essay import Essay
from aes.files.columns import column_key
from aes.grading.mark_columns import cells_of, read_marks_to_learn, scale_bands
from aes.grading.marked import Sample, marked_sample
from aes.grading.notes import joined
from aes.grading.scale import Scale
from aes.languages.wording import Message, unknown_choice
from aes.mining.miner import MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures

StatedScale = Scale | str | None
ScaleChoice = StatedScale | Mapping[str, StatedScale]
"""One for all essays, or one for each prompt named. None is inferred from the marks."""


def read_sample(
    essays: Sequence[Essay],
    column: str,
    scale: ScaleChoice,
    miner: MinerChoice,
    groups: Iterable[str] | None,
    own_features: OwnFeatures | None,
    options: RunOptions,
) -> Sample:
    """The marked sample, with each essay's `scale` and `prompt_name` beside its `mark`."""
    prompts = _prompt_names(essays)
    on_one_scale = scale_groups(list(prompts), list(cells(essays, column)), scale)
    marks, scales = np.empty(len(essays)), np.empty(len(essays), object)
    for rows, stated in on_one_scale:
        marks[rows], scales[rows] = read_marks_to_learn([essays[n] for n in rows], column, stated)

    sample = marked_sample(essays, marks, column, miner, groups, own_features, options)
    sample.table = sample.table.assign(scale=pd.Series(scales), prompt_name=prompts)
    if sum(stated is None for _, stated in on_one_scale) > 1:
        found = joined((own.in_words for own in dict.fromkeys(scales)), "; ")
        sample.notes.append(Message("studies.notes.scales", scales=found))
    if given := sum(essays[n].argument is not None for n in sample.table.index):
        sample.notes.append(Message("studies.notes.given_arguments", count=given))
    return sample


def cells(essays: Sequence[Essay], column: str) -> pd.Series:
    """Each essay's cell in the column of this name, in any case. Every essay has a `prompt`."""
    return _prompt_names(essays) if column_key(column) == "prompt" else pd.Series(cells_of(essays, column))


def scale_groups(
    prompts: Sequence[str], cells: Sequence[str], scale: ScaleChoice
) -> list[tuple[list[int], StatedScale]]:
    """The positions of the essays on each scale, and that scale where it was stated."""
    if isinstance(scale, Scale | str):
        return [(list(range(len(prompts))), scale)]
    stated = scale or {}
    if unknown := [prompt for prompt in stated if prompt not in prompts]:
        raise unknown_choice("prompt", unknown[0], dict.fromkeys(prompts))
    bands = scale_bands(pair for pair in zip(prompts, cells, strict=True) if not stated.get(pair[0]))
    groups = defaultdict(list)
    for position, prompt in enumerate(prompts):
        groups[stated.get(prompt), bands.get(prompt, 0)].append(position)
    return [(positions, own) for (own, _), positions in groups.items()]


def convert(marks: ArrayLike, source: Scale, target: Scale) -> Floats:
    """Move marks to another scale linearly, the lowest to the lowest and the highest to the highest."""
    numbers = np.asarray(marks, dtype=float)
    return numbers if same_ends(source, target) else np.interp(numbers, _ends(source), _ends(target))


def same_ends(one: Scale, other: Scale) -> bool:
    """Whether two scales differ at most in their steps."""
    return _ends(one) == _ends(other)


def _ends(scale: Scale) -> tuple[float, float]:
    return scale.minimum, scale.maximum


def _prompt_names(essays: Sequence[Essay]) -> pd.Series:
    """The prompts' short names where a column has one for each, and else their wording."""
    wordings = [essay.prompt for essay in essays]
    for column in ("prompt_name", "prompt", "essay_set"):
        names = [essay.columns.get(column, "") for essay in essays]
        pairs = set(zip(names, wordings, strict=True))
        if all(names) and len(pairs) == len(set(names)) == len(set(wordings)):
            return pd.Series(names)
    return pd.Series(wordings)
