"""One essay's page."""

from dataclasses import dataclass
from typing import Self

from aes.grading.scored import Scored
from aes.report.advice import Finding
from aes.report.feedback import Feedback, compose, found_in
from aes.report.fragments import Fragments
from aes.report.marks import border, is_no_exam_mark, total_mark
from aes.report.wording import templates


def page_name(position: int) -> str:
    """Pages are named by their place in the input, so that no id ever chooses a path."""
    return f"{position + 1:05}.html"


@dataclass(frozen=True)
class EssayPage:
    position: int
    fragments: Fragments
    weaknesses: list[Finding]
    feedback: Feedback

    @classmethod
    def of(cls, scored: Scored, position: int, language: str, min_length: int | None = None) -> Self:
        fragments = Fragments(scored, language)
        if fragments.outline is None:
            return cls(position, fragments, [], Feedback(language))
        found = found_in(scored, fragments.outline, min_length)
        return cls(
            position, fragments, found, compose(scored, fragments.outline, found, language, min_length)
        )

    def render(self, is_last: bool) -> str:
        scored = self.fragments.scored
        page = templates(self.fragments.language).get_template("essay.html")
        return page.render(
            title=scored.essay.name or scored.essay.id,
            number=self.position + 1,
            scored=scored,
            fragments=self.fragments,
            feedback=self.feedback,
            total=total_mark(scored),
            border=border(scored),
            is_no_exam_mark=is_no_exam_mark(scored.model),
            previous=page_name(self.position - 1) if self.position else None,
            following=None if is_last else page_name(self.position + 1),
        )
