"""Measure how each stretch of sentences differs from the rest of the essay. Every measure has a name."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aes.core.arrays import Floats
from aes.languages.meanings import sentence_vectors, unit
from aes.languages.passage import Passage
from aes.languages.recurrence import Terms, recurrence

Numbers = NDArray[np.intp]
Measures = dict[str, Floats]

_SMALLEST, _LARGEST = 0.07, 0.8
"""A stretch's share of the essay's words."""
_FEWEST_WORDS = 25
"""In a stretch, and in the rest."""
_LONGEST_SEEN = 1000
_KEYWORDS = 6
_NEIGHBOURS = 2
"""So many sentences on each side of a stretch's edge are compared."""


class Stretches(NamedTuple):
    """The runs of sentences that might be padding."""

    starts: Numbers
    ends: Numbers
    """Sentence numbers, end exclusive."""
    measures: Measures
    """Each has a value for each stretch."""


class _Blocks(NamedTuple):
    """The same stretches as runs of blocks. A block is a sentence, or in a long essay a few."""

    edges: Numbers
    first: Numbers
    last: Numbers
    inside: Floats
    """A row for each stretch, with 1 for each of its blocks."""
    share: Floats
    """Of the essay's words."""

    def sums(self, by_sentence: Floats) -> Floats:
        return np.add.reduceat(by_sentence, self.edges[:-1], axis=0)


def measure_stretches(essay: Passage, task: Passage) -> Stretches:
    """Every stretch that could be padding. `task` is the prompt or title, and may be empty."""
    edges, views = recurrence(essay)
    before = _running(np.array(essay.sizes, dtype=float))[edges]
    total = before[-1]
    size = before[None, :] - before[:, None]
    fewest, most = max(_SMALLEST * total, _FEWEST_WORDS), min(_LARGEST * total, total - _FEWEST_WORDS)
    first, last = np.nonzero((size >= fewest) & (size <= most))
    if not len(first):
        return Stretches(first, last, {})
    numbers = np.arange(len(edges) - 1)
    inside = ((first[:, None] <= numbers) & (numbers < last[:, None])).astype(float)
    blocks = _Blocks(edges, first, last, inside, size[first, last] / total)
    measures = _layout(essay, blocks) | _meaning(essay, task, blocks) | _style(essay, blocks)
    for view, terms in views.items():
        measures |= {f"{view}_{name}": values for name, values in _separation(terms, blocks).items()}
    # What answers the task better than the rest does is the essay, however short it is.
    is_answer = (measures["like_task"] > measures["rest_like_task"]) & (
        measures["task_words"] > measures["rest_task_words"]
    )
    kept = ~is_answer
    return Stretches(
        edges[first[kept]], edges[last[kept]], {name: own[kept] for name, own in measures.items()}
    )


def _running(values: Floats) -> Floats:
    """Sums of the first 0, 1, 2… rows."""
    return np.concatenate([np.zeros((1, *values.shape[1:])), values.cumsum(axis=0)])


def _cosines(one: Floats, other: Floats) -> Floats:
    return (unit(one) * unit(other)).sum(axis=-1)


def _layout(essay: Passage, blocks: _Blocks) -> Measures:
    """The stretch's size and place."""
    count, share = len(essay.sentences), blocks.share
    starts, ends = blocks.edges[blocks.first], blocks.edges[blocks.last]
    opens = np.zeros(count + 1)
    opens[[paragraph[0] for paragraph in essay.paragraphs] + [count]] = 1
    closing = _running(np.array([bool(essay.lexicon.closing.match(text)) for text in essay.sentences], float))
    return {
        "share": share,
        "log_share": np.log(share),
        "log_essay_words": np.full_like(share, np.log(min(sum(essay.sizes), _LONGEST_SEEN))),
        "log_blocks": np.log(blocks.last - blocks.first),
        "opens_essay": (starts == 0).astype(float),
        "ends_essay": (ends == count).astype(float),
        "opens_paragraph": opens[starts],
        "ends_paragraph": opens[ends],
        "essay_is_one_paragraph": np.full_like(share, len(essay.paragraphs) == 1),
        "follows_conclusion": np.minimum(closing[starts] - closing[np.maximum(starts - 4, 0)], 1),
    }


