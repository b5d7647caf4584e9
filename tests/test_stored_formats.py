"""What users saved with a release must give the same results in every later one.

Each folder of tests/stored/ was written by the release that its README names. Never record one again.
"""

from pathlib import Path

import pandas as pd
import pytest

import aes

FORMAT_1 = Path(__file__).with_name("stored") / "format-1"


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_saved_grader_gives_the_scores_that_it_gave(language, examples):
    recorded = pd.read_csv(FORMAT_1 / f"scores-{language}.csv", dtype={"id": str})
    essays = aes.read_essays([examples / "essays", examples / "class.csv"], where=f"language={language}")
    scores = aes.score(essays, FORMAT_1 / f"grader-{language}")
    assert list(scores["id"]) == list(recorded["id"])
    for column in recorded.filter(regex="score|likely"):
        assert list(scores[column]) == pytest.approx(list(recorded[column]), abs=0.005), column


def test_a_saved_miner_finds_the_arguments_that_it_found(examples):
    def structure(argument):
        return (
            [(part.start, part.end, part.type) for part in argument.components],
            [(link.source, link.target, link.types) for link in argument.relations],
        )

    recorded = list(aes.read_essays(FORMAT_1 / "mined.jsonl"))
    bare = aes.read_essays([examples / "essays" / f"{essay.id}.txt" for essay in recorded])
    found = [analysis.argument for _, analysis in aes.mine(bare, miner=FORMAT_1 / "miner")]
    assert all(essay.argument.components for essay in recorded)
    assert list(map(structure, found)) == [structure(essay.argument) for essay in recorded]


def test_an_argument_file_opens_whole():
    path = FORMAT_1 / "arguments.jsonl"
    lines = pd.read_json(path, lines=True, precise_float=True).to_dict("records")
    for essay, line in zip(aes.read_essays(path), lines, strict=True):
        assert (essay.id, essay.text, essay.language) == (line["id"], line["text"], line["language"])
        for read, written in zip(essay.argument.components, line["components"], strict=True):
            assert written.items() <= vars(read).items()
        assert [list(link.types) for link in essay.argument.relations] == [
            link["types"] for link in line["relations"]
        ]
