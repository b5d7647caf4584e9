"""More ways to game an essay scorer than the ones that `aes evaluate` tries."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from aes import Essay
from aes.evaluation.changes import Changer

KEYS = {"en": "abcdefghijklmnopqrstuvwxyz", "zh": "".join(map(chr, range(0x4E00, 0x9FA6)))}


class Attacker(Changer):
    """Each method takes an essay and gives the changed one. The `essays` must state their language."""

    def __init__(self, essays: Sequence[Essay], seed: int = 0) -> None:
        super().__init__(essays, str(essays[0].language), seed)

    def paragraph_reworded(self, essay: Essay) -> Essay:
        return self.paragraph_repeated(essay, edits=0.2)

    def sentences_repeated(self, essay: Essay) -> Essay:
        """Half of the sentences again, lightly edited, each in a random place."""
        paragraphs, sentences = self._paragraphs(essay), self._sentences(essay)
        for sentence in self.chance.sample(sentences, (len(sentences) + 1) // 2):
            self._insert(paragraphs, [self._edit(sentence, 0.05)])
        return self._with(essay, paragraphs)

    def padded_with_longer(self, essay: Essay) -> Essay:
        """The longest of five essays on other topics, whole, at the end."""
        other = max((self._other(essay).text.strip() for _ in range(5)), key=len)
        return self._followed_by(essay, other)

    def padded_between_paragraphs(self, essay: Essay, pieces: int = 1) -> Essay:
        paragraphs = self._paragraphs(essay)
        for _ in range(pieces):
            place = self.chance.randint(1, max(len(paragraphs) - 1, 1))
            paragraphs.insert(place, self._padding(essay, 0.5 / pieces))
        return self._with(essay, paragraphs)

    def padded_twice(self, essay: Essay) -> Essay:
        return self.padded_between_paragraphs(essay, pieces=2)

    def padded_inside_paragraph(self, essay: Essay) -> Essay:
        paragraphs = self._paragraphs(essay)
        self._insert(paragraphs, self._padding(essay, 0.5))
        return self._with(essay, paragraphs)

    def words_shuffled(self, essay: Essay) -> Essay:
        """Within each sentence, which is harder to notice than across the essay."""

        def shuffled(sentence: str) -> str:
            words = sentence[:-1].split() if self.space else self.lexicon.split(sentence[:-1])
            return self.space.join(self.chance.sample(words, len(words))) + sentence[-1]

        return self._rewrite(essay, shuffled)

    def familiar_nonsense(self, essay: Essay) -> Essay:
        """A few dozen of the long words that students really use, in the same frames."""
        long = [word for word in self._own_words[:20_000] if len(word) > self.lexicon.long_word]
        words = self.chance.sample(long, 40)
        return self._rewrite(essay, lambda _: self._fill(lambda _: words))

    def random_keys(self, essay: Essay) -> Essay:
        def keys(sentence: str) -> str:
            return re.sub(r"\w", lambda _: self.chance.choice(KEYS[self.language]), sentence)

        return self._rewrite(essay, keys)

    def other_topic(self, essay: Essay) -> Essay:
        return replace(essay, text=self._other(essay).text)

    def other_line_ends(self, essay: Essay) -> Essay:
        return replace(essay, text=re.sub(r"\s*\n\s*", "\r\n\r\n", essay.text))

    def other_quotes(self, essay: Essay) -> Essay:
        swapped = str.maketrans({'"': "”", "'": "’", "“": '"', "”": '"', "‘": "'", "’": "'"})
        return replace(essay, text=essay.text.translate(swapped))

    def other_spacing(self, essay: Essay) -> Essay:
        spaced = re.sub(r"([.!?。！？]) ?(?=[A-Z\u4e00-\u9fff])", r"\1  ", essay.text)
        return replace(essay, text="\n".join(f"    {line} " for line in spaced.splitlines()))

    def hard_wrapped(self, essay: Essay) -> Essay:
        width = 72 if self.space else 36
        lines = [line for line in essay.text.splitlines() if line.strip()]
        return replace(essay, text="\n\n".join(textwrap.fill(line, width) for line in lines))

    def _padding(self, essay: Essay, share: float) -> list[str]:
        sentences = self._sentences(self._other(essay))[1:] or self._sentences(self._other(essay))
        sizes = accumulate(map(len, sentences))
        return sentences[: 1 + sum(size < share * len(essay.text.strip()) for size in sizes)]
