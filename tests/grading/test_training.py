import json
import re
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import aes
from aes import AesError, Essay, Model
from aes.cli import main
from aes.core.argument import Argument, Component
from aes.grading import KINDS
from aes.grading.model import BUILTIN
from aes.grading.prior import builtin_prior
from aes.languages import LANGUAGES


@pytest.fixture(scope="module")
def essays(session_cache, examples):
    return list(aes.read_essays(examples / "class.csv"))


@pytest.fixture(scope="module")
def table(essays):
    return aes.feature_table(essays)


@pytest.fixture(scope="module")
def model(essays):
    return aes.train(essays, traits=["score2"])


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    model.save(folder := tmp_path_factory.mktemp("models") / "class")
    return folder


def remarked(essays, marks):
    return [replace(essay, columns={"score": mark}) for essay, mark in zip(essays, marks, strict=False)]


def test_it_builds_on_the_built_in_grader_and_reports_its_own_agreement(model):
    assert model.grader.prior is Model.builtin("en").grader
    assert list(model.graders) == ["score", "score2"]
    assert model.agreement["score"].essays == 24
    assert model.agreement["score"].qwk > 0.5
    assert "Too few essays: 24" in model.describe()


def test_its_agreement_is_measured_on_held_out_essays(essays):
    model = aes.train(remarked(essays, "166111616661611616116616"))
    assert model.agreement["score"].qwk < 0.45
    assert "below the usual bar" in model.describe()


@pytest.mark.slow
def test_a_new_process_gives_the_scores_of_the_model_before_saving(model, saved, essays, examples, run_aes):
    before = aes.score(essays, model)
    result = run_aes(
        "score", examples / "class.csv", "--model", saved, "-o", output := saved.parent / "s.csv"
    )
    assert result.returncode == 0, result.stderr
    after = pd.read_csv(output, dtype={"grader_hash": str})
    assert after["raw_score"].tolist() == pytest.approx(before["raw_score"].tolist(), abs=1e-12)
    assert set(after["grader_hash"]) == {model.hash}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_the_same_after_saving(kind, essays, table, tmp_path):
    trained = aes.train(essays[:6], kind=kind, prior=False)
    trained.save(tmp_path / "model")
    before, after = trained.grader, Model.load(tmp_path / "model").grader
    assert after.predict_raw(table).tolist() == before.predict_raw(table).tolist()
    assert after.predict_range(table).tolist() == before.predict_range(table).tolist()
    assert after.explain(table).equals(before.explain(table))


def test_a_saved_model_holds_its_miner_and_prior_but_no_text(saved, essays):
    loaded = Model.load(saved)
    assert loaded.miner.folder.parent == saved
    assert loaded.grader.prior.provenance.size == Model.builtin("en").grader.provenance.size
    own = [path for path in saved.glob("[!.]*") if path.is_file()]
    assert {path.suffix for path in own} == {".json", ".safetensors", ".txt"}
    stored = b"".join(path.read_bytes() for path in own).lower()
    assert "uniform" in essays[0].text
    assert b"uniform" not in stored


@pytest.mark.parametrize("name", ["model.json", "grader-1.txt", "prior.safetensors", "miner/miner.json"])
@pytest.mark.parametrize("harm", [lambda data: data[:-9], lambda data: re.sub(rb"7", b"8", data), None])
def test_damage_is_a_clear_error(saved, tmp_path, name, harm):
    path = shutil.copytree(saved, tmp_path / "copy") / name
    path.write_bytes(harm(path.read_bytes())) if harm else path.unlink()
    with pytest.raises(AesError, match=name):
        Model.load(tmp_path / "copy")


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "model.json").write_text(json.dumps({"format": 3}))
    with pytest.raises(AesError, match=r"format 3.*Upgrade"):
        Model.load(tmp_path)


def test_a_failed_save_leaves_the_earlier_model(model, tmp_path, monkeypatch):
    model.save(tmp_path / "model")

    def full_disk(folder, *_):
        (folder / "model.json").write_text("{")
        raise OSError("No space left on device")

    monkeypatch.setattr("aes.grading.manifest.write", full_disk)
    with pytest.raises(OSError, match="No space"):
        replace(model, name="later").save(tmp_path / "model")
    assert Model.load(tmp_path / "model").hash == model.hash != replace(model, name="later").hash


def test_the_command_trains_on_a_folder_with_a_sheet_of_grades(examples, tmp_path, capsys):
    essays = shutil.copytree(examples / "essays", tmp_path / "essays", ignore=shutil.ignore_patterns("en-*"))
    grades = ["一类", "二类", "三类", "四类", "一类", "四类"]
    rows = "".join(f"zh-0{number},{grade}\n" for number, grade in enumerate(grades, 1))
    (sheet := tmp_path / "marks.csv").write_text(f"id,等级\n{rows}", encoding="utf-8")
    words = ["train", essays, "--scores", sheet, "--score-column", "等级", "--no-prior", "-o", tmp_path / "m"]
    assert main(list(map(str, words))) == 0
    assert "四类 < 三类 < 二类 < 一类" in capsys.readouterr().err
    assert Model.load(tmp_path / "m").grader.prior is None
    assert set(aes.score(essays, tmp_path / "m")["score"]) <= set(grades)


def test_essays_that_cannot_be_used_are_listed_and_zero_is_a_mark(essays, example_essays, caplog):
    chinese = next(essay for essay in example_essays if essay.id.startswith("zh"))
    given = remarked([*essays[:7], Essay("empty", ""), chinese], ["absent", *"01234", "4", "3", "3"])
    table, marks, scale = aes.marked_table(given)
    assert (table.index.tolist(), marks.tolist(), str(scale)) == (
        [1, 2, 3, 4, 5, 6],
        [0, 1, 2, 3, 4, 4],
        "0 to 4",
    )
    for essay_id in ("001", "empty", chinese.id):
        assert f"Left out {essay_id}: " in caplog.text


