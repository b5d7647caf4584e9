from dataclasses import replace
from itertools import count, islice

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

import aes
from aes import AesError, Argument, Essay
from aes.core.argument import Component
from aes.features.catalogue import GROUPS, names
from aes.files.limits import LONGEST_ESSAY
from aes.grading.grader import Grader
from aes.mining.miner import Miner
from aes.pipeline import steps, workers

FRENCH = "Les élèves devraient lire davantage, parce que la lecture ouvre l'esprit et forme le jugement."


def test_every_essay_gets_a_row_in_order_with_its_reason(example_essays):
    good = example_essays[0]
    essays = {
        "blank": Essay("1", " \n…\n"),
        "ok": good,
        "unsupported_language": Essay("3", FRENCH),
        "unreadable": Essay("4", "", problem="It is a scan."),
    }
    table = aes.feature_table(
        [*essays.values(), replace(good, language="fr"), Essay("6", "a " * LONGEST_ESSAY)]
    )
    assert list(table.status) == [*essays, "unsupported_language", "unreadable"]
    assert list(table.reason != "") == list(table.words.isna()) == [True, False, True, True, True, True]
    assert "scan" in table.reason[3]
    assert "limit" in table.reason[5]


def test_a_miner_refuses_the_other_language(example_essays):
    table = aes.feature_table(example_essays, miner=Miner.builtin("en"))
    assert set(zip(table.language, table.status, strict=True)) == {
        ("en", "ok"),
        ("zh", "unsupported_language"),
    }


def test_a_result_does_not_depend_on_the_batch(example_essays, example_scores, empty_cache):
    for position in (7, 2):
        (alone,) = aes.score_essays([example_essays[position]])
        assert alone.analysis.features == example_scores[position].analysis.features
        assert alone.raw_score == example_scores[position].raw_score


def test_duplicates_share_a_digest_whatever_their_heading(example_essays):
    essay = Essay("a", "We should walk to school. It is good for us.\n\nIt is also cheap, and that helps.")
    copy = Essay("b", "Ann Lee\r\n\r\n" + essay.text.replace("\n", "\r\n").replace(". ", ".  "))
    first, second, other = aes.feature_table([essay, copy, example_essays[0]]).digest
    assert first == second != other


def test_only_the_groups_asked_for_are_computed(example_essays, empty_cache):
    ((_, analysis),) = aes.analyse(example_essays[:1], groups=["length"])
    assert sorted(analysis.features) == sorted(names(["length"]))
    assert len(analysis.ngrams) == len(analysis.vector) == 0


def test_a_given_argument_is_kept_and_the_miner_skipped(example_essays, monkeypatch):
    monkeypatch.delattr(Miner, "mine")
    essay = example_essays[0]
    given = Argument(components=(Component(len(essay.text) - 20, len(essay.text) - 5, "proverb"),))
    ((_, analysis),) = aes.analyse([replace(essay, argument=given)], groups=["types"])
    assert analysis.argument == given
    assert (analysis.features["type_proverb"], analysis.features["type_claim"]) == (1, 0)


def test_the_miners_own_argument_given_back_changes_no_feature(example_essays, example_scores):
    ((essay, mined),) = aes.analyse(example_essays[:1])
    for group in GROUPS:
        ((_, given),) = aes.analyse([replace(essay, argument=mined.argument)], groups=[group])
        assert given.features.items() <= mined.features.items(), group


def test_a_failure_costs_one_essay_and_is_not_remembered(example_essays, empty_cache, monkeypatch):
    def prepare(text, language, tables, prepare=steps.prepare):
        return 1 / 0 if text == example_essays[1].text else prepare(text, language, tables)

    with monkeypatch.context() as patch:
        patch.setattr(steps, "prepare", prepare)
        table = aes.feature_table(example_essays[:3])
    assert list(table.status) == ["ok", "failed", "ok"]
    assert "ZeroDivisionError" in table.reason[1]
    assert set(aes.feature_table(example_essays[:3]).status) == {"ok"}


def test_scores_come_before_the_input_ends(example_essays, example_scores):
    numbers = count()
    endless = (replace(example_essays[0], id=str(number)) for number in numbers)
    assert [scored.essay.id for scored in islice(aes.score_essays(endless), 3)] == ["0", "1", "2"]
    assert next(numbers) < 300


def test_small_or_cached_inputs_start_no_process(example_essays, exam, exam_scores, monkeypatch):
    monkeypatch.delattr(workers, "Workers")
    fresh = replace(example_essays[0], title="Not in the cache")
    assert len(aes.score([fresh, exam], workers=4)) == 49


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": ["lenght"]}, "Choose from"),
        ({"workers": 0}, "1 or more"),
        ({"device": "gpu"}, "cpu, cuda"),
        ({"miner": "nowhere"}, "no miner"),
    ],
)
def test_a_wrong_call_names_the_choices(example_essays, options, message):
    with pytest.raises(AesError, match=message):
        aes.feature_table(example_essays, **options)


def test_the_transformer_takes_texts_and_frames_and_feeds_a_grader(example_essays, example_table):
    texts = [essay.text for essay in example_essays[:6]]
    features = clone(aes.EssayFeatures(groups=["length"]))
    table = features.transform(pd.DataFrame({"text": texts, "title": None}, index=list("abcdef")))
    assert list(table.index) == list("abcdef")
    assert list(table.columns) == list(features.get_feature_names_out())
    assert list(table.words) == list(example_table.words[:6])

    marks = table.words.rank().to_numpy()
    pipeline = make_pipeline(features, Grader("linear", ["length"])).fit(texts, marks)
    predicted = pipeline.predict(texts)
    assert predicted[marks.argmax()] > predicted[marks.argmin()]


def test_the_builtin_miners_may_be_named(example_essays):
    named, default = (aes.mine(example_essays, miner=miner) for miner in ("builtin", None))
    assert [analysis.argument for _, analysis in named] == [analysis.argument for _, analysis in default]
