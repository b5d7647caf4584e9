from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import aes
from aes.cli import main
from aes.comparison import groups, statistics
from aes.comparison.cooccurrence import count_pairs, networks, type_shares
from aes.core.argument import Argument, Component, Relation


def argument(*links):
    """A sentence of 50 characters for each component. `links` are (source, target, types…)."""
    size = max(max(link[:2]) for link in links) + 1
    spans = tuple((50 * n, 50 * n + 49) for n in range(size))
    components = tuple(Component(*span, "claim" if n else "major_claim") for n, span in enumerate(spans))
    return Argument(spans, components, tuple(Relation(s, t, tuple(types)) for s, t, *types in links))


def essay(number, link, score, way=None, **columns):
    """Three claims, the second joined to the first by `link`."""
    random = np.random.default_rng(number)
    people = ["Most of us", "Young people", "Many parents", "Our teachers", "The towns", "Old people"]
    deeds = ["really need", "often ask for", "will pay for", "can enjoy", "talk about", "should have"]
    things = ["green parks", "safe roads", "clean water", "good books", "cheap buses", "new schools"]
    lines = [" ".join(random.choice(words) for words in (people, deeds, things)) + "." for _ in range(4)]
    way = way or random.choice(["example", "citation"])
    links = (1, 0, "positive"), (2, 0, "positive"), (3, 0, "negative", way), (1, 2, link)
    text = "".join(line.ljust(49) + "\n" for line in lines)
    prompt, cells = columns.pop("prompt", ""), {"score": str(score)} | columns
    return aes.Essay(str(number), text, "en", prompt=prompt, columns=cells, argument=argument(*links))


@pytest.fixture(scope="module")
def essays():
    links = ["coherence", "contrast", "concession"]
    return [essay(n, links[n % 3], "CBA"[n % 3], form=("<b>", "=9B")[n % 2]) for n in range(36)]


def test_pairs_are_counted_once_a_component_inside_the_window():
    links = (1, 0, "positive", "example"), (2, 0, "positive"), (3, 0, "negative"), (1, 3, "concession")

    def counted(window):
        return {" ".join(sorted(pair)): n for pair, n in count_pairs(argument(*links), window).items()}

    assert counted(1) == {"example positive": 1, "concession negative": 1}
    assert counted(2) == {
        "example positive": 2,
        "concession negative": 1,
        "negative positive": 1,
        "concession positive": 1,
    }


def test_an_essay_that_does_everything_twice_has_the_same_network():
    counts = count_pairs(argument((1, 0, "positive", "example"), (2, 0, "supports")), 4)
    table = networks([counts, counts + counts])
    assert table.iloc[0].tolist() == pytest.approx(table.iloc[1].tolist())
    assert np.linalg.norm(table, axis=1) == pytest.approx([1, 1])
    assert type_shares(table).iloc[0].tolist() == pytest.approx([2 / 3] * 3)


def test_the_first_axis_carries_the_whole_difference_between_the_means():
    vectors, first = np.random.default_rng(0).random((30, 6)), np.arange(30) < 10
    points, _ = statistics.means_rotation(vectors, first)
    gap = np.linalg.norm(vectors[:10].mean(axis=0) - vectors[10:].mean(axis=0))
    assert statistics.mean_difference(points, first) == pytest.approx([gap, 0])


def test_groups_drawn_by_lot_lie_apart_on_the_fitted_axis_but_are_not_called_different():
    from scipy.stats import ttest_ind

    first, naive, ours, by_column, aucs = np.arange(60) < 15, [], [], [], []
    for seed in range(60):
        # The small group varies more, as short essays do.
        vectors = np.random.default_rng(seed).normal(size=(60, 40)) * np.where(first, 1.5, 1)[:, None]
        x = statistics.means_rotation(vectors, first)[0][:, 0]
        test = statistics.permutation_test(vectors, first, np.zeros(60), 199, seed)
        naive.append(ttest_ind(x[first], x[~first]).pvalue <= 0.05)
        ours.append(test.p <= 0.05)
        by_column.append(test.column_p.min() <= 0.05)
        aucs += [statistics.held_out_auc(vectors, first, seed)] if seed < 15 else []
    assert np.mean(naive) > 0.9
    assert max(np.mean(ours), np.mean(by_column)) < 0.15
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.1)


