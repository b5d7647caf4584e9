"""What a class most needs to be taught again, with examples from its own essays."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from aes.report.advice import Finding
from aes.report.outline import Outline

_LESSONS = 3
_EXAMPLES = 2
_BEST_LENGTH = 200
"""In characters. An example much shorter shows little, and a much longer one is cut off."""
_MODELS = {
    "weak_evidence": "evidence",
    "no_evidence": "evidence",
    "weak_reasoning": "elaboration",
    "unexplained_evidence": "elaboration",
    "weak_claim": "claim",
    "weak_thesis": "thesis",
    "unclear_thesis": "thesis",
    "no_thesis": "thesis",
    "weak_ending": "restatement",
}
"""For each weakness, the family of the strong passage that shows how it is done."""


@dataclass(frozen=True, order=True)
class Example:
    fitness: float
    position: int
    """Of its essay."""
    quote: str
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Lesson:
    kind: str
    essays: int
    examples: list[Example]
    model: Example | None


@dataclass
class Reteaching:
    """Counts the essays with each weakness, and keeps only the best few examples."""

    counts: Counter[str] = field(default_factory=Counter)
    _examples: dict[str, list[Example]] = field(default_factory=lambda: defaultdict(list))
    _models: dict[str, Example] = field(default_factory=dict)

    def add(self, position: int, outline: Outline, found: list[Finding]) -> None:
        first_of_each = {finding.kind: finding for finding in reversed(found)}
        for kind, finding in first_of_each.items():
            self.counts[kind] += 1
            fitness = len(finding.words) + _fit(finding.start, finding.end)
            example = Example(fitness, position, outline.excerpt(finding.start, finding.end), finding.words)
            self._examples[kind] = heapq.nlargest(_EXAMPLES, [*self._examples[kind], example])
        for part in outline.parts.values():
            if part.verdict == "strong" and outline.role(part) == part.family:
                fitness = (part.quality or 0) * part.confidence * _fit(part.start, part.end)
                if part.family not in self._models or fitness > self._models[part.family].fitness:
                    self._models[part.family] = Example(
                        fitness, position, outline.excerpt(part.start, part.end)
                    )

    def lessons(self) -> list[Lesson]:
        """The commonest weaknesses. Two that have the same cure make one lesson."""
        lessons: dict[str, Lesson] = {}
        for kind, essays in self.counts.most_common():
            cure = _MODELS.get(kind, kind)
            lessons.setdefault(cure, Lesson(kind, essays, self._examples[kind], self._models.get(cure)))
        return list(lessons.values())[:_LESSONS]


def _fit(start: int, end: int) -> float:
    return min(end - start, _BEST_LENGTH) / max(end - start, _BEST_LENGTH)
