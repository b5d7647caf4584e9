"""The class page, from a small entry for each essay."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Self

import numpy as np

from aes.grading.model import Model
from aes.grading.scored import Override
from aes.report.essay_page import EssayPage, page_name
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
    title: str
    status: str
    model: Model | None
    score: float | None
    final_score: float | None
    """The person's, if they gave one."""
    raw_score: float | None
    range: tuple[float, float] | None
    doubt: float
    flags: tuple[str, ...]
    weaknesses: tuple[str, ...]
    override: Override | None

    @classmethod
    def of(cls, page: EssayPage) -> Self:
        scored, override = page.scored, page.scored.override
        return cls(
            page.position,
            page.language,
            scored.essay.id,
            (scored.essay.title or " · ".join(page.heading))[:_LONGEST_TITLE],
            scored.status,
            scored.model,
            scored.score,
            override.score if override and override.mark else scored.score,
            scored.raw_score,
            scored.range,
            scored.doubt or 0.0,
            scored.flags,
            tuple(dict.fromkeys(step.kind for step in page.weaknesses)),
            override,
        )

    @property
    def link(self) -> str:
        return f"essays/{page_name(self.position)}"

    @property
    def is_settled(self) -> bool:
        """A note alone does not settle a mark."""
        return bool(self.override and self.override.mark)


@dataclass(frozen=True)
class Distribution:
    model: Model
    bars: list[tuple[str, int]]
    median: str
    has_overrides: bool

    @classmethod
    def of(cls, model: Model, entries: Sequence[ClassRow]) -> Self:
        scale = model.scale
        scores = [entry.final_score for entry in entries if entry.final_score is not None]
        # A person's half mark, or her 0 below the scale, counts with the nearest level.
        counts = Counter(scale.levels[np.abs(scale.levels - score).argmin()] for score in scores)
        per_bar = -(-len(scale.levels) // _MOST_BARS)
        bars = [
            ("–".join(map(scale.format, np.unique(run[[0, -1]]))), sum(counts[level] for level in run))
            for run in np.split(scale.levels, range(per_bar, len(scale.levels), per_bar))
        ]
        return cls(model, bars, scale.format(median_low(scores)), any(entry.is_settled for entry in entries))


def render_class(entries: Sequence[ClassRow], language: str) -> Iterator[str]:
    """The page, piece by piece. Each grader has its own distribution, since their scales differ."""
    by_model: dict[Model, list[ClassRow]] = {entry.model: [] for entry in entries if entry.model}
    # A person's mark for an essay that no grader read counts too, if there is only one scale it can be on.
    only_model = next(iter(by_model)) if len(by_model) == 1 else None
    for entry in entries:
        if (model := entry.model or only_model) and (entry.model or entry.final_score in model.scale.levels):
            by_model[model].append(entry)
    waiting = [entry for entry in entries if not entry.is_settled]
    queues = {
        "unscored": [entry for entry in waiting if entry.score is None],
        "flagged": sorted((entry for entry in waiting if entry.flags), key=lambda entry: -len(entry.flags)),
        "uncertain": [entry for group in by_model.values() for entry in _least_certain(group)],
    }
    template = templates(language).get_template("class.html")
    return template.generate(
        entries=entries,
        scored=sum(entry.score is not None for entry in entries),
        queues=queues,
        queue_of={entry: name for name, queue in reversed(queues.items()) for entry in queue},
        distributions=[
            Distribution.of(model, group)
            for model, group in by_model.items()
            if any(entry.final_score is not None for entry in group)  # All may be absent.
        ],
        weaknesses=Counter(kind for entry in entries for kind in entry.weaknesses).most_common(),
    )


def _least_certain(entries: list[ClassRow]) -> list[ClassRow]:
    """Of one grader's essays, among those that are in no other queue. A mark settled leaves the list."""
    plain = [entry for entry in entries if entry.score is not None and not entry.flags]
    doubtful = heapq.nlargest(round(_UNCERTAIN_SHARE * len(plain) + 0.4), plain, lambda entry: entry.doubt)
    return [entry for entry in doubtful if not entry.is_settled]
