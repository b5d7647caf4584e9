"""The built-in quality heads, on paragraphs that were written for these tests."""

from dataclasses import replace

import numpy as np
import pytest

import aes
from aes import Argument, Component
from aes.languages.preparation import prepare
from aes.mining.miner import Miner
from aes.mining.model.quality import judge, shares_of

OPENING = {
    "en": "Our town should keep its library open on Sundays. Many students have nowhere else to study.\n\n",
    "zh": "做事贵在坚持。只有长期积累，才能做成难事。\n\n",
}
EVIDENCE = {
    "en": "A survey at our school found that 40 percent of students share a bedroom and have no desk at "
    "home. When the branch in Milton opened on Sundays, its homework club doubled, and failed assignments "
    "fell by a fifth, because students finally had a quiet table and a working computer.",
    "zh": "李时珍走遍湖广的山川，亲自采药试药，用二十七年写成《本草纲目》，纠正了旧书中的许多错误。"
    "药性只能一味一味地验证，任何一年的放弃都会使这部书残缺，可见积累是无法跳过的。",
}
EMPTY = {
    "en": "This is a very important thing that a lot of people think about. There are many reasons for it, "
    "and all of those reasons matter in their own way. It is just something that is good, and everyone "
    "knows that it is good, so that is why it is important.",
    "zh": "坚持真的非常重要，它的重要性是不言而喻的，我们每个人都应该明白这个道理。"
    "总之，重要的事情就是重要，我们一定要重视它，好好地去想一想，认真地去做一做。",
}


@pytest.mark.parametrize("language", OPENING)
def test_evidence_is_rated_above_empty_talk_and_earns_more(language):
    essays = [
        aes.Essay(name, OPENING[language] + body[language]) for name, body in (("a", EVIDENCE), ("b", EMPTY))
    ]
    strong, weak = (analysis.argument.components[-1].quality for _, analysis in aes.mine(essays))
    assert weak < 0.5 and strong > weak + 0.3
    table = aes.feature_table(essays)
    assert table["working_words"][0] > 1.5 * table["working_words"][1]


def test_given_components_keep_their_own_quality_and_get_the_miners_otherwise():
    text = OPENING["en"] + EMPTY["en"]
    parts = (
        Component(0, 49, "major_claim", quality=1.0),
        Component(len(OPENING["en"]), len(text), "elaboration"),
    )
    [(_, analysis)] = aes.analyse([aes.Essay("a", text, argument=Argument((), parts))])
    own, judged = analysis.argument.components
    assert own == parts[0] and replace(judged, quality=None) == parts[1] and judged.quality < 1 / 3


def test_a_span_is_shared_among_the_sentences_that_it_covers():
    assert shares_of([(5, 25), (40, 50)], [(0, 10), (10, 30)]).tolist() == [[0.25, 0.75], [0, 0]]


@pytest.mark.slow
def test_a_head_learns_whatever_it_is_taught_and_runs_without_pytorch():
    from aes.mining.training.quality import RatedEssay, Rating, fit_quality

    text = OPENING["en"] + EMPTY["en"]
    tagged = Miner.builtin("en").read(prepare(text, "en"), text)
    taught = [0.0, 0.0, 1.0, 1.0, 1.0]
    essay = RatedEssay.of(tagged, list(map(Rating.of, tagged.sentences, taught)))
    judged = judge(fit_quality([essay]), essay.features.float().numpy())
    assert judged.quality == pytest.approx(taught, abs=0.1)
    assert judged.substance == pytest.approx(np.interp(taught, [0, 1], [0.2, 0.7]), abs=0.1)
