import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import aes
from aes.cli import main
from aes.features.catalogue import CATALOGUE
from aes.grading.forest import Tree
from aes.grading.grader import Grader
from aes.grading.scale import Scale
from aes.rules import reliability
from aes.rules.extraction import measure
from aes.rules.rule import RuleTree
from aes.rules.study import Study

SCALE = Scale.of_grades(["D", "C", "B", "<A>"])
# How a reader takes each language's wording: "more than", "at most", "yes", and the grade.
READING = {
    "en": (r"more than (-?[\d.]+)", r"at most (-?[\d.]+)", "is yes", r"the grade is (.+)\.$"),
    "zh": (r"大于 (-?[\d.]+)", r"不超过 (-?[\d.]+)", "为是", r"评为 (.+)。$"),
}


def marked(count, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "words": random.integers(100, 700, count),
            "premises_per_sentence": random.random(count) / 3,
            "type_fact": random.integers(0, 5, count),
            "has_closing_signal": random.integers(0, 2, count),
            "hedges": random.normal(-1e-3, 1e-4, count),
        },
        dtype=float,
    )
    quality = ((table - table.mean()) / table.std()) @ [2, 1, 1, 1, 1] + random.normal(0, 0.5, count)
    ids = [f"{seed}-{number}" for number in range(count)]
    return table.assign(id=ids, digest=ids, language="en"), np.digitize(quality, [-2, 0, 2]) + 1.0


def read(folder, name):
    return pd.read_csv(folder / f"{name}.csv", dtype={"grade": str})


def meets(text, table, language):
    """Apply a printed rule, knowing nothing but its words."""
    above, at_most, yes, _ = READING[language]
    names = {re.sub("[“”]", "", f.describe(language)): name for name, f in CATALOGUE.items()}
    met = np.ones(len(table), bool)
    for description, claim in re.findall("“(.+?)”([^“]+)", text):
        values = table[names[re.sub("[‘’]", "", description)]]
        low, high = re.search(above, claim), re.search(at_most, claim)
        met &= values > float(low[1]) if low else True
        met &= values <= float(high[1]) if high else True
        met &= True if low or high else values == (yes in claim)
    return met


@pytest.fixture(scope="module")
def found():
    return measure(Study.of_marks(Grader(scale=SCALE), *marked(1500)), resamples=5)


@pytest.mark.parametrize("language", READING)
def test_the_printed_rules_are_the_tree_even_at_its_thresholds(found, language, tmp_path):
    aes.write_rules(found, tmp_path / "out", language)
    grader = found.study.grader
    columns, tree = list(grader.typical), grader.tree
    fresh = marked(150, seed=1)[0][columns]
    edges = [
        fresh.assign(**{columns[feature]: value})
        for feature, threshold in zip(
            tree.feature[tree.left >= 0], tree.threshold[tree.left >= 0], strict=True
        )
        for value in (threshold, np.nextafter(threshold, np.inf))
        if columns[feature] != "has_closing_signal"
    ]
    table = pd.concat([fresh, *edges], ignore_index=True)

    texts = read(tmp_path / "out", "rules")["text"]
    met = np.array([meets(text, table, language) for text in texts])
    grades = np.array([SCALE.parse(re.search(READING[language][3], text)[1]) for text in texts])
    assert len(texts) > 10 and any(READING[language][2] in text for text in texts)
    assert (met.sum(axis=0) == 1).all()
    assert (grades[met.argmax(axis=0)] == grader.predict(table)).all()


def test_the_queries_give_the_essays_their_rules_and_the_figures_follow(found, tmp_path):
    aes.write_rules(found, tmp_path / "out")
    essays, rules = read(tmp_path / "out", "essays"), read(tmp_path / "out", "rules")
    for rule, query in zip(rules.itertuples(), read(tmp_path / "out", "queries")["query"], strict=True):
        met = essays.query(query)
        learned, checked = met[~met["held_out"]]["mark"], met[met["held_out"]]["mark"]
        assert list(met.index) == list(essays.index[essays["rule"] == rule.rule])
        assert (rule.support, rule.held_out) == (len(learned), len(checked))
        assert rule.gini == pytest.approx(1 - (learned.value_counts(normalize=True) ** 2).sum(), abs=1e-6)
        assert rule.precision == pytest.approx((checked == rule.grade).mean(), abs=1e-6)


def test_conditions_on_one_feature_are_merged():
    arrays = [1, -1, 3, -1, 5, -1, -1], [2, -1, 4, -1, 6, -1, -1], [0] * 7, [2, 0, 4.5, 0, 9, 0, 0]
    tree = Tree(*map(np.array, arrays), np.zeros(7), np.ones(7, int))
    assert [rule.query for rule in RuleTree(tree, ["claims"], tree.value).rules] == [
        "claims <= 2",
        "2 < claims <= 4.5",
        "4.5 < claims <= 9",
        "claims > 9",
    ]


def test_rules_for_noise_look_pure_but_neither_hold_nor_recur():
    table, _ = marked(400)
    noise = np.random.default_rng(5).integers(1, 3, len(table)).astype(float)
    chance = measure(Study.of_marks(Grader(), table, noise), resamples=20)
    real = measure(Study.of_marks(Grader(), table, (table["words"] > 400).to_numpy() + 1.0), resamples=20)
    assert chance.rules["gini"].min() < 0.3
    assert chance.agreement["exact"].item() < 0.62
    assert chance.rules["recurrence"].median() < 0.5
    assert len(real.rules) == 2
    assert (real.rules[["precision", "recurrence", "same_features"]] > 0.95).all(axis=None)


