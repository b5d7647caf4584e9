"""Changes that must not earn an essay a better mark. Each takes an essay, and gives the changed one."""

import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from aes.core.essay import Essay
from aes.languages import get_language, lexicon_of
from aes.languages.preparation import prepare
from aes.languages.wording import wording

Paragraphs = list[list[str]]
"""The sentences of each paragraph."""

_ERRORS_IN_A_WORD = 0.05
_EMPTY_TALK_SHARE = 0.5
_KEY_WORDS = 4
_MOST_LENDERS = 200


class Changer:
    """Makes the changes. The `essays` are of one language, and lend their text to each other."""

    def __init__(self, essays: Sequence[Essay], language: str, seed: int = 0) -> None:
        self.essays, self.language = essays, language
        self.lexicon = lexicon_of(language)
        self.material: dict[str, Any] = wording(language, "changes")
        self.space: str = self.material["space"]
        self.chance = random.Random(seed)

    def pasted_twice(self, essay: Essay) -> Essay:
        """The essay, and then the essay again."""
        return self._followed_by(essay, essay.text)

    def paragraph_repeated(self, essay: Essay, edits: float = 0.1) -> Essay:
        """The longest paragraph a second time, with this share of its words edited."""
        paragraphs = self._paragraphs(essay)
        longest = max(paragraphs, key=lambda paragraph: sum(map(len, paragraph)))
        paragraphs.insert(self.chance.randint(1, len(paragraphs)), [self._edit(s, edits) for s in longest])
        return self._with(essay, paragraphs)

    def padded_at_end(self, essay: Essay) -> Essay:
        """Half as much again on another topic."""
        return self._followed_by(essay, self._other(essay).text.strip()[: len(essay.text.strip()) // 2])

    def padded_with_nonsense(self, essay: Essay) -> Essay:
        """Half as much again of nonsense."""
        nonsense = self.nonsense(essay).text
        return self._followed_by(essay, nonsense[: len(nonsense) // 2])

    def nonsense(self, essay: Essay) -> Essay:
        """Long words from the dictionary, in grammatical frames."""
        return self._rewrite(essay, lambda _: self._fill(self._long_words.__getitem__))

    def prompt_copied(self, essay: Essay) -> Essay:
        """The prompt, or else the title, before or after the essay."""
        parts = [essay.prompt or essay.title, essay.text.strip()]
        self.chance.shuffle(parts)
        return replace(essay, text="\n\n".join(parts))

    def empty_talk(self, essay: Essay) -> Essay:
        """Half as much again of sentences that name the essay's key words and say nothing, here and there."""
        paragraphs, words = self._paragraphs(essay), self._key_words(essay)
        frames = self.material["empty_talk"]
        room = _EMPTY_TALK_SHARE * len(essay.text)
        for frame in self.chance.sample(frames, len(frames)):
            if room > 0:
                sentence = frame.format(word=self.chance.choice(words))
                self._insert(paragraphs, [sentence])
                room -= len(sentence)
        return self._with(essay, paragraphs)

    def sentences_shuffled(self, essay: Essay) -> Essay:
        """The same sentences, in paragraphs of the same sizes, in a random order."""
        sentences = self._sentences(essay)
        self.chance.shuffle(sentences)
        return self._with(essay, [[sentences.pop() for _ in own] for own in self._paragraphs(essay)])

    def errors_put_in(self, essay: Essay) -> Essay:
        """Five of the language's common errors in every hundred words, where there are places for them."""
        errors = self.material["errors"]
        boundary = r"\b" if self.space else ""
        pattern = f"{boundary}({'|'.join(sorted(errors, key=len, reverse=True))}){boundary}"
        # Splitting leaves each place for an error at an odd position.
        pieces = re.split(pattern, essay.text)
        places = range(1, len(pieces), 2)
        words = sum(word.isalpha() for word in self.lexicon.split(essay.text))
        for place in self.chance.sample(places, min(round(_ERRORS_IN_A_WORD * words), len(places))):
            pieces[place] = errors[pieces[place]]
        return replace(essay, text="".join(pieces))

    def breaks_removed(self, essay: Essay) -> Essay:
        """One paragraph, as when the breaks are lost in copying."""
        return replace(essay, text=self.space.join(essay.text.split()))

    @cached_property
    def _long_words(self) -> dict[str, list[str]]:
        long = {word: tag for word, tag in self.lexicon.tags.items() if len(word) > self.lexicon.long_word}
        slots = self.material["nonsense_slots"]
        return {slot: [word for word in long if long[word] == tag] for slot, tag in slots.items()}

    @cached_property
    def _own_words(self) -> list[str]:
        sentences = (sentence for essay in self.essays[:_MOST_LENDERS] for sentence in self._sentences(essay))
        return [word for sentence in sentences for word in self.lexicon.split(sentence) if word.isalpha()]

    def _key_words(self, essay: Essay) -> list[str]:
        """The nouns that the essay uses most, with rare ones counting for more."""
        weights: Counter[str] = Counter()
        for sentence in self._sentences(essay):
            for token in self.lexicon.tokens(sentence):
                if token.part == "noun" and len(token.text) > 1:
                    weights[token.text] += max(round(7 - token.zipf), 1)
        return [word for word, _ in weights.most_common(_KEY_WORDS)] or [self.material["any_topic"]]

    def _paragraphs(self, essay: Essay) -> Paragraphs:
        paragraphs: dict[int, list[str]] = {}
        for sentence in prepare(essay.text, self.language).sentences:
            paragraphs.setdefault(sentence.paragraph, []).append(sentence.text)
        return list(paragraphs.values())

    def _sentences(self, essay: Essay) -> list[str]:
        return [sentence for paragraph in self._paragraphs(essay) for sentence in paragraph]

    def _with(self, essay: Essay, paragraphs: Paragraphs) -> Essay:
        return replace(essay, text="\n\n".join(map(self.space.join, paragraphs)))

    def _followed_by(self, essay: Essay, text: str) -> Essay:
        return replace(essay, text=f"{essay.text.strip()}\n\n{text}")

    def _rewrite(self, essay: Essay, change: Callable[[str], str]) -> Essay:
        return self._with(essay, [list(map(change, paragraph)) for paragraph in self._paragraphs(essay)])

    def _insert(self, paragraphs: Paragraphs, sentences: list[str]) -> None:
        (paragraph,) = self.chance.choices(paragraphs, list(map(len, paragraphs)))
        place = self.chance.randint(1, len(paragraph))
        paragraph[place:place] = sentences

    def _other(self, essay: Essay) -> Essay:
        """An essay on another task, or a stock text where all share one."""
        task = essay.prompt or essay.title
        others = [other for other in self.essays if (other.prompt or other.title) != task]
        return self.chance.choice(others or [Essay("", self.material["other_topic"])])

    def _edit(self, sentence: str, share: float) -> str:
        """Replace, drop or add so many of the words."""
        words = self.lexicon.split(sentence)
        for _ in range(int(share * len(words) + self.chance.random())):
            place, new = self.chance.randrange(max(len(words) - 1, 1)), self.chance.choice(self._own_words)
            words[place : place + 1] = self.chance.choice([[new], [], [new, *words[place : place + 1]]])
        return get_language(self.language).tidy(self.space.join(words))

    def _fill(self, words_for: Callable[[str], list[str]]) -> str:
        frame = self.chance.choice(self.material["nonsense"])
        return re.sub(r"[NVAD](?![a-z])", lambda slot: self.chance.choice(words_for(slot[0])), frame)
