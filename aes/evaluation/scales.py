"""Prompts that are marked on different scales: telling them apart, and converting between them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aes.errors import unknown_choice
from aes.grading.marked import is_wider_scale
from aes.grading.marks import read_number
from aes.grading.scale import Scale

StatedScale = Scale | str | None
ScaleChoice = StatedScale | Mapping[str, StatedScale]
"""One for all essays, or one for each prompt named. None is inferred from the marks."""

_ESSAYS_TO_SHOW_A_SCALE = 10


def scale_groups(
    prompts: Sequence[str], cells: Sequence[str], scale: ScaleChoice
) -> list[tuple[list[int], StatedScale]]:
    """The positions of the essays on each scale, and that scale where it was stated."""
    if isinstance(scale, Scale | str):
        return [(list(range(len(prompts))), scale)]
    stated = scale or {}
    for prompt in stated.keys() - set(prompts):
        raise unknown_choice("prompt", prompt, dict.fromkeys(prompts))
    numbers = defaultdict(list)
    for prompt, cell in zip(prompts, cells, strict=True):
        if not stated.get(prompt) and (number := read_number(cell)):
            numbers[prompt].append(number[1] or number[0])
    bands = _bands(numbers)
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


def _bands(numbers: Mapping[str, list[float]]) -> dict[str, int]:
    """A band for each prompt. A new one begins where the top mark has doubled."""
    tops = {prompt: max(marks) for prompt, marks in numbers.items()}
    starts: list[float] = []
    for top in sorted(tops[prompt] for prompt in tops if len(numbers[prompt]) >= _ESSAYS_TO_SHOW_A_SCALE):
        if not starts or is_wider_scale(top, starts[-1]):
            starts.append(top)
    return {prompt: sum(is_wider_scale(top, start) for start in starts[:-1]) for prompt, top in tops.items()}
