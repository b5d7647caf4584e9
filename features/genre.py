"""Whether a text tells a story instead of arguing, by a logistic model of its small words and its topic."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from aes.core.arrays import Floats
from aes.languages.meanings import sentence_vectors, unit
from aes.languages.passage import Passage
from aes.stats.summaries import mean

GENRE_FILE = "genre.json"
_TOPIC_LENGTH = 2
"""Puts the topic on the scale of the cues, as the model's weights share one penalty."""


def narrative_proof(essay: Passage) -> float:
    """Above 0, the text is taken for a narrative. experiments/narratives.py trains the model."""
    model = _model(essay.lexicon.tables)
    return model["bias"] + float(genre_inputs(essay, model["cues"]) @ model["weights"])


def genre_inputs(essay: Passage, cues: Iterable[str]) -> Floats:
    """The square root of the share of sentences that have each cue, and then the essay's topic as a vector.

    A cue lists words, or kinds of token, that count together.
    """
    sentences = [{name for token in tokens for name in (token.text, token.kind)} for tokens in essay.tokens]
    shares = [mean(not names.isdisjoint(cue) for names in sentences) for cue in map(str.split, cues)]
    return np.concatenate([np.sqrt(shares), _TOPIC_LENGTH * unit(sentence_vectors(essay).sum(axis=0))])


@lru_cache(maxsize=4)
def _model(tables: Path) -> dict[str, Any]:
    return json.loads((tables / GENRE_FILE).read_text(encoding="utf-8"))
