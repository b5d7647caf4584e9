"""What the miner gives for one essay."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aes.argument import Argument


@dataclass(frozen=True)
class Mined:
    argument: Argument
    """Over the sentences of the document's body."""
    vector: NDArray[np.float32]
    """The encoder's essay vector. Its length depends on the miner."""
    flow: NDArray[np.float32]
    """For each sentence, the probability that it was written to follow the one before it (or to open the
    essay). Shuffled sentences score low."""
