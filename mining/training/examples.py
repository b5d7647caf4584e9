"""Labelled essays as training targets, and their variations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from aes.mining.decoding.links import previous_peers
from aes.mining.labelled import Labelled
from aes.mining.model.inputs import InputBuilder, Inputs, Integers, TokenisedSentence
from aes.mining.model.labels import UNLABELLED, LabelSet
from aes.mining.model.pairs import Pairs, Run, find_pairs

IGNORED = -100


@dataclass(frozen=True)
class Example:
    sentences: list[TokenisedSentence]
    kinds: Integers
    """Each unit's type. For an essay labelled in another scheme, an index into the auxiliary types."""
    starts: Integers
    """Whether each unit starts a component."""
    runs: list[Run]
    relations: dict[tuple[int, int], tuple[str, ...]]
    """By source and target run."""
    is_auxiliary: bool
    """Labelled in another scheme, so that it trains the auxiliary head and not the miner's own."""


@dataclass(frozen=True)
class AugmentedExample:
    """One showing of an example."""

    inputs: Inputs
    flow: Integers
    example: Example | None
    """None if its sentences were shuffled, which makes its labels meaningless."""


@dataclass(frozen=True)
class LinkTargets:
    """Rows are components. Slots index their candidates."""

    pairs: Pairs
    shown: Integers
    parent_slot: Integers
    vertical: Integers
    ways: Integers
    peer_slot: Integers
    horizontal: Integers


def make_example(essay: Labelled, input_builder: InputBuilder, auxiliary_types: Sequence[str]) -> Example:
    labels, components = input_builder.config.labels, essay.argument.components
    is_auxiliary = not labels.covers(essay.argument)
    names, filler = (auxiliary_types, UNLABELLED) if is_auxiliary else (labels.components, labels.filler)
    sentences = input_builder.cut(essay.document, essay.text)
    units = np.concatenate([sentence.spans for sentence in sentences])

    # A unit belongs to the component that covers most of it. Column 0 stands for none.
    spans = np.array([(0, 0), *((component.start, component.end) for component in components)])
    overlaps = (np.minimum(units[:, 1:], spans[:, 1]) - np.maximum(units[:, :1], spans[:, 0])).clip(0)
    owners = np.where(overlaps.sum(axis=1) >= 0.3 * np.diff(units)[:, 0], overlaps.argmax(axis=1), 0)
    kinds = np.array([names.index(name) for name in (filler, *(c.type for c in components))])[owners]
    starts = np.diff(owners, prepend=-1) != 0

    edges = [*np.flatnonzero(starts).tolist(), len(units)]
    runs: list[Run] = []
    run_of = {}
    for start, end in pairwise(edges):
        if owners[start]:
            run_of[owners[start] - 1] = len(runs)
            runs.append(Run(start, end, int(kinds[start])))
    relations = {
        (run_of[relation.source], run_of[relation.target]): relation.types
        for relation in essay.argument.relations
        if relation.source in run_of and relation.target in run_of
    }
    return Example(sentences, kinds, starts.astype(np.int64), runs, relations, is_auxiliary)


def show(
    example: Example, input_builder: InputBuilder, random: np.random.Generator, flat: bool, shuffled: bool
) -> AugmentedExample:
    """The example as written, without paragraphs, or with its sentences shuffled across the paragraphs."""
    original = example.sentences
    order = random.permutation(len(original)) if shuffled else np.arange(len(original))
    sentences = [
        replace(original[number], paragraph=0 if flat else place.paragraph)
        for number, place in zip(order, original, strict=True)
    ]
    inputs = input_builder.assemble(sentences)
    flow = np.full(len(inputs.bounds), IGNORED)
    flow[inputs.sentence_starts] = np.diff(order, prepend=-1) == 1
    return AugmentedExample(inputs, flow, None if shuffled else example)


def link_targets(
    example: Example,
    inputs: Inputs,
    input_builder: InputBuilder,
    negatives: int | None,
    random: np.random.Generator,
) -> LinkTargets:
    labels: LabelSet = input_builder.config.labels
    pairs = find_pairs(example.runs, inputs.paragraphs, input_builder.config)
    count = len(example.runs)
    parent_slot, peer_slot = np.zeros((2, count), dtype=np.int64)
    vertical, horizontal = np.full((2, count), IGNORED)
    ways = np.full((count, len(labels.ways)), IGNORED)

    parents = {}
    for (source, target), (main, *added) in example.relations.items():
        if main not in labels.vertical:
            continue
        parents[source] = target
        slot = pairs.slot(source, target)
        if slot is None or not pairs.possible[source, slot]:
            parent_slot[source] = IGNORED
            continue
        parent_slot[source], vertical[source] = slot, labels.vertical.index(main)
        if main in labels.arguing:
            ways[source] = [way in added for way in labels.ways]
    for later, earlier in previous_peers(pairs.kinds, parents, labels).items():
        if (slot := pairs.slot(later, earlier)) is not None:
            name = example.relations.get((earlier, later), ("",))[0]
            peer_slot[later] = slot
            horizontal[later] = (
                labels.horizontal.index(name) if name in labels.horizontal else len(labels.horizontal)
            )

    shown = pairs.possible.copy()
    if negatives is not None:
        # Having no parent and having the right one are always shown; the wrong ones are sampled.
        lots = np.where(shown, random.random(shown.shape), 2.0)
        always = np.zeros_like(shown)
        always[:, 0] = always[np.arange(count), parent_slot.clip(0)] = True
        lots[always] = 2.0
        shown &= always | (lots.argsort(axis=1).argsort(axis=1) < negatives)
    return LinkTargets(pairs, shown.astype(np.int64), parent_slot, vertical, ways, peer_slot, horizontal)
