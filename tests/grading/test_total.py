"""A total that is the weighted sum of a rubric's criteria."""

import numpy as np
import pandas as pd
import pytest

import aes
from aes import AesError, Model, Scale
from aes.cli import main
from aes.grading.fitted import FittedGrader
from aes.grading.total import Total, scale_of_total

QUICK = {"kind": "linear", "groups": ["length", "support"], "workers": 1}


@pytest.fixture(scope="module")
def sheet(session_cache, examples):
    frame = pd.read_csv(examples / "class.csv", dtype={"id": str})
    return frame[["id", "text"]].assign(content=frame["score"], language=frame["score2"] / 2)


def assert_adds_up(scores, weights):
    for kind, tolerance in (("score", 1e-8), ("raw_score", 1e-5)):
        summed = sum(weight * scores[f"{kind}_{name}"] for name, weight in weights.items())
        assert scores[kind].tolist() == pytest.approx(summed.tolist(), abs=tolerance)
    assert scores["score"].between(scores["likely_low"], scores["likely_high"]).all()
    assert scores["score"].nunique() > 3


@pytest.mark.parametrize("weights", [{"content": 2, "language": 3}, {"content": 1 / 3, "language": 0.4}])
def test_weighted_criteria_add_up_also_after_loading(sheet, weights, tmp_path):
    model = aes.train(sheet, total=weights, **QUICK)
    model.save(tmp_path / "model")
    scores = aes.score(sheet, tmp_path / "model")
    assert_adds_up(scores, weights)
    pd.testing.assert_frame_equal(scores, aes.score(sheet, model))
    assert Model.load(tmp_path / "model").packed()[0]["checksum"] == model.packed()[0]["checksum"]


def test_a_sheet_without_a_total_is_enough_and_the_reasons_add_up(sheet, tmp_path, capsys):
    sheet.to_csv(path := tmp_path / "sheet.csv", index=False)
    assert main(["train", str(path), "--traits", "content,language", "-o", str(tmp_path / "model")]) == 0
    assert "'score' is always content + language" in capsys.readouterr().err
    assert_adds_up(
        aes.score(path, tmp_path / "model", report=tmp_path / "report"), {"content": 1, "language": 1}
    )
    texts = pd.Series([sheet["text"][0], f"{sheet['text'][0]}\n\n{sheet['text'][0]}"])
    plain, padded = aes.score_essays(texts, tmp_path / "model", explain=True)
    assert padded.explanation.screening < 0
    for scored in plain, padded:
        reasons = scored.explanation
        summed = reasons.base + sum(reasons.contributions.values()) + reasons.screening
        assert summed == pytest.approx(scored.raw_score)


def test_a_total_that_is_the_plain_sum_stays_one_and_any_other_is_learned(sheet, caplog):
    summed, traits = sheet.assign(Total=sheet["content"] + sheet["language"]), ["content", "language"]
    assert aes.train(summed, traits=traits, **QUICK).grader.weights == {"content": 1, "language": 1}
    assert aes.train(summed, traits=traits, total="separate", **QUICK).grader.kind == "linear"
    summed.loc[2, "Total"] -= 1
    assert aes.train(summed, traits=traits, **QUICK).grader.kind == "linear"
    assert "is content + language except for 003" in caplog.text


def test_a_total_is_evaluated_on_the_marks_that_it_gives(sheet):
    summed = sheet.assign(score=sheet["content"] + sheet["language"])
    model = aes.train(summed[::2], traits=["content", "language"], scale="0-9", **QUICK)
    unseen = summed[1::2]
    evaluated = aes.evaluate(unseen, model=model, gaming=0)
    assert evaluated.predictions["grader"].equals(aes.score(unseen, model)["score"])
    assert model.scale.full_marks == 9
    assert aes.extract_rules(unseen, model=model, resamples=0).study.origin == "surrogate"


def test_a_total_inherits_nothing_that_would_speak_for_its_first_criterion_alone():
    inherited = {name for name in vars(FittedGrader).keys() - vars(Total).keys() if name[0] != "_"}
    by_its_own_calibration = {"scale", "grade", "likely_range", "doubt"}
    by_what_it_overrides = {"predict_raw", "groups"}
    alike_for_all = {"group_of", "seen_prompts", "profile", "prior", "tree", "limits", "by_paragraph"}
    assert inherited <= by_its_own_calibration | by_what_it_overrides | alike_for_all


def test_the_scale_holds_every_sum():
    scales = {"a": Scale(1, 5), "b": Scale(0, 4, 0.5, top_is_known=False)}
    scale = scale_of_total(scales, {"a": 0.3, "b": 2 / 3})
    sums = np.add.outer(0.3 * scales["a"].levels, 2 / 3 * scales["b"].levels).ravel()
    assert np.isclose(sums[:, None], scale.levels).any(axis=1).all()
    assert scale.full_marks is None


@pytest.mark.parametrize(
    ("columns", "call", "cause"),
    [
        ({}, {"total": "content"}, "Cannot read the total"),
        ({}, {"total": "sum"}, "two criteria or more"),
        ({}, {"total": "content=0,language=1"}, "weight of 'content' is 0"),
        ({}, {"total": "score=1,language=1"}, "its own criteria"),
        ({}, {"total": "content=1,logic=1"}, "no column 'logic'"),
        ({}, {"total": "content=2,language=1", "scale": "0-7"}, "does not fit"),
        ({}, {"traits": ["content", "language"], "column": "totl"}, "no column 'totl'"),
        ({"style": list("ABC") * 8}, {"total": "content=1,style=1"}, "cannot be added"),
        ({"score": [20, 30] * 12}, {"total": "content=1,language=1"}, "for 24 of 24 essays"),
    ],
)
def test_a_total_that_cannot_be_is_refused_before_any_mining(sheet, empty_cache, columns, call, cause):
    with pytest.raises(AesError, match=cause):
        aes.train(sheet.assign(**columns), **call)
    assert not empty_cache.exists()
