"""aes score, aes mine and aes features, as users run them."""

import json
import shutil
from dataclasses import replace

import pandas as pd
import pytest

import aes
from aes.cli import main
from aes.features.catalogue import names
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.pipeline.table import essay_features


def run(*words):
    return main(list(map(str, words)))


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig").set_index(
        "id", drop=False
    )


@pytest.fixture
def folder(examples, tmp_path):
    """An essay in each language, and a blank one."""
    (folder := tmp_path / "essays").mkdir()
    for name in ("en-01.txt", "zh-01.txt"):
        shutil.copy(examples / "essays" / name, folder)
    (folder / "007.txt").write_text("\n")
    return folder


def test_a_mixed_folder_gets_a_row_for_each_essay_and_a_summary(folder, tmp_path, capsys):
    assert run("score", folder, "-o", tmp_path / "scores.csv") == 0
    rows, printed = read(tmp_path / "scores.csv"), capsys.readouterr()
    assert list(rows.columns[:5]) == ["id", "score", "raw_score", "status", "flags"]
    assert list(rows.status.items()) == [("007", "blank"), ("en-01", "scored"), ("zh-01", "scored")]
    assert rows.score["007"] == rows.raw_score["007"] == ""
    assert not printed.out
    assert "3/3" in printed.err
    assert "Scored 2 of 3 essays" in printed.err
    for language in ("en", "zh"):
        model, row = Model.builtin(language), rows.loc[f"{language}-01"]
        assert (row.scale, row.grader_hash, row.criterion) == (str(model.scale), model.hash, model.column)
        assert str(model.agreement[model.column]) in printed.err


def test_an_unreadable_file_gives_status_1_and_the_rest_is_written(folder, capsys):
    (folder / "broken.docx").write_text("no zip")
    assert run("score", folder) == 1
    printed = capsys.readouterr()
    assert [line.split(",")[3] for line in printed.out.splitlines()[1:]] == [
        *("blank", "unreadable", "scored", "scored")
    ]
    assert "broken" in printed.err


@pytest.mark.parametrize(
    "option", ["-o=scores.doc", "--model=nowhere", "--overrides=nowhere.csv", "--workers=0"]
)
def test_a_wrong_call_gives_status_2_before_any_work(folder, empty_cache, monkeypatch, option):
    monkeypatch.chdir(folder.parent)
    assert run("score", folder, option) == 2
    assert list(folder.parent.iterdir()) == [folder]


@pytest.mark.parametrize("command", ["score", "mine", "features"])
def test_an_input_is_never_overwritten(tmp_path, command):
    (table := tmp_path / "essays.jsonl").write_text(line := '{"id": "1", "text": "It is what we think."}\n')
    assert run(command, table, "-o", table) == 2
    assert table.read_text() == line


def test_near_copies_are_flagged_in_both_directions(example_essays):
    first, other = example_essays[:2]
    copy = replace(first, id="copy", text=first.text.replace(" and ", " plus ", 3))
    rows = aes.score([first, other, copy])
    assert ["near_copy" in flags.split() for flags in rows["flags"]] == [True, False, True]
    assert list(rows.near_copy_of) == ["copy", "", first.id]


def test_overrides_keep_both_marks_and_the_table_may_lie_in_the_report(folder, tmp_path, caplog):
    (sheet := tmp_path / "overrides.csv").write_text("id,score,note\nen-01,1,Plagiarised\nnobody,2,\n")
    report = tmp_path / "report"
    for _ in range(2):
        assert (
            run("score", folder, "--overrides", sheet, "--report", report, "-o", report / "scores.csv") == 0
        )
    rows = read(report / "scores.csv")
    assert (rows.score["en-01"], rows.note["en-01"]) == ("1", "Plagiarised")
    assert rows.machine_score["en-01"] not in ("", "1")
    assert rows.machine_score["zh-01"] == rows.score["zh-01"]
    assert (report / "index.html").exists()
    assert "nobody" in caplog.text


def test_a_list_of_sources_is_shown_as_set_aside_in_the_report(example_essays, tmp_path):
    essay = example_essays[0]
    sources = "Works Cited\n\nLee, Ann. Sleep and School. Oxford, 2019.\n\nOkoro, Ben. Mornings. Lagos, 2021."
    aes.score([replace(essay, text=f"{essay.text}\n\n{sources}")], report=tmp_path / "report")
    (page,) = (tmp_path / "report" / "essays").glob("*.html")
    assert "sign-off or sources" in page.read_text("utf-8")


