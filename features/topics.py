"""What an essay is about, and whether that is what was asked. None of it depends on the miner."""

import math
from itertools import chain, pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from aes.core.document import Document
from aes.languages.paragraphs import is_finished
from aes.languages.passage import Passage
from aes.stats.summaries import mean, ratio

_SKETCH_SIZE = 512
_LONGEST_TITLE = 12
"""In words."""
_ENOUGH_FOR_WORDING = 0.28


def topic_sketch(document: Document) -> NDArray[np.float16]:
    """The essay's weighted content words, hashed into a unit vector."""
    sketch = np.zeros(_SKETCH_SIZE)
    for stem, weight in _weights(Passage.of(document)).items():
        half, place = divmod(crc32(stem.encode()) % (2 * _SKETCH_SIZE), _SKETCH_SIZE)
        sketch[place] += weight if half else -weight
    return (sketch / max(float(np.linalg.norm(sketch)), 1e-9)).astype(np.float16)


def relevance(essay: Passage, task: Passage) -> float:
    """Below 1, the essay shares too little with the task. It is 1 where the task shows no topic."""
    if not task.topic:
        return 1.0
    asked = {stem: rarity * math.sqrt(task.stem_counts[stem]) for stem, rarity in task.topic.items()}
    own = _weights(essay)
    shared = sum(weight * own.get(stem, 0) for stem, weight in asked.items())
    closeness = math.sqrt(ratio(shared, math.hypot(*asked.values()) * math.hypot(*own.values())))
    pairs = set(chain.from_iterable(map(pairwise, essay.units)))
    phrasing = mean(pair in pairs for units in task.units for pair in pairwise(units))
    is_title = len(task.all_words) <= _LONGEST_TITLE
    if is_title and (enough := essay.lexicon.least_title_relevance):
        text = "".join(essay.sentences)
        echoes = mean(math.log1p(text.count(piece)) for stem in asked for piece in essay.lexicon.pieces(stem))
        return (closeness + 0.4 * phrasing + echoes / 3) / enough
    if is_title and not is_finished(task.sentences[-1]):
        return 1.0
    return (closeness + phrasing) / _ENOUGH_FOR_WORDING


def _weights(essay: Passage) -> dict[str, float]:
    counts = essay.stem_counts.items()
    return {stem: math.sqrt(count) * math.log1p(count) * essay.rarity[stem] for stem, count in counts}
