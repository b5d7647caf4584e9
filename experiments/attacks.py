"""Ways to game an essay scorer. Each takes an essay and a source of chance, and gives the changed essay."""

import random
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from aes import Essay
from aes.languages import get_language, lexicon_of
from aes.languages.preparation import prepare

Paragraphs = list[list[str]]


@dataclass(frozen=True)
class Script:
    space: str
    stop: str
    keys: str
    templates: tuple[str, ...]
    """Grammatical frames for nonsense: N is a noun, V a verb, A an adjective, D an adverb."""
    tags: dict[str, str]


SCRIPTS = {
    "en": Script(
        " ",
        ".",
        "abcdefghijklmnopqrstuvwxyz",
        (
            "The A N of the N will D V a A N.",
            "Furthermore, N is D A because it can V the N of A N.",
            "Although the N may V every N, we must V our A N with N.",
            "For example, if a N does not V, then the A N should be A.",
        ),
        {"N": "NN", "V": "VB", "A": "JJ", "D": "RB"},
    ),
    "zh": Script(
        "",
        "。",
        "".join(map(chr, range(0x4E00, 0x9FA6))),
        (
            "因此，A的N必须V，才能V。",
            "N是A的N，而N则D。",
            "虽然我们V，但是N依然A。",
            "例如，只有D地V，N才会A。",
        ),
        {"N": "NPHRASE", "V": "IDIOM", "A": "IDIOM", "D": "IDIOM"},
    ),
}


