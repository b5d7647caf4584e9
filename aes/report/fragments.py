"""The pieces of an essay's page as HTML, for the report and for any other page that shows an essay.

They hold no script and no style attribute, so they work under a strict content security policy.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
from markupsafe import Markup

from aes.core.scheme import RELATION_TYPES
from aes.grading.scored import Scored
from aes.grading.total import Total
from aes.report.argument_map import lay_out
from aes.report.marked_text import marked_paragraphs
from aes.report.marks import trait_marks, typical_values, weighed_criteria
from aes.report.outline import Outline
from aes.report.reasons import reasons_for
from aes.report.wording import templates


@cache
def stylesheet() -> str:
    """The CSS of the fragments. Its rules reach only into them."""
    return files("aes.report").joinpath("templates/fragments.css").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Fragments:
    """Each method gives HTML without a heading, which is empty if there is nothing to show.

    The text's parts have the ids `part-N`, to which the map links.

    >>> import aes
    >>> [scored] = aes.score_essays("examples/essays/en-01.txt", explain=True)
    >>> "Evidence" in Fragments(scored, "en").criteria()
    True
    """

    scored: Scored
    language: str
    """Of the labels and explanations."""

    @cached_property
    def outline(self) -> Outline | None:
        return Outline.of_scored(self.scored)

    def marked_text(self) -> Markup:
        """The essay with its parts named and judged and its slips underlined, or plain if it has no score."""
        outline, analysis = self.outline, self.scored.analysis
        if outline is None:
            return self._render("plain_text", self.scored.essay.text)
        paragraphs = marked_paragraphs(outline, [*outline.parts.values()], analysis.slips, outline.set_aside)
        is_given = self.scored.essay.argument == analysis.argument
        return self._render("marked_text", outline, paragraphs, bool(analysis.slips), is_given)

    def argument_map(self) -> Markup:
        outline = self.outline
        if outline is None or not (trees := lay_out(outline)):
            return Markup()
        used = {name for relation in (*outline.links.values(), *outline.sideways) for name in relation.types}
        return self._render("argument_map", outline, trees, [name for name in RELATION_TYPES if name in used])

    def criteria(self) -> Markup:
        """A bar for each, with a person's mark beside the machine's."""
        behind = weighed_criteria(self.scored) if self.scored.traits else []
        return self._render("criteria", trait_marks(self.scored), behind)

    def why(self, with_criteria: bool = True) -> Markup:
        """Two plain sentences, the criteria, and the folded table. It needs `score_essays(explain=True)`."""
        scored, grader = self.scored, self.scored.grader
        if grader is None:
            return self.criteria() if with_criteria else Markup()
        if scored.explanation is None:
            raise ValueError("A report needs the reasons for each score: use score_essays(explain=True).")
        reasons = reasons_for(scored.explanation, typical_values(grader))
        level = int(np.searchsorted(grader.scale.levels, scored.score or 0))
        # A total's mark is the sum of its criteria's, and not read off its raw score.
        cuts = [None, *grader.calibration.cuts, None][level : level + 2]
        band = [None, None] if isinstance(grader, Total) else cuts
        return self._render("why", reasons, self.criteria() if with_criteria else "", band, scored.mark)

    def _render(self, macro: str, *values: Any) -> Markup:
        return getattr(templates(self.language).get_template("fragments.html").module, macro)(*values)
