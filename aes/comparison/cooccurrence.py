"""Turn each essay's argument into a network of the relation types that occur near each other."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, product

import pandas as pd

from aes.core.argument import Argument
from aes.core.scheme import HORIZONTAL, RELATION_TYPES


def count_pairs(argument: Argument, window: int) -> Counter[frozenset[str]]:
    """For each pair of types, how many components bring one of them with the other inside the window.

    The window is the component itself and the `window - 1` before it.
    """
    brought: list[set[str]] = [set() for _ in argument.components]
    for relation in argument.relations:
        for label in relation.types:
            # It is the later of two components that concedes or progresses.
            brought[relation.target if label in HORIZONTAL else relation.source].add(label)
    counts: Counter[frozenset[str]] = Counter()
    for position, own in enumerate(brought):
        nearby = set().union(*brought[max(position - window + 1, 0) : position + 1])
        counts.update({frozenset(pair) for pair in product(own, nearby) if pair[0] != pair[1]})
    return counts


def networks(counts: Sequence[Counter[frozenset[str]]]) -> pd.DataFrame:
    """A row for each essay and a column for each pair of types; rows have unit length, so size drops out."""
    seen = {label for essay in counts for pair in essay for label in pair}
    labels = [label for label in RELATION_TYPES if label in seen] + sorted(seen - set(RELATION_TYPES))
    pairs = list(combinations(labels, 2))
    keys = list(map(frozenset, pairs))
    table = pd.DataFrame(
        [[essay[key] for key in keys] for essay in counts],
        columns=pd.MultiIndex.from_tuples(pairs, names=["one", "other"]),
        dtype=float,
    )
    return table.div((table**2).sum(axis=1) ** 0.5, axis=0)


def type_shares(table: pd.DataFrame) -> pd.DataFrame:
    """For each essay and type, the share of the network's weight on the edges that meet at that type.

    Plain sums would be higher for every type in an essay that merely uses more types.
    """
    shares = table.div(table.sum(axis=1), axis=0)
    labels = dict.fromkeys(label for pair in table.columns for label in pair)
    return pd.DataFrame(
        {label: shares.loc[:, [label in pair for pair in table.columns]].sum(axis=1) for label in labels}
    )
