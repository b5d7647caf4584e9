"""Type clauses with a linear model that sees each whole and among its neighbours.

The tagger finds the clauses, but types them less well: it goes token by token, and learns its few essays
by heart.
"""

from collections.abc import Sequence

import numpy as np

from aes.mining.model.inputs import LAYOUT_SIZE, Floats, Inputs, Integers, Tags
from aes.mining.model.pairs import Run

PLACE_SIZE = LAYOUT_SIZE + 8


def feature_count(meaning_size: int) -> int:
    return 6 * meaning_size + PLACE_SIZE


def span_features(runs: Sequence[Run], inputs: Inputs, tags: Tags) -> Floats:
    """A row for each run: the base's states in and around it, then its place. The runs are in order."""
    meanings = tags.topics[:, 1]
    starts, ends = np.array([(run.start, run.end) for run in runs]).T
    sentences = inputs.sentence_starts[np.searchsorted(inputs.sentence_starts, starts, side="right") - 1]
    # Words such as "However, I think that" lead up to a clause, and say much of its type.
    leads = np.maximum(sentences, np.r_[0, ends[:-1]]).clip(max=starts)
    means = np.hstack([_means(meanings, starts, ends), _means(meanings, leads, starts)])

    paragraphs, number = inputs.paragraphs[starts], np.arange(len(runs))
    first, last = (np.searchsorted(paragraphs, paragraphs, side) for side in ("left", "right"))
    before, after = number - first, last - 1 - number
    return np.column_stack(
        [
            means,
            means - _means(means, first, last),
            *(meanings[starts], meanings[ends.clip(max=len(meanings) - 1)]),
            inputs.layout[starts],
            *(before == 0, after == 0, np.log1p(before), np.log1p(after), np.log(last - first)),
            *(np.log(ends - starts) / 3, leads < starts, leads > sentences),
        ]
    ).astype(np.float32)


def _means(rows: Floats, starts: Integers, ends: Integers) -> Floats:
    """The mean of the rows between each start and end; zeros where there are none."""
    sums = np.vstack([np.zeros_like(rows[:1]), rows]).cumsum(axis=0)
    return (sums[ends] - sums[starts]) / (ends - starts).clip(1)[:, None]
