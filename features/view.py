"""The essay as the groups of features see it. Each view is built when a group first needs it."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aes.core.argument import Argument
from aes.core.document import Document
from aes.features.graph import ArgumentGraph
from aes.languages.passage import Passage

Vector = NDArray[np.float32]
Embed = Callable[[list[str]], Vector]


class EssayView(Passage):
    def __init__(
        self,
        document: Document,
        argument: Argument,
        text: str,
        task: str,
        flow: Vector | None,
        embed: Embed,
        judgement: Vector | None = None,
    ) -> None:
        # Screening has built most of the passage's views already.
        vars(self).update(vars(Passage.of(document)))
        self.argument = argument
        self.text = text
        self.task = task
        self.flow = flow
        self.embed = embed
        self.judgement = judgement

    @cached_property
    def graph(self) -> ArgumentGraph:
        return ArgumentGraph(self.argument, self, self.text)

    @cached_property
    def paragraph_sizes(self) -> list[int]:
        return [self.size(paragraph) for paragraph in self.paragraphs]

    def meaning(self, sentences: Sequence[int]) -> Vector:
        """A unit vector for what these sentences are about."""
        if len(sentences) == 1:
            return self.meanings[sentences[0]]
        numbers = list(sentences)
        total = self._weights[numbers] @ self.meanings[numbers]
        return total / max(math.sqrt(total @ total), 1e-9)

    @cached_property
    def meanings(self) -> Vector:
        """Of each sentence."""
        return self.embed(self.sentences)

    @cached_property
    def _weights(self) -> Vector:
        return np.sqrt(np.array(self.sizes, dtype=np.float32))
