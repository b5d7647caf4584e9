"""The quality head: how well each sentence argues, read from the tagger's states.

It is a small network of its own, so that it can be trained in a minute once the rest of a miner is fixed.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from aes.core.argument import Span
from aes.mining.model.inputs import Floats, Inputs, Integers, Tags

NEIGHBOURS = 2
"""A sentence is judged together with this many on either side."""
_EARLIER = 40
"""How many sentences back a repetition is looked for."""


class Judgement(NamedTuple):
    """Each array has a number from 0 to 1 for each sentence."""

    quality: Floats
    """On the scale of `Component.quality`."""
    substance: Floats
    """The share of its words that do argumentative work. Empty talk has none, however well it is put."""


def judge(weights: Mapping[str, Floats], features: Floats) -> Judgement:
    """Apply the head that `aes.mining.training.quality` fits to the `sentence_features` of one essay."""

    def layer(name: str, values: Floats) -> Floats:
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    own = layer("sentence", (features - weights["centre"]) / weights["spread"]).clip(min=0)
    together = layer("passage", np.hstack([own, own[neighbours(len(own))].mean(axis=1)])).clip(min=0)
    return Judgement(*np.ascontiguousarray((1 + np.tanh(layer("output", together).T / 2)) / 2))


def neighbours(sentences: int) -> Integers:
    """For each sentence, itself and those around it. At the essay's ends, the first or last is repeated."""
    return (np.arange(sentences)[:, None] + np.arange(-NEIGHBOURS, NEIGHBOURS + 1)).clip(0, sentences - 1)


def shares_of(spans: Sequence[Span], sentences: Sequence[Span]) -> Floats:
    """(spans, sentences): how much of each span lies in each sentence. A row adds up to 1, or to 0."""
    given = np.array(spans, np.float32).reshape(-1, 2, 1)
    starts, ends = np.array(sentences, np.float32).T
    overlap = (np.minimum(given[:, 1], ends) - np.maximum(given[:, 0], starts)).clip(min=0)
    return overlap / overlap.sum(axis=1, keepdims=True).clip(min=1)


def token_counts(inputs: Inputs) -> Integers:
    """The length of each sentence."""
    return np.add.reduceat(np.diff(inputs.bounds)[:, 0], inputs.sentence_starts)


def sentence_features(inputs: Inputs, tags: Tags) -> Floats:
    """A row for each sentence: what it says, how long it is, and what it adds to the sentences before it."""
    starts, lengths = inputs.sentence_starts, token_counts(inputs)[:, None]
    units = np.diff(starts, append=len(tags.states))[:, None]
    states = np.add.reduceat(tags.states, starts) / units
    topics = _unit(np.add.reduceat(tags.topics, starts))
    echoes = np.add.reduceat(inputs.echoes, inputs.bounds[starts, 0])
    thesis = np.tensordot(np.exp(tags.thesis - tags.thesis.max()), tags.topics, 1)
    parts: list[np.ndarray] = [
        states,
        topics.reshape(len(topics), -1),
        np.log(lengths),
        echoes / lengths,
        (topics * _unit(thesis)).sum(axis=-1),
        (topics * _unit(topics.sum(axis=0))).sum(axis=-1),
        _likeness_to_earlier(topics),
    ]
    return np.hstack(parts, dtype=np.float32)


def _likeness_to_earlier(topics: Floats) -> Floats:
    """For both topic vectors: the cosine with the last sentence, and with the three likest before."""
    cosines = np.zeros((len(topics), _EARLIER, topics.shape[1]), np.float32)
    for back in range(1, min(_EARLIER + 1, len(topics))):
        cosines[back:, back - 1] = np.einsum("std,std->st", topics[back:], topics[:-back])
    likest = np.sort(cosines, axis=1)[:, -3:]
    return np.hstack([cosines[:, 0], likest.reshape(len(topics), -1)])


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
