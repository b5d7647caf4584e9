"""Families: an essay with its copies, drafts and near-copies. A family is one piece of evidence."""

from typing import Any

import numpy as np
import pandas as pd
from networkx.utils import UnionFind
from numpy.typing import NDArray

from aes.stats.near_copies import near_copy_pairs


def find_families(table: pd.DataFrame) -> NDArray[Any]:
    """Name each row's family by the least digest in it.

    Rows belong together if they have the same `digest`, a like `signature`, or already the same `family`.
    So tables that were made apart can be joined.
    """
    digests = _first_column(table, "digest").tolist()
    joined = UnionFind()
    for one, other in near_copy_pairs(signatures_of(table)):
        joined.union(digests[one], digests[other])
    first_digest: dict[object, object] = {}
    for family, digest in zip(family_of(table), digests, strict=True):
        joined.union(first_digest.setdefault(family, digest), digest)
    least: dict[object, object] = {}
    for digest in sorted(digests):
        least.setdefault(joined[digest], digest)
    return np.array([least[joined[digest]] for digest in digests])


def family_of(table: pd.DataFrame) -> NDArray[Any]:
    """Each row's `family`. Without that column only exact copies are known, and without `digest` none."""
    return _first_column(table, "family", "digest")


def one_of_each_family(table: pd.DataFrame) -> NDArray[np.bool_]:
    """Which rows count: one of each family, chosen by its digest, so neither by its mark nor its place.

    >>> one_of_each_family(pd.DataFrame({"digest": ["b", "a", "c"], "family": ["a", "a", "c"]})).tolist()
    [False, True, True]
    """
    rows = pd.DataFrame(
        {
            "family": family_of(table),
            "digest": _first_column(table, "digest"),
            "id": _first_column(table, "id"),
        }
    )
    return ~rows.sort_values(["digest", "id"])["family"].duplicated().sort_index().to_numpy()


def signatures_of(table: pd.DataFrame) -> list[bytes]:
    """Each row's signature, which the table holds in hexadecimal. It is empty where there is none."""
    cells = table.get("signature", [""] * len(table))
    return [bytes.fromhex(cell) if isinstance(cell, str) else b"" for cell in cells]


def _first_column(table: pd.DataFrame, *names: str) -> NDArray[Any]:
    """The first of these columns that the table has, or else the rows' positions."""
    return next((table[name].to_numpy() for name in names if name in table), np.arange(len(table)))
