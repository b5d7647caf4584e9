"""An essay's argument as a reader follows it: numbered parts in paragraphs, each under the part it serves."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, takewhile
from typing import Self

from aes.core.analysis import SetAside
from aes.core.argument import EFFECTIVE, INEFFECTIVE, Argument, Relation, Span
from aes.core.display import shorten
from aes.core.document import Document
from aes.core.scheme import COMPONENT_TYPES, EVIDENCE, HORIZONTAL
from aes.features.graph import CLAIM, MAJOR_CLAIM, PREMISE, label_of
from aes.grading.scored import Scored
from aes.languages import get_language
from aes.languages.preparation import prepare

_FAMILIES = dict.fromkeys([*EVIDENCE, PREMISE], "evidence") | {
    MAJOR_CLAIM: "thesis",
    CLAIM: "claim",
    "restated_claim": "restatement",
    "elaboration": "elaboration",
}
_ASSERTIONS = ("thesis", "claim", "restatement")
_CLEAR_THESIS = 0.6
"""Below this confidence, the miner's thesis is mostly not the one that people marked."""
_SURE_CONCESSION = 0.8
_OPENING = 80
"""In columns: where a cue to a passage's side is looked for."""
_LONGEST_QUOTE = 190
"""In columns: two lines of a printed sheet."""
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
    quality: float | None = None

    @property
    def verdict(self) -> str | None:
        """Either "strong" or "weak". None for what lies between, was not judged, or does not argue."""
        if self.quality is None or self.family == "other":
            return None
        return "strong" if self.quality >= EFFECTIVE else "weak" if self.quality <= INEFFECTIVE else None

    @property
    def asserts(self) -> bool:
        return self.family in _ASSERTIONS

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

    @classmethod
    def of_scored(cls, scored: Scored) -> Self | None:
        """None for an essay that was not analysed."""
        text, analysis = scored.essay.text, scored.analysis
        if not analysis.ok or analysis.language is None:
            return None
        return cls(text, prepare(text, analysis.language), analysis.argument, analysis.set_aside)

    @cached_property
    def is_understood(self) -> bool:
        """Labels that we don't know may be the very thesis or evidence that seems to be missing."""
        return bool(self.parts) and all(p.label in (*COMPONENT_TYPES, PREMISE) for p in self.parts.values())

    @property
    def lacks_thesis(self) -> bool:
        """Whether none was found, or only a doubtful one."""
        return self.is_understood and all(part.confidence < _CLEAR_THESIS for part in self.of("thesis"))

    @property
    def heading(self) -> list[str]:
        """The title and name lines above the body."""
        return [self.quote(line.start, line.end) for line in self.document.heading]

    @cached_property
    def sides(self) -> dict[int, str]:
        """By number, each "counter" to the writer's view, and its "rebuttal".

        A claim may argue from the other side without being anyone's objection. So it must also be put in
        someone else's mouth, or surely be conceded.
        """
        language, sides = get_language(self.document.language), {}
        for claim in filter(self._is_opposed, self.of("claim")):
            conceded = [
                self.parts[relation.target]
                for relation in self.sideways
                if (relation.source, relation.types[0]) == (claim.number, "concession")
                and relation.confidence >= _SURE_CONCESSION
            ]
            if claim.number not in sides and (conceded or self._opens_with(claim, language.other_view)):
                following = (part for part in self._after(claim) if part.paragraph == claim.paragraph)
                turning = [part for part in following if self._opens_with(part, language.turn)]
                sides[claim.number] = "counter"
                sides |= {answer.number: "rebuttal" for answer in [*turning, *conceded][:1]}
        return sides

    @cached_property
    def points(self) -> list[Part]:
        """What the writer has to prove: the claims on their own side, or failing any claim the thesis."""
        claims = self.of("claim")
        return [claim for claim in claims if not self._is_opposed(claim)] if claims else self.of("thesis")

    @cached_property
    def unbacked(self) -> dict[int, str]:
        """By number, the points with "no_support" at all, and those with reasons but "no_evidence".

        The map and the advice both read this, so that they cannot disagree.
        """
        lacks = {}
        for point in self.points if self.is_understood else ():
            if not any(part.family == "evidence" for part in self.near(point)):
                is_explained = any(part.family == "elaboration" for part in self.backing(point))
                lacks[point.number] = "no_evidence" if is_explained else "no_support"
        return lacks

    @cached_property
    def length(self) -> int:
        """Of the body, as a teacher counts it: in words, or in 字."""
        return get_language(self.document.language).length(
            self.text[self.paragraphs[0][0] : self.paragraphs[-1][1]]
        )

    def role(self, part: Part) -> str:
        """Its side if it has one, and otherwise its family."""
        return self.sides.get(part.number, part.family)

    def backing(self, point: Part) -> set[Part]:
        """What serves a point, and what follows it up to the next one: links are less sure than types."""
        following = takewhile(lambda part: not part.asserts, self._after(point))
        return {*following, *(part for part, depth in self.below(point) if depth)}

    def near(self, point: Part) -> set[Part]:
        """The point with every part that a reader might take as its evidence."""
        if len(self.paragraphs) > 1:
            beside = [part for part in self.parts.values() if part.paragraph == point.paragraph]
        else:
            beside = [self.parts[number] for number in (point.number - 1, point.number) if number]
        return {*beside, *self.backing(point)}

    def of(self, *families: str) -> list[Part]:
        return [part for part in self.parts.values() if part.family in families]

    def below(self, top: Part) -> Iterator[tuple[Part, int]]:
        """The part, then all that serves it, depth first, each with its depth."""
        waiting = [(top, 0)]
        while waiting:
            part, depth = waiting.pop()
            yield part, depth
            waiting += [(child, depth + 1) for child in reversed(self.children[part.number])]

    def anchor_at(self, offset: int) -> str:
        """The id of the place in the marked text that holds this character."""
        for span in self.set_aside:
            if span.start <= offset < span.end:
                return f"aside-{span.start}"
        return next(
            (f"part-{n}" for n, part in self.parts.items() if part.start <= offset < part.end), "text"
        )

    def quote(self, start: int, end: int) -> str:
        """The writer's own characters. A browser would show a hard wrap in Chinese as a space."""
        return _WRAP_IN_CHINESE.sub("", self.text[start:end])

    def excerpt(self, start: int, end: int, room: int = _LONGEST_QUOTE) -> str:
        """The beginning of a passage, on one line. No English word is cut in two."""
        whole = " ".join(self.quote(start, end).split())
        cut = shorten(whole, room)
        words, _, last = cut.removesuffix("…").rpartition(" ")
        return f"{words}…" if cut != whole and words and last.isascii() else cut

    def _after(self, part: Part) -> Iterator[Part]:
        return islice(self.parts.values(), part.number, None)

    def _is_opposed(self, claim: Part) -> bool:
        return claim.number in self.links and self.links[claim.number].types[0] == "negative"

    def _opens_with(self, part: Part, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.excerpt(part.start, part.end, _OPENING)))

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
                label, confidence, quality = label_of(component.type), component.confidence, component.quality
                yield index, Part(number, start, component.end, label, confidence, paragraph, quality)


def _paragraphs(document: Document) -> Iterator[Span]:
    for _, run in groupby(document.sentences, lambda sentence: sentence.paragraph):
        sentences = list(run)
        yield sentences[0].start, sentences[-1].end
