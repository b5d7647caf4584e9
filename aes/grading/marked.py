"""Essays with their marks, ready to fit or judge a grader. Whatever is left out is named here."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd

from aes.errors import AesError, unknown_choice
from aes.essay import Essay
from aes.grading.forest import Floats
from aes.grading.marks import is_unmarked, plain
from aes.grading.scale import Scale
from aes.languages import get_language
from aes.pipeline import MinerChoice, RunOptions
from aes.table import feature_table

_log = logging.getLogger(__name__)
_MOST_IDS_LISTED = 30
_STRAY_LANGUAGE_SHARE = 0.2
_ESSAYS_TO_SHOW_A_SCALE = 20


class Marked(NamedTuple):
    table: pd.DataFrame
    """Its index is each essay's position among the essays given. `attrs["left_out"]` has ids by reason."""
    marks: Floats
    scale: Scale


def marked_table(
    essays: Iterable[Essay],
    column: str = "score",
    *,
    scale: Scale | str | None = None,
    miner: MinerChoice = None,
    groups: Iterable[str] | None = None,
    **options: Unpack[RunOptions],
) -> Marked:
    """The features and marks of the essays that have a mark and can be scored; the rest are logged."""
    listed = list(essays)
    check_marks(listed, column, scale)
    return with_marks(feature_table(listed, miner=miner, groups=groups, **options), listed, column, scale)


def with_marks(
    table: pd.DataFrame, essays: Sequence[Essay], column: str = "score", scale: Scale | str | None = None
) -> Marked:
    """As `marked_table`, from the feature table of these essays."""
    marks, scale = read_marks(essays, column, scale)
    left_out = defaultdict(list)
    reasons = table["reason"].where(table["status"] != "ok", "")
    reasons[np.isnan(marks) & (reasons == "")] = f"There is no mark for {column!r}."
    language = _main_language(table["language"][reasons == ""])
    reasons[(table["language"] != language) & (reasons == "")] = "It is not in the language of the others."
    for essay_id, reason in zip(table["id"][reasons != ""], reasons[reasons != ""], strict=True):
        left_out[reason].append(essay_id)
    log_left_out(left_out)
    if language is None:
        raise AesError("No essay both has a mark and can be scored. Mend those listed above.")
    usable = (reasons == "").to_numpy()
    kept = table[usable]
    kept.attrs["left_out"] = dict(left_out)
    return Marked(kept, marks[usable], scale)


def log_left_out(ids_by_reason: Mapping[str, Sequence[str]]) -> None:
    for reason, ids in ids_by_reason.items():
        more = f" and {len(ids) - _MOST_IDS_LISTED:,} more" if len(ids) > _MOST_IDS_LISTED else ""
        _log.warning("Left out %s%s: %s", ", ".join(ids[:_MOST_IDS_LISTED]), more, reason)


def read_marks(
    essays: Sequence[Essay], column: str = "score", scale: Scale | str | None = None
) -> tuple[Floats, Scale]:
    """Each essay's mark as a number, NaN where it has none, and the scale."""
    headers = headers_of(essays)
    alike = (name for name in headers if plain(name) == plain(column))
    header = column if any(column in essay.columns for essay in essays) else next(alike, None)
    if header is None:
        raise no_marks_column(column, headers)
    cells = [essay.columns.get(header, "") for essay in essays]
    if not isinstance(scale, Scale):
        scale = Scale.from_text(scale, cells) if scale else Scale.infer(cells)
    if all(is_unmarked(cell) and scale.parse(cell) is None for cell in cells):
        raise AesError(f"The column {header!r} holds no marks. Choose from: {', '.join(headers)}.")
    numbers = [_parse(cell, essay, scale) for cell, essay in zip(cells, essays, strict=True)]
    return np.array(numbers, dtype=float), scale


def headers_of(essays: Sequence[Essay]) -> list[str]:
    """The names of the essays' columns, of which one must be able to hold marks."""
    headers = dict.fromkeys(name for essay in essays for name in essay.columns)
    if headers.keys() <= {"id"}:
        raise AesError("These essays have no marks. Give a table with a `score` column, or --scores SHEET.")
    return list(headers)


def is_wider_scale(top: float, other_top: float) -> bool:
    """Whether one prompt's highest mark is too far above another's for both to be on one scale."""
    return top >= 2 * max(other_top, 2)


def no_marks_column(column: str, headers: Iterable[str]) -> AesError:
    hint = " Name one with --score-column, or give a sheet with --scores." if column == "score" else ""
    return AesError(f"{unknown_choice('column of marks', column, headers)}{hint}")


def check_marks(essays: Sequence[Essay], column: str, scale: Scale | str | None) -> Floats:
    """The marks that there are. Call it first, so that wrong ones are refused before minutes of mining."""
    marks = pd.Series(read_marks(essays, column, scale)[0], [essay.prompt for essay in essays]).dropna()
    if scale is None:
        _require_one_scale(column, marks)
    return np.asarray(marks, dtype=np.float64)


def _require_one_scale(label: str, marks_by_prompt: pd.Series) -> None:
    """One grader for marks out of 6 and out of 12 would learn only to tell the prompts apart."""
    spans = marks_by_prompt.groupby(level=0).agg(["min", "max", "count"]).sort_values("max")
    spans = spans[spans["count"] >= _ESSAYS_TO_SHOW_A_SCALE]
    if len(spans) > 1 and is_wider_scale(spans["max"].iloc[-1], spans["max"].iloc[0]):
        ends = spans.iloc[[0, -1]].iterrows()
        found = " and ".join(f"{s['min']:g} to {s['max']:g} for {str(prompt)[:40]!r}" for prompt, s in ends)
        raise AesError(
            f"The prompts seem to be marked on different scales: {label!r} runs from {found}. Train on one "
            "scale's essays, picked with --where, or if the scale is the same state it with --scale."
        )


def _parse(cell: str, essay: Essay, scale: Scale) -> float | None:
    try:
        return scale.parse(cell)
    except AesError as error:
        raise AesError(f"Essay {essay.id}: {error}") from None


def _main_language(languages: pd.Series) -> str | None:
    counts = languages.value_counts()
    if counts.iloc[1:].sum() > _STRAY_LANGUAGE_SHARE * len(languages):
        found = " and ".join(f"{n:,} in {get_language(str(code)).name}" for code, n in counts.items())
        raise AesError(
            f"A grader reads one language, and the marked essays are {found}. Train on each language apart: "
            f"add {' or '.join(f'--where language={code}' for code in counts.index)}."
        )
    return str(counts.index[0]) if len(counts) else None
