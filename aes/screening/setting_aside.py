"""Take out of an essay the text that must earn nothing, before it is mined."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from aes.core.analysis import SetAside
from aes.core.argument import Span
from aes.core.document import Document
from aes.languages.passage import Passage
from aes.languages.wording import Message
from aes.screening.endings import find_closing_notes, find_references
from aes.screening.garble import find_garbled
from aes.screening.repeats import find_copied, find_repeated
from aes.screening.unrelated import find_unrelated

_MOST_FOREIGN_STRETCHES = 3
_REFUSALS = {
    "garbled": Message("screening.garbled"),
    "copied": Message("screening.copied"),
}


@dataclass(frozen=True)
class Screened:
    """An essay, split into what is scored and what is not."""

    document: Document
    """What is left to score."""
    set_aside: tuple[SetAside, ...]
    words_set_aside: Counter[str]
    """By reason. Under "maybe_foreign" are the words of a doubtful stretch, which was left in."""
    refusal: str = ""
    """Why the text is no essay and gets no score, if so."""


def screen(
    document: Document,
    prompt: str = "",
    *,
    title: str = "",
    keep_letter_close: bool = False,
    restored: Sequence[Span] = (),
) -> Screened:
    """Set aside whole sentences that are garbled, copied from the prompt, repeated or on another topic.

    Those that start in a `restored` stretch stay.
    Graders of format 1 counted the close of a letter, and need `keep_letter_close` to give their scores.
    """
    passage = whole = Passage.of(document)
    reasons: dict[int, str] = {}
    vouched_for = {
        n
        for n, sentence in enumerate(document.sentences)
        for start, end in restored
        if start <= sentence.start < end
    }

    def set_aside(reason: str, found: set[int]) -> None:
        nonlocal passage
        if found:
            kept = [n for n in range(len(document.sentences)) if n not in reasons]
            reasons.update({kept[n]: reason for n in found if kept[n] not in vouched_for})
            passage = Passage.of(_keep(document, [n for n in kept if n not in reasons]))

    set_aside("references", find_references(passage))
    set_aside("references", find_closing_notes(passage, keep_letter_close))
    set_aside("garbled", find_garbled(passage))
    set_aside("copied", find_copied(passage, Passage.of_task(prompt, document.language, document.tables)))
    set_aside("repeated", find_repeated(passage))
    words: Counter[str] = Counter()
    task = Passage.of_task(prompt or title or _title_in(document), document.language, document.tables)
    for _ in range(_MOST_FOREIGN_STRETCHES):
        unrelated = find_unrelated(passage, task)
        if not unrelated.is_sure:
            words += Counter(maybe_foreign=passage.size(unrelated.sentences))
            break
        set_aside("foreign", unrelated.sentences)

    spans: list[SetAside] = []
    for n, reason in sorted(reasons.items()):
        words[reason] += whole.sizes[n]
        start = spans.pop().start if reasons.get(n - 1) == reason else document.sentences[n].start
        spans.append(SetAside(start, document.sentences[n].end, reason))
    refusal = _REFUSALS[max(_REFUSALS, key=words.__getitem__)] if reasons and not passage.sentences else ""
    return Screened(passage.document, tuple(spans), words, refusal)


def _title_in(document: Document) -> str:
    """The last line of the heading, which is the title if there is one."""
    lines = [line.text for line in document.heading]
    return lines[-1] if lines else ""


def _keep(document: Document, kept: list[int]) -> Document:
    sentences = [document.sentences[n] for n in kept]
    numbers = {old: new for new, old in enumerate(sorted({sentence.paragraph for sentence in sentences}))}
    return replace(document, sentences=tuple(replace(s, paragraph=numbers[s.paragraph]) for s in sentences))
