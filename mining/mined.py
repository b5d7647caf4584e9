"""What the miner gives for one essay."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from aes.core.argument import Argument, Component
from aes.core.document import Document


@dataclass(frozen=True)
class Mined:
    argument: Argument
    """Over the sentences of the document's body."""
    vector: NDArray[np.float32]
    """The encoder's essay vector. Its length depends on the miner."""
    flow: NDArray[np.float32]
    """For each sentence, the probability that it was written to follow the one before it (or to open the
    essay). Shuffled sentences score low."""


def with_heading(argument: Argument, document: Document, filler: str) -> Argument:
    """The argument of a document's body, with each heading line put before it as a component of its own."""
    lines = tuple((line.start, line.end) for line in document.heading)
    added = tuple(Component(*line, filler) for line in lines if filler)
    relations = (
        replace(r, source=r.source + len(added), target=r.target + len(added)) for r in argument.relations
    )
    return Argument(lines + argument.sentences, added + argument.components, tuple(relations))
