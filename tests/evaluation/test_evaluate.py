"""`aes evaluate` and `aes ablate` from end to end, on the example class."""

import re
from dataclasses import replace

import pandas as pd
import pytest

import aes
from aes.cli import main
from aes.core.argument import Component
from aes.evaluation.ablation import FeatureSet
from aes.evaluation.fairness import fairness
from aes.evaluation.sample import read_sample
from aes.evaluation.splits import Splitter
from aes.grading.prior import builtin_prior
from aes.languages.preparation import prepare
from aes.languages.wording import translated

SMALL = {"kind": "linear", "groups": ["length"]}
QUICK = SMALL | {"gaming": 0}


@pytest.fixture(scope="module")
def essays(examples):
    listed = list(aes.read_essays(examples / "class.csv"))
    aes.feature_table(listed)
    return listed


@pytest.fixture(scope="module")
def prompts(essays):
    return sorted({essay.prompt for essay in essays})


@pytest.fixture(scope="module")
def model(essays):
    return aes.train(essays[::2], kind="linear", prior=False)


def remarked(essays, mark, **columns):
    """`mark` and each of `columns` is a function of the essay and its true mark."""
    made = {"score": mark} | columns
    return [
        replace(essay, columns={name: str(f(essay, int(essay.columns["score"]))) for name, f in made.items()})
        for essay in essays
    ]


def read(path):
    return pd.read_csv(path, encoding="utf-8-sig", dtype={"id": str})


def test_the_command_writes_a_page_and_its_tables(examples, essays, tmp_path, capsys):
    assert (
        main(
            ["evaluate", str(examples / "class.csv"), "-o", str(tmp_path), "--by", "prompt", "--gaming", "2"]
        )
        == 0
    )
    names = "acceptance agreement by_mark checks confusion coverage disagreements fairness gaming "
    names += "handing_over length predictions raters"
    assert sorted(path.stem for path in tmp_path.glob("*.csv")) == names.split()
    assert list(read(tmp_path / "predictions.csv").id) == [essay.id for essay in essays]
    qwk = read(tmp_path / "agreement.csv").qwk[0]
    assert qwk > 0.6
    assert f"QWK {qwk:.3f}" in (tmp_path / "index.html").read_text("utf-8")
    assert f"QWK {qwk:.3f}" in capsys.readouterr().err


def test_columns_are_matched_by_name_never_by_position(examples, essays):
    shuffled = read(examples / "class.csv").iloc[::-1, ::-1].rename(columns=str.upper)
    found = aes.evaluate(aes.read_essays(shuffled), raters=["Score2"], **QUICK)
    expected = aes.evaluate(essays, **QUICK)
    pd.testing.assert_frame_equal(found.agreement, expected.agreement)
    pd.testing.assert_frame_equal(found.raters, expected.raters)


def test_zero_is_a_score_and_half_points_stay(essays):
    halves = remarked(
        essays, lambda essay, mark: "absent" if essay is essays[0] else (mark - 2) / 2 * (mark > 2)
    )
    result = aes.evaluate(halves, **QUICK)
    assert list(result.predictions.people) == [float(essay.columns["score"]) for essay in halves[1:]]
    assert {0, 0.5} <= set(result.predictions.people) & set(result.predictions.grader)
    assert list(result.left_out.id) == [essays[0].id]


def test_equal_marks_are_undefined_on_the_page(essays):
    page = aes.evaluate(remarked(essays, lambda *_: 3), **QUICK).page()
    assert page.lead.startswith("No verdict yet")
    assert page.lead.endswith("QWK is undefined: people gave every essay on a prompt the same mark.")
    assert ">undefined<" in page.html()


