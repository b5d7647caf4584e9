"""What sentences are about, by small word vectors. Unlike shared words, they see that "bus" is near "car"."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from safetensors import safe_open

from aes.core.arrays import Floats
from aes.languages.passage import Passage

VECTORS_FILE = "vectors.safetensors"


def sentence_vectors(passage: Passage) -> Floats:
    """A row for each sentence: the sum of its stems' vectors, in which rare ones weigh more."""
    rows, vectors = _word_vectors(passage.lexicon.tables)
    sums = np.zeros((len(passage.sentences), vectors.shape[1]))
    for n, stems in enumerate(passage.stems):
        known = sorted(stem for stem in stems if stem in rows)
        sums[n] = np.array([passage.rarity[stem] for stem in known]) @ vectors[[rows[stem] for stem in known]]
    return sums


def unit(vectors: Floats) -> Floats:
    """Each row at length 1. A row of zeros stays so."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


@lru_cache(maxsize=4)
def _word_vectors(tables: Path) -> tuple[dict[str, int], Floats]:
    with safe_open(tables / VECTORS_FILE, "numpy") as file:
        stems = file.metadata()["stems"].split()
        return {stem: row for row, stem in enumerate(stems)}, unit(file.get_tensor("vectors").astype(float))
