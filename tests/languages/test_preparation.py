import re
import textwrap
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opencc import OpenCC

from aes.languages import LANGUAGES, detect_language, language_name
from aes.languages.preparation import prepare
from aes.languages.wording import translated, wording


def body(text, language):
    return [(sentence.paragraph, sentence.text) for sentence in prepare(text, language).sentences]


def wrapped(paragraphs, between, **options):
    width = 72 if paragraphs[0].isascii() else 33
    return between.join(textwrap.fill(p, width, break_on_hyphens=False, **options) for p in paragraphs)


RETYPINGS = {
    "crlf": lambda paragraphs: "\r\n\r\n".join(paragraphs),
    "cr": lambda paragraphs: "\r".join(paragraphs),
    "single line ends": "\n".join,
    "runs of spaces": "    ".join,
    "runs of spaces and a line end": lambda paragraphs: (
        "    ".join(paragraphs[:2]) + "\n" + "    ".join(paragraphs[2:])
    ),
    "spaces after every sentence": lambda paragraphs: "\n".join(
        re.sub(r"([.?。？]) ?", r"\1   ", paragraph) for paragraph in paragraphs
    ),
    "one stray run of spaces": lambda paragraphs: re.sub(
        "[.。]", r"\g<0>   ", "\n".join(paragraphs), count=1
    ),
    "tabs": "\t".join,
    "wide indents": lambda paragraphs: "".join(f"\u3000\u3000\u3000{p}" for p in paragraphs),
    "wrapped": lambda paragraphs: wrapped(paragraphs, "\n\n"),
    "wrapped with indents": lambda paragraphs: wrapped(paragraphs, "\n", initial_indent="    "),
    "wrapped and double spaced": lambda paragraphs: wrapped(paragraphs, "\n\n").replace("\n", "\n\n"),
    "double spaces": lambda paragraphs: "\n".join(paragraphs).replace(" ", "  "),
    "no space after a stop": lambda paragraphs: re.sub(r"\. (?=[A-Z])", ".", "\n".join(paragraphs)),
    "curly apostrophes": lambda paragraphs: "\n".join(paragraphs).replace("'", "’"),
    "half-width": lambda paragraphs: "\n".join(paragraphs).translate(
        str.maketrans("，。？；：“”", ',.?;:""')
    ),
    "traditional": lambda paragraphs: OpenCC("s2tw").convert("\n".join(paragraphs)),
    "invisible characters": lambda paragraphs: "\ufeff" + "\u200b\n".join(paragraphs).replace("ee", "e\xade"),
}


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("retyping", RETYPINGS)
def test_typing_habits_do_not_change_the_sentences(examples, language, retyping):
    _title, *paragraphs = (examples / f"essays/{language}-02.txt").read_text("utf-8").strip().split("\n\n")
    clean = body("\n\n".join(paragraphs), language)
    assert clean[-1][0] == len(paragraphs) - 1
    assert body(RETYPINGS[retyping](paragraphs), language) == clean


def test_two_spaces_after_a_stop_end_no_paragraph_when_wrapped(examples):
    _title, *paragraphs = (examples / "essays/en-01.txt").read_text("utf-8").strip().split("\n\n")
    text = " ".join(paragraphs).replace(". ", ".  ")
    for width in range(60, 81):
        assert body(textwrap.fill(text, width, break_on_hyphens=False), "en") == body(text, "en"), width