@pytest.mark.parametrize(
    "splitter", [Splitter(), Splitter("fold"), Splitter(cross_prompt=True), Splitter(test="fold=b")], ids=str
)
def test_no_essay_is_tested_by_a_grader_that_has_seen_its_copy(essays, prompts, splitter):
    def copy(essay, text):
        return replace(essay, id=f"{essay.id} copy", text=text, prompt=prompts[essay.prompt == prompts[0]])

    copies = [copy(essay, essay.text.replace("\n", "\r\n")) for essay in essays[:4]]
    copies += [copy(essay, essay.text.replace(" the ", " teh ", 1) + " Thank you.") for essay in essays[4:8]]
    listed = remarked(
        essays + copies, lambda _, mark: mark, fold=lambda e, _: "ab"["copy" in e.id or e.id > "020"]
    )
    _, splits = splitter.splits(read_sample(listed, "score", None, None, ["length"], None, {}))
    assert any(split.test.id.str.contains("copy").any() for split in splits)
    assert pd.concat(split.test for split in splits).id.str[:3].is_unique
    for split in splits:
        assert not set(split.train.id.str[:3]) & set(split.test.id.str[:3])


def test_a_split_column_trains_on_train_and_tests_on_test(essays):
    split = remarked(
        essays, lambda _, m: m, split=lambda e, _: ["train", "Train", "dev", "test"][int(e.id) % 4]
    )
    result = aes.evaluate(split, folds="split", **QUICK)
    assert list(result.predictions.id) == [essay.id for essay in split if essay.columns["split"] == "test"]
    assert len(result.left_out) == 6


@pytest.mark.parametrize("splitter", [{"folds": 3}, {"cross_prompt": True}], ids=str)
def test_each_prompt_is_graded_on_its_own_scale(essays, prompts, splitter):
    result = aes.evaluate(
        remarked(essays, lambda e, mark: mark * (1 + 9 * (e.prompt == prompts[1]))), **splitter, **QUICK
    )
    assert sorted(scale.maximum < 7 for scale in result.predictions.scale.unique()) == [False, True]
    assert "all prompts pooled" not in set(result.agreement.prompt)
    assert result.agreement.qwk.min() > 0.5
    assert "different scales" in result.notes[0]


def test_the_test_essays_marks_never_reach_their_grader(essays, prompts):
    def scores(mark):
        result = aes.evaluate(
            remarked(essays, mark), test=f"prompt={prompts[1]}", scale="1-6", prior=False, gaming=0
        )
        return list(result.predictions.raw_score)

    assert scores(lambda _, m: m) == scores(lambda essay, m: 7 - m if essay.prompt == prompts[1] else m)


def test_a_saved_model_is_judged_on_the_scores_that_it_gives_to_unseen_essays(essays, model):
    result = aes.evaluate(essays, model=model, gaming=0)
    assert result.left_out.to_numpy().tolist() == [
        [essay.id, "The grader was trained on it."] for essay in essays[::2]
    ]
    given = [(s.score, pytest.approx(s.raw_score), *s.range) for s in aes.score_essays(essays[1::2], model)]
    columns = ["grader", "raw_score", "likely_low", "likely_high"]
    assert list(result.predictions[columns].itertuples(index=False, name=None)) == given
    with pytest.raises(aes.AesError, match="trained on all"):
        aes.evaluate(essays[::2], model=model)


def test_marks_on_another_scale_than_the_models_must_be_declared(essays, model):
    tens = remarked(essays, lambda _, mark: 10 * mark)
    with pytest.raises(aes.AesError, match="--scale"):
        aes.evaluate(tens, model=model)
    scale = aes.Scale(10 * model.scale.minimum, 10 * model.scale.maximum)
    inside = [
        n for n, essay in enumerate(tens) if scale.minimum <= int(essay.columns["score"]) <= scale.maximum
    ]
    mapped = aes.evaluate([tens[n] for n in inside], model=model, scale=scale, gaming=0)
    assert mapped.qwk == pytest.approx(aes.evaluate([essays[n] for n in inside], model=model, gaming=0).qwk)


