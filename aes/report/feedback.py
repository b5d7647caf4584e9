"""What is said to a student: one strength, one or two targets, and what changed since the draft."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from aes.core.argument import Span
from aes.core.errors import AesError
from aes.grading.scored import Scored
from aes.grading.scoring import score_essays
from aes.languages import detect_language, get_language
from aes.languages.wording import DEFAULT_LANGUAGE, Message, say, wording
from aes.report.advice import Finding, room_to_grow, weaknesses
from aes.report.changes import Change, changes_since
from aes.report.gains import choose_targets
from aes.report.outline import Outline
from aes.report.praise import strength

_MOST_WORDS_NAMED = 4


@dataclass(frozen=True)
class Remark:
    """One thing said to the writer."""

    key: str
    """Unique within a `Feedback`, and the same whenever the same thing is said of the same passage."""
    kind: str
    heading: str
    sentence: str
    span: Span | None = None
    """The passage that it points at, as offsets into the essay's text."""
    quote: str = ""
    """The beginning of that passage."""


@dataclass(frozen=True)
class Feedback:
    """What a student is told, as plain data. `feedback_for` makes it.

    Parameters
    ----------
    language : {"en", "zh"}
        The other fields are optional, and are described below. An essay without a score has no remarks.

    Examples
    --------
    >>> target = Remark("a", "spelling", "Check your spelling", "Look up “beleive”.")
    >>> print(Feedback("en", targets=(target,)).edited({"a": "See me."}).as_text())
    Next step: See me.
    """

    language: str
    strength: Remark | None = None
    targets: tuple[Remark, ...] = ()
    """The one with most to gain comes first."""
    changes: tuple[Remark, ...] = ()
    """Since the student's last draft."""
    note: str = ""
    """The teacher's."""
    length: str = ""
    """In words or 字, as it is shown, with the minimum if the essay is below it."""

    @property
    def remarks(self) -> tuple[Remark, ...]:
        return (*filter(None, [self.strength]), *self.targets, *self.changes)

    def edited(self, sentences: Mapping[str, str | None]) -> Self:
        """With a teacher's sentences, by the remarks' keys. An empty one, or None, removes its remark.

        A remark that she rewrote keeps its passage but loses its heading, which may no longer fit.
        """

        def edit(remarks: Iterable[Remark]) -> tuple[Remark, ...]:
            written = ((remark, sentences.get(remark.key, remark.sentence) or "") for remark in remarks)
            return tuple(
                remark if sentence == remark.sentence else replace(remark, heading="", sentence=sentence)
                for remark, sentence in written
                if sentence.strip()
            )

        praise = next(iter(edit(filter(None, [self.strength]))), None)
        return replace(self, strength=praise, targets=edit(self.targets), changes=edit(self.changes))

    def as_text(self) -> str:
        """A line for the teacher's note and for each remark, as for a gradebook."""
        lines = [self.note] if self.note else []
        for remark in self.remarks:
            group = (
                "strength" if remark is self.strength else "target" if remark in self.targets else "change"
            )
            quote = say(self.language, "feedback.text.quote", quote=remark.quote) if remark.quote else ""
            lines.append(say(self.language, f"feedback.text.{group}", quote=quote, sentence=remark.sentence))
        return "\n".join(lines)


def feedback_for(
    scored: Scored,
    *,
    language: str | None = None,
    min_length: int | None = None,
) -> Feedback:
    """Give the feedback on one essay. Every essay with a score gets a strength and a target.

    Parameters
    ----------
    scored : Scored
        As `score_essays` gives it. It needs no explanation. The last of its `Essay.drafts` is scored too.
    language : {"en", "zh"}, optional
        That of the remarks. By default it is the essay's own.
    min_length : int, optional
        The least length that was asked for, in words or in 字. It never changes a mark.

    Examples
    --------
    >>> [scored] = score_essays("examples/essays/en-01.txt")
    >>> start, end = feedback_for(scored).targets[0].span
    >>> 0 <= start < end <= len(scored.essay.text)
    True
    """
    check_min_length(min_length)
    essay, outline = scored.essay, Outline.of_scored(scored)
    own = scored.analysis.language or detect_language(essay.text) or DEFAULT_LANGUAGE
    language = get_language(language).code if language else own
    note = scored.override.note if scored.override else ""
    if outline is None:
        return Feedback(language, note=note)
    feedback = compose(scored, outline, found_in(scored, outline, min_length), language, min_length)
    if essay.drafts:
        earlier = replace(essay, text=essay.drafts[-1], argument=None, drafts=(), flags=())
        [draft] = score_essays([earlier], scored.model, workers=1)
        changes = (_said_of_change(each, outline, language) for each in changes_since(draft, scored, outline))
        feedback = replace(feedback, changes=tuple(changes))
    # A filled gradebook that comes back as her marks has our own remarks in its column of notes.
    ours = [line.strip() for line in feedback.as_text().splitlines()]
    return replace(feedback, note="\n".join(line for line in note.splitlines() if line.strip() not in ours))


def check_min_length(min_length: int | None) -> None:
    if min_length is not None and min_length < 1:
        raise AesError(Message("feedback.bad_min_length", value=min_length))


def found_in(scored: Scored, outline: Outline, min_length: int | None = None) -> list[Finding]:
    """All of an essay's weaknesses."""
    found = weaknesses(outline, scored.analysis.slips, scored.flags)
    if min_length and outline.length < min_length:
        found.insert(0, room_to_grow(outline, "too_short"))
    return found


def compose(
    scored: Scored, outline: Outline, found: list[Finding], language: str, min_length: int | None
) -> Feedback:
    """The feedback on an essay whose weaknesses are known, without the note and the changes."""
    is_story = "not_an_argument" in scored.flags
    targets = choose_targets(found if is_story else [*found, room_to_grow(outline)], scored)
    length = amount(outline.length, outline, language)
    values = {"length": length, "minimum": amount(min_length or 0, outline, language)}
    is_short = min_length and outline.length < min_length
    return Feedback(
        language,
        _said("strengths", strength(outline, targets), outline, language, values),
        tuple(_said("targets", target, outline, language, values) for target in targets),
        length=say(language, "feedback.below_minimum", **values) if is_short else length,
    )


def amount(count: int, outline: Outline, language: str) -> str:
    """A length in the unit of the essay's language."""
    return say(language, f"feedback.units.{outline.document.language}", count=count)


def _said(group: str, finding: Finding, outline: Outline, language: str, values: Mapping[str, str]) -> Remark:
    marks = wording(language, "report")
    words = marks["comma"].join(map(marks["quoted"].format, finding.words[:_MOST_WORDS_NAMED]))
    return Remark(
        f"{finding.kind}-{finding.start}-{finding.end}",
        finding.kind,
        say(language, f"feedback.{group}.{finding.kind}.heading"),
        say(language, f"feedback.{group}.{finding.kind}.sentence", words=words, **values),
        (finding.start, finding.end),
        outline.excerpt(finding.start, finding.end),
    )


def _said_of_change(change: Change, outline: Outline, language: str) -> Remark:
    names = (say(language, f"feedback.criteria.{name}.in_a_list") for name in change.criteria)
    lengths = {f"length_{when}": amount(count, outline, language) for when, count in change.numbers.items()}
    values = {"criteria": say(language, "report.comma").join(names), **change.numbers, **lengths}
    sentence = say(language, f"feedback.changes.{change.kind}", **values)
    quote = outline.excerpt(*change.span) if change.span else ""
    return Remark(f"change-{change.kind}", change.kind, "", sentence, change.span, quote)
