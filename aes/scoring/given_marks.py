"""A mark as a person gives it, which need not be one that the machine can give."""

import re

from aes.grading.marks import is_unmarked, plain, read_number
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.grading.scored import Override
from aes.languages import LANGUAGES

_NOT_YET_MARKED = re.compile(
    r"[-/?.]*|#?n/?a|nan|<na>|none|null|tbd|pending|inprogress|(?:un|not|notyet)(?:marked|graded)"
    r"|needs(?:marking|grading)|未评分?|[待未]批阅"
)
_EXCUSED = "ex"
"""As Canvas writes it."""
_FEW_LEVELS = 7
_ROOM_ABOVE = 1.25


def models_in_use(model: Model | None) -> list[Model]:
    return [model] if model else [Model.builtin(code) for code in LANGUAGES]


def is_given(cell: str) -> bool:
    """Whether a person has decided something. "absent" is a decision, and "-" is none."""
    return not _NOT_YET_MARKED.fullmatch(plain(cell))


def read_given(cell: str, scale: Scale) -> Override | None:
    """The mark, or None if it cannot be one on this scale.

    >>> [read_given(cell, Scale(1, 6)) for cell in ("4,5", "absent", "45")]
    [Override(mark='4.5', score=4.5, note=''), Override(mark='absent', score=None, note=''), None]
    """
    for label, level in zip(scale.labels, scale.levels, strict=False):
        if plain(label) == plain(cell):
            return Override(label, float(level))
    if is_unmarked(cell) or plain(cell) == _EXCUSED:
        return Override(cell, None)
    if (read := read_number(cell)) is None:
        return None
    number, out_of = read
    if scale.labels:
        return Override("0", None) if number == 0 else None
    is_within = min(0, scale.minimum) <= number <= (out_of or _highest_possible(scale))
    return Override(f"{number:.10g}", number) if is_within and may_be_out_of(scale, out_of) else None


def may_be_out_of(scale: Scale, full_marks: float | None) -> bool:
    """Whether the scale can be that of a sheet with these full marks. None says nothing against it."""
    return full_marks is None or (
        not scale.labels and scale.maximum <= full_marks <= _highest_possible(scale)
    )


def is_same_mark(one: str, other: str) -> bool:
    return (read_number(one) or (plain(one),))[0] == (read_number(other) or (plain(other),))[0]


def _highest_possible(scale: Scale) -> float:
    """On a long scale, the best essay that a grader learned from seldom got full marks."""
    if scale.full_marks is not None or len(scale.levels) <= _FEW_LEVELS:
        return scale.maximum
    return scale.maximum * _ROOM_ABOVE
