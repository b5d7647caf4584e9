"""What the miner gives for one essay."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from aes.core.argument import Argument, Component
from aes.core.document import Document
from aes.mining.model.quality import shares_of


@dataclass(frozen=True)
class Mined:
    argument: Argument
    """Over the sentences of the document's body."""
    vector: NDArray[np.float32]
    """The encoder's essay vector. Its length depends on the miner."""
    flow: NDArray[np.float32]
    """For each sentence, the probability that it was written to follow the one before it (or to open the
    essay). Shuffled sentences score low."""
    judgement: NDArray[np.float32] | None = None
    """Two rows, with each sentence's quality and substance. None if the miner was not taught them."""

    def rate(self, argument: Argument) -> Argument:
        """The argument, with a quality for each component that has none and lies in the sentences read."""
        if self.judgement is None:
            return argument
        shares = shares_of([(part.start, part.end) for part in argument.components], self.argument.sentences)
        components = (
            replace(part, quality=round(float(own @ self.judgement[0]), 3))
            if part.quality is None and own.any()
            else part
            for part, own in zip(argument.components, shares, strict=True)
        )
        return replace(argument, components=tuple(components))


def with_heading(argument: Argument, document: Document, filler: str) -> Argument:
    """The argument of a document's body, with each heading line put before it as a component of its own."""
    lines = tuple((line.start, line.end) for line in document.heading)
    added = tuple(Component(*line, filler) for line in lines if filler)
    relations = (
        replace(r, source=r.source + len(added), target=r.target + len(added)) for r in argument.relations
    )
    return Argument(lines + argument.sentences, added + argument.components, tuple(relations))
