"""An essay's argument as a reader follows it: numbered parts in paragraphs, each under the part it serves."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from aes.core.analysis import SetAside
from aes.core.argument import Argument, Relation, Span
from aes.core.document import Document
from aes.core.scheme import EVIDENCE, HORIZONTAL
from aes.features.graph import CLAIM, MAJOR_CLAIM, PREMISE, label_of, roles_of

_FAMILIES = dict.fromkeys([*EVIDENCE, PREMISE], "evidence") | {
    MAJOR_CLAIM: "thesis",
    CLAIM: "claim",
    "restated_claim": "restatement",
    "elaboration": "elaboration",
}
_WRAP_IN_CHINESE = re.compile(r"(?<=[\u3001-\u9fff\uff00-\uffef])\s*[\r\n]\s*")


@dataclass(frozen=True)
class Part:
    number: int
    """As shown: from 1, in the order of the text."""
    start: int
    end: int
    label: str
    confidence: float
    paragraph: int

    @property
    def family(self) -> str:
        """Parts of one family look alike on the page."""
        return _FAMILIES.get(self.label, "other")


class Outline:
    """`links` run from a part to its parent, and `sideways` from an earlier part to a later one.

    Their ends are the parts' numbers. A given argument may hold anything, so links that would make a loop or
    a second parent go with `sideways`: they are still drawn.
    """

    def __init__(
        self, text: str, document: Document, argument: Argument, set_aside: Sequence[SetAside] = ()
    ) -> None:
        self.text = text
        self.document = document
        self.set_aside = sorted(set_aside, key=lambda span: span.start)
        self.paragraphs = list(_paragraphs(document))
        placed = dict(self._place(argument))
        self.parts = {part.number: part for part in placed.values()}
        relations = [
            Relation(placed[r.source].number, placed[r.target].number, r.types, r.confidence)
            for r in argument.relations
            if r.source in placed and r.target in placed and r.source != r.target and r.types
        ]
        self.links: dict[int, Relation] = {}
        self.sideways: list[Relation] = []
        self.children: dict[int, list[Part]] = defaultdict(list)
        for relation in sorted(relations, key=lambda relation: relation.source):
            self._add(relation)
        roles = roles_of({number: part.label for number, part in self.parts.items()}, relations)
        supported = {
            r.target for r in relations if roles.get(r.source) == PREMISE and r.types[0] not in HORIZONTAL
        }
        self.dangling = {part.number for part in self.of("claim")} - supported if relations else set()

    def of(self, *families: str) -> list[Part]:
        return [part for part in self.parts.values() if part.family in families]

    def below(self, top: Part) -> Iterator[tuple[Part, int]]:
        """The part, then all that serves it, depth first, each with its depth."""
        waiting = [(top, 0)]
        while waiting:
            part, depth = waiting.pop()
            yield part, depth
            waiting += [(child, depth + 1) for child in reversed(self.children[part.number])]

    def quote(self, start: int, end: int) -> str:
        """The writer's own characters. A browser would show a hard wrap in Chinese as a space."""
        return _WRAP_IN_CHINESE.sub("", self.text[start:end])

    def _add(self, relation: Relation) -> None:
        above = relation.target
        while above != relation.source and above in self.links:
            above = self.links[above].target
        if relation.types[0] in HORIZONTAL or relation.source in self.links or above == relation.source:
            self.sideways.append(relation)
        else:
            self.links[relation.source] = relation
            self.children[relation.target].append(self.parts[relation.source])

    def _place(self, argument: Argument) -> Iterator[tuple[int, Part]]:
        """The components that earned marks: those in the body that were not set aside."""
        ends = [end for _, end in self.paragraphs]
        starts_aside = [span.start for span in self.set_aside]
        number = 0
        for index, component in enumerate(argument.components):
            paragraph = bisect_right(ends, component.start)
            if paragraph == len(ends) or self.paragraphs[paragraph][0] >= component.end:
                continue
            start = max(component.start, self.paragraphs[paragraph][0])
            aside = bisect_right(starts_aside, start) - 1
            if aside < 0 or self.set_aside[aside].end < component.end:
                number += 1
                label = label_of(component.type)
                yield index, Part(number, start, component.end, label, component.confidence, paragraph)


def _paragraphs(document: Document) -> Iterator[Span]:
    for _, run in groupby(document.sentences, lambda sentence: sentence.paragraph):
        sentences = list(run)
        yield sentences[0].start, sentences[-1].end
