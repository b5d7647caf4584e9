"""The marked essays that an evaluation rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.evaluation.scales import ScaleChoice, scale_groups
from aes.files.columns import column_key
from aes.grading.mark_columns import cells_of, read_marks
from aes.grading.marked import other_types, with_marks
from aes.mining.miner import MinerChoice
from aes.pipeline.analysing import analyse
from aes.pipeline.options import RunOptions
from aes.pipeline.table import to_table


@dataclass
class Sample:
    essays: Sequence[Essay]
    """All that were given. Every frame's index is the position among them."""
    table: pd.DataFrame
    """The usable essays' features, `mark`, `scale`, `prompt_name`, and a `family` that near-copies share."""
    left_out: list[tuple[str, str]]
    """Ids and reasons."""
    notes: list[str]
    """What a reader of the figures must be told."""

    def leave_out(self, rows: pd.Series, reason: str) -> None:
        self.left_out += [(essay_id, reason) for essay_id in self.table["id"][rows]]
        self.table = self.table[~rows]


def read_sample(
    essays: Sequence[Essay],
    column: str,
    scale: ScaleChoice,
    miner: MinerChoice,
    groups: Iterable[str] | None,
    **options: Unpack[RunOptions],
) -> Sample:
    """Analyse the essays, and keep those that have a mark and can be scored."""
    prompts = _prompt_names(essays)
    on_one_scale = scale_groups(list(prompts), list(cells(essays, column)), scale)
    scales = [read_marks([essays[n] for n in rows], column, stated)[1] for rows, stated in on_one_scale]

    pairs = list(analyse(essays, miner=miner, groups=groups, **options))
    table = to_table(pairs, groups).assign(prompt_name=prompts)
    parts, left_out = [], []
    for (rows, _), own in zip(on_one_scale, scales, strict=True):
        usable, marks, _ = with_marks(table.iloc[rows], [essays[n] for n in rows], column, own)
        left_out += [(name, reason) for reason, ids in usable.attrs.pop("left_out").items() for name in ids]
        parts.append(usable.assign(mark=marks, scale=np.full(len(marks), own)))
    table = pd.concat(parts).sort_index()
    if table["language"].nunique() > 1:
        raise AesError("A grader reads one language. Pick one, as with --where language=en.")

    other_types(miner, table, essays)
    notes = []
    if sum(stated is None for _, stated in on_one_scale) > 1:
        notes.append(
            f"The prompts seem to be marked on different scales ({'; '.join(map(str, scales))}), read from "
            "their marks. If that is wrong, give --scale or --prompt-scale."
        )
    if given := sum(essays[n].argument is not None for n in table.index):
        notes.append(f"{given:,} essays came with their arguments, which were used in place of the miner's.")
    return Sample(essays, table, left_out, notes)


def cells(essays: Sequence[Essay], column: str) -> pd.Series:
    """Each essay's cell in the column of this name, in any case. Every essay has a `prompt`."""
    return _prompt_names(essays) if column_key(column) == "prompt" else pd.Series(cells_of(essays, column))


def _prompt_names(essays: Sequence[Essay]) -> pd.Series:
    """The prompts' short names where a column has one for each, and else their wording."""
    wordings = [essay.prompt for essay in essays]
    for column in ("prompt_name", "prompt", "essay_set"):
        names = [essay.columns.get(column, "") for essay in essays]
        if all(names) and len(set(zip(names, wordings, strict=True))) == len(set(names)) == len(
            set(wordings)
        ):
            return pd.Series(names)
    return pd.Series(wordings)
