"""Find text that is not language: shuffled words, random keys, and strings of long or rare words."""

from collections.abc import Iterator

from aes.languages.passage import Passage

_MOST_MISSPELT = 0.8
_FEWEST_FUNCTION_WORDS = 0.12
_LEAST_FIT = 0.1
"""Mean fit of each token to the one before. Real essays have about 0.6, and shuffled words -0.6."""
_NATS_A_WORD = 3
_OBSCURE = 3.5
"""In Zipf frequency."""
_PROOF_FOR_PART, _PROOF_FOR_WHOLE = 8, 2.5
"""By how many words a passage, or the whole text, must be over a limit."""


def find_garbled(essay: Passage) -> set[int]:
    """The numbers of the garbled sentences: all of them, if most of the text is."""
    everything = set(range(len(essay.sentences)))
    garbled: set[int] = set()
    for excess in _excesses(essay):
        if sum(excess) >= _PROOF_FOR_WHOLE:
            return everything
        garbled.update(*_passages(excess))
    return everything if 3 * essay.size(garbled) > 2 * sum(essay.sizes) else garbled


def _excesses(essay: Passage) -> Iterator[list[float]]:
    """For each test, how far each sentence is over its limit. Sound sentences are under it."""
    lexicon = essay.lexicon
    yield [(_LEAST_FIT * len(fits) - sum(fits)) / _NATS_A_WORD for fits in essay.fits]
    yield [
        _FEWEST_FUNCTION_WORDS * len(words) - sum(word.part == "function" for word in words)
        for words in essay.words
    ]
    content = [[word for word in words if word.stem and word.part != "name"] for words in essay.words]
    spelt = [[word for word in words if word.part != "unknown"] for words in content]
    yield [
        (1 - _MOST_MISSPELT) * len(words) - len(right) for words, right in zip(content, spelt, strict=True)
    ]
    yield [
        sum(len(word.text) >= lexicon.long_word for word in words) - lexicon.most_long_words * len(words)
        for words in content
    ]
    yield [
        sum(word.zipf < _OBSCURE for word in words) - lexicon.most_obscure_words * len(words)
        for words in spelt
    ]


def _passages(excess: list[float]) -> Iterator[range]:
    """The runs of sentences whose excess adds up to a proof."""
    start, end, total, peak = 0, 0, 0.0, 0.0
    for n, amount in enumerate([*excess, -float("inf")]):
        total += amount
        if total > peak:
            end, peak = n + 1, total
        if total <= max(peak - _PROOF_FOR_PART, 0):
            if peak >= _PROOF_FOR_PART:
                yield range(start, end)
            start, total, peak = n + 1, 0.0, 0.0
