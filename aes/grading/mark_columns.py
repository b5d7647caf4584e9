"""The essays' marks in one column, as numbers on a scale."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import find_column
from aes.grading.marks import is_unmarked, read_number
from aes.grading.notes import joined
from aes.grading.scale import Scale, StrayMarksError, stray_marks
from aes.languages.wording import Message, some_of, unknown_choice

_log = logging.getLogger(__name__)
_ESSAYS_TO_SHOW_A_SCALE = 10


def read_marks(
    essays: Sequence[Essay], column: str = "score", scale: Scale | str | None = None
) -> tuple[Floats, Scale]:
    """Each essay's mark as a number, NaN where it has none, and the scale."""
    cells = cells_of(essays, column)
    if not isinstance(scale, Scale):
        scale = Scale.from_text(scale, cells) if scale else _inferred(essays, column, cells)
    if all(is_unmarked(cell) and scale.parse(cell) is None for cell in cells):
        raise AesError(Message("marks.empty_column", column=column, choices=", ".join(_headers(essays))))
    numbers = [_parse(cell, essay, scale) for cell, essay in zip(cells, essays, strict=True)]
    return np.array(numbers, dtype=float), scale


def cells_of(essays: Sequence[Essay], column: str) -> list[str]:
    """Each essay's cell in the column of this name, in any case."""
    headers = _headers(essays)
    if set(headers) <= {"id"}:
        raise AesError(Message("marks.no_columns"))
    if (header := find_column(column, headers)) is None:
        error = unknown_choice("column", column, headers)
        raise AesError(Message("marks.no_score_column", error=error)) if column == "score" else error
    return [essay.columns.get(header, "").strip() for essay in essays]


def has_cells(essays: Sequence[Essay], column: str) -> bool:
    """Whether there is such a column, and it is not empty."""
    header = find_column(column, _headers(essays))
    return header is not None and any(essay.columns.get(header) for essay in essays)


def read_marks_to_learn(
    essays: Sequence[Essay], column: str, scale: Scale | str | None
) -> tuple[Floats, Scale]:
    """As `read_marks`, for one grader. Call it first, so that wrong marks are refused before any mining."""
    marks, found = read_marks(essays, column, scale)
    if scale is None:
        _require_one_scale(essays, column, marks)
    elif not found.labels and (strays := stray_marks(marks[~np.isnan(marks)])):
        named = (
            Message("marks.essay_with_mark", id=essay.id, mark=f"{mark:g}")
            for essay, mark in zip(essays, marks, strict=True)
            if mark in strays
        )
        _log.warning(Message("marks.strays_accepted", column=column, essays=joined(named, ", ")))
    return marks, found


def _inferred(essays: Sequence[Essay], column: str, cells: Sequence[str]) -> Scale:
    try:
        return Scale.infer(cells)
    except StrayMarksError as error:
        read = zip(essays, map(read_number, cells), strict=True)
        ids = [essay.id for essay, number in read if number and round(number[0], 2) in error.marks]
        raise AesError(Message("marks.in_essays", column=column, ids=some_of(ids), error=error)) from None
    except AesError as error:
        raise AesError(Message("marks.in_column", column=column, error=error)) from None


def _require_one_scale(essays: Sequence[Essay], column: str, marks: Floats) -> None:
    """One grader for marks out of 6 and out of 12 would learn only to tell the prompts apart."""
    prompts = np.array([essay.prompt for essay in essays], dtype=object)
    bands = scale_bands(zip(prompts, cells_of(essays, column), strict=True))
    if any(bands.values()):
        said = {"column": column}
        for which, pick in (("one", min), ("other", max)):
            prompt = pick(bands, key=bands.__getitem__)
            own = marks[prompts == prompt]
            said[which] = Message("marks.range", lowest=np.nanmin(own), highest=np.nanmax(own))
            said[f"{which}_prompt"] = prompt[:40]
        raise AesError(Message("marks.different_scales", **said))


def scale_bands(marks: Iterable[tuple[str, str]]) -> dict[str, int]:
    """From pairs of prompt and mark, each prompt's band. A new one begins where the top mark has doubled."""
    numbers = defaultdict(list)
    for prompt, cell in marks:
        if number := read_number(cell):
            numbers[prompt].append(number[1] or number[0])
    tops = {prompt: max(own) for prompt, own in numbers.items()}
    starts: list[float] = []
    for top in sorted(tops[prompt] for prompt in tops if len(numbers[prompt]) >= _ESSAYS_TO_SHOW_A_SCALE):
        if not starts or _is_wider(top, starts[-1]):
            starts.append(top)
    return {prompt: sum(_is_wider(top, start) for start in starts[:-1]) for prompt, top in tops.items()}


def _is_wider(top: float, other_top: float) -> bool:
    return top >= 2 * max(other_top, 2)


def _headers(essays: Sequence[Essay]) -> list[str]:
    return list(dict.fromkeys(name for essay in essays for name in essay.columns))


def _parse(cell: str, essay: Essay, scale: Scale) -> float | None:
    try:
        return scale.parse(cell)
    except AesError as error:
        raise AesError(Message("marks.in_essay", id=essay.id, error=error)) from None
