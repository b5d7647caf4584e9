import numpy as np
import pandas as pd
import pytest

import aes
from aes.cli import main
from aes.grading.grader import Grader
from aes.grading.rubric import Criterion, Rubric
from aes.rules.audit import audit
from aes.rules.study import Study

COLUMNS = ["words", "premises", "dangling_claims", "first_person", "relation_concession"]


def cohort(count, seed=0):
    """The markers reward length and "I", and take no notice of concessions."""
    table = pd.DataFrame(np.random.default_rng(seed).uniform(2, 9, (count, 5)), columns=COLUMNS)
    marks = np.digitize(table @ [3, 1, -1, 2, 0], [18, 24, 30, 36]) + 1.0
    return table.assign(digest=[f"{seed}-{number}" for number in range(count)]), marks


def rubric_of(*criteria, weights=None):
    given = zip(criteria, weights or [None] * len(criteria), strict=True)
    return Rubric(
        "test", tuple(Criterion(f"c{n}", own, weight=weight) for n, (own, weight) in enumerate(given))
    )


def audited(rubric):
    grader = Grader(rubric=rubric).fit(*cohort(400)).fitted_
    return audit(Study.of_grader(grader, *cohort(1000, seed=1)), rubric, {})


@pytest.mark.parametrize("weights", [[50, 30, 20], [5, 90, 5], None])
def test_the_grader_obeys_the_rubric_against_the_marks(weights):
    criteria = {"premises": 1, "dangling_claims": -1}, {"first_person": -1}, {"relation_concession": 1}
    found = audited(rubric_of(*criteria, weights=weights))
    assert found.criteria["verdict"].tolist() == ["agrees"] * 3
    assert found.outside.empty
    if weights:
        assert found.criteria["share"].tolist() == pytest.approx(np.divide(weights, 100), abs=0.02)


def test_the_rubric_comes_before_the_catalogues_direction():
    found = audited(rubric_of({"words": -1}))
    assert found.criteria[["share", "direction"]].iloc[0].tolist() == pytest.approx([1, 1], abs=0.01)


def test_criteria_that_share_a_feature_get_their_own_weights():
    found = audited(rubric_of({"premises": 1}, {"premises": 1}, {"words": 1}, weights=[10, 30, 60]))
    assert found.criteria["share"].tolist() == pytest.approx([0.1, 0.3, 0.6], abs=0.02)


def test_the_command_saves_a_grader_that_passes_the_audit_and_tells_the_cost(examples, tmp_path, capsys):
    essays, rubric = examples / "class.csv", examples / "rubrics/argument-en.toml"
    assert (
        main(list(map(str, ["train", essays, "--rubric", rubric, "-o", tmp_path / "m", "--workers", 1]))) == 0
    )
    model, free = aes.Model.load(tmp_path / "m"), aes.train(essays)
    cost = f"QWK {model.agreement['score'].qwk:.2f}, against {free.agreement['score'].qwk:.2f} for"
    assert cost in capsys.readouterr().err
    assert "遵循评分标准的代价" in model.describe("zh")
    found = aes.extract_rules(essays, model=model, rubric=rubric, resamples=0).audit
    assert found.criteria["verdict"].tolist() == ["agrees"] * 7
    assert found.criteria["share"].tolist() == pytest.approx(Rubric.load(rubric).weights.tolist(), abs=0.005)
    [scored] = aes.score_essays(examples / "essays/en-01.txt", model, explain=True)
    assert set(scored.explanation.values) == set(Rubric.load(rubric).columns)


def test_what_nothing_measures_is_named_and_the_other_weights_keep_their_proportions(examples):
    rubric = rubric_of({"criterion_language": 1}, {"claims": 1}, {}, weights=[60, 20, 20])
    model = aes.train(examples / "class.csv", rubric=rubric)
    assert any("leaves out “c2”" in note for note in model.notes)
    found = aes.extract_rules(examples / "class.csv", model=model, rubric=rubric, resamples=0).audit
    assert found.criteria["share"].tolist() == pytest.approx([0.75, 0.25, 0], abs=0.005)


@pytest.mark.parametrize(
    ("rubric", "options", "message"),
    [
        (rubric_of({"claims": 1}, {"claims": -1}), {}, "more of 'claims' and another for less"),
        (rubric_of({"criterion_development": 1}, {"working_words": -1}), {}, "want opposite things"),
        (rubric_of({}), {}, "Nothing that the rubric names"),
        (rubric_of({"works_named": 1}), {}, "Nothing that the rubric names"),
        (
            rubric_of({"words": 1}, {"words": 1, "claims": 1}, {"claims": 1}, weights=[1, 1, 1]),
            {},
            "weights cannot all be met",
        ),
        (rubric_of({"criterion_evidence": 1}), {"prior": False}, "need the built-in grader"),
        (rubric_of({"claims": 1}), {"kind": "tree"}, "Leave out --groups"),
        (rubric_of({"claims": 1}), {"total": "sum"}, "Leave out --total"),
    ],
)
def test_a_rubric_that_cannot_be_obeyed_is_refused(examples, rubric, options, message):
    with pytest.raises(aes.AesError, match=message):
        aes.train(examples / "class.csv", rubric=rubric, **options)
