"""How likely the sentences are to stand in the order they were written in."""

import json
import math
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from aes.languages.passage import Passage
from aes.languages.recurrence import MOST_BLOCKS, recurrence

ORDER_FILE = "order.json"
_NEARNESS = 0.55
"""Two sentences count this much less as neighbours for each sentence between them."""


def order_log_odds(essay: Passage) -> float:
    """Of this order against a random one, by a logistic model of `order_cues`."""
    weights = _weights(essay.lexicon.tables)
    return sum(weights.get(cue, 0) * amount for cue, amount in order_cues(essay).items())


def order_cues(essay: Passage) -> dict[str, float]:
    """The model's inputs, by name."""
    return (
        {"always": 1.0, "sentences": min(len(essay.sentences), MOST_BLOCKS) / 4}
        | _placing(essay)
        | _nearness(essay)
    )


def _placing(essay: Passage) -> dict[str, float]:
    """Which openings and endings stand where."""
    openings = [tokens[0].kind if tokens[0].stem else tokens[0].text for tokens in essay.tokens]
    endings = [tokens[-1].text if tokens[-1].part == "punctuation" else "" for tokens in essay.tokens]
    open_quote = [sentence.count('"') % 2 for sentence in essay.sentences]
    count, cues = len(openings), Counter[str]()
    for paragraph in essay.paragraphs:
        for n in paragraph:
            places = [f"fifth {5 * n // count}"]
            places += ["first"] * (n == 0) + ["last"] * (n == count - 1)
            places += ["opens"] * (n == paragraph[0]) + ["closes"] * (n == paragraph[-1])
            traits = [f"{openings[n]}…", f"…{endings[n]}", f"size {min(essay.sizes[n] // 8, 4)}"]
            traits += [f"{token.text}…" for token in essay.tokens[n][:2] if token.zipf > 4.3 and token.stem]
            traits += ["closing"] * bool(essay.lexicon.closing.match(essay.sentences[n]))
            cues.update(f"{trait} | {place}" for trait in traits for place in places)
    for one, other in pairwise(range(count)):
        cues[f"…{endings[one]} | …{endings[other]}"] += 1
        cues[f"…{endings[one]} | {openings[other]}…"] += 1
        cues[f"quotes {open_quote[one] + open_quote[other]}"] += 1
        cues["same opening"] += essay.tokens[one][0].text == essay.tokens[other][0].text
    return {cue: float(amount) for cue, amount in cues.items()}


def _nearness(essay: Passage) -> dict[str, float]:
    """How much more alike near sentences are than any two, in standard errors."""
    edges, views = recurrence(essay)
    one, other = np.triu_indices(len(edges) - 1, 1)
    paragraph = np.array([essay.document.sentences[n].paragraph for n in edges[:-1]])
    nearness = np.array([other - one == 1, _NEARNESS ** (other - one), paragraph[one] == paragraph[other]])
    nearness -= nearness.mean(axis=1, keepdims=True)
    cues = {}
    for view, (counts, weights) in views.items():
        vectors = counts * weights / np.sqrt(counts.sum(axis=0))
        vectors /= np.sqrt((vectors**2).sum(axis=1, keepdims=True) + 1)
        likeness = (vectors @ vectors.T)[one, other]
        errors = nearness @ likeness / (np.linalg.norm(nearness, axis=1) * likeness.std() + 1e-9)
        for name, error in zip(("next", "near", "paragraph"), errors.clip(-6, 6).tolist(), strict=True):
            # A longer essay is expected to show more.
            cues[f"{view} {name}"] = error * math.sqrt(len(paragraph) / 2)
    return cues


@cache
def _weights(tables: Path) -> dict[str, float]:
    return json.loads((tables / ORDER_FILE).read_text(encoding="utf-8"))
