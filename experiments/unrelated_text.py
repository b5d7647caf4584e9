"""Train the detector of text on another topic, on training essays with parts of others spliced in."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import corpora
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file

from aes.core.document import Document, Sentence
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.screening.stretches import measure_stretches
from aes.screening.unrelated import Weights, forward, weights_file

EXAMPLES = {"en": 10_000, "zh": 8_000}
HIDDEN = 32
EPOCHS = 10
BATCH = 32
RATE = 0.01
DECAY = 0.05


class Example(NamedTuple):
    measures: NDArray[np.float32]
    right: NDArray[np.bool_]
    """The stretches that are the padding. None are in an honest essay."""


def varied(document: Document, chance: random.Random) -> Document:
    """Often with sentences left out, as a stand-in for writers who are briefer and repeat themselves less."""
    if chance.random() < 0.5:
        return document
    share = chance.uniform(0.3, 0.9)
    openings = {paragraph[0] for paragraph in Passage(document).paragraphs}
    kept = (s for n, s in enumerate(document.sentences) if chance.random() < share + 0.2 * (n in openings))
    return replace(document, sentences=tuple(kept) or document.sentences)


def excerpt(donor: Document, characters: float, chance: random.Random) -> list[Sentence]:
    sentences = list(donor.sentences)
    if backwards := chance.random() < 0.25:
        sentences.reverse()
    sentences = sentences[chance.choice([0, chance.randrange(len(sentences) // 2 + 1)]) :]
    count = 1 + sum(size < characters for size in accumulate(len(s.text) for s in sentences))
    return sentences[:count][:: -1 if backwards else 1]


def splice(host: Document, donors: Sequence[Document], chance: random.Random) -> tuple[Document, list[int]]:
    """The padded essay, and for each sentence the number of its donor, or 0."""

    # Each sentence with whether it opens a paragraph, and its origin.
    def marked(sentences: Sequence[Sentence], origin: int, kept: bool) -> list[tuple[Sentence, bool, int]]:
        opens = [
            kept and (n == 0 or s.paragraph != sentences[n - 1].paragraph) for n, s in enumerate(sentences)
        ]
        return [(sentence, flag, origin) for sentence, flag in zip(sentences, opens, strict=True)]

    has_marks = chance.random() < 0.8
    parts = marked(host.sentences, 0, has_marks)
    length = sum(len(sentence.text) for sentence in host.sentences)
    for origin, donor in enumerate(donors, 1):
        size = length * chance.triangular(0.2, 0.8, 0.5) / len(donors)
        padding = marked(excerpt(donor, size, chance), origin, chance.random() < (0.65 if has_marks else 0.3))
        own = [n for n, (_, _, source) in enumerate(parts) if not source]
        breaks = [n for n in own if parts[n][1]] or own
        place = chance.choices([len(parts), chance.choice(breaks), chance.choice(own)], [3, 3, 4])[0]
        parts[place:place] = padding
    numbers = accumulate(opens for _, opens, _ in parts)
    sentences = (replace(s, paragraph=number) for (s, _, _), number in zip(parts, numbers, strict=True))
    return Document(host.language, tuple(sentences)), [origin for _, _, origin in parts]


def spliced(
    documents: Sequence[Document], topics: Sequence[str], count: int, chance: random.Random
) -> Iterator[tuple[Document, list[int]]]:
    for n in range(count):
        host = n * len(documents) // count
        others = [
            other for other in chance.sample(range(len(documents)), 30) if topics[other] != topics[host]
        ]
        donors = others[: chance.choices([0, 1, 2], [8, 10, 2])[0]]
        yield splice(varied(documents[host], chance), [varied(documents[n], chance) for n in donors], chance)


def example(document: Document, origins: list[int]) -> Example | None:
    starts, ends, measures = measure_stretches(Passage(document))
    right = np.zeros(len(starts), dtype=bool)
    for origin in set(origins) - {0}:
        first = origins.index(origin)
        last = first + origins.count(origin)
        miss = np.abs(starts - first) + np.abs(ends - last)
        right |= miss <= min(miss.min(initial=9), 2)
    return Example(measures, right) if len(starts) and right.any() == any(origins) else None


def train(examples: list[Example]) -> Weights:
    """One hidden layer, by Adam, to pick the padded stretch or none of an essay's stretches."""
    chance = np.random.default_rng(0)
    sample = np.concatenate([example.measures[::7] for example in examples])
    centre, scale = sample.mean(axis=0), sample.std(axis=0) + 1e-3
    shapes = {"hidden": (len(centre), HIDDEN), "hidden_bias": (HIDDEN,), "output": (HIDDEN,), "bias": (1,)}
    weights = {name: chance.normal(0, 0.1, shape).astype(np.float32) for name, shape in shapes.items()}
    weights["bias"] -= 5
    moments = {name: np.zeros((2, *shape), np.float32) for name, shape in shapes.items()}
    batches = [
        batch
        for _ in range(EPOCHS)
        for batch in np.array_split(chance.permutation(len(examples)), len(examples) // BATCH)
    ]
    for step, batch in enumerate(batches, 1):
        inputs = (np.concatenate([examples[n].measures for n in batch]) - centre) / scale
        right = np.concatenate([examples[n].right for n in batch])
        essay = np.repeat(np.arange(len(batch)), [len(examples[n].right) for n in batch])
        hidden, odds = forward(weights, inputs)
        wanted = odds * right / (np.bincount(essay, odds * right)[essay] + 1e-30)
        error = ((odds / (1 + np.bincount(essay, odds)[essay]) - wanted) / len(batch)).astype(np.float32)
        back = np.outer(error, weights["output"]) * (hidden > 0)
        gradients = (inputs.T @ back, back.sum(axis=0), error @ hidden, error.sum())
        rate = RATE * min(step / 30, 1 - step / len(batches))
        for name, gradient in zip(weights, gradients, strict=True):
            first, second = moments[name]
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            weights[name] -= rate * (
                first / (np.sqrt(second) + 1e-8) + DECAY * (name != "bias") * weights[name]
            )
    weights["hidden"] /= scale[:, None]
    weights["hidden_bias"] -= centre @ weights["hidden"]
    return weights


def main() -> None:
    for language, essays in corpora.unmarked_essays(__doc__).items():
        documents = [prepare(essay.text, language) for essay in essays]
        topics = [essay.prompt or essay.title for essay in essays]
        padded = spliced(documents, topics, EXAMPLES[language], random.Random(0))
        weights = train([found for document, origins in padded if (found := example(document, origins))])
        save_file(weights, weights_file(language))


if __name__ == "__main__":
    main()
