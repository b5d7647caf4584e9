"""What users saved with a release must give the same scores in every later one.

The built-in models are format 1, miner included. Before replacing them, copy their folders under
tests/stored/ and name those in MODELS. Never record the scores again.
"""

import json
from pathlib import Path

import pytest

import aes
from aes.grading.model import BUILTIN

STORED = Path(__file__).with_name("stored")
MODELS = {"format-1-en": BUILTIN / "en", "format-1-zh": BUILTIN / "zh"}


@pytest.mark.parametrize("name", MODELS)
def test_a_saved_model_gives_the_scores_that_it_gave(name, examples):
    recorded = json.loads((STORED / f"{name}.json").read_text("utf-8"))
    files = [examples / "essays" / f"{essay}.txt" for essay in recorded["raw_scores"]]
    scores = aes.score(files, MODELS[name])
    assert set(scores["grader_hash"]) == {recorded["grader_hash"]}
    assert list(scores["raw_score"]) == pytest.approx(list(recorded["raw_scores"].values()), abs=0.005)
