"""The tables of an evaluation, from marks that are made up so that the right answer is known."""

import numpy as np
import pandas as pd
import pytest

from aes import AesError, Essay, Scale
from aes.evaluation.ablation import compare_sets, holm
from aes.evaluation.ablation_page import finding
from aes.evaluation.agreement import acceptance, agreement, confusion
from aes.evaluation.disagreements import by_mark, largest
from aes.evaluation.fairness import fairness, groups_of
from aes.evaluation.feature_sets import standard_sets
from aes.evaluation.length import beside_length
from aes.evaluation.prompts import labelled
from aes.evaluation.raters import rater_agreement
from aes.evaluation.sample import scale_groups
from aes.evaluation.uncertainty import coverage, handing_over
from aes.grading.marked import Sample
from aes.languages.wording import translated
from aes.stats.metrics import qwk

SIX = Scale(1, 6)


def predictions(people, grader, prompt="A", scale=SIX, **more):
    columns = {"id": "x", "prompt": prompt, "scale": scale, "people": people, "grader": grader}
    return pd.DataFrame(columns | more).astype({"people": float, "grader": float})


def joined(*frames):
    return labelled(pd.concat(frames, ignore_index=True))


def noisy(marks, share, seed):
    random = np.random.default_rng(seed)
    return np.where(random.random(len(marks)) < share, random.permutation(marks), marks)


def test_qwk_is_averaged_over_prompts_because_pooling_scales_flatters_it():
    people = np.tile([0, 1, 2, 3], 100)
    grader = noisy(people, 0.7, 0)
    low = predictions(people, grader, "A", Scale(0, 3))
    both = joined(low, predictions(people + 10, grader + 10, "B", Scale(10, 13)))
    assert qwk(both.people, both.grader) > 0.95
    table = agreement(both)
    assert list(table.prompt) == ["mean of prompts", "A", "B"]
    assert table.qwk[0] == pytest.approx(qwk(people, grader))
    assert table.qwk[0] == pytest.approx(0.3, abs=0.08)
    assert table.qwk_high[0] - table.qwk_low[0] < 0.8 * (table.qwk_high[1] - table.qwk_low[1])


def test_equal_marks_give_undefined_with_the_reason_and_stay_out_of_the_mean():
    marks = np.tile([1, 2, 3], 4)
    table = agreement(joined(predictions(marks, marks), predictions([3] * 12, marks, "B"))).set_index(
        "prompt"
    )
    assert np.isnan(table.qwk["B"])
    assert "same mark" in table.note["B"]
    assert table.qwk["mean of prompts"] == pytest.approx(1)
    assert table.note["mean of prompts"] == "QWK leaves out: B."


def test_small_prompts_are_measured_together_and_long_wordings_stay_apart():
    wording = "Write an essay in which you take a position on whether schools should "
    prompts = [*(f"title {n}" for n in range(12)), *[wording + "open"] * 12, *[wording + "close"] * 12]
    marks = np.tile([1, 2, 3], 12)
    table = agreement(joined(predictions(marks, marks, prompts)))
    assert list(table.essays) == [36, 12, 12, 12, 36]
    assert table.prompt[1] == "(small prompts)"


def test_the_confusion_matrix_has_every_level_under_its_own_name():
    (matrix,) = confusion(predictions([1, 1, 3], [1, 3, 3], scale=Scale.of_grades("CBA")))
    assert matrix.to_dict("index") == {
        "C": {"C": 1, "B": 0, "A": 1},
        "B": {"C": 0, "B": 0, "A": 0},
        "A": {"C": 0, "B": 0, "A": 1},
    }


def test_adjacent_means_one_step_of_the_scale():
    table = agreement(predictions([0, 1, 2, 3], [0, 1.5, 3, 3], scale=Scale(0, 3, 0.5)))
    assert (table.exact[0], table.adjacent[0]) == (0.5, 0.75)


