"""Next steps for the writer, given only where the miner is sure enough of what they rest on."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import islice, takewhile
from math import inf, prod
from pathlib import Path

from aes.core.analysis import SET_ASIDE_REASONS
from aes.core.scheme import COMPONENT_TYPES, EVIDENCE
from aes.features.graph import PREMISE
from aes.languages import get_language
from aes.report.outline import Outline, Part

MOST_STEPS = 3
_MOST_OF_A_KIND = 2
_ASSERTIONS = ("thesis", "claim", "restatement")

KINDS = ("no_thesis", "no_evidence", "unexplained_evidence")
"""Of the advice that rests on the miner, most pressing first."""

THRESHOLDS_FILE = Path(__file__).with_name("thresholds.json")
"""The least sureness by language and kind, from experiments/advice.py. A kind without one is withheld."""


@dataclass(frozen=True)
class Step:
    kind: str
    """One of KINDS, "long_sentence", or the reason why text was set aside."""
    start: int
    end: int
    """The writer's words that it is about."""
    part: Part | None = None
    sureness: float = 1.0


@cache
def thresholds(language: str) -> Mapping[str, float]:
    return json.loads(THRESHOLDS_FILE.read_text(encoding="utf-8"))[language]


def weaknesses(outline: Outline, least: Mapping[str, float]) -> list[Step]:
    """All that is at least as sure as its kind must be, most pressing first."""
    faults = (span for span in outline.set_aside if span.reason in SET_ASIDE_REASONS)
    longest = sorted(faults, key=lambda span: span.start - span.end)[:1]
    return [
        *(Step(span.reason, span.start, span.end) for span in longest),
        *(step for step in candidates(outline) if step.sureness >= least.get(step.kind, inf)),
        *_run_on(outline),
    ]


def next_steps(found: list[Step]) -> list[Step]:
    """The first of each kind before any second one, in the order of `found`."""
    turns = {step: [other for other in found if other.kind == step.kind].index(step) for step in found}
    chosen = sorted((step for step in found if turns[step] < _MOST_OF_A_KIND), key=turns.__getitem__)
    return sorted(chosen[:MOST_STEPS], key=found.index)


def candidates(outline: Outline) -> Iterator[Step]:
    """What the argument lacks, if the miner is right. The surest of each kind comes first."""
    parts = list(outline.parts.values())
    # Labels that we don't know may be the very thesis or evidence that seems to be missing.
    if not parts or not all(part.label in (*COMPONENT_TYPES, PREMISE) for part in parts):
        return
    for find in (_no_thesis, _no_evidence, _unexplained_evidence):
        yield from sorted(find(outline, parts), key=lambda step: -step.sureness)


def _no_thesis(outline: Outline, parts: list[Part]) -> Iterator[Step]:
    """A thesis that the miner misses is mostly taken for a claim or a restatement, so there must be none."""
    if not outline.of(*_ASSERTIONS):
        opening = next((part for part in parts if part.family != "other"), parts[0])
        yield _step("no_thesis", opening, (part for part in parts if part.paragraph <= opening.paragraph))


def _no_evidence(outline: Outline, parts: list[Part]) -> Iterator[Step]:
    """Evidence near a claim counts, linked to it or not, since links are less sure than types."""
    granted = {relation.source for relation in outline.sideways if relation.types[0] == "concession"}
    for claim in outline.of("claim") or outline.of("thesis"):
        following = takewhile(lambda part: part.family not in _ASSERTIONS, islice(parts, claim.number, None))
        near = {*following, *(part for part, _ in outline.below(claim))}
        if len(outline.paragraphs) > 1:
            near.update(part for part in parts if part.paragraph == claim.paragraph)
        else:
            near.update(parts[max(claim.number - 2, 0) : claim.number])
        if claim.number not in granted and not any(part.family == "evidence" for part in near):
            yield _step("no_evidence", claim, near)


def _unexplained_evidence(outline: Outline, parts: list[Part]) -> Iterator[Step]:
    """A paragraph ends on evidence, and the next does not take it up."""
    # A bare "premise" may itself be the explanation.
    for evidence in (part for part in parts if part.label in EVIDENCE):
        after = parts[evidence.number : evidence.number + 1]
        moves_on = all(p.paragraph > evidence.paragraph and p.family in _ASSERTIONS for p in after)
        if moves_on and not any(p.number > evidence.number for p in outline.children[evidence.number]):
            yield _step("unexplained_evidence", evidence, [evidence, *after])


def _run_on(outline: Outline) -> Iterator[Step]:
    """The longest sentence that earned marks, if it is too long. This needs no miner."""
    language = get_language(outline.document.language)
    sentences = sorted(outline.document.sentences, key=lambda sentence: -len(sentence.text))
    kept = (s for s in sentences if not any(span.start <= s.start < span.end for span in outline.set_aside))
    for sentence in islice(kept, 1):
        if len(language.token.findall(sentence.text)) > language.long_sentence:
            yield Step("long_sentence", sentence.start, sentence.end)


def _step(kind: str, part: Part, grounds: Iterable[Part]) -> Step:
    """It is as sure as that every part it rests on has the right type."""
    return Step(kind, part.start, part.end, part, prod(ground.confidence for ground in grounds))
