from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import aes
from aes.grading.grader import Grader
from aes.grading.rubric import Criterion, Rubric
from aes.rules.audit import audit
from aes.rules.study import Study

RUBRIC = Rubric(
    "test",
    (
        Criterion("support", {"premises": 1, "dangling_claims": -1}, trait="content"),
        Criterion("spelling", {"spelling_errors": -1}, trait="conventions"),
        Criterion("other views", {"relation_concession": 1, "relation_contrast": 1}),
        Criterion("handwriting", {}),
    ),
)


@pytest.fixture(scope="module")
def study():
    """Of a grader that rewards length, support and, perversely, spelling errors."""
    weights = {
        "words": 4,
        "premises": 2,
        "dangling_claims": -2,
        "spelling_errors": 2,
        "relation_concession": 0,
    }
    table = pd.DataFrame(np.random.default_rng(0).uniform(5, 6, (600, 5)), columns=list(weights))
    table, marks = table.assign(digest=range(600)), np.arange(600.0) % 3
    grader = Grader("linear").fit(table, marks).fitted_
    linear = replace(grader.formula.linear, weights=np.array([weights[name] for name in grader.typical]))
    return Study.of_grader(replace(grader, formula=replace(grader.formula, linear=linear)), table, marks, 0)


def test_verdicts_and_shares_are_those_planted(study):
    found = audit(study, RUBRIC, {})
    assert found.criteria["verdict"].tolist() == ["agrees", "contradicts", "ignores", "ignores"]
    assert found.criteria["share"].tolist() == pytest.approx([0.4, 0.2, 0, 0], abs=0.04)
    assert found.length_share == pytest.approx(0.4, abs=0.04)
    assert found.criteria["share"].sum() + found.outside["share"].sum() == pytest.approx(1)


def test_a_feature_in_two_criteria_is_counted_once_and_opposed_features_are_mixed(study):
    criteria = Criterion("a", {"premises": 1}), Criterion("b", {"dangling_claims": -1, "spelling_errors": -1})
    found = audit(study, Rubric("", (*criteria, Criterion("c", {"premises": 1, "words": 1}))), {})
    assert found.criteria["verdict"].tolist() == ["agrees", "mixed", "agrees"]
    assert found.criteria["share"].tolist() == pytest.approx([0.1, 0.4, 0.5], abs=0.04)
    assert found.length_share == 0


def test_traits_show_which_features_track_peoples_marks(study):
    table = study.table
    content = (table["premises"] - table["dangling_claims"]).to_numpy(copy=True)
    content[:100] = np.nan
    traits = audit(
        study, RUBRIC, {"content": content, "conventions": table["words"].round(1).to_numpy()}
    ).traits
    assert traits["essays"].tolist() == [500, 600]
    assert traits["r"].tolist() == pytest.approx([1, 0], abs=0.1)
    assert traits["length"].tolist() == pytest.approx([0, 1], abs=0.1)


def test_a_feature_that_only_mirrors_length_tracks_nothing_beyond_it(study):
    random, words = np.random.default_rng(1), study.table["words"]
    table = study.table.assign(premises=words + random.normal(0, 0.05, 600))
    mirrored = Study.of_grader(study.grader, table, study.marks, 0)
    rubric = Rubric("", (Criterion("support", {"premises": 1}, trait="content"),))
    row = audit(mirrored, rubric, {"content": words.to_numpy() + random.normal(0, 0.2, 600)}).traits.iloc[0]
    assert row["r"] > 0.7
    assert abs(row["beyond_length"]) < 0.15


def test_weights_are_compared_among_the_criteria_that_can_be_measured(study):
    weights = [20, 30, 30, 20]
    criteria = [{"words": 1}, {"premises": 1, "dangling_claims": -1}, {"spelling_errors": 1}, {}]
    rubric = Rubric("", tuple(Criterion(str(n), criteria[n], weight=weights[n]) for n in range(4)))
    found = audit(study, rubric, {}).criteria
    assert found["grader_weight"].tolist() == pytest.approx([0.32, 0.32, 0.16, 0], abs=0.03)
    assert found["weighting"].tolist() == ["too much", "right", "too little", "too little"]


def test_without_a_model_the_audit_is_of_the_grader_that_training_gives(examples):
    essays, rubric = examples / "class.csv", examples / "rubrics/argument-en.toml"
    default = aes.extract_rules(essays, rubric=rubric, resamples=0).audit
    assert default.study.raw == pytest.approx(
        [scored.raw_score for scored in aes.score_essays(essays, aes.train(essays))], abs=0.3
    )
    assert default.study.grader.kind == "boosted"
    assert (default.criteria["verdict"] == "agrees").sum() >= 3


def test_a_feature_gets_its_part_of_a_builtin_criterion_that_the_rubric_does_not_name(examples):
    def audited(*columns):
        rubric = Rubric("", tuple(Criterion(name, {name: 1}) for name in columns))
        found = aes.extract_rules(examples / "class.csv", model="builtin", rubric=rubric, resamples=0).audit
        assert found.criteria["share"].sum() + found.outside["share"].sum() == pytest.approx(1)
        return found

    development = aes.Model.builtin("en").grader.criteria["development"]
    feature = development.columns[development.formula.linear.weights.argmax()]
    alone, beside = audited(feature), audited(feature, "criterion_development")
    assert alone.criteria["share"][0] > 0 and alone.criteria["direction"][0] > 0.5
    assert "development" in alone.unnamed
    assert beside.criteria["share"][0] == 0


def test_a_builtin_criterion_includes_its_features_where_the_grader_reads_them_singly(study):
    english = Study.of_grader(study.grader, study.table.assign(language="en"), study.marks)
    found = audit(english, Rubric("", (Criterion("spelling", {"criterion_conventions": 1}),)), {})
    assert found.criteria["verdict"].item() == "contradicts"
    assert found.criteria["share"].item() == pytest.approx(0.2, abs=0.04)


def test_a_grader_without_the_builtin_criteria_is_not_said_to_ignore_them(study, examples):
    english = Study.of_grader(study.grader, study.table.assign(language="en"), study.marks)
    found = audit(english, Rubric.load(examples / "rubrics/argument-en.toml"), {})
    verdicts = found.criteria.set_index("criterion")["verdict"]
    assert verdicts["Position"] == "unknown"
    assert "ignores" not in set(verdicts)
