"""Take out of an essay the text that must earn nothing, before it is mined."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from aes.document import Document
from aes.languages.lexicons import Passage
from aes.screening.garble import find_garbled
from aes.screening.repeats import find_copied, find_repeated

_REFUSALS = {
    "garbled": "Most of it does not read as sentences (shuffled words, nonsense or random keys). Mark it by hand.",
    "copied": "It holds nothing but the prompt. Mark it by hand.",
}


@dataclass(frozen=True)
class SetAside:
    start: int
    end: int
    reason: str
    """A key of `FLAGS`."""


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
    whole = Passage(document)
    task = Passage.of_task(prompt, document.language)
    finders: dict[str, Callable[[Passage], set[int]]] = {
        "garbled": find_garbled,
        "copied": partial(find_copied, task=task),
        "repeated": find_repeated,
    }
    passage, kept = whole, list(range(len(document.sentences)))
    reasons: dict[int, str] = {}
    refusal = ""
    for reason, find in finders.items():
        if found := find(passage):
            reasons |= {kept[n]: reason for n in found}
            kept = [n for n in kept if n not in reasons]
            passage = Passage(_keep(document, kept))
        if found and not kept:
            refusal = _REFUSALS[reason]
            break
    words: Counter[str] = Counter()
    spans: list[SetAside] = []
    for n, reason in sorted(reasons.items()):
        words[reason] += whole.sizes[n]
        start = spans.pop().start if reasons.get(n - 1) == reason else document.sentences[n].start
        spans.append(SetAside(start, document.sentences[n].end, reason))
    return Screened(passage.document, tuple(spans), words, refusal)


def _keep(document: Document, kept: list[int]) -> Document:
    sentences = [document.sentences[n] for n in kept]
    numbers = {old: new for new, old in enumerate(sorted({sentence.paragraph for sentence in sentences}))}
    return replace(document, sentences=tuple(replace(s, paragraph=numbers[s.paragraph]) for s in sentences))
