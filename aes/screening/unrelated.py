"""Find a stretch of text on another topic than the rest, with a small network over `stretches`.

experiments/unrelated_text.py trains the network, and sets the two levels of proof that are stored with it.
"""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from aes.languages.passage import Passage
from aes.screening.stretches import measure_stretches

NETWORK_FILE = "unrelated.safetensors"
_FAR_LONGER = 2 / 3
"""A stretch's share of the essay. Honest arguments hardly ever reach either level with so long a one."""


class Unrelated(NamedTuple):
    """The sentences that seem to be on another topic, if any, and whether there is proof enough to act."""

    sentences: set[int]
    is_sure: bool


def find_unrelated(essay: Passage, task: Passage) -> Unrelated:
    """The likeliest stretch of padding. `task` is the prompt or title, and may be empty."""
    starts, ends, measures = measure_stretches(essay, task)
    if not len(starts):
        return Unrelated(set(), False)
    names, weights = _network(essay.lexicon.tables)
    inputs = np.column_stack([measures[name] for name in names])
    hidden = np.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
    # Each stretch's log odds of being the padding, against the essay's having none.
    log_odds = hidden @ weights["output"] + weights["bias"]
    proof, best = np.logaddexp.reduce(log_odds), log_odds.argmax()
    if proof < weights["doubt"]:
        return Unrelated(set(), False)
    is_sure = proof >= weights["sure"] or measures["share"][best] > _FAR_LONGER
    return Unrelated(set(range(starts[best], ends[best])), bool(is_sure))


@lru_cache(maxsize=4)
def _network(tables: Path) -> tuple[list[str], dict[str, NDArray[np.float32]]]:
    with safe_open(tables / NETWORK_FILE, "numpy") as file:
        names = file.keys()
        return file.metadata()["measures"].split(), {name: file.get_tensor(name) for name in names}
