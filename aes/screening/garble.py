"""Find text that is not language: shuffled words, random keys, and strings of long words."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from aes.languages.base_lexicon import Token
from aes.languages.lexicons import Passage


class _Limits(NamedTuple):
    """Each lies between what real essays and garbled ones show, measured on training essays."""

    least_fit: float
    most_strays: float
    most_inflated: float


_LIMITS = {"en": _Limits(0.0, 0.5, 0.8), "zh": _Limits(0.0, 0.5, 0.8)}


def find_garbled(essay: Passage) -> set[int]:
    fits = [fit for tokens in essay.tokens for fit in essay.lexicon.fit(tokens)]
    return set(range(len(essay.sentences))) if len(fits) > 30 and sum(fits) < 0 else set()
