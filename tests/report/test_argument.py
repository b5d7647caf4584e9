"""The marked text, the map and the next steps, on arguments that are spelt out here."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aes.core.analysis import SetAside
from aes.core.argument import Argument, Component, Relation
from aes.core.scheme import COMPONENT_TYPES, RELATION_TYPES
from aes.languages import LANGUAGES
from aes.languages.preparation import prepare
from aes.report.advice import KINDS, candidates, next_steps, thresholds, weaknesses
from aes.report.argument_map import lay_out
from aes.report.marked_text import marked_paragraphs
from aes.report.outline import Outline


def outline_of(layout, links="", confidence=1.0, aside=()):
    """A sentence for each type in `layout`, where `/` ends a paragraph. Links read `2>1:positive`, from 1."""
    text, components = "", []
    for word in layout.split():
        if word == "/":
            text += "\n\n"
            continue
        sentence = f"This is sentence {len(components) + 1}."
        components.append(Component(len(text), len(text) + len(sentence), word, confidence))
        text += sentence + " "
    relations = []
    for link in links.split():
        ends, types = link.split(":")
        source, target = (int(end) - 1 for end in ends.split(">"))
        relations.append(Relation(source, target, tuple(types.split("+")), confidence))
    set_aside = [SetAside(components[n - 1].start, components[n - 1].end, "repeated") for n in aside]
    return Outline(text, prepare(text, "en"), Argument((), tuple(components), tuple(relations)), set_aside)


def advice(outline):
    return weaknesses(outline, dict.fromkeys(KINDS, 0.5))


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
    assert found(candidates(outline_of(*SOUND))) == []


def test_each_fault_points_at_its_own_sentence():
    assert found(advice(outline_of(*WEAK))) == [
        *[("no_evidence", 2), ("no_evidence", 4), ("no_evidence", 6)],
        ("unexplained_evidence", 9),
    ]
    assert found(advice(outline_of("other / elaboration fact elaboration"))) == [("no_thesis", 2)]


def test_a_claim_may_be_the_thesis_so_none_is_called_missing():
    assert found(candidates(outline_of("elaboration / claim fact elaboration", "3>2:positive"))) == []


@pytest.mark.parametrize(
    ("language", "start", "clause"), [("en", "Go home. ", "we ran and "), ("zh", "回家。", "我们一直跑，")]
)
def test_a_run_on_sentence_is_pointed_out_without_a_miner(language, start, clause):
    def steps(clauses):
        text = start + (clause * clauses).capitalize()
        return [(s.kind, s.start) for s in advice(Outline(text, prepare(text, language), Argument()))]

    assert (steps(10), steps(25)) == ([], [("long_sentence", len(start))])


def test_three_steps_at_most_and_of_different_kinds_first():
    steps = next_steps(advice(outline_of(*WEAK)))
    assert found(steps) == [("no_evidence", 2), ("no_evidence", 4), ("unexplained_evidence", 9)]


def test_an_unsure_miner_gives_no_advice_but_set_aside_text_still_does():
    assert found(advice(outline_of(*WEAK, confidence=0.15))) == []
    assert found(advice(outline_of(*WEAK, confidence=0.15, aside=[3]))) == [("repeated", None)]


def test_a_kind_without_a_threshold_is_withheld():
    assert found(weaknesses(outline_of(*WEAK), {"unexplained_evidence": 0.5})) == [
        ("unexplained_evidence", 9)
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_shipped_thresholds_allow_no_guess(language):
    assert {"no_thesis", "no_evidence"} <= set(thresholds(language)) <= set(KINDS)
    assert min(thresholds(language).values()) >= 0.5


@pytest.mark.parametrize("layout", ["major_claim / claim elaboration fact", "major_claim / fact claim"])
def test_evidence_beside_a_claim_counts_even_if_it_was_linked_elsewhere(layout):
    assert "no_evidence" not in dict(found(candidates(outline_of(layout, "2>1:positive 3>1:positive"))))


def test_other_label_sets_are_not_blamed_for_what_they_cannot_say():
    brat = outline_of("MajorClaim / Claim Premise / Claim", "3>2:supports")
    assert found(advice(brat)) == [("no_evidence", 4)]
    assert brat.dangling == {4}
    assert found(advice(outline_of("Lead Position / Evidence"))) == []
    assert found(advice(outline_of("Position Claim Support", "3>2:supports"))) == []


def test_a_claim_dangles_if_it_is_only_explained():
    assert outline_of(*WEAK).dangling == {4}


def test_the_map_puts_each_part_under_the_one_it_serves():
    outline = outline_of(
        "other elaboration major_claim / claim fact / claim", "2>3:background 4>3:positive 5>4:positive"
    )
    boxes = lay_out(outline).boxes
    assert list(boxes) == [3, 2, 4, 5, 6]
    assert boxes[3].x == boxes[6].x < boxes[2].x == boxes[4].x < boxes[5].x


def test_set_aside_text_inside_a_part_is_shown_as_set_aside():
    whole = outline_of("claim claim claim")
    argument = Argument(components=(Component(0, whole.parts[3].end, "claim"),))
    aside = SetAside(whole.parts[2].start, whole.parts[2].end, "repeated")
    [pieces] = marked_paragraphs(Outline(whole.text, whole.document, argument, [aside]))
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
    shown = "".join(piece.text for pieces in marked_paragraphs(outline) for piece in pieces)
    assert "".join(shown.split()) == "".join(outline.text.split())
    drawn = lay_out(outline)
    assert {number for number, part in outline.parts.items() if part.label != "other"} <= set(drawn.boxes)
    assert all(box.x + box.width <= drawn.width for box in drawn.boxes.values())
    assert len(next_steps(advice(outline))) <= 3
