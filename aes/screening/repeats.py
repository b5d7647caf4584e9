"""Find sentences that say again, in nearly the same words, what the essay or its prompt has said."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from aes.languages.passage import Passage
from aes.stats.summaries import ratio

_SAME = 0.85
"""A lone sentence is a copy if this much of it is in an earlier one of its length."""
_SAME_PASSAGE = 0.72
"""Sentences that follow their sources in order bear each other out, and so may be edited more."""
_ALIKE = 0.5
_LONGEST_PARALLEL, _SHORTEST_PROMPT, _LONGEST_REFRAINS = 20, 12, 55
"""In words. The last is for all of an essay's refrains together."""
_SHARE_OF_REFRAINS = 0.15
"""A long essay has room for more of them."""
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
    """The later copies. A thesis said again, a refrain and parallel sentences are rhetoric, and stay."""
    earlier, matches = _Sources(), []
    for units in essay.units:
        matches.append(earlier.match(units))
        earlier.add(units)
    copies: set[int] = set()
    passages: set[int] = set()
    for run, sources in _copies(essay, essay, matches):
        if not _is_parallel(essay, run, sources):
            copies.update(run)
        if essay.size(run) > _LONGEST_REFRAINS or _is_pasted_paragraph(essay, run, sources):
            passages.update(run)
    # What touches a repeated passage was pasted with it.
    for step in (1, -1):
        for n in range(len(matches))[::step]:
            if n - step in passages and matches[n].likeness >= _SAME_PASSAGE:
                passages.add(n)
    refrains = copies - passages
    allowed = max(_LONGEST_REFRAINS, _SHARE_OF_REFRAINS * len(essay.all_words))
    repeated = passages | refrains if essay.size(refrains) > allowed else passages
    return repeated | _repeated_heading(essay, repeated)


def _is_pasted_paragraph(essay: Passage, run: list[int], sources: list[int]) -> bool:
    """A whole paragraph said again, unless it is as short as a refrain or the ending echoes the opening."""
    first, last = essay.paragraphs[0], essay.paragraphs[-1]
    is_echo = len(essay.paragraphs) > 2 and run[0] in last and sources[-1] in first
    whole = [numbers in essay.paragraphs for numbers in (run, sources)]
    # A paragraph of a single sentence must be whole both times.
    is_paragraph = any(whole) if run[1:] else all(whole)
    return is_paragraph and not is_echo and essay.size(run) > _LONGEST_PARALLEL


def _is_parallel(essay: Passage, run: list[int], sources: list[int]) -> bool:
    """A short sentence in another's frame with a new word, beside it or at the same place in a paragraph."""
    own, source = run[0], sources[0]
    has_new_word = bool(essay.stems[own] - essay.stems[source] and essay.stems[source] - essay.stems[own])
    edges = [{paragraph[edge] for paragraph in essay.paragraphs} for edge in (0, -1)]
    is_in_step = own - source <= 2 or any({own, source} <= edge for edge in edges)
    return has_new_word and is_in_step and essay.size(run) <= _LONGEST_PARALLEL


def _copies(
    essay: Passage, original: Passage, matches: list[_Match]
) -> Iterator[tuple[list[int], list[int]]]:
    """Runs of sentences, each with the run of the original's sentences that it copies."""

    def sources_of(run: list[int]) -> list[int]:
        return list(range(matches[run[0]].source, matches[run[-1]].source + 1))

    def likeness(run: list[int]) -> float:
        shared = sum(matches[n].likeness * essay.sizes[n] for n in run)
        return ratio(shared, max(essay.size(run), (essay.size(run) + original.size(sources_of(run))) / 2))

    runs: list[list[int]] = []
    for n, match in enumerate(matches):
        if match.likeness < _ALIKE:
            continue
        if runs and runs[-1][-1] == n - 1 and 0 <= match.source - matches[n - 1].source <= 2:
            runs[-1].append(n)
        else:
            runs.append([n])
    for run in runs:
        is_passage = run[1:] and likeness(run) >= _SAME_PASSAGE
        for copy in [run] if is_passage else [[n] for n in run if likeness([n]) >= _SAME]:
            yield copy, sources_of(copy)


def _repeated_heading(essay: Passage, repeated: set[int]) -> set[int]:
    """An essay pasted twice has its title in the middle."""
    if not repeated:
        return set()
    heading = Passage(replace(essay.document, sentences=essay.document.heading)).units
    found: set[int] = set()
    for n in reversed(range(len(essay.units))):
        if essay.units[n] in heading and (n + 1 in repeated or n + 1 in found):
            found.add(n)
    return found


def find_copied(essay: Passage, task: Passage) -> set[int]:
    """Whole sentences of the prompt. Without a prompt there are none.

    A thesis that rewords one sentence of the prompt stays, as does one that repeats a short title.
    """
    if len(task.all_words) < _SHORTEST_PROMPT:
        return {n for run in essay.paragraphs if [essay.units[n] for n in run] == task.units for n in run}
    prompt = _Sources(task.units)
    matches = [prompt.match(units) for units in essay.units]
    taken = {n for run, _ in _copies(essay, task, matches) for n in run}
    return taken if len(taken) > 1 else {n for n in taken if essay.units[n] in task.units}
