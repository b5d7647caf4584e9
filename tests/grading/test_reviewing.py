import json
import random
import textwrap
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import aes
from aes.features.signals import SIGNALS
from aes.grading.profile import TrainingProfile
from aes.grading.reviewing import deductions, review
from aes.languages.preparation import prepare
from aes.languages.wording import wording

CARS, PETS, MARS = np.eye(3, 512)
USUAL = dict.fromkeys(SIGNALS, 0.0) | {
    "signal_words": 400.0,
    "signal_sentence_length": 18.0,
    "signal_order": 4.0,
    "signal_relevance": 1.0,
    "prompt": "",
    "topic": CARS,
}


def table(*rows):
    return pd.DataFrame([USUAL | row for row in rows])


def profile(*topics, **options):
    """Of essays marked 2 and 4, so that the marks' spread is 1."""
    rows = [
        {"signal_words": 300.0 + 10 * n, "signal_sentence_length": 10.0 + n} | topic
        for topic in topics or [{}]
        for n in range(20)
    ]
    fitted = TrainingProfile.fit(table(*rows), [2, 4] * (len(rows) // 2), **options)
    return TrainingProfile.from_json(json.loads(json.dumps(fitted.to_json())))


def flags(trained, **row):
    return review(table(row), [4.0], trained)[1][0]


@pytest.mark.parametrize(
    ("signals", "score", "flag"),
    [
        ({}, 4, None),
        ({"signal_repeated": 400}, 3.95, "repeated"),
        ({"signal_copied": 60}, 4, "copied"),
        ({"signal_foreign": 200}, 3.5, "foreign"),
        ({"signal_foreign": 200, "signal_maybe_foreign": 200}, 2.8, "foreign"),
        ({"signal_maybe_foreign": 200}, 4, "maybe_foreign"),
        ({"signal_narrative": 2}, 4, "not_an_argument"),
        ({"signal_no_paragraphs": 1}, 4, "no_paragraphs"),
        ({"signal_order": -9}, 3, "disordered"),
        ({"signal_words": 20}, 2, "too_short"),
        ({"signal_words": 2000}, 4, "unusual"),
        ({"signal_sentence_length": 150}, 4, "unusual"),
        ({"topic": MARS}, 4, "off_topic"),
    ],
)
def test_each_signal_has_its_cost_and_its_flag(signals, score, flag):
    scores, raised = review(table(signals, {}), [4.0, 4.0], profile())
    assert scores.tolist() == pytest.approx([score, 4])
    assert (raised[0][:1], raised[1]) == ((flag,) if flag else (), ())
    assert set(raised[0]) <= set(wording("en", "flags"))


def test_no_score_is_lowered_without_a_flag_and_none_is_raised():
    chance = np.random.default_rng(0)
    signals = zip(
        chance.uniform(-4, 2, 500), chance.uniform(1, 400, 500), chance.choice([0, 30], 500), strict=True
    )
    rows = table(*({"signal_order": o, "signal_words": w, "signal_foreign": f} for o, w, f in signals))
    raw = chance.uniform(1, 5, 500)
    scores, raised = review(rows, raw, profile())
    assert (scores <= raw).all()
    assert all(own for own, lowered in zip(raised, scores < raw, strict=True) if lowered)


def test_each_deduction_has_its_own_reason():
    faults = {"signal_foreign": 200, "signal_repeated": 400, "signal_order": -9, "signal_words": 20}
    amounts = deductions(table(faults, {"signal_repeated": 400}), [4.0, 4.0], profile())
    assert {reason: own.round(6).tolist() for reason, own in amounts.items()} == {
        "padding": [-0.5, 0],
        "repeats": [-0.05, -0.05],
        "disorder": [-1, 0],
        "shortness": [-0.45, 0],
    }
    assert all(
        list(wording(language, "screening")["deductions"]) == list(amounts) for language in ("en", "zh")
    )


def test_a_grader_of_short_answers_does_not_call_them_too_short():
    answers = table(*({"signal_words": words} for words in range(12, 72, 3)))
    trained = TrainingProfile.fit(answers, [2, 4] * 10)
    assert review(answers, [4.0] * 20, trained)[1] == [()] * 20
    assert flags(trained, signal_words=4) == ("too_short",)


def test_a_grader_does_not_flag_its_own_kind():
    own_kind = {"signal_narrative": 3.0, "signal_no_paragraphs": 1.0}
    assert flags(profile(), **own_kind) == ("no_paragraphs", "not_an_argument")
    assert flags(profile(own_kind), **own_kind) == ()
    assert flags(profile({}, {}, {}, own_kind), signal_narrative=3.0) == ()


def test_order_is_judged_against_the_training_essays():
    assert flags(profile({"signal_order": -4.0}), signal_order=-3.5) == ()


def test_topics_are_known_by_prompt():
    known = profile({"prompt": "Ban cars?"}, {"prompt": "Keep pets?", "topic": PETS})
    assert flags(known, prompt="ban  cars", topic=CARS, signal_relevance=0.0) == ()
    assert flags(known, prompt="Ban cars?", topic=PETS) == ("off_topic",)
    assert flags(known, topic=PETS) == ()
    assert flags(known, topic=MARS) == ("off_topic",)
    assert flags(known, prompt="Visit Mars?", topic=MARS, signal_relevance=2.0) == ()
    assert flags(known, prompt="Visit Mars?", signal_relevance=0.2) == ("off_topic",)
    assert flags(known.with_names({"A": "Ban cars?"}), prompt="A", topic=PETS) == ("off_topic",)


def test_a_grader_for_any_topic_expects_none():
    assert flags(profile(any_topic=True), topic=MARS) == ()
    assert flags(profile(*({"topic": topic} for topic in np.eye(30, 512)[3:])), topic=MARS) == ()


def test_a_profile_holds_no_text():
    assert "cars" not in json.dumps(profile({"prompt": "Ban cars?"}).to_json())


@pytest.mark.parametrize("name", ["en-01", "zh-01"])
def test_the_built_in_graders_cannot_be_gamed(example_essays, name):
    essay = next(essay for essay in example_essays if essay.id == name)
    sentences = [sentence.text for sentence in prepare(essay.text, name[:2]).sentences]
    texts = [
        essay.text,
        f"{essay.text}\n{essay.text}",
        " ".join(random.Random(0).sample(essay.text, len(essay.text))),
    ]
    texts += [" ".join(random.Random(seed).sample(sentences, len(sentences))) for seed in range(3)]
    honest, twice, garbled, *shuffled = aes.score_essays(
        [replace(essay, text=text) for text in texts], workers=1
    )
    assert twice.analysis.features == honest.analysis.features
    assert twice.raw_score < honest.raw_score and "repeated" in twice.flags
    assert garbled.score is None
    assert np.mean([scored.raw_score for scored in shuffled]) < honest.raw_score


def test_an_essay_whose_paragraphs_had_to_be_guessed_is_flagged(examples):
    _title, *paragraphs = (examples / "essays/en-02.txt").read_text("utf-8").strip().split("\n\n")
    forms = ([textwrap.fill(p, width, break_on_hyphens=False) for p in paragraphs] for width in range(60, 90))
    lines = next(form for form in forms if prepare("\n".join(form), "en").has_unsure_breaks)
    scores = aes.score([aes.Essay("bare", "\n".join(lines)), aes.Essay("spaced", "\n\n".join(lines))])
    assert ["wrapped" in flags for flags in scores["flags"]] == [True, False]
