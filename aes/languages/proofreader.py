"""The proofreader: a small convolutional network that reads how well a text is written.

It is described in docs/proofreader.md, and trained by experiments/train_proofreader.py.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save_file

from aes.languages.lexicon import Lexicon

Floats = NDArray[np.float32]
Rows = NDArray[np.int32]

FILE = "proofreader.safetensors"
ERRORS = ("spelling", "grammar", "capital", "punctuation", "gap")
"""What may be wrong with a piece of text. "gap" is a word that is missing before it, or out of order."""
DILATIONS = (1, 2, 4, 1)
"""Of the convolutions, each over three pieces. So a piece is judged by eight neighbours on either side."""
EPSILON = 1e-5
_WORTH_A_LOOK = 0.3
"""Below this probability of an error, no piece that the dictionary holds is shown."""


@dataclass(frozen=True)
class Weights:
    """All that a proofreader's file holds."""

    cues: Sequence[str]
    """The name of each row of the embedding table. The first row stands for any cue that is not listed."""
    tensors: Mapping[str, NDArray[Any]]
    levels: Mapping[str, Mapping[str, float]]
    """For each level, the weight of each piece of evidence."""

    @classmethod
    def load(cls, tables: Path) -> Self:
        with safe_open(tables / FILE, "numpy") as file:
            return cls(tensors=file.get_tensors(), **json.loads(file.metadata()["proofreader"]))

    def save(self, tables: Path) -> None:
        described = json.dumps({"cues": self.cues, "levels": self.levels}, ensure_ascii=False)
        save_file(dict(self.tensors), tables / FILE, {"proofreader": described})


class Reading(NamedTuple):
    """What the network makes of some sentences. The arrays have a row for each piece."""

    pieces: list[list[str]]
    """Of each sentence: words and punctuation in English, characters in Chinese."""
    states: Floats
    doubts: Floats
    """The probability of each of `ERRORS`."""


class Finding(NamedTuple):
    """An error that is sure enough to be shown."""

    sentence: int
    piece: int
    kind: str


class Proofreader(ABC):
    """The network, which the languages share. Each language says what it is shown and what is sure."""

    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        self.lexicon = lexicon
        self.levels = weights.levels
        self.rows = {cue: row for row, cue in enumerate(weights.cues)}
        self.tensors: dict[str, NDArray[Any]] = {
            name: tensor.astype(np.float32) if tensor.dtype == np.float16 else tensor
            for name, tensor in weights.tensors.items()
        }

    @abstractmethod
    def pieces(self, sentence: str) -> list[str]:
        """The parts of a normalised sentence that are judged one by one. Only spaces are left out."""

    @abstractmethod
    def encode(self, sentences: Sequence[str]) -> Rows:
        """For each piece, the rows of its cues in the embedding table."""

    @abstractmethod
    def sure_error(self, pieces: Sequence[str], at: int, doubts: Floats, before: Sequence[str]) -> str | None:
        """The kind of slip at a piece of a sentence, if it is sure. `before` is the previous sentence."""

    def is_unlisted(self, piece: str) -> bool:
        """Whether the dictionary lacks the piece. It is then looked at even if the network has no doubts."""
        return False

    def is_masked(self, rows: Rows) -> NDArray[np.bool_]:
        """Which pieces only stand in for a name that was blanked out."""
        return np.zeros(len(rows), bool)

    def spans(self, sentence: str) -> list[tuple[int, int]]:
        """Where each piece lies in its normalised sentence."""
        spans, end = [], 0
        for piece in self.pieces(sentence):
            start = end + sentence.startswith(" ", end)
            end = start + len(piece)
            spans.append((start, end))
        return spans

    def row(self, cue: str) -> int:
        return self.rows.get(cue, 0)

    def read(self, sentences: Sequence[str]) -> Reading:
        """Run the network over the sentences as one stream, in which paragraph breaks play no part."""
        rows = self.encode(sentences)
        states = self._states(rows)
        scores = states @ self.tensors["errors.weight"].T + self.tensors["errors.bias"]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        doubts = odds[:, 1:] / odds.sum(axis=1, keepdims=True)  # the first score is for "nothing wrong"
        masked = self.is_masked(rows)
        doubts[masked] = 0
        return Reading([self.pieces(sentence) for sentence in sentences], states, doubts)

    def findings(self, reading: Reading) -> Iterator[Finding]:
        """The errors that are sure enough to be shown, in the order of the text."""
        is_doubted = (reading.doubts.sum(axis=1) >= _WORTH_A_LOOK).tolist()
        first = 0
        for number, (before, pieces) in enumerate(pairwise([[], *reading.pieces])):
            for at, piece in enumerate(pieces):
                if not (is_doubted[first + at] or self.is_unlisted(piece)):
                    continue
                # Quoted words may be dialect or old spelling, and are not the writer's own.
                is_quoted = pieces[:at].count('"') % 2 == 1
                kind = self.sure_error(pieces, at, reading.doubts[first + at], before)
                if kind and not is_quoted:
                    yield Finding(number, at, kind)
            first += len(pieces)

    def level(self, name: str, state: Floats, evidence: Mapping[str, float]) -> float:
        """A level, from an essay's mean state and its named evidence."""
        named = {"intercept": 1.0, **evidence}
        weighed = sum(weight * named[item] for item, weight in self.levels[name].items())
        return weighed + float(state @ self.tensors[f"levels.{name}"])

    def _states(self, rows: Rows) -> Floats:
        states = self.tensors["embeddings"][rows.T].sum(axis=0)
        count, width = states.shape
        for layer, dilation in enumerate(DILATIONS):
            normal = _normalise(states)
            neighbours = np.zeros((count, 3, width), np.float32)
            neighbours[dilation:, 0] = normal[:-dilation]
            neighbours[:, 1] = normal
            neighbours[:-dilation, 2] = normal[dilation:]
            mixed = neighbours.reshape(count, 3 * width) @ self.tensors[f"layers.{layer}.weight"].T
            mixed += self.tensors[f"layers.{layer}.bias"]
            values, gates = mixed[:, :width], mixed[:, width:]
            states += values * np.maximum(gates, 0)
        return _normalise(states)


def _normalise(states: Floats) -> Floats:
    mean_squares = np.einsum("ij,ij->i", states, states) / states.shape[1]
    return states / np.sqrt(mean_squares + EPSILON)[:, None]