def test_each_score_column_of_a_model_is_written_on_its_own_scale(example_essays):
    builtin = Model.builtin("en")
    letters = builtin.grader.rescaled(Scale.of_grades("CBA"))
    model = Model("two", {"score": builtin.grader, "language": letters}, builtin.miner)
    rows = aes.score([aes.Essay("empty", ""), *example_essays[:7]], model)
    assert list(rows.status) == ["blank", *["scored"] * 6, "unsupported_language"]
    assert set(rows.language[1:7]) == {"en"}
    grades = list(rows.dropna(subset="raw_score").sort_values("raw_score").score_language)
    assert grades == sorted(grades, reverse=True)
    assert {"C"} < set(grades) <= set("ABC")


def test_explanations_add_up_to_the_raw_score(example_scores):
    for scored in example_scores:
        why = scored.explanation
        assert why.base + sum(why.contributions.values()) + why.screening == pytest.approx(scored.raw_score)


def test_mining_covers_the_heading_and_repeated_text(tmp_path):
    body = "Schools should start later, because tired children cannot learn. My brother sleeps in class."
    (essay := tmp_path / "essay.txt").write_text(text := f"Sleep\n\n{body}\n\n{body}")
    assert run("mine", essay, "-o", tmp_path / "arguments.jsonl") == 0
    record = json.loads((tmp_path / "arguments.jsonl").read_text())
    assert (record["text"], record["language"], len(record["sentences"])) == (text, "en", 5)
    assert record["components"][0].items() >= {"start": 0, "end": 5, "type": "other"}.items()
    assert record["components"][-1]["end"] == len(text)


def test_mined_arguments_score_as_the_essays_do(folder, tmp_path):
    assert run("mine", folder, "-o", tmp_path / "arguments.jsonl") == 0
    assert aes.score(tmp_path / "arguments.jsonl").raw_score.equals(aes.score(folder).raw_score)


def test_a_brat_folder_gives_the_same_structure_back(folder, tmp_path):
    assert run("mine", folder, "-o", tmp_path / "brat") == 0
    mined, given = (list(aes.read_essays(path)) for path in (folder, tmp_path / "brat"))
    assert all(essay.argument for essay in given)
    one, other = (aes.feature_table(essays)[names(["types", "relations"])] for essays in (mined[1:], given))
    assert one.equals(other)


def test_an_essay_that_was_not_mined_is_never_graded_as_having_no_argument(example_essays, tmp_path):
    aes.write_arguments(example_essays[6:7], tmp_path / "out.jsonl", miner=Model.builtin("en").miner)
    assert aes.score(tmp_path / "out.jsonl").status[0] != "scored"


def test_features_are_written_by_name(folder, tmp_path):
    assert run("features", folder, "-o", tmp_path / "all.csv") == 0
    rows = read(tmp_path / "all.csv")
    assert list(rows.columns) == ["id", "language", "status", "reason", *names()]
    assert rows.loc["007", names()].eq("").all()
    fitted = Model.builtin("en").grader.content
    assert fitted
    assert rows.loc["en-01", [*essay_features(), *fitted]].ne("").all()
    assert run("features", folder, "-o", tmp_path / "some.csv", "--groups", "support") == 0
    assert read(tmp_path / "some.csv").equals(
        rows[["id", "language", "status", "reason", *names(["support"])]]
    )


def test_rows_of_a_mixed_batch_may_have_different_traits(example_essays, monkeypatch, tmp_path):
    models = {code: Model.builtin(code) for code in ("en", "zh")}
    for code, trait in ("en", "grammar"), ("zh", "language_use"):
        graders = {"score": models[code].grader, trait: models[code].grader}
        models[code] = replace(models[code], graders=graders, agreement={})
    monkeypatch.setattr(Model, "builtin", models.get)
    aes.write_scores([example_essays[0], example_essays[-1]], tmp_path / "scores.csv")
    rows = read(tmp_path / "scores.csv")
    assert list(rows.score_grammar) == [rows.score.iloc[0], ""]
    assert list(rows.score_language_use) == ["", rows.score.iloc[1]]


@pytest.mark.parametrize("command", ["score", "features"])
def test_tables_carry_name_and_class(tmp_path, command):
    (table := tmp_path / "essays.csv").write_text("id,姓名,Form,text\n1,Ann Lee,9B,\n", "utf-8")
    assert run(command, table, "--model", "builtin", "-o", tmp_path / "out.csv") == 0
    assert list(read(tmp_path / "out.csv").loc["1", ["name", "class"]]) == ["Ann Lee", "9B"]


@pytest.mark.parametrize("mark", ["absent", "0", "4.5"])
def test_the_report_shows_a_mark_that_the_machine_cannot_give(folder, tmp_path, mark):
    (sheet := tmp_path / "sheet.csv").write_text(f"id,score\nen-01,{mark}\n")
    assert run("score", folder, "--overrides", sheet, "--report", tmp_path / "report") == 0
    assert f"✎ {mark}" in (tmp_path / "report" / "index.html").read_text("utf-8")
