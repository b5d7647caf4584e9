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
WRITTEN = """name = "标准"
[[criteria]]
name = "论据"
wording = "每个分论点都有贴切的事例支撑。"
more = ["premises"]
"""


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_rubric_opens_however_it_was_saved(encoding, tmp_path):
    (tmp_path / "r.toml").write_text(WRITTEN, encoding=encoding, newline="\r\n")
    expected = Criterion("论据", {"premises": 1}, "每个分论点都有贴切的事例支撑。")
    assert Rubric.load(tmp_path / "r.toml") == Rubric("标准", (expected,))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WRITTEN.replace("premises", "premisses"), "no feature 'premisses'. The nearest are premises"),
        (WRITTEN.replace("more", "mroe"), "no key 'mroe'"),
        (WRITTEN.replace('["premises"]', '"premises"'), "must be a list"),
        (WRITTEN + 'less = ["premises"]', "both more and less"),
        (WRITTEN + '[[criteria]]\nname = "论据"', "same name"),
        (WRITTEN + '[[criteria]]\nmore = ["claims"]', "needs the line"),
        (WRITTEN.replace('"论据"', "“论据”"), "line 3.*straight quotes"),
        ("", "no criteria"),
    ],
)
def test_a_faulty_rubric_names_its_fault(text, message, tmp_path):
    (tmp_path / "r.toml").write_text(text, encoding="utf-8")
    with pytest.raises(aes.AesError, match=message):
        Rubric.load(tmp_path / "r.toml")