def test_only_a_rule_that_was_right_often_is_listed_as_reliable():
    tree = Tree(*map(np.array, ([1, -1, -1], [2, -1, -1], [0] * 3, [0.0] * 3, [1.0] * 3, [9] * 3)))
    design, truth = pd.DataFrame({"claims": [0] + [1] * 20}), np.array([1.0] * 19 + [2.0] * 2)
    every = np.ones(21, bool)
    rules = reliability.rule_table(RuleTree(tree, ["claims"], tree.value), design, truth, every, every)
    assert rules["verdict"].tolist() == ["uncertain", "reliable"]
    assert reliability.best_rules(rules)["precision"].tolist() == [0.9]
    wrong = reliability.rule_table(RuleTree(tree, ["claims"], tree.value + 1), design, truth, every, every)
    assert wrong["verdict"].tolist() == ["uncertain", "unreliable"]
    assert reliability.best_rules(wrong).empty
    near = reliability.rule_table(RuleTree(tree, ["claims"], tree.value + 1), design, truth, every, every, 1)
    assert near["right"].tolist() == [1, 20]


def test_each_group_has_a_tree_of_its_own_features(found):
    assert set(found.group_trees) == {"length", "labels", "types", "cohesion", "lexical"}
    for group, tree in found.group_trees.items():
        assert {CATALOGUE[c.feature].group for rule in tree.rules for c in rule.conditions} == {group}
    assert found.group_agreement["group"].iloc[0] == "length"


def test_a_surrogate_is_held_to_the_grader_on_essays_it_did_not_learn_from():
    grader = Grader("boosted", scale=SCALE).fit(*marked(300)).fitted_
    table, _ = marked(800, seed=2)
    found = measure(Study.of_grader(grader, table, np.full(len(table), np.nan), 0), resamples=0)
    held = table[found.study.held_out]
    assert found.study.tree.tree.essays[0] + len(held) == len(table)
    assert found.agreement["with"].tolist() == ["grader"]
    fidelity = (found.study.tree.predict(held) == grader.predict(held)).mean()
    assert found.agreement["exact"].item() == pytest.approx(fidelity)
    assert 0.5 < fidelity < 1
    assert len(found.rules) <= 12
    assert set(found.rules["grade"]) == set(grader.predict(table))


def test_a_saved_tree_is_not_checked_on_its_own_training_essays(tmp_path):
    (table, marks), (others, other_marks) = marked(200), marked(40, seed=3)
    grader = Grader("tree", scale=SCALE).fit(table, marks).fitted_
    same = measure(Study.of_grader(grader, table, marks, 0), resamples=0)
    assert same.rules["precision"].isna().all()
    assert "precision is unknown" in aes.write_rules(same, tmp_path / "out").lead
    both = pd.concat([table, others], ignore_index=True)
    mixed = measure(Study.of_grader(grader, both, np.r_[marks, other_marks], 0), resamples=0)
    assert mixed.rules["held_out"].sum() == 40
    assert (mixed.study.tree.predict(both) == grader.predict(both)).all()


def test_copies_of_an_essay_are_never_on_both_sides():
    table, marks = marked(40)
    study = Study.of_marks(Grader(), pd.concat([table, table], ignore_index=True), np.r_[marks, marks])
    assert (study.held_out[:40] == study.held_out[40:]).all()


def test_the_drawing_is_svg_text_with_a_line_for_each_rule(found, tmp_path):
    aes.write_rules(found, tmp_path / "out", "zh")
    texts = [element.text or "" for element in ElementTree.parse(tmp_path / "out/tree.svg").iter()]
    assert sum(text.startswith("规则 ") for text in texts) == len(found.rules)
    assert "→ 评为 <A>" in texts
    assert "<A>" not in (tmp_path / "out/index.html").read_text(encoding="utf-8")


def test_the_command_fits_a_tree_and_takes_a_rubric(examples, tmp_path):
    words = [
        "rules",
        examples / "class.csv",
        "--rubric",
        examples / "rubrics/argument-en.toml",
        "-o",
        tmp_path / "o",
    ]
    assert main([*map(str, words), "--resamples", "3", "--workers", "1"]) == 0
    assert read(tmp_path / "o", "rules")["support"].sum() == 18
    assert len(read(tmp_path / "o", "criteria")) == 7
    assert "From class.csv: 24 essays" in (tmp_path / "o/index.html").read_text(encoding="utf-8")
    assert "too few" in (tmp_path / "o/index.html").read_text(encoding="utf-8")


def test_a_builtin_grader_needs_no_marks_and_skips_other_languages(example_essays, examples, tmp_path):
    found = aes.extract_rules(
        example_essays,
        model=aes.Model.builtin("zh"),
        rubric=examples / "rubrics/argument-zh.toml",
        resamples=2,
    )
    assert set(found.study.table["language"]) == {"zh"}
    assert "内置中文评分器" in aes.write_rules(found, tmp_path / "out").lead
    assert found.audit.criteria["share"].sum() + found.audit.outside["share"].sum() == pytest.approx(1)


def test_wrong_calls_are_refused(examples):
    essays = list(aes.read_essays(examples / "class.csv"))
    with pytest.raises(aes.AesError, match="Too few essays"):
        aes.extract_rules(essays[:4])
    with pytest.raises(aes.AesError, match=r"no marks.*--builtin"):
        aes.extract_rules(essays, column="grade given")
    with pytest.raises(aes.AesError, match="its own scale, groups and miner"):
        aes.extract_rules(essays, model="anywhere", groups=["length"])
