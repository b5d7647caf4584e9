"""The essays' marks in one column, as numbers on a scale."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import find_column
from aes.grading.marks import is_unmarked, read_number
from aes.grading.scale import Scale
from aes.languages.wording import unknown_choice

_ESSAYS_TO_SHOW_A_SCALE = 10


def read_marks(
    essays: Sequence[Essay], column: str = "score", scale: Scale | str | None = None
) -> tuple[Floats, Scale]:
    """Each essay's mark as a number, NaN where it has none, and the scale."""
    cells = cells_of(essays, column)
    if not isinstance(scale, Scale):
        scale = Scale.from_text(scale, cells) if scale else Scale.infer(cells)
    if all(is_unmarked(cell) and scale.parse(cell) is None for cell in cells):
        raise AesError(f"The column {column!r} holds no marks. Choose from: {', '.join(_headers(essays))}.")
    numbers = [_parse(cell, essay, scale) for cell, essay in zip(cells, essays, strict=True)]
    return np.array(numbers, dtype=float), scale


def cells_of(essays: Sequence[Essay], column: str) -> list[str]:
    """Each essay's cell in the column of this name, in any case."""
    headers = _headers(essays)
    if set(headers) <= {"id"}:
        raise AesError("These essays have no marks. Give a table with a `score` column, or --scores SHEET.")
    if (header := find_column(column, headers)) is None:
        hint = " Name one with --score-column, or give a sheet with --scores." if column == "score" else ""
        raise AesError(f"{unknown_choice('column', column, headers)}{hint}")
    return [essay.columns.get(header, "").strip() for essay in essays]


def has_cells(essays: Sequence[Essay], column: str) -> bool:
    header = find_column(column, _headers(essays))
    return header is not None and any(essay.columns.get(header) for essay in essays)


def check_marks(essays: Sequence[Essay], column: str, scale: Scale | str | None) -> Floats:
    """The marks that there are. Call it first, so that wrong ones are refused before minutes of mining."""
    marks = read_marks(essays, column, scale)[0]
    if scale is None:
        _require_one_scale(essays, column, marks)
    return marks[~np.isnan(marks)]


def _require_one_scale(essays: Sequence[Essay], column: str, marks: Floats) -> None:
    """One grader for marks out of 6 and out of 12 would learn only to tell the prompts apart."""
    prompts = np.array([essay.prompt for essay in essays], dtype=object)
    bands = scale_bands(zip(prompts, cells_of(essays, column), strict=True))
    if any(bands.values()):
        ends = min(bands, key=bands.__getitem__), max(bands, key=bands.__getitem__)
        spans = {prompt: marks[prompts == prompt] for prompt in ends}
        found = (f"{np.nanmin(own):g} to {np.nanmax(own):g} for {p[:40]!r}" for p, own in spans.items())
        raise AesError(
            f"The prompts seem to be marked on different scales: {column!r} runs from {' and '.join(found)}. "
            "Train on one scale's essays, picked with --where, or if the scale is the same state it with "
            "--scale."
        )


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
        raise AesError(f"Essay {essay.id}: {error}") from None
