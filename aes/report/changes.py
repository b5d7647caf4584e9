"""What changed between a draft and the essay."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from aes.core.argument import Span
from aes.grading.scored import Scored
from aes.languages import get_language
from aes.languages.preparation import prepare
from aes.report.outline import Outline

_LEAST_STEP = 0.25
"""Of a criterion's raw score. Less than half a step may tip its mark over, but is no change to speak of."""
_SAME_SENTENCE = 0.75
"""A sentence this like one of the draft's was only corrected, and is not shown as new."""


@dataclass(frozen=True)
class Change:
    kind: str
    """Its key in feedback.toml."""
    numbers: dict[str, int] = field(default_factory=dict)
    criteria: tuple[str, ...] = ()
    span: Span | None = None


def changes_since(draft: Scored, scored: Scored, outline: Outline) -> list[Change]:
    """The text's changes, and if the draft has a score, those of its criteria and slips."""
    found = list(_of_text(draft.essay.text, outline))
    if draft.analysis.ok and draft.analysis.language == scored.analysis.language:
        found += [*_of_criteria(draft, scored), *_of_slips(draft, scored)]
    return found


def _of_text(draft: str, outline: Outline) -> Iterator[Change]:
    language = get_language(outline.document.language)
    old = [sentence.text for sentence in prepare(draft, language.code).sentences]
    sentences = outline.document.sentences
    texts = [sentence.text for sentence in sentences]
    kept, gone = set(old), set(old) - set(texts)
    changed = [sentence for sentence in sentences if sentence.text not in kept]
    if not changed and not gone:
        yield Change("unchanged" if old == texts else "reordered")
        return
    lengths = {"before": language.length("\n".join(old)), "after": language.length("\n".join(texts))}
    longest_first = sorted(changed, key=lambda sentence: -len(sentence.text))
    new = next((each for each in longest_first if not any(_is_like(each.text, was) for was in gone)), None)
    kind = "added" if new else "reworded" if changed else "cut"
    yield Change(kind, lengths, span=(new.start, new.end) if new else None)


def _is_like(sentence: str, other: str) -> bool:
    matcher = SequenceMatcher(None, sentence, other, autojunk=False)
    return matcher.quick_ratio() >= _SAME_SENTENCE and matcher.ratio() >= _SAME_SENTENCE


def _of_criteria(draft: Scored, scored: Scored) -> Iterator[Change]:
    steps = {
        name: (now.raw_score or 0) - (draft.criteria[name].raw_score or 0)
        for name, now in scored.criteria.items()
        if now.score != draft.criteria[name].score
    }
    for kind, sign in (("better", 1), ("worse", -1)):
        if names := tuple(name for name, step in steps.items() if sign * step >= _LEAST_STEP):
            yield Change(kind, criteria=names)


def _of_slips(draft: Scored, scored: Scored) -> Iterator[Change]:
    before, after = len(draft.analysis.slips), len(scored.analysis.slips)
    if before != after:
        yield Change("fewer_slips" if after < before else "more_slips", {"before": before, "after": after})