def test_a_harsh_and_a_generous_prompt_do_not_cancel_in_the_acceptance_rules():
    marks = np.tile([2, 3, 4, 5], 50)
    shift = np.arange(200) < 100
    table = agreement(joined(predictions(marks, marks + shift), predictions(marks, marks - shift, "B")))
    assert table.smd[0] == pytest.approx(0)
    rules = acceptance(table, None)
    assert list(rules.verdict) == ["met", "not checked", "NOT met"] * 2
    assert list(rules.certain) == [True, False, True] * 2


def with_raters(frame, columns, **marks):
    essays = [Essay("x", "", columns=row) for row in pd.DataFrame(marks).astype(str).to_dict("records")]
    return rater_agreement(frame, Sample(essays, frame), columns)


def test_a_summed_score_is_halved_to_meet_its_raters():
    true = np.tile(np.arange(1, 7), 50)
    one, two = noisy(true, 0.1, 1), noisy(true, 0.1, 2)
    frame = predictions(one + two, 2 * true, scale=Scale(2, 12))
    row = with_raters(frame, ["one", "two"], one=one, two=two).iloc[0]
    assert row.people_qwk == pytest.approx(qwk(one, two))
    assert row.grader_qwk == pytest.approx((qwk(one, true) + qwk(two, true)) / 2)
    assert row.prmse == pytest.approx(1, abs=0.05)
    with pytest.raises(AesError, match="name both"):
        with_raters(frame, ["two"], two=two)


def test_a_grader_far_below_the_people_fails_on_the_double_marked_essays():
    people = np.tile(np.arange(1, 7), 50)
    frame = predictions(people, noisy(people, 0.25, 1))
    raters = with_raters(frame, ["two"], two=[*noisy(people[:200], 0.02, 2), *["absent"] * 100])
    assert raters.essays[0] == 200
    assert list(acceptance(agreement(frame), raters).verdict) == ["met", "NOT met", "met"]


def test_coverage_counts_both_ends_of_a_range():
    frame = predictions([2, 3, 4, 5], 3, likely_low=[2, 2, 2, 4], likely_high=[3, 3, 3, 6])
    assert coverage(frame).loc[0, ["coverage", "width"]].tolist() == [0.75, 2.25]


def test_handing_over_the_doubtful_essays_beats_chance_only_if_the_doubt_is_right():
    people = np.tile(np.arange(1, 7), 50)
    grader = noisy(people, 0.2, 0)
    fold = np.arange(300) // 150
    right, blind = (
        handing_over(predictions(people, grader, doubt=doubt + 10 * fold, fold=fold)).set_index("share")
        for doubt in (abs(people - grader), 1.0)
    )
    assert right.loc[0].tolist() == pytest.approx([qwk(people, grader)] * 3)
    assert right.loc[0.3, ["qwk", "qwk_of_rest"]].tolist() == pytest.approx([1, 1])
    assert right.qwk_at_random[0.3] == pytest.approx(1 - 0.7 * (1 - qwk(people, grader)), abs=0.01)
    assert blind.qwk[0.3] == pytest.approx(blind.qwk_at_random[0.3], abs=0.04)


def test_fairness_marks_only_the_group_that_the_grader_treats_differently():
    people = np.tile([2, 3, 4, 5], 100)
    learner = np.arange(400) < 80
    cells = ["Yes"] * 40 + ["yes "] * 40 + ["No"] * 316 + [""] * 4
    groups = groups_of([Essay("x", "", columns={"ell_status": cell}) for cell in cells], "ELL status")
    frame = predictions(people, people - (learner & (people > 3)))
    table = fairness(frame, {"ell_status": groups}).set_index("group")
    assert table.essays.to_dict() == {"(not given)": 4, "No": 316, "Yes": 80}
    assert table.marked.to_dict() == {"(not given)": False, "No": False, "Yes": True}
    assert table.smd["Yes"] == pytest.approx(-0.5 / people.std())
    assert table.smd_low["Yes"] < table.smd["Yes"] < table.smd_high["Yes"] < 0
    assert table.note["Yes"] == "Harsher than people."


