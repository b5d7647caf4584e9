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
from aes.pages import input_name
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
        raise AesError(Message("comparison.errors.at_least_one"))
    listed = list(as_essays(essays))
    by_thirds = by in (None, column) and between is None
    if by_thirds:
        marks, scale = read_marks(listed, column, scale)
        members, names = [groups.NEITHER] * len(listed), (groups.HIGH, groups.LOW)
    else:
        members, names = groups.by_column(listed, by or column, between)

    table = _pairs_table(analyse(listed, miner=miner, groups=["length"], **options), window)
    sample = Sample.of(listed, table.assign(group=members, stratum=0))
    if by_thirds:
        sample.table = sample.table.assign(mark=pd.Series(marks))
        sample.leave_out(sample.table["mark"].isna(), Message("training.left_out.no_mark", column=column))
    else:
        sample.leave_out(sample.table["group"] == groups.NEITHER, Message("comparison.left_out.neither"))
    sample.leave_out(~table["pairs"].map(bool), Message("training.left_out.no_pairs"))
    sample.leave_out_copies()
    if by_thirds and len(table := sample.table):
        table["stratum"] = groups.strata(table["language"], table["prompt"])
        table["group"] = table["mark"].groupby(table["stratum"]).transform(groups.by_marks)
        sample.leave_out(table["group"] == groups.NEITHER, Message("comparison.left_out.middle"))

    table = with_index_of(essays, sample.table)
    _check_enough(table, names)
    return Comparison(
        names=names,
        source=input_name(listed),
        column=by or column,
        by_thirds=by_thirds,
        marks=tuple(_range(table["mark"][table["group"] == name], scale) for name in names)
        if isinstance(scale, Scale) and by_thirds
        else (),
        language=table["language"].mode()[0],
        window=window,
        permutations=permutations,
        left_out=with_index_of(essays, sample.left_out),
        **_measure(table, names[0], permutations, seed),
    )


def _range(marks: pd.Series, scale: Scale) -> str:
    return "–".join(dict.fromkeys(map(scale.format, (marks.min(), marks.max()))))


def _pairs_table(analysed: Iterable[tuple[Essay, Analysis]], window: int) -> pd.DataFrame:
    """The feature table, with each essay's counts of relation types that occur together."""
    pairs = list(analysed)
    return to_table(pairs, ["length"]).assign(
        mined=[essay.argument is None for essay, _ in pairs],
        components=[len(analysis.argument.components) for _, analysis in pairs],
        pairs=pd.Series([count_pairs(analysis.argument, window) for _, analysis in pairs], dtype=object),
    )


def _check_enough(table: pd.DataFrame, names: tuple[str, str]) -> None:
    sizes = [int((table["group"] == name).sum()) for name in names]
    if min(sizes) < _FEWEST_ESSAYS:
        raise AesError(
            Message("comparison.errors.too_few", first=sizes[0], second=sizes[1], fewest=_FEWEST_ESSAYS)
        )
    types = {label for pairs in table["pairs"] for pair in pairs for label in pair}
    if len(types) < _FEWEST_TYPES:
        raise AesError(
            Message("comparison.errors.few_types", fewest=_FEWEST_TYPES, types=", ".join(sorted(types)))
        )


def _measure(table: pd.DataFrame, first_name: str, permutations: int, seed: int) -> dict[str, Any]:
    """The fields of a `Comparison` that come from the networks."""
    first, strata = (table["group"] == first_name).to_numpy(), table["stratum"].to_numpy()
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
    about = table.filter(["id", "group", "mark", "mined", "words", "components"])
    return {
        "essays": about.assign(x=points[:, 0], y=points[:, 1]),
        "edges": by_edge,
        "types": differences(shares)[0],
        "gap": float(np.linalg.norm(by_edge["difference"])),
        "chance_gap": test.chance_gap,
        "p": test.p,
        "auc": statistics.held_out_auc(edges.to_numpy(), first, seed),
        "variance": (float(variance[0]), float(variance[1])),
    }
