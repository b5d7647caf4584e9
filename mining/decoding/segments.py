"""Decode the tagger's scores into typed runs of units.

The scores define a distribution over all ways to cut and type an essay. We compute each possible run's
probability of being exactly right, and then choose the valid set of runs with the greatest expected gain.
"""

import numpy as np
from numpy.typing import NDArray

from aes.mining.model.config import Decoding
from aes.mining.model.inputs import Floats, Integers
from aes.mining.model.labels import UNLABELLED, LabelSet
from aes.mining.model.pairs import Run

Doubles = NDArray[np.float64]
_LONGEST_RUN = 128


def log_softmax(scores: NDArray[np.floating]) -> Doubles:
    return scores - np.logaddexp.reduce(scores.astype(np.float64), axis=-1, keepdims=True)


class Lattice:
    """Forward and backward sums over the cuttings of one essay.

    `kinds[0]` scores the first unit's type. `steps[unit, previous type]` scores starting a run of each
    type, and in its last column carrying the previous run on.
    """

    def __init__(
        self, kinds: Floats, steps: Floats, paragraphs: Integers, labels: LabelSet, decoding: Decoding
    ) -> None:
        self.labels, self.decoding = labels, decoding
        count, types = kinds.shape
        offsets = np.array(decoding.offsets_of(labels.components))
        step = log_softmax(steps)
        start = step[:, :, :types] + offsets
        self.opens_paragraph = np.diff(paragraphs, prepend=-1) != 0
        # A component ends with its paragraph, but the text between two may run on into the next.
        must_end = self.opens_paragraph[:, None] & (np.array(labels.components) != UNLABELLED)
        carry = np.where(must_end, -1e4, step[:, :, types] + offsets)

        # Log-weights of all that precedes a run starting here, and of all that follows one ending here.
        self.before, self.after = np.empty((count, types)), np.zeros((count, types))
        forward, backward = np.empty((count, types)), np.zeros((count, types))
        forward[0] = self.before[0] = log_softmax(kinds[0]) + offsets
        for unit in range(1, count):
            self.before[unit] = np.logaddexp.reduce(forward[unit - 1, :, None] + start[unit], axis=0)
            forward[unit] = np.logaddexp(self.before[unit], forward[unit - 1] + carry[unit])
        for unit in range(count - 1, 0, -1):
            self.after[unit - 1] = np.logaddexp.reduce(start[unit] + backward[unit], axis=1)
            backward[unit - 1] = np.logaddexp(self.after[unit - 1], carry[unit] + backward[unit])
        self.total = np.logaddexp.reduce(forward[-1])
        self.carried = np.cumsum(carry, axis=0)
        self.type_sums = np.vstack([np.zeros(types), np.exp(forward + backward - self.total).cumsum(axis=0)])

    def typed(self, start: int, end: int) -> Run:
        """The likeliest component type for a given run."""
        shares = (self.type_sums[end] - self.type_sums[start]) / (end - start)
        kinds = [kind for kind, name in enumerate(self.labels.components) if name != UNLABELLED]
        kind = max(kinds, key=lambda kind: shares[kind])
        return Run(start, end, kind, float(shares[kind]))

    def best_runs(self, units_per_sentence: float = 1.0) -> list[Run]:
        """Runs that cover the essay, stay inside paragraphs and hold at most one thesis."""
        names = np.array(self.labels.components)
        is_thesis = names == self.labels.thesis
        unit_gain = self.decoding.unit_gain / units_per_sentence
        count = len(self.before)
        # best[1, n]: the greatest gain of the first n units with a thesis; best[0, n]: without.
        best = np.full((2, count + 1), -np.inf)
        best[0, 0] = 0.0
        choice: dict[tuple[int, int], tuple[int, int]] = {}
        paragraph_start = 0
        for end in range(1, count + 1):
            paragraph_start = end - 1 if self.opens_paragraph[end - 1] else paragraph_start
            first = max(paragraph_start, end - _LONGEST_RUN)
            starts = slice(first, end)
            inside = self.carried[end - 1] - self.carried[starts]
            exact = np.exp(self.before[starts] + inside + self.after[end - 1] - self.total)
            gain = (exact - self.decoding.component_cost) * (names != UNLABELLED)
            gain += unit_gain * (self.type_sums[end] - self.type_sums[starts])
            without, having = best[:, starts, None]
            options = (
                np.where(is_thesis, -np.inf, without + gain),
                np.where(is_thesis, without, having) + gain,
            )
            for state, option in enumerate(options):
                offset, kind = divmod(int(option.argmax()), len(names))
                best[state, end], choice[state, end] = option[offset, kind], (first + offset, kind)

        runs, state, end = [], int(best[:, count].argmax()), count
        while end:
            start, kind = choice[state, end]
            share = (self.type_sums[end, kind] - self.type_sums[start, kind]) / (end - start)
            if names[kind] != UNLABELLED:
                runs.append(Run(start, end, kind, float(share)))
            state, end = state - int(is_thesis[kind]), start
        return runs[::-1]
