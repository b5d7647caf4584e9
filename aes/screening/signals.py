"""What `review` needs to know of an essay, whichever features its grader uses."""

import math
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from aes.arithmetic import mean, ratio
from aes.document import Document
from aes.features.subject import Embed, Vector
from aes.languages.lexicons import Passage
from aes.screening.flags import SET_ASIDE_REASONS
from aes.screening.setting_aside import Screened

STYLE_SIGNALS = ("signal_words", "signal_sentence_length", "signal_rarity", "signal_syntax")
SIGNALS = (
    *STYLE_SIGNALS,
    *(f"signal_{reason}" for reason in SET_ASIDE_REASONS),
    "signal_order",
    "signal_relevance",
)
_SKETCH_SIZE = 512


def measure(
    screened: Screened, *, embed: Embed, task: str = "", flow: Vector | None = None
) -> dict[str, float]:
    essay = Passage.of(screened.document)
    values = (
        len(essay.all_words),
        ratio(len(essay.all_words), len(essay.sentences)),
        mean(7 - word.zipf for word in essay.content_words),
        mean(fit for fits in essay.fits for fit in fits),
        *(screened.words_set_aside[reason] for reason in SET_ASIDE_REASONS),
        1 if flow is None else mean(flow),
        1,
    )
    return dict(zip(SIGNALS, map(float, values), strict=True))


def topic_sketch(document: Document) -> NDArray[np.float16]:
    """The essay's weighted content words, hashed into a unit vector. It does not depend on the miner."""
    essay = Passage.of(document)
    sketch = np.zeros(_SKETCH_SIZE)
    for stem, count in essay.stem_counts.items():
        half, place = divmod(crc32(stem.encode()) % (2 * _SKETCH_SIZE), _SKETCH_SIZE)
        sketch[place] += (2 * half - 1) * math.sqrt(count) * math.log1p(count) * essay.rarity[stem]
    return (sketch / max(float(np.linalg.norm(sketch)), 1e-9)).astype(np.float16)
