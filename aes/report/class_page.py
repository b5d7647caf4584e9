"""The class page, from a small entry for each essay."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median_low
from typing import Self

import numpy as np

from aes.grading.model import Model
from aes.report.essay_page import EssayPage, page_name
from aes.report.marks import Mark, border, is_no_exam_mark, total_mark, trait_marks
from aes.report.reteaching import Reteaching
from aes.report.wording import templates

_MOST_BARS = 21
_UNCERTAIN_SHARE = 0.1
_LONGEST_TITLE = 120


@dataclass(slots=True, eq=False)
class ClassRow:
    """All that is kept of an essay once its page is written."""

    position: int
    language: str
    """Of its page."""
    id: str
    name: str
    class_name: str
    title: str
    status: str
    model: Model | None
    mark: Mark
    traits: list[Mark]
    raw_score: float | None
    range: tuple[float, float] | None
    doubt: float
    border: tuple[str, str] | None
    length: int | None
    flags: tuple[str, ...]
    weaknesses: tuple[str, ...]
    targets: tuple[str, ...]
    note: str

    @classmethod
    def of(cls, page: EssayPage) -> Self:
        scored, outline = page.fragments.scored, page.fragments.outline
        return cls(
            position=page.position,
            language=page.fragments.language,
            id=scored.essay.id,
            name=scored.essay.name,
            class_name=scored.essay.class_name,
            title=(scored.essay.title or " · ".join(outline.heading if outline else ()))[:_LONGEST_TITLE],
            status=scored.status,
            model=scored.model,
            mark=total_mark(scored),
            traits=trait_marks(scored),
            raw_score=scored.raw_score,
            range=scored.range,
            doubt=scored.doubt or 0.0,
            border=border(scored),
            length=outline.length if outline else None,
            flags=scored.flags,
            weaknesses=tuple(dict.fromkeys(finding.kind for finding in page.weaknesses)),
            targets=tuple(target.kind for target in page.feedback.targets),
            note=scored.override.note if scored.override else "",
        )

    @property
    def link(self) -> str:
        return f"essays/{page_name(self.position)}"

    @property
    def is_settled(self) -> bool:
        """A note alone does not settle a mark."""
        return self.mark.given is not None


@dataclass(frozen=True)
class CriteriaByClass:
    """The mean of the marks that stand, for each of one grader's criteria or traits."""

    traits: list[Mark]
    """One essay's, for their names and scales."""
    classes: list[tuple[str | None, int, dict[str, float]]]
    """Each class's name, its number of essays and its means. None names all of them together."""

    @classmethod
    def of(cls, entries: Sequence[ClassRow]) -> Self:
        marked = [entry for entry in entries if entry.traits]
        by_class = defaultdict(list)
        for entry in marked:
            by_class[entry.class_name].append(entry)
        groups = [(None, marked), *(sorted(by_class.items()) if len(by_class) > 1 else ())]
        classes = [(name, len(group), _means(group)) for name, group in groups]
        traits = {mark.name: mark for entry in marked for mark in entry.traits if mark.scale}
        return cls([mark for name, mark in traits.items() if name in classes[0][2]], classes)


def _means(entries: Sequence[ClassRow]) -> dict[str, float]:
    scores = defaultdict(list)
    for mark in (mark for entry in entries for mark in entry.traits):
        if mark.score is not None:
            scores[mark.name].append(mark.score)
    return {name: fmean(own) for name, own in scores.items()}


@dataclass(frozen=True)
class Distribution:
    model: Model
    bars: list[tuple[str, int]]
    median: str
    has_overrides: bool
    criteria: CriteriaByClass

    @classmethod
    def of(cls, model: Model, entries: Sequence[ClassRow]) -> Self:
        scale = model.scale
        scores = [entry.mark.score for entry in entries if entry.mark.score is not None]
        # A person's half mark, or her 0 below the scale, counts with the nearest level.
        counts = Counter(scale.levels[np.abs(scale.levels - score).argmin()] for score in scores)
        per_bar = -(-len(scale.levels) // _MOST_BARS)
        bars = [
            ("–".join(map(scale.format, np.unique(run[[0, -1]]))), sum(counts[level] for level in run))
            for run in np.split(scale.levels, range(per_bar, len(scale.levels), per_bar))
        ]
        has_overrides = any(entry.is_settled for entry in entries)
        return cls(model, bars, scale.format(median_low(scores)), has_overrides, CriteriaByClass.of(entries))


def render_class(entries: Sequence[ClassRow], reteaching: Reteaching, language: str) -> Iterator[str]:
    """The page, piece by piece. Each grader has its own distribution, since their scales differ."""
    by_model: dict[Model, list[ClassRow]] = {entry.model: [] for entry in entries if entry.model}
    # A person's mark for an essay that no grader read counts too, if there is only one scale it can be on.
    only_model = next(iter(by_model)) if len(by_model) == 1 else None
    for entry in entries:
        if (model := entry.model or only_model) and (entry.model or entry.mark.score in model.scale.levels):
            by_model[model].append(entry)
    waiting = [entry for entry in entries if not entry.is_settled]
    queues = {
        "unscored": [entry for entry in waiting if entry.mark.machine is None],
        "flagged": sorted((entry for entry in waiting if entry.flags), key=lambda entry: -len(entry.flags)),
        "uncertain": [entry for group in by_model.values() for entry in _least_certain(group)],
    }
    template = templates(language).get_template("class.html")
    return template.generate(
        entries=entries,
        scored=sum(entry.mark.machine is not None for entry in entries),
        queues=queues,
        queue_of={entry: name for name, queue in reversed(queues.items()) for entry in queue},
        distributions=[
            Distribution.of(model, group)
            for model, group in by_model.items()
            if any(entry.mark.score is not None for entry in group)  # All may be absent.
        ],
        weaknesses=reteaching.counts.most_common(),
        lessons=reteaching.lessons(),
        classes=sorted({entry.class_name for entry in entries} - {""}),
        is_no_exam_mark=any(map(is_no_exam_mark, by_model)),
        units={model.language for model in by_model},
    )


def _least_certain(entries: list[ClassRow]) -> list[ClassRow]:
    """Of one grader's essays, among those that are in no other queue. A mark settled leaves the list."""
    plain = [entry for entry in entries if entry.mark.machine is not None and not entry.flags]
    doubtful = heapq.nlargest(round(_UNCERTAIN_SHARE * len(plain) + 0.4), plain, lambda entry: entry.doubt)
    return [entry for entry in doubtful if entry.border and not entry.is_settled]