def test_what_cannot_be_learned_is_refused(essays, example_essays):
    two_scales = [
        Essay(str(n), "", prompt="AB"[n % 2], columns={"score": str((n % 7) * (1 + n % 2))})
        for n in range(24)
    ]
    cases = {
        "Too few essays: 4": essays[:4],
        "Too few essays: 2": essays[:2] * 5,
        "same mark": remarked(essays, "333333"),
        "one language": remarked(example_essays, "123456" * 2),
        "different scales": two_scales,
        "have no marks": [Essay("1", "Text.", columns={"id": "1"})],
    }
    for cause, given in cases.items():
        with pytest.raises(AesError, match=cause):
            aes.train(given)
    with pytest.raises(AesError, match=r"Choose from: .*score2"):
        aes.train(essays, traits=["logic"])
    with pytest.raises(AesError, match=r"Essay \d+: The mark '4' is not on the scale 1 to 3"):
        aes.train(essays, scale="1-3")


def test_the_prior_is_off_where_it_would_leak(model, table, monkeypatch):
    assert builtin_prior(table, new_prompts=True) is not None
    assert builtin_prior(table, groups=["length"]) is None
    monkeypatch.setattr(Model, "builtin", lambda language: model)
    assert builtin_prior(table) is None
    others = table.assign(signature="", digest=table["id"])
    assert builtin_prior(others) is model.grader
    assert builtin_prior(others, new_prompts=True) is None


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_built_in_grader_was_fitted_on_the_shipped_miner_and_ranks_the_examples(language, examples):
    model = Model.builtin(language)
    assert json.loads((BUILTIN / language / "model.json").read_bytes())["miner"] == model.miner.fingerprint
    assert "prompt" not in model.groups
    essays = aes.read_essays(examples / "essays", scores=examples / "marks.csv")
    table, marks, _ = aes.marked_table([essay for essay in essays if essay.id.startswith(language)])
    assert pd.Series(model.grader.predict_raw(table)).corr(pd.Series(marks), "spearman") > 0.7


def test_a_grader_reads_only_the_labels_that_it_learned_from(examples, essays, tmp_path):
    labelled = list(aes.read_essays(examples / "brat"))
    bare = [replace(essay, argument=None) for essay in labelled]
    scores = aes.score(labelled, report=tmp_path / "report")
    assert list(scores["raw_score"]) == list(aes.score(bare)["raw_score"])
    assert "The program names each part" in min(tmp_path.glob("report/*/*.html")).read_text("utf-8")

    opening = Argument(components=(Component(0, 10, "MajorClaim"),))
    corpus = [replace(essay, argument=opening) for essay in essays]
    aes.train(corpus, groups=["length", "support"]).save(tmp_path / "model")
    kept, refused = aes.score_essays([corpus[0], essays[0]], tmp_path / "model")
    assert kept.analysis.argument == opening
    assert kept.score == 4
    assert refused.score is None
    assert "aes miner train" in refused.analysis.reason
    for command in (aes.train, aes.evaluate, aes.ablate, aes.extract_rules):
        with pytest.raises(AesError, match="the 1 without labels, such as 001"):
            command([essays[0], *corpus[1:]], groups=["length", "support"])


def test_drafts_count_once_in_every_figure(essays):
    random = remarked(essays, "166111616661611616116616")
    drafts = [replace(e, id=f"{e.id} draft", text=e.text.replace(" the ", " teh ", 2)) for e in random]
    both, quick = random + drafts, {"groups": ["length", "content"]}
    agreement = aes.train(both, kind="linear", **quick).agreement["score"]
    assert (agreement.essays, agreement.qwk < 0.45) == (24, True)
    assert aes.evaluate(both, kind="linear", folds=2, gaming=0, **quick).agreement["essays"][0] == 24
    assert (
        len(aes.marked_table(both).marks)
        == len(aes.extract_rules(both, resamples=0, **quick).study.table)
        == 24
    )


@pytest.mark.parametrize(("marks", "typed"), [("1 2 3 4 5", "9"), ("45 58 64 71 88", "7")])
def test_a_mistyped_mark_is_named_unless_the_stated_scale_holds_it(essays, marks, typed, caplog):
    given = remarked(essays, [typed, *marks.split() * 5])
    for command in (aes.train, aes.evaluate, aes.ablate, aes.extract_rules, aes.compare):
        with pytest.raises(AesError, match=f"essay 001: The marks '{typed}' .*--scale"):
            command(given)
    assert aes.marked_table(given, scale="0-100").marks[0] == int(typed)
    assert f"001 ({typed})" in caplog.text


@pytest.mark.parametrize("scale", [None, "0-60"])
def test_only_a_stated_top_is_called_full_marks(essays, scale, tmp_path):
    model = aes.train(remarked(essays, ["38", "45", "51"] * 8), scale=scale, groups=["length"])
    aes.score(essays[:1], model, report=tmp_path / "report", report_language="zh")
    pages = "".join(path.read_text("utf-8") for path in tmp_path.rglob("*.html"))
    assert set(re.findall(r"满分 (\d+)", pages)) == ({"60"} if scale else set())
    assert "作文太少" in pages


def test_a_saved_model_describes_itself_in_either_language(saved):
    model = Model.load(saved)
    assert "24 essays by 5-fold cross-validation" in model.describe()
    assert "24 篇作文，5 折交叉验证" in model.describe("zh")
    assert "须遵守内置评分器的使用条款" in model.describe("zh")
