"""Compare how two groups of essays combine relation types."""

from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from aes.comparison import groups, statistics
from aes.comparison.cooccurrence import count_pairs, networks, type_shares
from aes.comparison.result import Comparison
from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.opening import as_essays
from aes.grading.mark_columns import read_marks
from aes.grading.marked import Sample
from aes.grading.scale import Scale
from aes.languages.wording import Message
from aes.mining.miner import MinerChoice
from aes.pipeline.analysing import analyse
from aes.pipeline.options import RunOptions
from aes.pipeline.table import to_table, with_index_of

_FEWEST_ESSAYS = 3
_FEWEST_TYPES = 3


def compare(
    essays: Any,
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

    Parameters
    ----------
    essays
        Paths, a DataFrame, or `Essay`s. One that brings its argument is not mined. Near-copies count once.
    column : str
        The column of marks. By default the groups are each prompt's highest and lowest thirds.
    by : str, optional
        A column whose two values are the groups instead.
    between : pair of str, optional
        Each group's value or values, as in ("5,6", "1,2").
    window : int
        Two relation types occur together if they lie within this many components.
    permutations, seed : int
        Of the test's shuffles.
    scale, miner, **options
        As in `train`.

    Returns
    -------
    Comparison
        Its `essays` and `left_out` keep the index of a DataFrame given. `write_comparison` makes the page.

    Examples
    --------
    >>> compare("examples/class.csv", permutations=99).names
    ('high', 'low')
    """
    if min(window, permutations) < 1:
        raise AesError("The window and the number of permutations must each be at least 1.")
    listed = list(as_essays(essays))
    marks = read_marks(listed, column, scale)[0] if by in (None, column) and between is None else None
    if marks is None:
        members, names = groups.by_column(listed, by or column, between)
    else:
        members, names = [groups.NEITHER] * len(listed), (groups.HIGH, groups.LOW)

    table = _pairs_table(analyse(listed, miner=miner, groups=["length"], **options), window)
    sample = Sample.of(listed, table.assign(group=members, stratum=0))
    if marks is not None:
        sample.leave_out(pd.Series(np.isnan(marks)), Message("training.left_out.no_mark", column=column))
    sample.leave_out(~table["pairs"].map(bool), Message("training.left_out.no_pairs"))
    sample.leave_out_copies()
    table = sample.table
    if marks is not None and len(table):
        table["stratum"] = groups.strata(table["language"], table["prompt"])
        table["group"] = pd.Series(marks)[table.index].groupby(table["stratum"]).transform(groups.by_marks)
    table = with_index_of(essays, table[table["group"] != groups.NEITHER])
    return _measure(table, names, with_index_of(essays, sample.left_out), window, permutations, seed)


def _pairs_table(analysed: Iterable[tuple[Essay, Analysis]], window: int) -> pd.DataFrame:
    """The feature table, with each essay's counts of relation types that occur together."""
    pairs = list(analysed)
    return to_table(pairs, ["length"]).assign(
        mined=[essay.argument is None for essay, _ in pairs],
        components=[len(analysis.argument.components) for _, analysis in pairs],
        pairs=pd.Series([count_pairs(analysis.argument, window) for _, analysis in pairs], dtype=object),
    )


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
