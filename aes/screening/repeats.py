"""Find sentences that say again, in nearly the same words, what the essay or its prompt has said."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from aes.arithmetic import ratio
from aes.document import Document
from aes.languages.lexicons import Passage

_SAME = 0.8
_ALIKE = 0.55
_SAME_PASSAGE = 0.74
_LONGEST_REFRAIN = 35
"""In words."""
_MOST_REFRAINS = 2
_SHORT = 5
_SHORTEST_PROMPT = 12
_SOURCES_PER_PAIR = 6
"""Keeps the time in step with the length: a pair of words that many sentences share tells nothing."""


class _Match(NamedTuple):
    source: int
    likeness: float
    """The share of the sentence that is in the source, or in the source and a neighbour."""


class _Sources:
    """Sentences, indexed by their pairs of neighbouring units."""

    def __init__(self, sentences: Sequence[list[str]] = ()) -> None:
        self._pairs: list[set[tuple[str, str]]] = []
        self._holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        for units in sentences:
            self.add(units)

    def add(self, units: list[str]) -> None:
        pairs = set(_pairs(units))
        for pair in pairs:
            if len(holders := self._holders[pair]) < _SOURCES_PER_PAIR:
                holders.append(len(self._pairs))
        self._pairs.append(pairs)

    def match(self, units: list[str]) -> _Match:
        pairs = _pairs(units)
        votes = Counter(chain.from_iterable(self._holders.get(pair, ()) for pair in dict.fromkeys(pairs)))
        if not votes:
            return _Match(-1, 0.0)
        source = max(votes, key=votes.__getitem__)
        # A copy may have run two or three sentences together.
        known = self._pairs[source].union(*(self._pairs[n] for n in (source - 1, source + 1) if votes[n] > 2))
        shared = [pair in known for pair in pairs]
        return _Match(source, sum(map(any, pairwise(shared))) / len(units))


def _pairs(units: list[str]) -> list[tuple[str, str]]:
    return list(pairwise(["^", *units, "$"])) if units else []


def find_repeated(essay: Passage) -> set[int]:
    """The later copies. A thesis said again, or a refrain, is rhetoric and stays."""
    earlier, matches = _Sources(), []
    for units in essay.units:
        matches.append(earlier.match(units))
        earlier.add(units)
    repeated: set[int] = set()
    refrains = []
    for run in _repeated_runs(essay, matches):
        words = sum(essay.sizes[n] for n in run)
        is_one_line = sum(essay.sizes[n] >= _SHORT for n in run) < 2 and words <= _LONGEST_REFRAIN
        if not is_one_line or (
            run in essay.paragraphs and [matches[n].source for n in run] in essay.paragraphs
        ):
            repeated.update(run)
        elif words >= _SHORT:
            refrains.append(run)
    repeated.update(*refrains[_MOST_REFRAINS:])
    return repeated | _repeated_heading(essay, repeated)


def _repeated_runs(essay: Passage, matches: list[_Match]) -> Iterator[list[int]]:
    """Sentences in a row bear each other out, so a passage may be edited more than a lone sentence."""
    for is_alike, numbers in groupby(range(len(matches)), lambda n: matches[n].likeness >= _ALIKE):
        if not is_alike:
            continue
        run = list(numbers)
        alike = sum(matches[n].likeness * essay.sizes[n] for n in run)
        if ratio(alike, sum(essay.sizes[n] for n in run)) >= (_SAME_PASSAGE if run[1:] else _SAME):
            yield run
        else:
            yield from (
                list(part) for same, part in groupby(run, lambda n: matches[n].likeness >= _SAME) if same
            )


def _repeated_heading(essay: Passage, repeated: set[int]) -> set[int]:
    """An essay pasted twice has its title in the middle."""
    if not repeated:
        return set()
    heading = Passage(Document(essay.document.language, essay.document.heading)).units
    found: set[int] = set()
    for n in reversed(range(len(essay.units))):
        if essay.units[n] in heading and (n + 1 in repeated or n + 1 in found):
            found.add(n)
    return found


def find_copied(essay: Passage, task: Passage) -> set[int]:
    """Whole sentences of the prompt, and instructions to the writer even where no prompt was given.

    A thesis that takes up part of the prompt's wording stays, as does one that repeats a short title.
    """
    copied = {n for n, sentence in enumerate(essay.sentences) if essay.lexicon.instruction.search(sentence)}
    if len(task.all_words) < _SHORTEST_PROMPT:
        return copied
    prompt = _Sources(task.units)
    matches = [prompt.match(units) for units in essay.units]
    for is_same, numbers in groupby(range(len(matches)), lambda n: matches[n].likeness >= _SAME):
        run = list(numbers)
        sources = {matches[n].source for n in run}
        if is_same and sum(essay.sizes[n] for n in run) >= _SAME * sum(task.sizes[n] for n in sources):
            copied.update(run)
    return copied