def test_a_planted_difference_is_found_and_named(essays):
    found = aes.compare(essays, permutations=999, workers=1)
    assert found.essays["group"].value_counts().to_dict() == {"high": 12, "low": 12}
    assert (found.p, found.auc) == (0.001, 1)
    assert (found.typical_of("high"), found.typical_of("low")) == (["concession"], ["coherence"])
    assert not found.essays["mined"].any()


def test_the_page_says_who_is_compared_and_draws_chance_differently(essays, tmp_path):
    found = aes.compare(essays, permutations=1999, workers=1)
    lead = aes.write_comparison(found, tmp_path).lead
    assert "(p < 0.001)" in lead
    assert "12 essays marked A, and the low-scoring group 12 marked C. The other 12 of the 36" in lead
    assert "<dt>concession</dt> <dd>The earlier one grants" in (tmp_path / "index.html").read_text("utf-8")

    drawn = (tmp_path / "difference.svg").read_text("utf-8")
    coloured = sum(
        drawn.count(f"stroke: {colour}") - 1 for colour in ("#1f5fa8", "#c2570c")
    )  # Less the legend.
    assert coloured == (found.edges["p"] <= 0.05).sum() > 0
    assert drawn.count("stroke: #7b838f") > 1


def test_a_prompts_habits_do_not_pass_for_those_of_good_essays():
    ways = ["example", "citation"] * 30  # Equally common at each mark, so that only the prompts differ.
    easy = [essay(n, "concession", 1 + (n > 5), ways[n], prompt="easy") for n in range(30)]
    hard = [essay(n, "coherence", 1 + (n > 53), ways[n], prompt="hard") for n in range(30, 60)]
    found = aes.compare(easy + hard, permutations=199, workers=1)
    assert found.p > 0.05
    assert abs(found.types["difference"]["concession"]) < 0.01


def test_each_prompt_is_split_on_its_own_scale():
    prompts = pd.Series(["a"] * 10 + ["b"] * 10 + ["c", "d"])
    assert groups.strata(pd.Series(["en"] * 22), prompts).value_counts().tolist() == [10, 10, 2]
    assert groups.by_marks(pd.Series([0.0, 0, 0, 0, 0, 1])).tolist() == ["low"] * 5 + ["high"]
    assert set(groups.by_marks(pd.Series([3.0, 3]))) == {groups.NEITHER}


def test_any_two_groups_and_their_names_stay_text(essays, tmp_path):
    found = aes.compare(essays, by="Form", permutations=199, workers=1)
    page = aes.write_comparison(found, tmp_path / "out", "zh")
    html = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert "未显示出" in page.lead
    assert "<b>" not in html
    assert ">让步</text>" in html
    assert "\n=9B" not in (tmp_path / "out/groups.csv").read_text(encoding="utf-8")
    chosen = aes.compare(essays, between=["a,b", "C"], permutations=9, workers=1)
    assert chosen.essays["group"].value_counts().to_dict() == {"a,b": 24, "C": 12}


def test_copies_and_essays_without_marks_or_pairs_are_listed_and_not_counted(essays):
    lone = replace(essay(90, "coherence", "A"), argument=argument((1, 0, "positive")))
    extra = [replace(essays[0], id="copy"), essay(91, "coherence", "absent"), lone, aes.Essay("blank", "")]
    found = aes.compare(essays + extra, permutations=9, workers=1)
    middle = [essay.id for essay in essays if essay.columns["score"] == "B"]
    assert found.left_out["id"].tolist() == [*middle, "copy", "91", "90", "blank"]
    assert len(found.essays) == 24


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "house"}, "no column 'house'.*form"),
        ({"between": ["A", "Z"]}, "No essay has 'Z'.*A, B, C"),
        ({"between": ["A,B", "B"]}, "both"),
        ({"by": "language"}, "Name two groups"),
        ({"window": 0}, "at least 1"),
    ],
)
def test_wrong_groups_are_refused(essays, options, message):
    with pytest.raises(aes.AesError, match=message):
        aes.compare(essays, workers=1, **options)


def test_too_few_essays_are_refused(essays):
    with pytest.raises(aes.AesError, match="Too few essays to compare"):
        aes.compare(essays[:6], workers=1)


def test_the_command_mines_essays_that_have_no_labels(examples, tmp_path):
    assert main(["compare", str(examples / "class.csv"), "-o", str(tmp_path / "out"), "--workers", "1"]) == 0
    assert set(pd.read_csv(tmp_path / "out/essays.csv")["group"]) == {"high", "low"}
    assert (tmp_path / "out/index.html").read_text(encoding="utf-8").count("<svg") == 4
