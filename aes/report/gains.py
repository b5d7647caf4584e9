"""Which of an essay's weaknesses have most to gain."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from aes.core.analysis import SET_ASIDE_REASONS
from aes.features.catalogue import CRITERION_COLUMNS
from aes.grading.fitted import FittedGrader
from aes.grading.scored import Scored
from aes.grading.total import Total
from aes.report.advice import Finding
from aes.report.marks import trait_marks

MOST_TARGETS = 2
_URGENT = (*SET_ASIDE_REASONS, "off_topic", "not_an_argument", "no_thesis", "too_short")
"""While one of these holds, the rest of the essay cannot earn what it might."""
_SUPPORT = (
    "weak_evidence",
    "weak_reasoning",
    "no_evidence",
    "unexplained_evidence",
    "go_further",
    "too_short",
)
_RAISES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_SUPPORT, ("evidence", "development")),
    **dict.fromkeys(
        ("no_thesis", "unclear_thesis", "weak_thesis", "weak_claim", "weak_ending"), ("position",)
    ),
    "no_paragraphs": ("organisation",),
    "grammar": ("grammar", "language"),
    **dict.fromkeys(("spelling", "capital", "punctuation", "long_sentence"), ("conventions", "language")),
}
"""The criteria that mending each kind of weakness raises."""


def choose_targets(found: Sequence[Finding], scored: Scored) -> list[Finding]:
    """The urgent ones, then by what their criteria can still add to the mark.

    No two are for the same criterion or passage. Without criteria, the order of `found` decides.
    """
    gains = _gains(scored)

    def rank(finding: Finding) -> tuple[bool, float]:
        if finding.kind in _URGENT:
            return False, _URGENT.index(finding.kind)
        return True, -sum(gains.get(name, 0) for name in _RAISES[finding.kind])

    def is_like(one: Finding, other: Finding) -> bool:
        return one.overlaps(other) or bool({*_RAISES.get(one.kind, ())} & {*_RAISES.get(other.kind, ())})

    chosen: list[Finding] = []
    for finding in sorted(found, key=rank):
        if len(chosen) < MOST_TARGETS and not any(is_like(finding, other) for other in chosen):
            chosen.append(finding)
    return chosen


def _gains(scored: Scored) -> dict[str, float]:
    """What each criterion would add at full marks. A person's mark for it counts before the machine's."""
    given = {mark.name: mark.score for mark in trait_marks(scored) if mark.is_criterion and mark.given}
    gains = {}
    for name, criterion in scored.criteria.items():
        if scored.grader and criterion.grader and criterion.raw_score is not None:
            hers = given.get(name)
            room = criterion.grader.scale.maximum - (criterion.raw_score if hers is None else hers)
            gains[name] = max(room, 0) * _worth(scored.grader)[name]
    return gains


@lru_cache(maxsize=8)
def _worth(grader: FittedGrader) -> dict[str, float]:
    """What a point of each criterion adds to the raw score of an otherwise typical essay."""
    columns = {name: CRITERION_COLUMNS[name] for name in grader.criteria}
    return {
        name: (_raw_score(grader, {column: 1}) - _raw_score(grader, {column: -1})) / 2
        for name, column in columns.items()
    }


def _raw_score(grader: FittedGrader, shifts: Mapping[str, float]) -> float:
    if isinstance(grader, Total):
        return sum(grader.weights[name] * _raw_score(part, shifts) for name, part in grader.parts.items())
    design = np.array([[value + shifts.get(name, 0) for name, value in grader.typical.items()]])
    prior = np.array([_raw_score(grader.prior, shifts) if grader.prior else 0.0])
    return float(grader.formula.predict(design, prior)[0])
