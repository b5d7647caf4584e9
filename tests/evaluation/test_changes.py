"""The changes that `aes evaluate` makes to essays do what their names say."""

from collections import Counter

import pytest

import aes
from aes.evaluation.changes import Changer
from aes.languages.preparation import prepare


@pytest.fixture(scope="module", params=["en", "zh"])
def changer(request, examples):
    essays = list(aes.read_essays(examples / f"essays/{request.param}-01.txt"))
    return Changer(essays, request.param)


def sentences(changer, essay):
    return [sentence.text for sentence in prepare(essay.text, changer.language).sentences]


def test_empty_talk_adds_half_as_much_again_and_removes_nothing(changer):
    [essay] = changer.essays
    changed = changer.empty_talk(essay)
    assert not Counter(sentences(changer, essay)) - Counter(sentences(changer, changed))
    assert len(changed.text) / len(essay.text) == pytest.approx(1.5, abs=0.1)


def test_one_word_in_twenty_gets_an_error(changer):
    [essay] = changer.essays
    before, after = (
        text.split() if changer.space else text for text in (essay.text, changer.errors_put_in(essay).text)
    )
    words = sum(word.isalpha() for word in changer.lexicon.split(essay.text))
    assert sum(one != other for one, other in zip(before, after, strict=True)) == round(words / 20)


def test_only_the_breaks_are_removed(changer):
    [essay] = changer.essays
    text = changer.breaks_removed(essay).text
    assert "\n" not in text
    assert "".join(text.split()) == "".join(essay.text.split())


def test_essays_on_one_prompt_are_padded_with_the_stock_text(changer):
    [essay] = changer.essays
    added = changer.padded_at_end(essay).text.removeprefix(essay.text.strip()).strip()
    assert len(added) > 100
    assert changer.material["other_topic"].startswith(added)
