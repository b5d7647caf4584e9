"""A document seen as its words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, groupby, pairwise
from pathlib import Path

from aes.core.document import Document
from aes.languages import get_language, lexicon_of
from aes.languages.lexicon import SENTENCE_START, Token
from aes.languages.preparation import prepare
from aes.stats.summaries import ratio


class Passage:
    """The body of a document, word by word. Lists of lists have one list for each sentence."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.language = get_language(document.language)
        self.lexicon = lexicon_of(document.language, document.tables)
        self.sentences = [sentence.text for sentence in document.sentences]
        self.tokens = [self.lexicon.tokens(sentence) for sentence in self.sentences]

    @staticmethod
    @lru_cache(maxsize=4)
    def of(document: Document) -> "Passage":
        """The same passage for each step that reads this document, so that its views are built once."""
        return Passage(document)

    @staticmethod
    @lru_cache(maxsize=64)
    def of_task(task: str, language: str, tables: Path | None = None) -> "Passage":
        """A prompt or title, all of whose lines count."""
        document = prepare(task, language)
        return Passage(Document(language, document.heading + document.sentences, tables=tables))

    @cached_property
    def words(self) -> list[list[Token]]:
        return [[token for token in tokens if token.part != "punctuation"] for tokens in self.tokens]

    @cached_property
    def all_words(self) -> list[Token]:
        return list(chain.from_iterable(self.words))

    @cached_property
    def content_words(self) -> list[Token]:
        return [word for word in self.all_words if word.stem]

    @cached_property
    def sizes(self) -> list[int]:
        """Of the sentences, in words."""
        return [len(words) for words in self.words]

    @cached_property
    def units(self) -> list[list[str]]:
        return [self.lexicon.units(words) for words in self.words]

    @cached_property
    def fits(self) -> list[list[float]]:
        """For each token, how much likelier its kind is after the one before than anywhere, in nats."""
        pairs = self.lexicon.pair_fits
        return [
            [pairs.get(pair, 0.0) for pair in pairwise([SENTENCE_START, *(token.kind for token in tokens)])]
            for tokens in self.tokens
        ]

    @cached_property
    def stems(self) -> list[set[str]]:
        return [{word.stem for word in words if word.stem} for words in self.words]

    @cached_property
    def stem_counts(self) -> Counter[str]:
        return Counter(word.stem for word in self.content_words)

    @cached_property
    def rarity(self) -> dict[str, float]:
        """What each stem says about the topic: from 0.5 for the commonest words to 3.5 for rare ones."""
        commonest_last = sorted(self.content_words, key=lambda word: word.zipf)
        return {word.stem: min(max(6.5 - word.zipf, 0.5), 3.5) for word in commonest_last}

    @cached_property
    def paragraphs(self) -> list[list[int]]:
        """The numbers of each paragraph's sentences."""
        sentences = self.document.sentences
        return [list(run) for _, run in groupby(range(len(sentences)), lambda n: sentences[n].paragraph)]

    @cached_property
    def topic(self) -> dict[str, float]:
        """Of a task: the stems that say what it is about, with their rarity."""
        generic = {token.stem for token in self.lexicon.tokens(self.lexicon.task_words)}
        return {
            word.stem: self.rarity[word.stem]
            for word in self.content_words
            if word.stem not in generic and word.part != "unknown"
        }

    def size(self, sentences: Iterable[int]) -> int:
        """The words in these sentences."""
        return sum(self.sizes[n] for n in sentences)

    def coverage_of(self, task: "Passage") -> float:
        """The share of the task's topic words that are used here. Rare words weigh more."""
        used = sum(rarity for stem, rarity in task.topic.items() if stem in self.stem_counts)
        return ratio(used, sum(task.topic.values()))


def runs(units: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    """Each run of so many neighbouring units."""
    return zip(*(units[start:] for start in range(length)), strict=False)