@pytest.mark.parametrize(
    ("language", "heading"),
    [
        ("en", "Why Walk?"),
        ("en", "Ann Lee\nMr. Smith\nEnglish 10\nJan. 5, 2024\nEssay 2\nCars vs. Buses"),
        ("en", "Getting Around Town: Why Walking Still Matters Today"),
        ("zh", "姓名：李明\n高一（3）班\n慢下来，才能走得远"),
    ],
)
def test_title_and_name_lines_are_no_part_of_the_body(language, heading):
    text = {"en": "walking is healthy. It is free.\n\nSo walk.", "zh": "走路有益。也不花钱。\n多走吧。"}[
        language
    ]
    assert body(f"{heading}\n{text}", language) == body(text, language)
    assert len(prepare(f"{heading}\n{text}", language).heading) == len(heading.splitlines())


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Lee paid 3.50 for it. ", "Was it worth it?"]),
        ("en", ['She said, "Go home." ', "We went."]),
        ("en", ['"Why?" he asked. ', "Nobody knew."]),
        ("en", ["It rained.", "We left."]),
        ("en", ["See example.com for more... or not. ", "Fine!?"]),
        ("zh", ["“这是对的。”", "他说。"]),
        ("zh", ["我读过《啊！拓荒者》这本书。", "它很好。"]),
        ("zh", ["增长了3.5倍.", "真快!"]),
    ],
)
def test_sentences_keep_their_offsets(language, sentences):
    text = "".join(sentences)
    assert [text[s.start : s.end] for s in prepare(text, language).sentences] == list(
        map(str.strip, sentences)
    )


def test_a_hyphen_at_a_line_end_is_dropped_only_inside_a_word():
    text = (
        "Everybody in town agrees that the environ-\nment matters to all of the people who are well-\nread."
    )
    assert body(text, "en")[0][1].endswith("the environment matters to all of the people who are well-read.")


def test_languages_are_detected(example_essays):
    assert [detect_language(essay.text) for essay in example_essays] == [e.id[:2] for e in example_essays]
    others = ["", "12345", "Los estudiantes deben llevar uniforme.", "学生は制服を着るべきだと思います。"]
    assert [detect_language(text) for text in others] == [None] * 4


PIECES = [
    *"aZ9好髮 \t\n\r.。!?…,\"'“”《》()-_\u200b\xad\x00\x85\u2028\u3000\u0301ﬁ😀\ud800",
    "Mr.",
    "word ",
    "\n\n",
]


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(text=st.text() | st.lists(st.sampled_from(PIECES), min_size=5, max_size=120).map("".join))
def test_sentences_lie_in_order_and_hold_every_letter(language, text):
    document = prepare(text, language)
    sentences = document.heading + document.sentences
    assert all(0 <= s.start < s.end <= len(text) and s.text == s.text.strip() != "" for s in sentences)
    assert all(a.end <= b.start and b.paragraph - a.paragraph in (0, 1) for a, b in pairwise(sentences))
    covered = {offset for s in sentences for offset in range(s.start, s.end)}
    assert {offset for offset, character in enumerate(text) if character.isalnum()} <= covered


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("unit", ["word ", "好 人", '!" ', ".)", "《"])
def test_text_without_sentences_is_cut_into_bounded_pieces(language, unit):
    rules, text = LANGUAGES[language], f"So{unit * 5_000}on"
    sentences = prepare(text, language).sentences
    assert (sentences[0].start, sentences[-1].end) == (0, len(text))
    assert max(len(rules.token.findall(text[s.start : s.end])) for s in sentences) <= rules.longest_sentence


@pytest.mark.parametrize("language", ["en", "zh"])
def test_wrapping_that_hides_a_paragraph_is_always_noticed(examples, language):
    _title, *paragraphs = (examples / f"essays/{language}-02.txt").read_text("utf-8").strip().split("\n\n")
    clean, hidden = body("\n\n".join(paragraphs), language), 0
    for width in range(60, 90) if language == "en" else range(25, 45):
        lines = [textwrap.fill(p, width, break_on_hyphens=False) for p in paragraphs]
        assert not prepare("\n\n".join(lines), language).has_unsure_breaks
        if body("\n".join(lines), language) != clean:
            hidden += 1
            assert prepare("\n".join(lines), language).has_unsure_breaks, width
    assert hidden


def test_a_new_language_is_named_without_new_wording_in_the_others(monkeypatch):
    assert translated(language_name("en"), "zh") == wording("zh", "training")["language"]["en"]
    monkeypatch.setitem(LANGUAGES, "nl", SimpleNamespace(name="Dutch"))
    assert language_name("nl") == "Dutch"
