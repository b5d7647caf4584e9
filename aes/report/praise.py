"""One thing that an essay does well."""

from collections.abc import Sequence

from aes.core.document import Sentence
from aes.report.advice import Finding
from aes.report.outline import Outline, Part

_STRONG = {
    "evidence": "strong_evidence",
    "rebuttal": "strong_rebuttal",
    "thesis": "strong_thesis",
    "claim": "strong_claim",
    "elaboration": "strong_reasoning",
}
"""By role, the most worth repeating first."""
_PRESENT = {"thesis": "has_thesis", "claim": "has_claim", "evidence": "has_evidence"}
_LEAST_CONFIDENCE = 0.5
"""Praise names a passage's role, so that role must be likelier than all others together."""


def strength(outline: Outline, targets: Sequence[Finding] = ()) -> Finding:
    """The best passage that no target points at.

    Only a strong passage is praised for its quality. Failing one, the praise says what the best passage does,
    and failing that only that the writer has begun.
    """

    def role(part: Part) -> str:
        link = outline.links.get(part.number)
        is_doubtful = part.confidence < _LEAST_CONFIDENCE or (
            part.family == "thesis" and outline.lacks_thesis
        )
        return "other" if is_doubtful or (link and link.types[0] == "background") else outline.role(part)

    def is_free(passage: Part | Finding) -> bool:
        return not any(target.overlaps(passage) for target in targets)

    parts = sorted(filter(is_free, outline.parts.values()), key=lambda part: -(part.quality or 0))
    for kinds, verdict in ((_STRONG, "strong"), (_PRESENT, None)):
        for wanted, kind in kinds.items():
            if fitting := [part for part in parts if part.verdict == verdict and role(part) == wanted]:
                return Finding.about(kind, fitting[0])
    passages: list[Part | Sentence] = [
        *(part for part in parts if part.family != "other"),
        *outline.document.sentences,
    ]
    beginnings = [Finding("has_begun", passage.start, passage.end) for passage in passages]
    return next(filter(is_free, beginnings), beginnings[0])
