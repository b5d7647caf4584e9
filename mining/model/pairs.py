"""The linker's inputs: runs of units, and the pairs of them that might be linked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aes.mining.model.config import MinerConfig
from aes.mining.model.inputs import Integers
from aes.mining.model.labels import LabelSet

_DISTANCES = np.array([-9, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 10])
_GEOMETRY_STEP = len(_DISTANCES) + 1
GEOMETRY_SIZE = 4 * _GEOMETRY_STEP


@dataclass(frozen=True)
class Run:
    start: int
    end: int
    """In units, end exclusive."""
    kind: int
    confidence: float = 1.0


@dataclass(frozen=True)
class Pairs:
    """Each component's candidates. The first is the component itself, and stands for having no parent."""

    bounds: Integers
    kinds: Integers
    candidates: Integers
    geometry: Integers
    """For each candidate, four bucketed distances as columns of one table."""
    possible: NDArray[np.bool_]
    """Whether the candidate may be the parent."""

    def slot(self, component: int, other: int) -> int | None:
        slots = np.flatnonzero(self.candidates[component] == other)
        return int(slots[0]) if len(slots) else None


def find_pairs(runs: Sequence[Run], paragraphs: Integers, config: MinerConfig) -> Pairs:
    labels, count = config.labels, len(runs)
    bounds = np.array([(run.start, run.end) for run in runs])
    kinds = np.array([run.kind for run in runs])
    own = np.arange(count)[:, None]
    reach = config.architecture.reach
    size = min(count, 2 * reach + 1)
    near = np.clip(own - reach, 0, count - size) + np.arange(size)
    near = np.where(abs(near - own) <= reach, near, own)
    theses = [n for n, kind in enumerate(kinds) if labels.components[kind] == labels.thesis][:1]
    far = [np.where(abs(own - thesis) > reach, thesis, own) for thesis in theses]
    candidates = np.hstack([own, near, *far])

    possible = labels.allowed[kinds[:, None], kinds[candidates]].any(axis=2) & (candidates != own)
    possible[:, 0] = True
    seen = np.eye(len(labels.components), dtype=np.int64)[kinds].cumsum(axis=0)
    paragraph = paragraphs[bounds[:, 0]]
    distances = [
        candidates - own,
        paragraph[candidates] - paragraph[own],
        # How many of the candidate's type, and of the component's own, lie on the way.
        seen[candidates, kinds[candidates]] - seen[own, kinds[candidates]],
        seen[candidates, kinds[own]] - seen[own, kinds[own]],
    ]
    buckets = np.searchsorted(_DISTANCES, np.stack(distances, axis=-1), side="right")
    return Pairs(bounds, kinds, candidates, buckets + _GEOMETRY_STEP * np.arange(4), possible)


def score_columns(labels: LabelSet) -> tuple[slice, slice, slice]:
    """After the parent score in column 0: vertical types, ways, and horizontal types followed by "none"."""
    ways = 1 + len(labels.vertical)
    horizontal = ways + len(labels.ways)
    return slice(1, ways), slice(ways, horizontal), slice(horizontal, horizontal + len(labels.horizontal) + 1)