def test_a_prior_that_has_seen_an_essay_or_its_prompt_by_any_name_is_not_used(essays, prompts, monkeypatch):
    first, second = ([essay for essay in essays if essay.prompt == prompt] for prompt in prompts)
    model = aes.train(first, **SMALL)
    monkeypatch.setattr(aes.Model, "builtin", lambda _: model)

    def chosen(listed):
        return builtin_prior(aes.feature_table(listed), new_prompts=True)

    draft = replace(first[0], prompt=prompts[1], text=f"{first[0].text} That is my view.")
    assert chosen(second) is model.grader
    assert chosen([*second, draft]) is None
    assert chosen([replace(essay, prompt=prompts[0]) for essay in second]) is None
    renamed = aes.feature_table([replace(essay, prompt="Task 1") for essay in first])
    assert model.grader.seen_prompts(renamed).all()


def test_ablation_gives_nearly_the_marks_of_evaluate_without_a_prior(essays):
    sets = [FeatureSet("length", ("length",)), FeatureSet("more", ("length", "content"), "length")]
    ablation = aes.ablate(essays, sets=sets, folds=3)
    for one in sets:
        alone = aes.evaluate(essays, folds=3, groups=list(one.groups), prior=False, gaming=0)
        apart = (ablation.predictions[one.name] - alone.predictions.grader).abs()
        assert apart.max() <= 1
        assert apart.mean() < 0.25


def test_neither_a_group_that_is_left_out_nor_a_test_mark_reaches_an_ablations_grader(essays):
    def marks(secret, mark=lambda _, mark: mark):
        listed = remarked(
            essays, mark, secret=secret, split=lambda e, _: ["train", "test"][int(e.id) % 3 == 0]
        )
        options = {"groups": ["length", "quality"], "own_features": {"own": ["secret"]}, "scale": "1-6"}
        return aes.ablate(listed, folds="split", **options).predictions

    telling, noise = marks(lambda _, mark: mark), marks(lambda essay, _: int(essay.id) * 7 % 5)
    assert list(telling["all − own"]) == list(noise["all − own"])
    assert list(telling["own alone"]) != list(noise["own alone"])
    flipped = marks(lambda _, mark: mark, lambda essay, mark: mark if int(essay.id) % 3 else 7 - mark)
    pd.testing.assert_frame_equal(flipped.drop(columns="people"), telling.drop(columns="people"))


def test_the_verdict_comes_first_and_says_what_to_supply(essays):
    result = aes.evaluate(remarked(essays, lambda _, mark: mark), **QUICK)
    unchecked = result.checks.query("verdict == 'not checked'").set_index("name").reason
    assert list(unchecked.index) == ["degradation", "fairness", "gaming"]
    assert [
        "--raters" in unchecked.iloc[0],
        "--by" in unchecked.iloc[1],
        "--gaming" in unchecked.iloc[2],
    ] == [True] * 3

    passing = replace(
        result, acceptance=result.acceptance.assign(verdict="met"), length=result.length.assign(gain=0.1)
    )
    assert (passing.verdict, passing.page().lead[:14]) == ("not checked", "No verdict yet")
    learners = pd.Series(["yes", "no"] * 12)
    harsh = result.predictions.assign(grader=result.predictions.people - (learners == "yes"))
    unfair = replace(passing, fairness=fairness(harsh, {"learner": learners}))
    assert unfair.verdict == "NOT met"
    assert unfair.page().lead.startswith("The grader fails 1 of the 6 checks: fairness.")
    assert "harsher on “yes” in learner" in unfair.checks.set_index("name").reason["fairness"]


def test_a_disagreement_opens_the_essay_with_the_score_of_the_fold_that_held_it_out(essays, tmp_path):
    best = max(essays, key=lambda essay: int(essay.columns["score"]))
    result = aes.evaluate(remarked(essays, lambda essay, mark: 1 if essay is best else mark), **QUICK)
    assert result.disagreements.id.iloc[0] == best.id
    assert [scored.raw_score for scored in result.explained] == pytest.approx(
        list(result.disagreements.raw_score)
    )
    index = result.page().write(tmp_path).read_text("utf-8")
    link = re.search(f'href="([^"]+)">{best.id}<', index)[1]
    assert "People gave this essay 1." in (tmp_path / link).read_text("utf-8")