def _meaning(essay: Passage, task: Passage, blocks: _Blocks) -> Measures:
    """How near in meaning the stretch is to the rest, to its neighbours and to the task."""
    vectors = blocks.sums(sentence_vectors(essay))
    running, first, last = _running(vectors), blocks.first, blocks.last
    before, own, after = running[first], running[last] - running[first], running[-1] - running[last]
    rest = before + after

    def around(edge: Numbers, step: int) -> Floats:
        return np.sign(step) * (running[np.clip(edge + step, 0, len(vectors))] - running[edge])

    inside, outside = blocks.inside, 1 - blocks.inside
    own_count, rest_count = inside.sum(axis=1), outside.sum(axis=1)
    alike = unit(vectors) @ unit(vectors).T
    np.fill_diagonal(alike, 0)
    to_own, to_rest = inside @ alike, outside @ alike
    each_to_rest, each_to_own = unit(rest) @ unit(vectors).T, unit(own) @ unit(vectors).T
    asked = sentence_vectors(task).sum(axis=0) if task.topic else np.zeros(vectors.shape[1])
    on_task = blocks.sums(
        np.array([sum(task.topic.get(s, 0) for s in sorted(stems)) for stems in essay.stems])
    )
    return {
        "like_rest": _cosines(own, rest),
        "like_text_before": _cosines(own, before),
        "like_text_after": _cosines(own, after),
        "before_like_after": _cosines(before, after),
        "flow_in": _cosines(around(first, -_NEIGHBOURS), around(first, _NEIGHBOURS)),
        "flow_out": _cosines(around(last, -_NEIGHBOURS), around(last, _NEIGHBOURS)),
        "flow_without_it": _cosines(around(first, -_NEIGHBOURS), around(last, _NEIGHBOURS)),
        "likeness_within": (to_own * inside).sum(axis=1) / np.maximum(own_count * (own_count - 1), 1),
        "likeness_within_rest": (to_rest * outside).sum(axis=1)
        / np.maximum(rest_count * (rest_count - 1), 1),
        "likeness_across": (to_own * outside).sum(axis=1) / (own_count * rest_count),
        "best_link_to_rest": (each_to_rest * inside).max(axis=1),
        "best_link_from_rest": (each_to_own * outside).max(axis=1),
        "first_sentence_leans_in": (to_own / own_count[:, None] - to_rest / rest_count[:, None])[
            np.arange(len(first)), first
        ],
        "has_task": np.full(len(first), float(bool(task.topic))),
        "like_task": _cosines(own, asked),
        "rest_like_task": _cosines(rest, asked),
        "task_words": np.log1p(inside @ on_task / own_count),
        "rest_task_words": np.log1p(outside @ on_task / rest_count),
    }


def _style(essay: Passage, blocks: _Blocks) -> Measures:
    """By how many standard errors the stretch's words differ from the rest's, as another writer's would."""
    habits = essay.lexicon.habits
    by_sentence = {
        "rarity": [sum(7 - word.zipf for word in words) for words in essay.words],
        "letters": [sum(len(word.text) for word in words) for words in essay.words],
        "misspellings": [sum(word.part == "unknown" for word in words) for words in essay.words],
        "punctuation": [len(tokens) - size for tokens, size in zip(essay.tokens, essay.sizes, strict=True)],
        "sentence_ends": [1] * len(essay.sentences),
        "syntax": [sum(fits) for fits in essay.fits],
        "first_person": [len(habits["first_person"].findall(text)) for text in essay.sentences],
        "second_person": [len(habits["second_person"].findall(text)) for text in essay.sentences],
    }
    amounts = blocks.sums(np.array(list(by_sentence.values()), dtype=float).T)
    sizes = blocks.sums(np.array(essay.sizes, dtype=float))
    excess = amounts - np.outer(sizes, amounts.sum(axis=0) / sizes.sum())
    error = np.sqrt(np.outer(blocks.share * (1 - blocks.share), (excess**2).sum(axis=0) + 1))
    shifts = np.abs(blocks.inside @ excess / error)
    return {f"shift_in_{name}": shift for name, shift in zip(by_sentence, shifts.T, strict=True)}


def _separation(terms: Terms, blocks: _Blocks) -> Measures:
    """How far the recurring terms keep to one side, against chance."""
    weights, share = terms.weights, blocks.share
    uses, uses_inside = terms.counts.sum(axis=0), blocks.inside @ terms.counts
    only_outside, only_inside = (uses_inside == 0).astype(float), (uses_inside == uses).astype(float)
    shared = 1 - only_outside - only_inside
    mass, repeats = weights * uses, weights * (uses - 1)
    keywords = np.where(mass >= min(np.sort(mass)[-_KEYWORDS:], default=0), mass, 0)
    levels, level = np.unique(uses, return_inverse=True)
    chance_of_sharing = 1 - (1 - share[:, None]) ** levels - share[:, None] ** levels
    expected = chance_of_sharing @ np.bincount(level, weights, len(levels))
    chi_square = (uses_inside - share[:, None] * uses) ** 2 @ (weights / uses) / (share * (1 - share))
    return {
        "shared_against_chance": np.log((shared @ weights + 1) / (expected + 1)),
        "shared_by_chance": np.log1p(expected),
        "unevenness": np.log((chi_square + 1) / (weights.sum() + 1)),
        "shared_rare": np.log1p(shared @ weights**3),
        "shared_frequent": np.log1p(shared @ repeats),
        "surprise_at_absence": np.log1p(only_outside @ repeats * -np.log1p(-share)),
        "surprise_at_confinement": np.log1p(only_inside @ repeats * -np.log(share)),
        "confined_frequent": np.log1p(only_inside @ (repeats * (uses - 1))),
        "keywords_absent": only_outside @ keywords / (keywords.sum() + 1),
        "keywords_confined": only_inside @ keywords / (keywords.sum() + 1),
    }
