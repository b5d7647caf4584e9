"""Candidate pairs of components, and decoding the linker's scores into a valid set of relations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aes.argument import Relation
from aes.mining.config import MinerConfig
from aes.mining.inputs import Floats, Integers
from aes.mining.labels import LabelSet
from aes.mining.segments import Run, log_softmax

_DISTANCES = np.array([-9, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 10])
_GEOMETRY_STEP = len(_DISTANCES) + 1
GEOMETRY_SIZE = 4 * _GEOMETRY_STEP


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


def previous_peers(kinds: Integers, parents: dict[int, int], labels: LabelSet) -> dict[int, int]:
    """For each component that has one, the only component that a horizontal relation may come from."""
    peers = {}
    latest: dict[tuple[str, int | None], int] = {}
    for number, kind in enumerate(kinds):
        if family := labels.families.get(labels.components[kind]):
            key = family, parents.get(number)
            if key in latest:
                peers[number] = latest[key]
            latest[key] = number
    return peers


def decode_links(scores: Floats, pairs: Pairs, config: MinerConfig) -> tuple[Relation, ...]:
    labels = config.labels
    offsets = config.decoding.offsets_of(labels.predicted_relations)
    scores = scores + np.array([0.0, *offsets, 0.0], dtype=np.float32)
    vertical, ways, horizontal = score_columns(labels)
    chances = np.exp(log_softmax(np.where(pairs.possible, scores[..., 0], -np.inf)))
    slots = _forest(chances, pairs)
    parents = {source: int(pairs.candidates[source, slot]) for source, slot in slots.items()}

    relations = []
    for source, slot in sorted(slots.items()):
        row, kind = scores[source, slot], pairs.kinds[source]
        allowed = labels.allowed[kind, pairs.kinds[parents[source]]]
        types = [labels.vertical[int(np.where(allowed, row[vertical], -np.inf).argmax())]]
        if types[0] in labels.arguing:
            types += filter(None, [labels.implied_ways.get(labels.components[kind])])
            types += [way for way, score in zip(labels.ways, row[ways], strict=True) if score > 0]
        relations.append(
            Relation(source, parents[source], tuple(types), round(float(chances[source, slot]), 3))
        )

    for later, earlier in previous_peers(pairs.kinds, parents, labels).items():
        if (peer_slot := pairs.slot(later, earlier)) is not None:
            options = np.exp(log_softmax(scores[later, peer_slot, horizontal]))
            if (best := int(options.argmax())) < len(labels.horizontal):
                relations.append(
                    Relation(earlier, later, (labels.horizontal[best],), round(float(options[best]), 3))
                )
    return tuple(relations)


def _forest(chances: NDArray[np.float64], pairs: Pairs) -> dict[int, int]:
    """The slot of each component's parent. The surest choose first, and none may close a cycle."""
    slots: dict[int, int] = {}

    def root(component: int) -> int:
        while component in slots:
            component = pairs.candidates[component, slots[component]]
        return component

    for source in np.argsort(-chances.max(axis=1), kind="stable").tolist():
        for slot in np.argsort(-chances[source], kind="stable").tolist():
            if slot == 0:
                break
            if root(pairs.candidates[source, slot]) != source:
                slots[source] = slot
                break
    return slots
