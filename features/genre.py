"""Whether a text tells a story instead of arguing, by a logistic model of its small words and its topic."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from aes.core.arrays import Floats
from aes.languages.meanings import sentence_vectors, unit
from aes.languages.passage import Passage
from aes.stats.summaries import mean, ratio

GENRE_FILE = "genre.json"
_TOPIC_LENGTHS = {"tokens": 0.25, "sentences": 2}
"""They put the topic on the scale of the cues, as the model's weights share one penalty."""


def narrative_proof(essay: Passage) -> float:
    """Above 0, the text is taken for a narrative. experiments/narratives.py trains the model."""
    model = _model(essay.lexicon.tables)
    return model["bias"] + float(genre_inputs(essay, model["cues"], model["counted"]) @ model["weights"])


def genre_inputs(essay: Passage, cues: Iterable[str], counted: str) -> Floats:
    """The square root of each cue's share of the "tokens" or "sentences", and then the topic as a vector.

    A cue lists words, or kinds of token, that count together.
    """
    sentences = [[name for token in tokens for name in {token.text, token.kind}] for tokens in essay.tokens]
    if counted == "sentences":
        groups = [set(cue.split()) for cue in cues]
        shares = [mean(not group.isdisjoint(names) for names in sentences) for group in groups]
    else:
        uses, total = Counter(chain.from_iterable(sentences)), sum(map(len, essay.tokens))
        shares = [ratio(sum(uses[name] for name in cue.split()), total) for cue in cues]
    topic = unit(sentence_vectors(essay).sum(axis=0))
    return np.concatenate([np.sqrt(shares), _TOPIC_LENGTHS[counted] * topic])


@lru_cache(maxsize=4)
def _model(tables: Path) -> dict[str, Any]:
    return json.loads((tables / GENRE_FILE).read_text(encoding="utf-8"))
