import math

import numpy as np
import pytest

from aes import Argument, Component, Relation
from aes.features import extract
from aes.languages.preparation import prepare

TEXT = (
    "Schools should start later. Sleep helps memory. Our marks rose ten points.\n\n"
    "Mornings are dark. That is just how things are."
)
TYPES = ["major_claim", "claim", "fact", "claim", "elaboration"]
QUALITY, SUBSTANCE = [0.8, 0.6, 0.9, 0.5, 0.1], [0.5, 0.5, 0.8, 0.5, 0.0]


def quality_features(judgement, types=TYPES):
    document = prepare(TEXT, "en")
    components = [Component(s.start, s.end, kind) for s, kind in zip(document.sentences, types, strict=True)]
    links = [Relation(source, target, ("positive",)) for source, target in [(1, 0), (2, 1), (3, 0), (4, 3)]]
    argument = Argument((), tuple(components), tuple(links))
    return extract(document, argument, TEXT, embed=None, judgement=judgement, groups=["quality"])


def test_a_worked_example():
    found = quality_features(np.array([QUALITY, SUBSTANCE]))
    expected = {
        "working_words": 4 * 0.5 + 3 * 0.5 + 5 * 0.8 + 3 * 0.5,
        "working_word_share": 9 / 21,
        "effective_word_share": (4 + 5) / 21,
        "ineffective_word_share": 6 / 21,
        "thesis_quality": 0.8,
        "evidence_quality": (5 * 0.9 + 6 * 0.1) / 11,
        "claims_with_effective_evidence": 1,
        "weakest_claim_support": 0,
        "usual_claim_support": 2,
        "words_with_content": 15,
        "working_vocabulary": 15,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_missing_thesis_has_no_quality():
    assert quality_features(np.array([QUALITY, SUBSTANCE]), ["other", *TYPES[1:]])["thesis_quality"] == 0


def test_a_miner_that_was_not_taught_quality_gives_unknown_values():
    assert all(map(math.isnan, quality_features(None).values()))
