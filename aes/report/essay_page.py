"""One essay's page."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aes.core.scheme import RELATION_TYPES
from aes.grading.scored import Scored
from aes.languages.preparation import prepare
from aes.report.advice import Step, next_steps, thresholds, weaknesses
from aes.report.argument_map import lay_out
from aes.report.marked_text import marked_paragraphs
from aes.report.outline import Outline
from aes.report.reasons import reasons_for
from aes.report.wording import templates

_LONGEST_UNSCORED_TEXT = 20_000


def page_name(position: int) -> str:
    """Pages are named by their place in the input, so that no id ever chooses a path."""
    return f"{position + 1:05}.html"


@dataclass(frozen=True)
class EssayPage:
    scored: Scored
    position: int
    language: str
    outline: Outline | None
    weaknesses: list[Step]

    @classmethod
    def of(cls, scored: Scored, position: int, language: str) -> Self:
        text, analysis = scored.essay.text, scored.analysis
        if not analysis.ok or analysis.language is None:
            return cls(scored, position, language, None, [])
        outline = Outline(text, prepare(text, analysis.language), analysis.argument, analysis.set_aside)
        return cls(scored, position, language, outline, weaknesses(outline, thresholds(analysis.language)))

    @property
    def heading(self) -> list[str]:
        """The title and name lines above the body."""
        if not self.outline:
            return []
        return [self.outline.quote(line.start, line.end) for line in self.outline.document.heading]

    def render(self, is_last: bool) -> str:
        return (
            templates(self.language)
            .get_template("essay.html")
            .render(
                title=self.scored.essay.id,
                scored=self.scored,
                outline=self.outline,
                previous=page_name(self.position - 1) if self.position else None,
                following=None if is_last else page_name(self.position + 1),
                longest_text=_LONGEST_UNSCORED_TEXT,
                **self._findings(),
            )
        )

    def _findings(self) -> dict[str, object]:
        outline, grader, explanation = self.outline, self.scored.grader, self.scored.explanation
        if not outline or not grader:
            return {}
        if not explanation:
            raise ValueError("A report needs the reasons for each score: use score_essays(explain=True).")
        typical = {**(grader.prior.typical if grader.prior else {}), **grader.typical}
        level = int(np.searchsorted(grader.scale.levels, self.scored.score or 0))
        used = {name for r in (*outline.links.values(), *outline.sideways) for name in r.types}
        return {
            "heading": self.heading,
            "paragraphs": marked_paragraphs(outline),
            "map": lay_out(outline),
            "relations_used": [name for name in RELATION_TYPES if name in used],
            "steps": next_steps(self.weaknesses),
            "reasons": reasons_for(explanation, typical),
            "band": [None, *grader.calibration.cuts, None][level : level + 2],
        }
