"""Label thousands more essays in our scheme, with a teacher that is shown people's coarser labels.

The teacher reads each sentence behind a hint such as "evidence begins:". It is far more accurate than any
miner that has only the text, and the essays that it labels then teach the small shipped miner.
"""

from collections.abc import Iterable
from dataclasses import replace
from difflib import SequenceMatcher

from miner_data import Entry

from aes import Argument
from aes.mining.labelled import Labelled
from aes.mining.training.trainer import Trained


def hinted(essay: Labelled, coarse: Labelled | None) -> Labelled:
    """The essay with people's labels before its sentences. `coarse` may be a slightly different copy."""
    if coarse is None:
        return essay
    hints, previous = [], None
    for sentence in coarse.document.sentences:
        touched = [
            span
            for span in coarse.argument.components
            if min(span.end, sentence.end) - max(span.start, sentence.start) > min(8, len(sentence.text) / 2)
        ]
        words = [
            span.type.split("_")[0] + (" continues" if span == previous else " begins") for span in touched
        ]
        hints.append(", ".join(words[:3]) or "nothing")
        previous = touched[-1] if touched else None
    sentences = list(essay.document.sentences)
    openings = ([sentence.text[:25] for sentence in side.document.sentences] for side in (essay, coarse))
    for ours, theirs, size in SequenceMatcher(None, *openings, autojunk=False).get_matching_blocks():
        for step in range(size):
            sentence = sentences[ours + step]
            sentences[ours + step] = replace(sentence, text=f"{hints[theirs + step]}: {sentence.text}")
    return replace(essay, document=replace(essay.document, sentences=tuple(sentences)))


def label(teacher: Trained, entries: Iterable[Entry]) -> dict[str, Argument]:
    return {entry.id: teacher.read(hinted(entry.essay, entry.essay)).argument() for entry in entries}
