from dataclasses import replace

import numpy as np
import pytest

import aes
from aes.grading.calibration import Calibration
from aes.grading.marking import TrackRecord, on_a_border, out_of_line, spanning_order, untaught_model
from aes.grading.scale import Scale

SCALE = Scale(1, 6)
CALIBRATION = Calibration(SCALE, np.arange(1.5, 6), 3.5, 1.0, 0.8, 0.6, 1.0)


@pytest.mark.parametrize("size", [25, 300, 3000])
def test_the_first_ten_essays_come_from_every_fifth_of_the_class(size):
    scores = np.random.default_rng(0).permutation(size)
    order = spanning_order(scores)
    assert sorted(order) == list(range(size))
    assert set(scores[order[:10]] * 5 // size) == {0, 1, 2, 3, 4}


def test_borders_are_those_of_the_scale_or_the_pass_mark_alone():
    raw = [3.0, 2.45, 4.51, 3.7, 5.0]
    assert on_a_border(raw, CALIBRATION) == [2, 1]
    assert on_a_border(raw, CALIBRATION, pass_mark=4) == [3]
    assert on_a_border(raw, CALIBRATION, pass_mark=1) == on_a_border([], CALIBRATION) == []


def test_one_step_is_never_out_of_line():
    assert out_of_line([3, 3, 3, 4], [3, 3, 3, 3], SCALE) == []
    assert out_of_line([3, 3, 3, 3, 3, 3, 6, 1], [3, 3, 3, 3, 3, 3, 3, 5], SCALE) == [7, 6]


@pytest.mark.parametrize(
    ("gaps", "trend"),
    [([2, 1, 0], "unknown"), ([2, 1] * 5 + [0, 1] * 5, "improving"), ([0, 1] * 10, "level")],
)
def test_the_trend_needs_enough_marks_and_a_clear_gain(gaps, trend):
    assert TrackRecord.of(np.full(len(gaps), 3), 3 + np.array(gaps), SCALE).trend == trend


def test_the_untaught_model_marks_on_the_given_scale(examples):
    essays = [examples / "essays" / name for name in ("en-01.txt", "en-05.txt")]
    strong, weak = aes.score_essays(essays, untaught_model("en", Scale(0, 60)))
    assert 0 <= weak.score < 30 < strong.score <= 60


def test_restored_text_is_scored_again(example_essays):
    essay = example_essays[0]
    padded = replace(essay, text=essay.text + "\n\n" + max(essay.text.split("\n"), key=len))
    [(_, before)] = aes.analyse([padded])
    [span] = before.set_aside
    [(_, after)] = aes.analyse([replace(padded, restored=((span.start, span.end),))])
    assert after.set_aside == ()
    assert after.features["words"] > before.features["words"]


def test_a_trained_model_knows_its_held_out_scores(examples):
    essays = list(aes.read_essays(examples / "class.csv"))
    model = aes.train(essays)
    same = np.mean([model.held_out[essay.id] == float(essay.columns["score"]) for essay in essays])
    assert same == pytest.approx(model.agreement["score"].exact, abs=1e-4)
