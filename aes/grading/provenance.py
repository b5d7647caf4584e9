"""Which essays and prompts a grader was fitted on, as short hashes, so that no figure flatters it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aes.stats.families import family_of, signatures_of
from aes.stats.near_copies import near_copy_pairs


@dataclass(frozen=True, eq=False)
class Provenance:
    """What recognises a grader's training essays and prompts. No text can be recovered from it."""

    size: int
    """The number of training essays, with near-copies counted once."""
    essays: NDArray[np.uint64]
    prompts: NDArray[np.uint64]
    signatures: NDArray[np.uint8] = field(default_factory=lambda: np.empty((0, 0), np.uint8))
    """A row for each essay, to recognise its near-copies. Graders saved by release 0.1 have none."""

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        essays, prompts = (_hashes(set(table.get(name, ())) - {""}) for name in ("digest", "prompt"))
        signatures = [list(signature) for signature in sorted(set(signatures_of(table)) - {b""})]
        size = len(set(family_of(table)))
        return cls(size, np.sort(essays), np.sort(prompts), np.array(signatures, np.uint8))

    def has_essays(self, table: pd.DataFrame) -> NDArray[np.bool_]:
        """For each row, whether the essay or one of its family was among the training essays."""
        known = np.isin(_hashes(table.get("digest", [""] * len(table))), self.essays)
        if "signature" in table:
            for pair in near_copy_pairs([*signatures_of(table), *map(bytes, self.signatures)]):
                if min(pair) < len(table) <= max(pair):
                    known[min(pair)] = True
        families = pd.Series(family_of(table))
        return families.isin(families[known]).to_numpy()

    def has_prompts(self, table: pd.DataFrame) -> NDArray[np.bool_]:
        """For each row, whether its prompt, as it is written, was among the training prompts."""
        return np.isin(_hashes(table.get("prompt", [""] * len(table))), self.prompts)


def _hashes(values: Iterable[object]) -> NDArray[np.uint64]:
    digests = (blake2b(str(value).encode(errors="replace"), digest_size=8).digest() for value in values)
    return np.frombuffer(b"".join(digests), dtype="<u8")
