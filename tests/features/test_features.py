import math
import runpy
from pathlib import Path

import numpy as np
import pytest

from aes import AesError, Argument
from aes.core.argument import Component, Relation
from aes.features import extract, hashed_ngrams
from aes.features.catalogue import ARGUMENT_GROUPS, CATALOGUE, GROUPS, names
from aes.features.ngrams import BUCKETS, WORDING_BUCKETS
from aes.languages.preparation import prepare

ROOT = Path(__file__).parents[2]
WORKED_TEXT = """Towns are changing fast. Ours should build cycle lanes.

Lanes save lives. Crashes fell in Delft. That drop was large. The mayor said "it works".

Some fear the cost. Yet lanes pay for themselves. My aunt sold her car.

So let us build them."""
WORKED_TYPES = "elaboration major_claim claim fact elaboration quotation claim claim anecdote restated_claim"
WORKED_LINKS = [
    (1, 2, "background"),
    (3, 2, "positive"),
    (4, 3, "positive example"),
    (5, 4, "detail"),
    (6, 3, "positive citation"),
    (4, 6, "coherence"),
    (7, 2, "negative"),
    (3, 7, "contrast"),
    (8, 2, "positive"),
    (7, 8, "concession"),
    (9, 8, "positive example"),
    (10, 2, "restatement"),
]


def embed(texts):
    """Tells only whether a text is about lanes."""
    return np.array([[1, 0] if "lanes" in text.lower() else [0, 1] for text in texts], dtype=np.float32)


def features_of(text, argument=None, language="en", **options):
    return extract(prepare(text, language), argument or Argument(), text, embed=embed, **options)


def worked(**options):
    sentences = prepare(WORKED_TEXT, "en").sentences
    components = (Component(s.start, s.end, t) for s, t in zip(sentences, WORKED_TYPES.split(), strict=True))
    relations = (
        Relation(source - 1, target - 1, tuple(types.split())) for source, target, types in WORKED_LINKS
    )
    return features_of(WORKED_TEXT, Argument((), tuple(components), tuple(relations)), **options)


def clauses(text, *labelled):
    return tuple(
        Component(text.index(words), text.index(words) + len(words), label) for label, words in labelled
    )


def test_the_worked_example_gives_the_33_features_in_order():
    found = worked(groups=["components", "labels", "flow", "support", "typology"])
    steps = [1 / 8, 0, 0, 1 / 8, 2 / 8, 1 / 8, 1 / 8, 2 / 8]
    expected = [
        9,
        0.9,
        9,
        0.9,
        40,
        4,
        0,
        2,
        3,
        0.3,
        4,
        0.4,
        4 / 3,
        0,
        0,
        2,
        *steps,
        2,
        1,
        4,
        2,
        1,
        0,
        1,
        1,
        1,
    ]
    assert list(found.values()) == pytest.approx(expected)
    assert len(found) == 33


def test_the_worked_example_counts_relations_and_types():
    found = {name: count for name, count in worked(groups=["relations", "types"]).items() if count}
    once = "negative citation restatement detail background coherence contrast concession"
    assert found == {
        "relation_positive": 5,
        "relation_example": 2,
        **{f"relation_{label}": 1 for label in once.split()},
        **{f"type_{label}": WORKED_TYPES.split().count(label) for label in WORKED_TYPES.split()},
    }