def test_scales_are_told_apart_only_where_the_top_mark_doubles():
    marks = {"a": range(1, 7), "b": range(1, 6), "c": range(2, 13)}
    prompts, cells = zip(*((p, str(mark)) for p in marks for mark in [*marks[p]] * 2), strict=True)
    assert [{prompts[n] for n in rows} for rows, _ in scale_groups(prompts, cells, None)] == [
        {"a", "b"},
        {"c"},
    ]
    assert [stated for _, stated in scale_groups(prompts, cells, {"b": "1-5"})] == [None, "1-5", None]
    assert len(scale_groups(prompts, cells, "1-12")) == 1


def test_holm_steps_down_and_keeps_the_order():
    assert holm(np.array([0.04, 0.01, 0.03, 0.5])) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_differences_are_paired_and_marked_only_beyond_chance():
    people = np.tile(np.arange(1, 7), 100)
    baseline = noisy(people, 0.5, 0)
    better = np.where(np.arange(600) < 80, people, baseline)
    marks = pd.DataFrame(
        {"baseline": baseline, "all": better, "same": baseline, "luck": noisy(people, 0.5, 1)}
    )
    against = {"baseline": "", "all": "baseline", "same": "baseline", "luck": "baseline"}
    table, _ = compare_sets(predictions(people, people), marks, against)
    assert table.qwk_low[1] < table.qwk_high[0], "unpaired intervals would miss this difference"
    assert table.difference[1] == pytest.approx(qwk(people, better) - qwk(people, baseline))
    assert list(table.significance) == ["", "***", "", ""]
    assert table.p_holm[1] == pytest.approx(3 * table.p[1])
    assert table.p[2] == 1
    assert finding(table, [], 600).endswith("Better: “all”.")


def test_the_finding_names_the_groups_that_matter_in_plain_words():
    people = np.tile(np.arange(1, 7), 100)
    good, poor = noisy(people, 0.1, 0), noisy(people, 0.6, 1)
    sets = standard_sets(["support", "length"])
    marks = pd.DataFrame({one.name: good if "support" in one.groups else poor for one in sets})
    table, _ = compare_sets(predictions(people, people), marks, {one.name: one.against for one in sets})
    said = finding(table, ["support", "length"], 600)
    assert said.startswith("On these 600 essays, the groups that matter are “Support for claims”:")
    assert "improve on the rest" in said
    assert said.endswith("corrected p < 0.001).")
    assert "“论点的支撑”" in translated(said, "zh")


def test_each_mark_has_its_accuracy_and_bias():
    table = by_mark(predictions([1, 1, 1, 1, 6, 6], [1, 2, 2, 3, 6, 4])).set_index("mark")
    columns = ["essays", "given_by_grader", "exact", "adjacent", "bias"]
    assert table[columns].to_numpy().tolist() == [[4, 1, 0.25, 0.75, 1], [2, 1, 0.5, 0.5, -1]]


def test_disagreements_are_measured_against_the_width_of_their_scale():
    wide = predictions([30, 30], [34, 30], "B", Scale(0, 60), raw_score=[34, 30])
    narrow = predictions([1, 1], [3, 3], raw_score=[2.6, 3.4])
    assert list(largest(joined(wide, narrow)).index) == [3, 2, 0]


def test_at_equal_length_only_a_grader_that_sees_merit_agrees():
    random = np.random.default_rng(0)
    size, merit = random.normal(size=(2, 2000))
    people, counted = np.rint(3.5 + size + 0.5 * merit), np.rint(3.5 + size)
    more = {"words": np.exp(6 + 0.3 * size), "length_only": counted}
    blind, seeing = (
        beside_length(predictions(people, grader, **more)).iloc[0] for grader in (counted, people)
    )
    assert blind.qwk == blind.length_qwk > 0.8
    assert blind.r_at_equal_length == pytest.approx(0, abs=0.07)
    assert (seeing.r_at_equal_length, seeing.gain) == pytest.approx((1, 1 - blind.qwk))


def test_the_standard_sets():
    assert {
        one.name: (" ".join(one.groups), one.against) for one in standard_sets(["support", "length"])
    } == {
        "length alone": ("length", ""),
        "baseline": ("length", "length alone"),
        "argumentation alone": ("support", "length alone"),
        "all": ("support length", "baseline"),
        "all − support": ("length", "all"),
        "all − length": ("support", "all"),
        "support alone": ("support", "length alone"),
    }