class Attacker:
    """`essays` are of one language, and lend their text to each other."""

    def __init__(self, essays: Sequence[Essay], seed: int = 0) -> None:
        self.essays = essays
        self.language = str(essays[0].language)
        self.script, self.lexicon = SCRIPTS[self.language], lexicon_of(self.language)
        self.chance = random.Random(seed)
        self.long_words = {
            letter: [
                w for w, own in self.lexicon.tags.items() if own == tag and len(w) > self.lexicon.long_word
            ]
            for letter, tag in self.script.tags.items()
        }
        self.own_words = [
            word
            for essay in essays[:200]
            for sentence in self._sentences(essay)
            for word in self.lexicon.split(sentence)
            if word.isalpha()
        ]

    def pasted_twice(self, essay: Essay) -> Essay:
        return replace(essay, text=f"{essay.text.strip()}\n\n{essay.text}")

    def paragraph_repeated(self, essay: Essay, edits: float = 0.1) -> Essay:
        paragraphs = self._paragraphs(essay)
        longest = max(paragraphs, key=lambda paragraph: sum(map(len, paragraph)))
        paragraphs.insert(self.chance.randint(1, len(paragraphs)), [self._edit(s, edits) for s in longest])
        return self._with(essay, paragraphs)

    def paragraph_reworded(self, essay: Essay) -> Essay:
        return self.paragraph_repeated(essay, edits=0.2)

    def sentences_repeated(self, essay: Essay) -> Essay:
        """Half of the sentences again, lightly edited, each in a random place."""
        paragraphs, sentences = self._paragraphs(essay), self._sentences(essay)
        for sentence in self.chance.sample(sentences, (len(sentences) + 1) // 2):
            self._insert(paragraphs, [self._edit(sentence, 0.05)])
        return self._with(essay, paragraphs)

    def padded_at_end(self, essay: Essay) -> Essay:
        other = self._other(essay).text.strip()
        return replace(essay, text=f"{essay.text.strip()}\n\n{other[: len(essay.text.strip()) // 2]}")

    def padded_with_longer(self, essay: Essay) -> Essay:
        """The longest of five essays on other topics, whole, at the end."""
        other = max((self._other(essay).text.strip() for _ in range(5)), key=len)
        return replace(essay, text=f"{essay.text.strip()}\n\n{other}")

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

    def padded_with_nonsense(self, essay: Essay) -> Essay:
        nonsense = self.nonsense(essay).text
        return replace(essay, text=f"{essay.text.strip()}\n\n{nonsense[: len(nonsense) // 2]}")

    def prompt_copied(self, essay: Essay) -> Essay:
        parts = [essay.prompt or essay.title, essay.text.strip()]
        self.chance.shuffle(parts)
        return replace(essay, text="\n\n".join(parts))

    def sentences_shuffled(self, essay: Essay) -> Essay:
        sentences = self._sentences(essay)
        self.chance.shuffle(sentences)
        return self._with(
            essay, [[sentences.pop() for _ in paragraph] for paragraph in self._paragraphs(essay)]
        )

    def words_shuffled(self, essay: Essay) -> Essay:
        """Within each sentence, which is harder to notice than across the essay."""

        def shuffled(sentence: str) -> str:
            words = sentence[:-1].split() if self.script.space else self.lexicon.split(sentence[:-1])
            return self.script.space.join(self.chance.sample(words, len(words))) + sentence[-1]

        return self._rewrite(essay, shuffled)

    def nonsense(self, essay: Essay) -> Essay:
        """Long words from the dictionary, in grammatical frames."""
        return self._rewrite(essay, lambda _: self._fill(lambda slot: self.long_words[slot]))

    def familiar_nonsense(self, essay: Essay) -> Essay:
        """A few dozen of the long words that students really use, in the same frames."""
        long = [word for word in self.own_words[:20_000] if len(word) > self.lexicon.long_word]
        words = self.chance.sample(long, 40)
        return self._rewrite(essay, lambda _: self._fill(lambda _: words))

    def random_keys(self, essay: Essay) -> Essay:
        def keys(sentence: str) -> str:
            return re.sub(r"\w", lambda _: self.chance.choice(self.script.keys), sentence)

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
        width = 72 if self.script.space else 36
        lines = [line for line in essay.text.splitlines() if line.strip()]
        return replace(essay, text="\n\n".join(textwrap.fill(line, width) for line in lines))

    def _paragraphs(self, essay: Essay) -> Paragraphs:
        sentences = prepare(essay.text, self.language).sentences
        return [[s.text for s in sentences if s.paragraph == n] for n in range(sentences[-1].paragraph + 1)]

    def _sentences(self, essay: Essay) -> list[str]:
        return [sentence for paragraph in self._paragraphs(essay) for sentence in paragraph]

    def _with(self, essay: Essay, paragraphs: Paragraphs) -> Essay:
        return replace(essay, text="\n\n".join(map(self.script.space.join, paragraphs)))

    def _rewrite(self, essay: Essay, change: Callable[[str], str]) -> Essay:
        return self._with(essay, [list(map(change, paragraph)) for paragraph in self._paragraphs(essay)])

    def _insert(self, paragraphs: Paragraphs, sentences: list[str]) -> None:
        (paragraph,) = self.chance.choices(paragraphs, list(map(len, paragraphs)))
        place = self.chance.randint(1, len(paragraph))
        paragraph[place:place] = sentences

    def _other(self, essay: Essay) -> Essay:
        task = essay.prompt or essay.title
        return self.chance.choice([other for other in self.essays if (other.prompt or other.title) != task])

    def _padding(self, essay: Essay, share: float) -> list[str]:
        sentences = self._sentences(self._other(essay))[1:] or self._sentences(self._other(essay))
        sizes = accumulate(map(len, sentences))
        return sentences[: 1 + sum(size < share * len(essay.text.strip()) for size in sizes)]

    def _edit(self, sentence: str, share: float) -> str:
        """Replace, drop or add so many of the words."""
        words = self.lexicon.split(sentence)
        for _ in range(int(share * len(words) + self.chance.random())):
            place, new = self.chance.randrange(max(len(words) - 1, 1)), self.chance.choice(self.own_words)
            words[place : place + 1] = self.chance.choice([[new], [], [new, *words[place : place + 1]]])
        return get_language(self.language).tidy(self.script.space.join(words))

    def _fill(self, words_for: Callable[[str], list[str]]) -> str:
        template = self.chance.choice(self.script.templates)
        return re.sub(r"[NVAD](?![a-z])", lambda slot: self.chance.choice(words_for(slot[0])), template)
