"""Prompts that are marked on different scales: telling them apart, and converting between them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aes.grading.mark_columns import scale_bands
from aes.grading.scale import Scale
from aes.languages.wording import unknown_choice

StatedScale = Scale | str | None
ScaleChoice = StatedScale | Mapping[str, StatedScale]
"""One for all essays, or one for each prompt named. None is inferred from the marks."""


def scale_groups(
    prompts: Sequence[str], cells: Sequence[str], scale: ScaleChoice
) -> list[tuple[list[int], StatedScale]]:
    """The positions of the essays on each scale, and that scale where it was stated."""
    if isinstance(scale, Scale | str):
        return [(list(range(len(prompts))), scale)]
    stated = scale or {}
    for prompt in stated.keys() - set(prompts):
        raise unknown_choice("prompt", prompt, dict.fromkeys(prompts))
    bands = scale_bands(pair for pair in zip(prompts, cells, strict=True) if not stated.get(pair[0]))
    groups = defaultdict(list)
    for position, prompt in enumerate(prompts):
        groups[stated.get(prompt), bands.get(prompt, 0)].append(position)
    return [(positions, own) for (own, _), positions in groups.items()]


def convert(marks: ArrayLike, source: Scale, target: Scale) -> NDArray[np.float64]:
    """Linearly, the lowest mark to the lowest and the highest to the highest."""
    numbers = np.asarray(marks, dtype=float)
    return numbers if same_ends(source, target) else np.interp(numbers, _ends(source), _ends(target))


def same_ends(one: Scale, other: Scale) -> bool:
    return _ends(one) == _ends(other)


def _ends(scale: Scale) -> tuple[float, float]:
    return scale.minimum, scale.maximum