def test_the_worked_example_is_developed_in_part():
    found = worked(groups=["development"], flow=np.array([1, 0.5]))
    expected = {
        "claims_with_evidence": 2,
        "developed_claims": 1,
        "words_for_weakest_claim": 0,
        "words_for_strongest_claim": 13,
        "claims_opening_paragraphs": 2,
        "words_before_thesis": 4,
        "restatement_position": 1,
        "evidence_words": 14,
        "evidence_distance": 5 / 3,
        "evidence_closeness": 0,
        "claim_closeness": 2 / 3,
        "sentence_flow": 0.75,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_brat_labels_keep_their_roles_on_clauses():
    text = "Bikes\r\n\r\nSo bikes are best. They are cheap: they need no fuel, and few parts wear. Enough."
    components = clauses(
        text,
        ("Claim", "Bikes"),
        ("MajorClaim", "bikes are best"),
        ("Claim", "They are cheap"),
        ("Premise", "they need no fuel"),
        ("Premise", "few parts wear"),
    )
    relations = (Relation(3, 2, ("supports",)), Relation(4, 2, ("attacks",)), Relation(4, 0, ("supports",)))
    found = features_of(text, Argument((), components, relations))
    assert (found["major_claims"], found["claims"], found["premises"]) == (1, 1, 2), "the title is no claim"
    assert (found["argument_sentences"], found["sentences"], found["argument_words"]) == (2, 3, 13)
    assert (found["flat_trees"], found["chains"], found["claims_with_evidence"]) == (1, 0, 1)


def test_premises_that_support_each_other_in_a_circle_make_no_structure():
    text = "Bikes are best. They are cheap. They are light."
    components = clauses(text, ("Claim", "Bikes are best"), ("Premise", "cheap"), ("Premise", "light"))
    found = features_of(
        text, Argument((), components, (Relation(1, 2, ("supports",)), Relation(2, 1, ("supports",))))
    )
    assert (found["dangling_claims"], found["supporting_premises"], found["chains"]) == (1, 2, 0)


@pytest.mark.parametrize(
    ("text", "language"), [("a", "en"), ("好", "zh"), ("1. 2.\n\n3", "en"), (WORKED_TEXT, "en")]
)
def test_each_group_gives_what_the_catalogue_lists_and_all_is_finite(text, language):
    judgement = np.zeros((2, len(prepare(text, language).sentences)))
    for group in GROUPS:
        found = features_of(
            text, language=language, groups=[group], task="Should we build cycle lanes?", judgement=judgement
        )
        assert list(found) == ([] if group == "content" else names([group]))
        assert all(map(math.isfinite, found.values()))


def test_an_unknown_group_names_the_choices():
    with pytest.raises(AesError, match=r"'lenght'.*length"):
        names(["lenght"])


def test_the_catalogue_describes_everything_in_both_languages():
    assert len(names(ARGUMENT_GROUPS)) == 33 + 14 + 10 + len(names(["development", "quality"]))
    for language in ("en", "zh"):
        assert len({feature.describe(language) for feature in CATALOGUE.values()}) == len(CATALOGUE)


def test_the_docs_page_is_current():
    script = runpy.run_path(str(ROOT / "experiments" / "feature_docs.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run experiments/feature_docs.py"


def count(feature, text, language="en"):
    found = features_of(text, language=language, groups=["length", "lexical"])
    return round(found[feature] * found["words"] / 100)


@pytest.mark.parametrize(
    ("feature", "text", "expected"),
    [
        ("spelling_errors", "It is wierd becuase it is wierd.", 2),
        ("spelling_errors", "Dear @CAPS1, @PERSON2's favourite color is Generic_Name's, says Okonkwo.", 0),
        ("missing_apostrophes", "I dont know why thats so, and I don't care.", 2),
        ("missing_capitals", "today i left. Then I came back.", 2),
        ("grammar_slips", "They was sure it could of been a apple.", 3),
        ("grammar_slips", "Does he have an hour for a European who had had a one-way ticket?", 0),
        ("connectives", "However, it works because it is, for example, cheap.", 3),
    ],
)
def test_english_habits_are_counted(feature, text, expected):
    assert count(feature, text) == expected


def test_chinese_idioms_are_counted():
    assert count("idioms", "他坚持不懈，终于如愿以偿。", "zh") == 2


def test_diversity_does_not_grow_with_length():
    def diversity(times):
        return features_of("We like red bikes. " * times, groups=["lexical"])["word_diversity"]

    assert diversity(20) == diversity(200) == pytest.approx(4 / 50)


def test_usual_syntax_scores_above_scrambled():
    usual, scrambled = (
        features_of(text, groups=["lexical"])["syntax_usualness"]
        for text in ("We should go to the park in the morning.", "The to we the in should park morning go.")
    )
    assert usual > 0 > scrambled


def test_prompt_features_tell_an_answer_from_none():
    answered, unanswered, unknown = (
        worked(groups=["prompt"], task=task)
        for task in ("Should towns build lanes?", "Is homework useful?", "")
    )
    assert (answered["prompt_words_used"], answered["prompt_given"]) == (1, 1)
    assert (unanswered["prompt_words_used"], unanswered["prompt_given"]) == (0, 1)
    assert not any(unknown.values())
    assert worked(groups=["prompt"], task="Task 2") == unknown


def test_headings_and_typing_habits_change_nothing():
    typed = "Cycle Lanes\r\nAda Obi\r\n" + WORKED_TEXT.replace("\n\n", "\r\n\t").replace(". ", ".  ").replace(
        '"', "”"
    )
    assert features_of(typed) == features_of(WORKED_TEXT)
    assert np.array_equal(*(hashed_ngrams(prepare(text, "en")) for text in (typed, WORKED_TEXT)))


def test_ngram_ids_are_fixed_and_style_ignores_the_topic():
    cats, dogs = (hashed_ngrams(prepare(f"The {pets} slept.", "en")) for pets in ("cats", "dogs"))
    assert np.array_equal(cats[cats >= WORDING_BUCKETS], dogs[dogs >= WORDING_BUCKETS])
    assert not np.array_equal(cats, dogs)
    assert cats.max() < BUCKETS
    # Saved graders hold weights by these ids.
    assert cats[:3].tolist() == [7171, 68339, 303756]