def test_a_grader_that_only_counts_is_caught_by_empty_talk(essays):
    words = {"size": lambda essay, _: len(essay.text)}
    result = aes.evaluate(essays, kind="linear", groups=[], own_features=words, gaming=2)
    changes = result.gaming.set_index("change")
    assert set(changes.essays) <= {1, 2}
    assert changes.verdict["empty_talk"] == changes.verdict["errors_put_in"] == "NOT met"
    assert changes.flagged["pasted_twice"] == 1
    assert "empty talk" in result.checks.set_index("name").reason["gaming"]


def test_labelled_arguments_are_used_in_place_of_the_miners(essays):
    def with_claims(essay):
        sentences = prepare(essay.text, "en").sentences[: int(essay.columns["score"])]
        claims = tuple(Component(sentence.start, sentence.end, "claim") for sentence in sentences)
        return replace(essay, argument=aes.Argument(components=claims))

    bare = remarked(essays, lambda essay, _: int(essay.id) * 7 % 3)
    sets = [FeatureSet("labels", ("labels",))]
    mined, given = (aes.ablate(listed, sets=sets, folds=3) for listed in (bare, map(with_claims, bare)))
    assert mined.table.qwk[0] < 0.6 < 0.8 < given.table.qwk[0]
    assert "24 essays came with their arguments" in given.page().html()


def test_the_ablate_command_states_what_arguments_add(examples, essays, tmp_path):
    words = ["ablate", str(examples / "class.csv"), "-o", str(tmp_path), "--cross-prompt"]
    assert main([*words, "--groups", "length,support", "--grader", "linear"]) == 0
    table = read(tmp_path / "ablation.csv").set_index("features")
    assert table.difference["all"] == pytest.approx(table.qwk["all"] - table.qwk["baseline"], abs=1e-5)
    page = (tmp_path / "index.html").read_text("utf-8")
    assert f"a difference of {table.difference['all']:+z.3f}" in page
    assert "On these 24 essays" in page
    assert "“Support for claims”" in page
    assert (tmp_path / "without.pdf").read_bytes().startswith(b"%PDF")
    assert ">Support for claims</text>" in (tmp_path / "without.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"folds": 1}, "at least 2 folds"),
        ({"folds": "fold"}, "no column 'fold'. Choose from: .*score2"),
        ({"by": ["gender"]}, "no column 'gender'"),
        ({"folds": 3, "cross_prompt": True}, "Choose one"),
        ({"test": "prompt"}, "COLUMN=VALUE"),
        ({"test": "score=9"}, "no score '9'"),
        ({"scale": {"essay 9": "1-6"}}, "no prompt 'essay 9'"),
        ({"model": "builtin", "groups": ["length"]}, "judged as it is"),
    ],
)
def test_a_wrong_call_is_refused_before_any_mining(essays, empty_cache, call, message):
    with pytest.raises(aes.AesError, match=message) as refusal:
        aes.evaluate(essays, **call)
    assert translated(refusal.value, "zh") != str(refusal.value)
    assert not empty_cache.exists()


def test_test_essays_are_picked_as_where_picks_rows(essays):
    years = [replace(e, columns={**e.columns, "Exam Year": str(2024 + n % 3)}) for n, e in enumerate(essays)]
    for condition in ("exam year=2025,2026.0", "EXAM_YEAR!=2024"):
        tested = aes.evaluate(years, test=condition, **QUICK).predictions["id"]
        assert list(tested) == [essay.id for n, essay in enumerate(essays) if n % 3]
    with pytest.raises(aes.AesError, match=r"no exam_year '2023'.*2024, 2025, 2026"):
        aes.evaluate(years, test="exam year=2025,2023", **QUICK)
