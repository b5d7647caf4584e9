"""Next steps for the writer, given only where the miner is sure enough of what they rest on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile
from math import prod

from aes.features.graph import PREMISE
from aes.report.outline import Outline, Part
from aes.scheme import COMPONENT_TYPES

MOST_STEPS = 3
_MOST_OF_A_KIND = 2
_ASSERTIONS = ("thesis", "claim", "restatement")
_OPPOSING = {"negative", "comparative", "contrast", "concession"}

KINDS = ("no_thesis", "no_evidence", "unexplained_evidence", "no_conclusion", "one_sided")
"""Of the advice that rests on the miner, most pressing first."""

LEAST_SURENESS = {
    "en": dict.fromkeys(KINDS, 0.5),
    "zh": dict.fromkeys(KINDS, 0.5),
}
"""Chosen for the shipped miners by experiments/advice.py. At 1, only given labels are sure enough."""


@dataclass(frozen=True)
class Step:
    kind: str
    """One of KINDS, or the reason why text was set aside."""
    start: int
    end: int
    """The writer's words that it is about."""
    part: Part | None = None
    sureness: float = 1.0


def weaknesses(outline: Outline) -> list[Step]:
    """All that is sure enough, most pressing first."""
    least = LEAST_SURENESS[outline.document.language]
    longest = sorted(outline.set_aside, key=lambda span: span.start - span.end)[:1]
    return [
        *(Step(span.reason, span.start, span.end) for span in longest),
        *(step for step in candidates(outline) if step.sureness >= least[step.kind]),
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
    finders = [_no_thesis, _no_evidence]
    # Claim-and-premise labels cannot show an explanation or a conclusion, nor bare components a relation.
    if outline.of("elaboration", "restatement") and outline.links:
        finders += [_unexplained_evidence, _no_conclusion, _one_sided]
    for find in finders:
        yield from sorted(find(outline, parts), key=lambda step: -step.sureness)


def _no_thesis(outline: Outline, parts: list[Part]) -> Iterator[Step]:
    if not outline.of("thesis"):
        places = [p for p in parts if p.paragraph == parts[0].paragraph or p.family in _ASSERTIONS]
        yield _step("no_thesis", parts[0], places)


def _no_evidence(outline: Outline, parts: list[Part]) -> Iterator[Step]:
    """Evidence near a claim counts, linked to it or not, since links are less sure than types."""
    granted = {relation.source for relation in outline.sideways if relation.types[0] == "concession"}
    for claim in outline.of("claim") or outline.of("thesis"):
        following = takewhile(lambda part: part.family not in _ASSERTIONS, islice(parts, claim.number, None))
        near = {*following, *(part for part, _ in outline.below(claim))}
        near.update(part for part in parts[: claim.number - 1][-1:] if part.paragraph == claim.paragraph)
        if claim.number not in granted and not any(part.family == "evidence" for part in near):
            yield _step("no_evidence", claim, near)


def _unexplained_evidence(outline: Outline, parts: list[Part]) -> Iterator[Step]:
    """A paragraph ends on evidence, and the next does not take it up."""
    for evidence in outline.of("evidence"):
        after = parts[evidence.number : evidence.number + 1]
        moves_on = all(p.paragraph > evidence.paragraph and p.family in _ASSERTIONS for p in after)
        if moves_on and not any(p.number > evidence.number for p in outline.children[evidence.number]):
            yield _step("unexplained_evidence", evidence, [evidence, *after])


def _no_conclusion(outline: Outline, parts: list[Part]) -> Iterator[Step]:
    arguing = [part for part in parts if part.family != "other"]
    ending = [part for part in parts if part.paragraph >= arguing[-1].paragraph or part in arguing[-2:]]
    if not any(part.family in ("thesis", "restatement") for part in ending):
        yield _step("no_conclusion", arguing[-1], ending)


def _one_sided(outline: Outline, parts: list[Part]) -> Iterator[Step]:
    relations = [*outline.links.values(), *outline.sideways]
    if not any(relation.types[0] in _OPPOSING for relation in relations):
        claims = [claim for claim in outline.of("claim") if claim.number in outline.links]
        links = prod(outline.links[claim.number].confidence for claim in claims)
        for thesis in outline.of("thesis")[:1] if claims else ():
            yield Step("one_sided", thesis.start, thesis.end, thesis, thesis.confidence * links)


def _step(kind: str, part: Part, grounds: Iterable[Part]) -> Step:
    """It is as sure as that every part it rests on has the right type."""
    return Step(kind, part.start, part.end, part, prod(ground.confidence for ground in grounds))
