"""The marked text, the map and the weaknesses, on arguments that are spelt out here."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aes.core.analysis import SetAside, Slip
from aes.core.argument import Argument, Component, Relation
from aes.core.scheme import COMPONENT_TYPES, RELATION_TYPES
from aes.languages import LANGUAGES
from aes.languages.preparation import prepare
from aes.report.advice import GAPS, gaps, room_to_grow, thresholds, weaknesses
from aes.report.argument_map import lay_out
from aes.report.marked_text import marked_paragraphs
from aes.report.outline import Outline
from aes.report.praise import strength


def outline_of(layout, links="", confidence=1.0, aside=(), texts=()):
    """A sentence for each type in `layout`, where `/` ends a paragraph and `fact=0.9` gives a quality.

    Links read `2>1:positive`, from 1. `texts` has sentences of one's own, by number.
    """
    text, components = "", []
    for word in layout.split():
        if word == "/":
            text += "\n\n"
            continue
        number, (label, _, quality) = len(components) + 1, word.partition("=")
        sentence = dict(texts).get(number, f"This is sentence {number}.")
        end = len(text) + len(sentence)
        components.append(Component(len(text), end, label, confidence, float(quality) if quality else None))
        text += sentence + " "
    relations = []
    for link in links.split():
        ends, types = link.split(":")
        source, target = (int(end) - 1 for end in ends.split(">"))
        relations.append(Relation(source, target, tuple(types.split("+")), confidence))
    set_aside = [SetAside(components[n - 1].start, components[n - 1].end, "repeated") for n in aside]
    return Outline(text, prepare(text, "en"), Argument((), tuple(components), tuple(relations)), set_aside)


def found(steps):
    return [(step.kind, step.part and step.part.number) for step in steps]


SOUND = (
    "major_claim / claim fact elaboration / claim claim anecdote elaboration / restated_claim",
    "2>1:positive 3>2:positive+example 4>3:detail 5>1:negative 6>1:positive 5>6:concession "
    "7>6:positive+example 8>7:detail 9>1:restatement",
)
WEAK = (
    "major_claim / claim elaboration / claim elaboration / claim elaboration / claim fact",
    "2>1:positive 3>2:positive 4>1:positive 5>4:detail 6>1:positive 7>6:positive 8>1:positive 9>8:positive",
)


def test_a_sound_argument_gets_no_advice_not_even_on_the_view_that_it_rebuts():
    assert found(weaknesses(outline_of(*SOUND))) == []


def test_each_fault_points_at_its_own_sentence():
    assert found(weaknesses(outline_of(*WEAK))) == [
        *[("no_evidence", 2), ("no_evidence", 4), ("no_evidence", 6)],
        ("unexplained_evidence", 9),
    ]
    assert found(weaknesses(outline_of("other / elaboration fact elaboration"))) == [("no_thesis", 2)]


def test_a_missing_or_doubtful_thesis_is_said_to_be_so_and_is_never_praised():
    without = outline_of("elaboration / claim fact elaboration", "3>2:positive")
    assert found(weaknesses(without)) == [("no_thesis", 1)]
    doubtful = outline_of("elaboration major_claim=0.9", confidence=0.55)
    assert (doubtful.lacks_thesis, strength(doubtful).kind) == (True, "has_begun")
    assert found(weaknesses(outline_of("major_claim fact", "2>1:positive", 0.55)))[0] == ("unclear_thesis", 1)
    assert not outline_of(*SOUND).lacks_thesis


def test_weak_parts_are_named_for_what_they_should_do_but_not_an_opening():
    outline = outline_of(
        "elaboration=0.1 major_claim=0.3 / claim=0.25 fact=0.1 elaboration=0.2 / restated_claim=0.32",
        "1>2:background 3>2:positive 4>3:positive 5>4:detail 6>2:restatement",
    )
    assert found(weaknesses(outline)) == [
        *[("weak_evidence", 4), ("weak_reasoning", 5), ("weak_claim", 3)],
        *[("weak_thesis", 2), ("weak_ending", 6)],
    ]


def test_a_claim_with_strong_reasoning_is_not_called_weak_for_want_of_an_example():
    outline = outline_of("major_claim / claim elaboration=0.9", "2>1:positive 3>2:positive")
    assert (outline.unbacked, weaknesses(outline)) == ({2: "no_evidence"}, [])


@pytest.mark.parametrize(
    ("layout", "praised"),
    [
        ("major_claim=0.9 / claim=0.9 fact=0.7 fact=0.8", ("strong_evidence", 4)),
        ("major_claim=0.5 / claim=0.6 fact=0.6", ("has_thesis", 1)),
        ("major_claim / claim fact", ("has_thesis", 1)),
        ("major_claim=0.1 / claim=0.2 fact=0.1", ("has_begun", None)),
    ],
)
def test_praise_claims_no_more_than_the_passage_earned(layout, praised):
    assert found([strength(outline_of(layout))]) == [praised]


def test_a_sound_essay_can_still_grow_where_its_support_is_least():
    outline = outline_of("major_claim / claim fact=0.9 fact=0.9 / claim fact=0.9")
    assert found([room_to_grow(outline)]) == [("go_further", 5)]


def test_slips_that_recur_point_at_the_sentence_with_most_of_them():
    outline = outline_of("Lead Lead", texts={1: "I beleive it, i do.", 2: "Thay are rong."})
    words = {"beleive": "spelling", "i do": "capital", "Thay": "spelling", "rong": "spelling"}
    slips = [Slip(at := outline.text.index(word), at + len(word), kind) for word, kind in words.items()]
    [habit] = weaknesses(outline, slips)
    assert (outline.quote(habit.start, habit.end), habit.words) == ("Thay are rong.", ("Thay", "rong"))


def test_a_counter_argument_is_conceded_or_put_in_anothers_mouth():
    assert outline_of(*SOUND).sides == {5: "counter", 6: "rebuttal"}
    layout = ("major_claim / claim elaboration anecdote", "2>1:negative 3>2:positive 4>2:negative")
    assert outline_of(*layout, texts={2: "Without rules we would suffer."}).sides == {}
    objection = {2: "Some parents argue that it is unsafe.", 4: "However, we have a landline."}
    assert outline_of(*layout, texts=objection).sides == {2: "counter", 4: "rebuttal"}


@pytest.mark.parametrize(
    ("language", "start", "clause"), [("en", "Go home. ", "we ran and "), ("zh", "回家。", "我们一直跑，")]
)
def test_a_run_on_sentence_is_pointed_out_without_a_miner(language, start, clause):
    def steps(clauses):
        text = start + (clause * clauses).capitalize()
        return [(s.kind, s.start) for s in weaknesses(Outline(text, prepare(text, language), Argument()))]

    assert (steps(10), steps(25)) == ([], [("long_sentence", len(start))])


def test_an_unsure_miner_reports_no_gap_but_set_aside_text_still_counts():
    assert found(weaknesses(outline_of(*WEAK, confidence=0.61, aside=[3])))[0] == ("repeated", None)
    assert not {finding.kind for finding in weaknesses(outline_of(*WEAK, confidence=0.15))} & set(GAPS)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_shipped_thresholds_allow_no_guess(language):
    assert set(thresholds(language)) <= set(GAPS)
    assert min(thresholds(language).values()) >= 0.5


@pytest.mark.parametrize("layout", ["major_claim / claim elaboration fact", "major_claim / fact claim"])
def test_evidence_beside_a_claim_counts_even_if_it_was_linked_elsewhere(layout):
    assert "no_evidence" not in dict(found(weaknesses(outline_of(layout, "2>1:positive 3>1:positive"))))


def test_other_label_sets_are_not_blamed_for_what_they_cannot_say():
    brat = outline_of("MajorClaim / Claim Premise / Claim", "3>2:supports")
    assert found(weaknesses(brat)) == [("no_evidence", 4)]
    assert brat.unbacked == {4: "no_support"}
    assert found(weaknesses(outline_of("Lead Position / Evidence"))) == []
    assert found(weaknesses(outline_of("Position Claim Support", "3>2:supports"))) == []


def test_every_claim_that_the_advice_calls_unbacked_is_so_on_the_map():
    outline = outline_of(*WEAK)
    assert outline.unbacked == dict.fromkeys([2, 4, 6], "no_evidence")
    assert {gap.part.number for gap in gaps(outline) if gap.kind == "no_evidence"} == {2, 4, 6}


def tree(boxes):
    return {box.part.number: tree(box.children) for box in boxes}


def numbers(boxes):
    return [number for box in boxes for number in (box.part.number, *numbers(box.children))]


def test_the_map_puts_each_part_under_the_one_it_serves():
    outline = outline_of(
        "other elaboration major_claim / claim fact / claim", "2>3:background 4>3:positive 5>4:positive"
    )
    assert tree(lay_out(outline)) == {3: {2: {}, 4: {5: {}}}, 6: {}}


def test_set_aside_text_inside_a_part_is_shown_as_set_aside():
    whole = outline_of("claim claim claim")
    argument = Argument(components=(Component(0, whole.parts[3].end, "claim"),))
    aside = SetAside(whole.parts[2].start, whole.parts[2].end, "repeated")
    outline = Outline(whole.text, whole.document, argument, [aside])
    [pieces] = marked_paragraphs(outline, outline.of("claim"), set_aside=[aside])
    assert [(piece.text.strip(), piece.aside, piece.opens) for piece in pieces] == [
        ("This is sentence 1.", None, True),
        ("This is sentence 2.", aside, True),
        ("This is sentence 3.", None, False),
    ]


def test_chinese_is_quoted_as_written_but_for_hard_wraps():
    text = "我們應該珍惜\r\n時間。"
    outline = Outline(text, replace(prepare(text, "zh"), heading=()), Argument())
    assert outline.quote(0, len(text)) == "我們應該珍惜時間。"


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*COMPONENT_TYPES, "/", "Premise"]), max_size=12),
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12), st.sampled_from(RELATION_TYPES)), max_size=14),
)
def test_any_given_argument_is_shown_whole_even_with_loops_and_second_parents(types, links):
    count = 1 + sum(word != "/" for word in types)
    written = " ".join(f"{a % count + 1}>{b % count + 1}:{name}" for a, b, name in links)
    outline = outline_of(" ".join(["claim", *types]), written)
    paragraphs = marked_paragraphs(outline, list(outline.parts.values()), [Slip(5, 7, "spelling")])
    shown = "".join(piece.text for pieces in paragraphs for piece in pieces)
    assert "".join(shown.split()) == "".join(outline.text.split())
    drawn = numbers(lay_out(outline))
    assert {number for number, part in outline.parts.items() if part.label != "other"} <= set(drawn)
    assert len(drawn) == len(set(drawn))
    target = room_to_grow(outline)
    assert all(each.start < each.end for each in (target, strength(outline, [target]), *weaknesses(outline)))
