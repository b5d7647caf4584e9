"""An essay's n-grams as numbers, from which a grader fits its content scores."""

from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from aes.core.document import Document
from aes.languages.passage import Passage

BUCKETS = 2**20
WORDING_BUCKETS = 2**19
"""Ids below this stand for wording. The rest stand for style: function words and parts of speech."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def hashed_ngrams(document: Document) -> NDArray[np.uint32]:
    """An id for each occurrence of an n-gram, sorted so as not to keep the order of the text.

    Wording is 1- and 2-grams of words (in Chinese, characters) and marks. Style is 1- to 3-grams.
    """
    passage = Passage.of(document)
    tokens = list(chain.from_iterable(passage.tokens))
    wording = _ids(passage.lexicon.units(tokens), 2)
    style = _ids([token.kind for token in tokens], 3) + WORDING_BUCKETS
    return np.sort(np.concatenate([wording, style]))


def _ids(items: list[str], longest: int) -> NDArray[np.uint32]:
    codes = np.fromiter(map(crc32, map(str.encode, items)), np.uint64)
    orders = [codes * _MIXER]
    for start in range(1, longest):
        orders.append((orders[-1][:-1] + codes[start:]) * _MIXER)
    return ((np.concatenate(orders) >> np.uint64(32)) % WORDING_BUCKETS).astype(np.uint32)
