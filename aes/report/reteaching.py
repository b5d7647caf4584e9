"""What a class most needs to be taught again, with examples from its own essays."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from aes.core.display import width
from aes.report.advice import Finding
from aes.report.outline import Outline, Part

_LESSONS = 3
_EXAMPLES = 2
_BEST_WIDTH = 180
"""In columns. An example much shorter shows little, and one over twice as long is cut off."""
_OF_THE_WHOLE = ("too_short", "no_paragraphs")
"""No passage can show these."""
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
        def example(passage: Finding | Part, merit: float, words: tuple[str, ...] = ()) -> Example:
            quote = outline.excerpt(passage.start, passage.end, 2 * _BEST_WIDTH)
            size = width(quote)
            return Example(merit * min(size, _BEST_WIDTH) / max(size, _BEST_WIDTH), position, quote, words)

        first_of_each = {finding.kind: finding for finding in reversed(found)}
        self.counts.update(first_of_each.keys())
        for kind, finding in first_of_each.items():
            if kind not in _OF_THE_WHOLE:
                candidates = [*self._examples[kind], example(finding, 1 + len(finding.words), finding.words)]
                self._examples[kind] = heapq.nlargest(_EXAMPLES, candidates)
        for part in outline.parts.values():
            merit, best = (part.quality or 0) * part.confidence, self._models.get(part.family)
            could_be_best = best is None or merit > best.fitness
            if could_be_best and part.verdict == "strong" and outline.role(part) == part.family:
                self._models[part.family] = max(filter(None, [best, example(part, merit)]))

    def lessons(self) -> list[Lesson]:
        """The commonest weaknesses. Two that have the same cure make one lesson."""
        lessons: dict[str, Lesson] = {}
        for kind, essays in self.counts.most_common():
            cure = _MODELS.get(kind, kind)
            lessons.setdefault(cure, Lesson(kind, essays, self._examples[kind], self._models.get(cure)))
        return list(lessons.values())[:_LESSONS]
