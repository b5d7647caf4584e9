"""Essays with their marks, ready to fit or judge a grader. Whatever is left out is named here."""

import logging
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd

from aes.core.arrays import Floats
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.grading.mark_columns import check_marks, read_marks
from aes.grading.model import given_types
from aes.grading.scale import Scale
from aes.languages import get_language
from aes.languages.wording import some_of
from aes.mining.miner import Miner, MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.table import feature_table

_log = logging.getLogger(__name__)
_STRAY_LANGUAGE_SHARE = 0.2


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
    marked = with_marks(feature_table(listed, miner=miner, groups=groups, **options), listed, column, scale)
    other_types(miner, marked.table, listed)
    return marked


def with_marks(
    table: pd.DataFrame, essays: Sequence[Essay], column: str = "score", scale: Scale | str | None = None
) -> Marked:
    """As `marked_table`, from the feature table of these essays."""
    marks, scale = read_marks(essays, column, scale)
    reasons = table["reason"].where(table["status"] != "ok", "")
    reasons[np.isnan(marks) & (reasons == "")] = f"There is no mark for {column!r}."
    language = _main_language(table["language"][reasons == ""])
    reasons[(table["language"] != language) & (reasons == "")] = "It is not in the language of the others."
    left_out = log_left_out(table.assign(reason=reasons)[reasons != ""])
    if language is None:
        raise AesError("No essay both has a mark and can be scored. Mend those listed above.")
    usable = (reasons == "").to_numpy()
    kept = table[usable]
    kept.attrs["left_out"] = left_out
    return Marked(kept, marks[usable], scale)


def other_types(miner: MinerChoice, table: pd.DataFrame, essays: Sequence[Essay]) -> tuple[str, ...]:
    """The types given with the table's essays, if the miner lacks some. Then none of them may be mined."""
    essays = [essays[n] for n in table.index]
    types = tuple(sorted(given_types(essays)))
    if not types or set(types) <= set(Miner.open(miner, table["language"].iloc[0]).config.labels.components):
        return ()
    if bare := [essay.id for essay in essays if essay.argument is None]:
        raise AesError(
            f"Some essays are labelled {', '.join(types)}, which the miner cannot do for the {len(bare):,} "
            f"without labels, such as {bare[0]}. Label those, remove their marks, or give a --miner that can."
        )
    return types


def log_left_out(essays: pd.DataFrame) -> dict[str, list[str]]:
    """Name these essays, which have an `id` and a `reason`. Returns their ids by reason."""
    by_reason = {str(reason): list(ids) for reason, ids in essays.groupby("reason", sort=False)["id"]}
    for reason, ids in by_reason.items():
        _log.warning("Left out %s: %s", some_of(ids, 30), reason)
    return by_reason


def _main_language(languages: pd.Series) -> str | None:
    counts = languages.value_counts()
    if counts.iloc[1:].sum() > _STRAY_LANGUAGE_SHARE * len(languages):
        found = " and ".join(f"{n:,} in {get_language(str(code)).name}" for code, n in counts.items())
        raise AesError(
            f"A grader reads one language, and the marked essays are {found}. Train on each language apart: "
            f"add {' or '.join(f'--where language={code}' for code in counts.index)}."
        )
    return str(counts.index[0]) if len(counts) else None
