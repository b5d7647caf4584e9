"""Take out of an essay the text that must earn nothing, before it is mined."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile

from aes.core.analysis import SetAside
from aes.core.document import Document
from aes.languages.passage import Passage
from aes.screening.garble import find_garbled
from aes.screening.repeats import find_copied, find_repeated
from aes.screening.unrelated import find_unrelated

_MOST_FOREIGN_STRETCHES = 3
_MOST_FUNCTION_WORDS_IN_A_LIST = 0.33
_REFUSALS = {
    "garbled": "It reads as shuffled words, nonsense, random keys or another language. Mark it by hand.",
    "copied": "It holds nothing but the prompt. Mark it by hand.",
}


@dataclass(frozen=True)
class Screened:
    document: Document
    """What is left to score."""
    set_aside: tuple[SetAside, ...]
    words_set_aside: Counter[str]
    """By reason."""
    refusal: str = ""
    """Why the text is no essay and gets no score, if so."""


def screen(document: Document, prompt: str = "") -> Screened:
    """Set aside whole sentences that are garbled, copied from the prompt, repeated or on another topic."""
    passage = whole = Passage.of(document)
    reasons: dict[int, str] = {}

    def set_aside(reason: str, found: set[int]) -> bool:
        nonlocal passage
        if found:
            kept = [n for n in range(len(document.sentences)) if n not in reasons]
            reasons.update({kept[n]: reason for n in found})
            passage = Passage.of(_keep(document, [n for n in kept if n not in reasons]))
        return bool(found)

    set_aside("references", _find_closing_notes(passage))
    set_aside("references", _find_references(passage))
    set_aside("garbled", find_garbled(passage))
    set_aside("copied", find_copied(passage, Passage.of_task(prompt, document.language, document.tables)))
    set_aside("repeated", find_repeated(passage))
    for attempt in range(_MOST_FOREIGN_STRETCHES):
        if not set_aside("foreign", find_unrelated(passage, again=attempt > 0)):
            break

    words: Counter[str] = Counter()
    spans: list[SetAside] = []
    for n, reason in sorted(reasons.items()):
        words[reason] += whole.sizes[n]
        start = spans.pop().start if reasons.get(n - 1) == reason else document.sentences[n].start
        spans.append(SetAside(start, document.sentences[n].end, reason))
    refusal = _REFUSALS[max(_REFUSALS, key=words.__getitem__)] if reasons and not passage.sentences else ""
    return Screened(passage.document, tuple(spans), words, refusal)


def _find_closing_notes(essay: Passage) -> set[int]:
    """Like a title above the essay, they would otherwise count as a paragraph, and as its conclusion."""
    notes = takewhile(
        lambda paragraph: essay.lexicon.closing_note.fullmatch(
            " ".join(essay.sentences[n] for n in paragraph)
        ),
        reversed(essay.paragraphs[1:]),
    )
    return {n for paragraph in notes for n in paragraph}


def _find_references(essay: Passage) -> set[int]:
    """A closing list of sources is no part of the argument, and must not be taken for padding."""
    count = len(essay.sentences)
    for first, *_ in essay.paragraphs:
        if essay.lexicon.references.match(essay.sentences[first]):
            listed = range(first, count)
            function_words = sum(word.part == "function" for n in listed for word in essay.words[n])
            if first and function_words < _MOST_FUNCTION_WORDS_IN_A_LIST * essay.size(listed):
                return set(listed)
    return set()


def _keep(document: Document, kept: list[int]) -> Document:
    sentences = [document.sentences[n] for n in kept]
    numbers = {old: new for new, old in enumerate(sorted({sentence.paragraph for sentence in sentences}))}
    return replace(document, sentences=tuple(replace(s, paragraph=numbers[s.paragraph]) for s in sentences))
