"""Decode the linker's scores into a valid set of relations."""

import numpy as np
from numpy.typing import NDArray

from aes.core.argument import Relation
from aes.mining.decoding.segments import log_softmax
from aes.mining.model.config import MinerConfig
from aes.mining.model.inputs import Floats, Integers
from aes.mining.model.labels import LabelSet
from aes.mining.model.pairs import Pairs, score_columns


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
