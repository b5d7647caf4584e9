"""From a document to the network's inputs. A unit is what gets tagged: a sentence, or a token."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from aes.core.document import Document, Sentence
from aes.languages import get_language
from aes.languages.preparation import standardise, tidy
from aes.mining.model.config import MinerConfig
from aes.mining.model.echoes import SENTENCE_ECHOES, sentence_echoes, token_echoes

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

LAYOUT_SIZE = 25 + SENTENCE_ECHOES
_MOST_POOLED = 96
_CLOSING_MARKS = set(",.;:!?)")


@dataclass(frozen=True)
class TokenisedSentence:
    """A tokenised sentence. Each array but `tokens` has a row for each of its units."""

    tokens: Integers
    bounds: Integers
    """Into `tokens`."""
    spans: Integers
    """Into the essay's original text."""
    shape: Floats
    """What an uncased tokenizer loses or blurs."""
    paragraph: int


@dataclass(frozen=True)
class Inputs:
    windows: list[Integers]
    """The essay's tokens, each once; every window starts with the opening token."""
    bounds: Integers
    """Each unit's tokens, counting through the windows without their opening tokens."""
    echoes: Floats
    """A row for each of those tokens."""
    layout: Floats
    spans: Integers
    paragraphs: Integers
    sentence_starts: Integers
    """Each sentence's first unit."""


class Tags(NamedTuple):
    """The tagger's outputs, with a row for each unit."""

    kinds: Floats
    steps: Floats
    flow: Floats
    thesis: Floats
    states: Floats
    topics: Floats


@dataclass
class InputBuilder:
    """Tokenises documents for one miner."""

    config: MinerConfig
    tokenizer: Tokenizer
    rows: Integers
    """The base's embedding row for each of the tokenizer's ids, rising; its vocabulary may be trimmed."""
    rarity: Floats
    """For each id, from 0 for a token of every training sentence to 1 for a token of at most a few."""

    def __post_init__(self) -> None:
        # A student who types "[SEP]" has typed five characters.
        self.tokenizer.encode_special_tokens = True

    def tokens(self, text: str, after_space: bool = True) -> Integers:
        ids = self.tokenizer.encode(" " * after_space + text, add_special_tokens=False).ids
        return self.rows[ids] if ids else np.array([self.config.closing_token])

    def cut(self, document: Document, text: str) -> list[TokenisedSentence]:
        if self.config.architecture.units == "sentence":
            return [self._cut(s, [(s.start, s.end)], [s.text]) for s in document.sentences]
        rules = get_language(document.language)
        standard = standardise(text, rules)
        cuts = []
        for sentence in document.sentences:
            words = list(rules.token.finditer(standard, sentence.start, sentence.end))
            cuts.append(self._cut(sentence, [w.span() for w in words], [tidy(w[0], rules) for w in words]))
        return cuts

    def _cut(self, sentence: Sentence, spans: list[tuple[int, int]], texts: list[str]) -> TokenisedSentence:
        # To a byte-level tokenizer, a comma after a space is another and much rarer token.
        pieces = [self.tokens(text, after_space=text not in _CLOSING_MARKS) for text in texts]
        edges = np.cumsum([0, *map(len, pieces)])
        return TokenisedSentence(
            tokens=np.concatenate([*pieces, [self.config.closing_token]]),
            bounds=np.stack([edges[:-1], edges[1:]], axis=1),
            spans=np.array(spans),
            shape=np.array([_shape(text) for text in texts], dtype=np.float32),
            paragraph=sentence.paragraph,
        )

    def assemble(self, sentences: Sequence[TokenisedSentence]) -> Inputs:
        stream = np.concatenate([sentence.tokens for sentence in sentences])
        offsets = np.cumsum([0, *(len(sentence.tokens) for sentence in sentences)])
        sizes = np.array([len(sentence.bounds) for sentence in sentences])
        bounds = np.concatenate([s.bounds + offset for s, offset in zip(sentences, offsets, strict=False)])
        # Renumbered, because sentences may have been set aside.
        paragraphs = np.unique([sentence.paragraph for sentence in sentences], return_inverse=True)[1]
        shape = np.concatenate([sentence.shape for sentence in sentences])
        rarity = self.rarity[np.searchsorted(self.rows, stream)] * (stream != self.config.closing_token)
        places = np.hstack([_places(paragraphs), sentence_echoes(stream, offsets, rarity, paragraphs)])
        places = np.repeat(places, sizes, axis=0)
        return Inputs(
            windows=[
                np.concatenate([[self.config.opening_token], stream[start:end]])
                for start, end in pairwise(_window_edges(offsets, self.config.architecture.window - 1))
            ],
            bounds=bounds,
            echoes=token_echoes(stream, offsets, rarity),
            layout=np.column_stack([places, shape, np.log(np.diff(bounds)) / 3]).astype(np.float32),
            spans=np.concatenate([sentence.spans for sentence in sentences]),
            paragraphs=np.repeat(paragraphs, sizes),
            sentence_starts=np.cumsum(sizes) - sizes,
        )


def pooled_tokens(bounds: Integers) -> Integers:
    """For each unit, the tokens to take the maximum over; short units repeat some, very long ones skip."""
    lengths = bounds[..., 1:] - bounds[..., :1]
    count = min(int(lengths.max()), _MOST_POOLED)
    return bounds[..., :1] + np.arange(count) * lengths // count


def anchors(count: int) -> Integers:
    """The first five and the last three units: a thesis and its restatement resemble one of them."""
    return np.clip([0, 1, 2, 3, 4, count - 3, count - 2, count - 1], 0, count - 1)


def _shape(text: str) -> list[float]:
    return [
        text[:1].isupper(),
        min(sum(map(str.isupper, text[1:])), 6) / 3,
        any(map(str.isdigit, text)),
        min(text.count('"'), 2) / 2,
        text.startswith('"'),
        text.endswith('"'),
        text.endswith(("?", "？")),
        text.endswith(("；", ";")),
        text[-1:].isalnum(),
    ]


def _places(paragraphs: Integers) -> NDArray[np.float64]:
    """Where each sentence stands in its paragraph and in the essay."""
    count, last = len(paragraphs), paragraphs[-1]
    number = np.arange(count)
    before = number - np.searchsorted(paragraphs, paragraphs)
    after = np.searchsorted(paragraphs, paragraphs, side="right") - 1 - number
    return np.column_stack(
        [
            *(before == 0, before == 1, after == 0, before / np.maximum(before + after, 1)),
            np.log1p(np.minimum(before + after, 40)) / 2,
            *(paragraphs == 0, paragraphs == 1, paragraphs == last, paragraphs == last - 1),
            *(paragraphs / max(last, 1), np.full(count, last == 0)),
            *(number / count, 1 / (1 + number), 1 / (count - number)),
            np.full(count, np.log(min(count, 80)) / 3),
        ]
    )


def _window_edges(sentence_edges: Integers, size: int) -> list[int]:
    edges = [0]
    while edges[-1] < sentence_edges[-1]:
        limit = edges[-1] + size
        whole = int(sentence_edges[np.searchsorted(sentence_edges, limit, side="right") - 1])
        edges.append(whole if whole > edges[-1] else limit)
    return edges
