"""What an essay could do better. Every weakness is found here, for the sheets and for the class page."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from math import inf, prod
from pathlib import Path

from aes.core.analysis import SET_ASIDE_REASONS, Slip
from aes.core.scheme import EVIDENCE
from aes.languages import get_language
from aes.report.outline import Outline, Part

GAPS = ("no_evidence", "unexplained_evidence")
"""The kinds that say that something is missing, and so are only as sure as the miner."""
THRESHOLDS_FILE = Path(__file__).with_name("thresholds.json")
"""The least sureness by language and gap, from experiments/advice.py. A gap without one is withheld."""
_FEWEST_PARAGRAPHS = 3
"""That leave an essay one for its opening and one for its ending."""
_FEWEST_SLIPS = 2
"""A single slip is underlined, but is no habit to work on."""


@dataclass(frozen=True)
class Finding:
    """Something to say about a passage."""

    kind: str
    """Its key in feedback.toml."""
    start: int
    end: int
    part: Part | None = None
    sureness: float = 1.0
    words: tuple[str, ...] = ()
    """Those to check, for slips."""

    @classmethod
    def about(cls, kind: str, part: Part, grounds: Iterable[Part] = ()) -> "Finding":
        """It is as sure as that every part that it rests on has the right type."""
        return cls(kind, part.start, part.end, part, prod(ground.confidence for ground in grounds))

    def overlaps(self, other: "Finding | Part") -> bool:
        return self.start < other.end and other.start < self.end


@cache
def thresholds(language: str) -> Mapping[str, float]:
    return json.loads(THRESHOLDS_FILE.read_text(encoding="utf-8"))[language]


def weaknesses(outline: Outline, slips: Sequence[Slip] = (), flags: Collection[str] = ()) -> list[Finding]:
    """All that is sure enough to say. Within each side of the writing, the most pressing comes first."""
    least = thresholds(outline.document.language)
    sure_gaps = [gap for gap in gaps(outline) if gap.sureness >= least.get(gap.kind, inf)]
    to_fill = [gap for gap in sure_gaps if not _works_anyway(outline, gap)]
    argued = [*_no_thesis(outline), *_weak_parts(outline), *to_fill]
    return [
        *_set_aside(outline),
        *_of_the_whole(outline, flags),
        *(() if "not_an_argument" in flags else argued),
        *_habits(outline, slips),
        *_run_on(outline),
    ]


def room_to_grow(outline: Outline, kind: str = "go_further") -> Finding:
    """The claim with the least good support, or else the slightest passage. It is not called weak."""

    def worth(*parts: Part) -> float:
        return sum((part.end - part.start) * _quality(part) for part in parts)

    claims = [point for point in outline.points if outline.role(point) == "claim"]
    if claims:
        return Finding.about(kind, min(claims, key=lambda claim: worth(*outline.backing(claim))))
    support = [part for part in outline.parts.values() if _is_support(outline, part)]
    if passages := support or outline.points:
        return Finding.about(kind, min(passages, key=_quality))
    body = outline.paragraphs[1:-1] or outline.paragraphs
    return Finding(kind, *min(body, key=lambda paragraph: paragraph[1] - paragraph[0]))


def gaps(outline: Outline) -> Iterator[Finding]:
    """What the argument lacks, if the miner is right. The surest of each kind comes first."""
    if outline.is_understood:
        for find in (_no_evidence, _unexplained_evidence):
            yield from sorted(find(outline), key=lambda gap: -gap.sureness)


def _works_anyway(outline: Outline, gap: Finding) -> bool:
    """A strong passage, or a claim with strong reasoning, needs no mending."""
    reasoning = outline.backing(gap.part) if gap.part and gap.part.asserts else ()
    return any(part and part.verdict == "strong" for part in (gap.part, *reasoning))


def _quality(part: Part) -> float:
    return 0.5 if part.quality is None else part.quality


def _set_aside(outline: Outline) -> Iterator[Finding]:
    faults = [span for span in outline.set_aside if span.reason in SET_ASIDE_REASONS]
    if faults:
        longest = max(faults, key=lambda span: span.end - span.start)
        yield Finding(longest.reason, longest.start, longest.end)


def _of_the_whole(outline: Outline, flags: Collection[str]) -> Iterator[Finding]:
    """These point at the opening, which is where mending them begins."""
    opening = outline.document.sentences[0]
    for flag in ("off_topic", "not_an_argument", "no_paragraphs"):
        if flag in flags:
            yield Finding(flag, opening.start, opening.end)


def _no_thesis(outline: Outline) -> Iterator[Finding]:
    """A doubtful thesis may be the miner's failing as well as the writer's, so less is made of it."""
    if not outline.lacks_thesis:
        return
    doubtful, parts = outline.of("thesis"), list(outline.parts.values())
    if not doubtful:
        yield Finding.about("no_thesis", next((part for part in parts if part.family != "other"), parts[0]))
    else:
        yield Finding.about("unclear_thesis", doubtful[0])


def _weak_parts(outline: Outline) -> Iterator[Finding]:
    """Long passages that do little come first, since they have most to gain."""
    weak = (part for part in outline.parts.values() if part.verdict == "weak")
    for part in sorted(weak, key=lambda part: (part.start - part.end) * (0.5 - _quality(part))):
        if part.family == "thesis" and not outline.lacks_thesis:
            yield Finding.about("weak_thesis", part)
        elif part.family == "claim" and part in outline.points:
            yield Finding.about("weak_claim", part)
        elif part.family == "restatement" and part.paragraph == len(outline.paragraphs) - 1:
            yield Finding.about("weak_ending", part)
        elif _is_support(outline, part):
            yield Finding.about("weak_evidence" if part.family == "evidence" else "weak_reasoning", part)


def _is_support(outline: Outline, part: Part) -> bool:
    """Whether it is there to prove something, as an opening that sets the scene or a last word is not."""
    link = outline.links.get(part.number)
    if part.family != "elaboration":
        return part.family == "evidence" and not (link and link.types[0] == "background")
    if link and (link.types[0] == "background" or outline.parts[link.target].family == "restatement"):
        return False
    paragraphs = len(outline.paragraphs)
    return paragraphs < _FEWEST_PARAGRAPHS or 0 < part.paragraph < paragraphs - 1


def _no_evidence(outline: Outline) -> Iterator[Finding]:
    for number in outline.unbacked:
        yield Finding.about("no_evidence", outline.parts[number], outline.near(outline.parts[number]))


def _unexplained_evidence(outline: Outline) -> Iterator[Finding]:
    """A paragraph ends on evidence, and the next does not take it up."""
    # A bare "premise" may itself be the explanation.
    for evidence in (part for part in outline.parts.values() if part.label in EVIDENCE):
        after = outline.parts.get(evidence.number + 1)
        moves_on = after is None or (after.paragraph > evidence.paragraph and after.asserts)
        if moves_on and not any(part.number > evidence.number for part in outline.children[evidence.number]):
            yield Finding.about("unexplained_evidence", evidence, filter(None, [evidence, after]))


def _habits(outline: Outline, slips: Sequence[Slip]) -> Iterator[Finding]:
    """Each kind of slip that recurs, commonest first, at the sentence that has most of them."""
    for kind, count in Counter(slip.kind for slip in slips).most_common():
        if count >= _FEWEST_SLIPS:
            own = [slip for slip in slips if slip.kind == kind]
            by_sentence = {
                sentence: [slip for slip in own if sentence.start <= slip.start < sentence.end]
                for sentence in outline.document.sentences
            }
            worst = max(by_sentence, key=lambda sentence: len(by_sentence[sentence]))
            words = dict.fromkeys(outline.quote(slip.start, slip.end) for slip in by_sentence[worst])
            yield Finding(kind, worst.start, worst.end, words=tuple(words))


def _run_on(outline: Outline) -> Iterator[Finding]:
    """The longest sentence that earned marks, if it is too long."""
    language = get_language(outline.document.language)
    sentences = sorted(outline.document.sentences, key=lambda sentence: -len(sentence.text))
    kept = (s for s in sentences if not any(span.start <= s.start < span.end for span in outline.set_aside))
    for sentence in islice(kept, 1):
        if len(language.token.findall(sentence.text)) > language.long_sentence:
            yield Finding("long_sentence", sentence.start, sentence.end)
