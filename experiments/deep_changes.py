"""Measure how the `train` pairs move the deep vector, for the limits that `aes train --deep` keeps to."""

import random
from pathlib import Path

import corpora
import numpy as np
import pandas as pd
from pairs import pair_tables, read_pairs
from safetensors.numpy import save_file

from aes.grading.deep_score import changes_file, inputs_of
from aes.languages import LANGUAGES

PAIRS = {"en": {"waffle": 110, "tight": 50}, "zh": {"waffle": 48, "tight": 24}}
"""How many of each kind are read. Paragraph breaks play no part in the vector."""


def mean_changes(folder: Path, language: str) -> dict[str, np.ndarray]:
    """By kind of pair, the mean change of the vector and, last, of the length's logarithm."""
    pairs, chosen = read_pairs(folder, language, "train"), []
    for kind, count in PAIRS[language].items():
        own = sorted((pair for pair in pairs if pair.kind == kind), key=lambda pair: pair.original.id)
        random.Random(0).shuffle(own)
        chosen += own[:count]
    tables = pair_tables(chosen, groups=["length", "deep"], progress=True)
    return {kind: _mean_change(before, after) for kind, before, after in tables}


def _mean_change(before: pd.DataFrame, after: pd.DataFrame) -> np.ndarray:
    return (inputs_of(after) - inputs_of(before)).mean(axis=0).astype(np.float32)


if __name__ == "__main__":
    args = corpora.parser(__doc__).parse_args()
    for code in LANGUAGES:
        save_file(mean_changes(args.corpora, code), changes_file(code))
