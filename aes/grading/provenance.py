"""Which essays and prompts a grader was fitted on, as short hashes, so that no figure flatters it."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Provenance:
    size: int
    essays: NDArray[np.uint64]
    prompts: NDArray[np.uint64]

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        essays, prompts = (_hashes(set(table.get(name, ())) - {""}) for name in ("digest", "prompt"))
        return cls(len(table), np.sort(essays), np.sort(prompts))

    def has_essays(self, table: pd.DataFrame) -> NDArray[np.bool_]:
        return np.isin(_hashes(table.get("digest", [""] * len(table))), self.essays)

    def has_prompts(self, table: pd.DataFrame) -> NDArray[np.bool_]:
        return np.isin(_hashes(table.get("prompt", [""] * len(table))), self.prompts)


def _hashes(values: Iterable[object]) -> NDArray[np.uint64]:
    digests = (blake2b(str(value).encode(errors="replace"), digest_size=8).digest() for value in values)
    return np.frombuffer(b"".join(digests), dtype="<u8")
