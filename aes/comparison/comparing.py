"""Compare how two groups of essays combine relation types."""

from collections.abc import Iterable, Sequence
from typing import Unpack

import numpy as np
import pandas as pd

from aes.comparison import groups, statistics
from aes.comparison.cooccurrence import count_pairs, networks, type_shares
from aes.comparison.result import Comparison
from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.grading.mark_columns import read_marks
from aes.grading.marked import log_left_out
from aes.grading.scale import Scale
from aes.mining.miner import MinerChoice
from aes.pipeline.analysing import analyse
from aes.pipeline.options import RunOptions

_FEWEST_ESSAYS = 3
_FEWEST_TYPES = 3


def compare(
    essays: Iterable[Essay],
    *,
    column: str = "score",
    by: str | None = None,
    between: Sequence[str] | None = None,
    scale: Scale | str | None = None,
    window: int = 4,
    permutations: int = 9999,
    seed: int = 0,
    miner: MinerChoice = None,
    **options: Unpack[RunOptions],
) -> Comparison:
    """Epistemic network analysis of two groups of essays.

    By default the groups are each prompt's highest and lowest thirds by the marks in `column`. Otherwise they
    are the two values of the column `by`, or those that `between` names. An essay that brings its own
    argument is not mined. Two relation types occur together if they lie within `window` components.
    """
    if min(window, permutations) < 1:
        raise AesError("The window and the number of permutations must each be at least 1.")
    listed = list(essays)
    marks = read_marks(listed, column, scale)[0] if by in (None, column) and between is None else None
    if marks is None:
        members, names = groups.by_column(listed, by or column, between)
    else:
        members, names = [groups.NEITHER] * len(listed), (groups.HIGH, groups.LOW)

    table = _pairs_table(analyse(listed, miner=miner, groups=["length"], **options), window)
    table = table.assign(group=members, stratum=0)
    if marks is not None:
        table.loc[np.isnan(marks) & (table["reason"] == ""), "reason"] = "It has no mark."
    table, left_out = _usable(table)
    if marks is not None and len(table):
        table["stratum"] = groups.strata(table["language"], table["prompt"])
        table["group"] = pd.Series(marks)[table.index].groupby(table["stratum"]).transform(groups.by_marks)
    table = table[table["group"] != groups.NEITHER].reset_index(drop=True)
    return _measure(table, names, left_out, window, permutations, seed)


def _pairs_table(analysed: Iterable[tuple[Essay, Analysis]], window: int) -> pd.DataFrame:
    rows = [
        (
            essay.id,
            analysis.language,
            essay.prompt,
            analysis.digest,
            analysis.reason,
            essay.argument is None,
            len(analysis.argument.components),
            count_pairs(analysis.argument, window),
        )
        for essay, analysis in analysed
    ]
    columns = ["id", "language", "prompt", "digest", "reason", "mined", "components", "pairs"]
    return pd.DataFrame(rows, columns=columns)


def _usable(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The essays that can be compared, and the others' ids with the reason."""
    reasons = table["reason"].copy()
    reasons[(reasons == "") & ~table["pairs"].map(bool)] = "No two relation types occur together in it."
    # A copy would count as fresh evidence in the test.
    copies = table["digest"].where(reasons == "").duplicated()
    reasons[(reasons == "") & copies] = "It is a copy of an earlier essay."
    left_out = table.assign(reason=reasons).loc[reasons != "", ["id", "reason"]]
    log_left_out(left_out)
    return table[reasons == ""].copy(), left_out


def _measure(
    table: pd.DataFrame,
    names: tuple[str, str],
    left_out: pd.DataFrame,
    window: int,
    permutations: int,
    seed: int,
) -> Comparison:
    first, strata = (table["group"] == names[0]).to_numpy(), table["stratum"].to_numpy()
    if min(first.sum(), (~first).sum()) < _FEWEST_ESSAYS:
        raise AesError(
            f"Too few essays to compare: {first.sum()} are {names[0]!r} and {(~first).sum()} {names[1]!r}. "
            f"Each group needs {_FEWEST_ESSAYS}. Add essays, or choose other groups with --by and --between."
        )
    types = {label for pairs in table["pairs"] for pair in pairs for label in pair}
    if len(types) < _FEWEST_TYPES:
        raise AesError(
            f"A network needs {_FEWEST_TYPES} relation types, and these arguments have only "
            f"{' and '.join(sorted(types))}. Give the essays as plain text, so that the miner labels them."
        )
    vectors = networks(table["pairs"].tolist())
    # Level the prompts, or one that has more than its share of a group would pass for that group's habit.
    edges, shares = (
        w + w.mean() - w.groupby(strata).transform("mean") for w in (vectors, type_shares(vectors))
    )

    def differences(weights: pd.DataFrame) -> tuple[pd.DataFrame, statistics.PermutationTest]:
        test = statistics.permutation_test(weights.to_numpy(), first, strata, permutations, seed)
        means = pd.DataFrame({"first": weights[first].mean(), "second": weights[~first].mean()})
        return means.assign(difference=means["first"] - means["second"], p=test.column_p), test

    by_edge, test = differences(edges)
    points, variance = statistics.means_rotation(edges.to_numpy(), first)
    return Comparison(
        names=names,
        language=table["language"].mode()[0],
        essays=table[["id", "group", "mined", "components"]].assign(x=points[:, 0], y=points[:, 1]),
        edges=by_edge,
        types=differences(shares)[0],
        gap=float(np.linalg.norm(by_edge["difference"])),
        chance_gap=test.chance_gap,
        p=test.p,
        auc=statistics.held_out_auc(edges.to_numpy(), first, seed),
        variance=(float(variance[0]), float(variance[1])),
        window=window,
        permutations=permutations,
        left_out=left_out,
    )
