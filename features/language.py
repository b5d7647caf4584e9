"""How well an essay is written, as the proofreader sees it. Every value is a mean or a rate."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np

from aes.core.analysis import Slip
from aes.core.document import Document, Sentence
from aes.languages import get_language
from aes.languages.lexicon import Lexicon, Token
from aes.languages.passage import Passage
from aes.languages.preparation import standardise
from aes.languages.proofreader import ERRORS, Floats, Proofreader, Reading, Weights
from aes.stats.summaries import mean, ratio

LEVELS = ("vocabulary_level", "grammar_level", "conventions_level", "cohesion_level")
_RECENT_WORDS = 20


def features(essay: Passage) -> dict[str, float]:
    """Each of `LEVELS`, where higher is better, and `doubtful_words`: the errors expected in 100 words."""
    proofreader = _proofreader(essay.lexicon)
    state, found = evidence(essay, _reading(essay.document))
    levels = {level: proofreader.level(level, state, found) for level in LEVELS}
    return levels | {"doubtful_words": sum(found[f"{error}_doubts"] for error in ERRORS)}


def find_slips(document: Document, text: str) -> tuple[Slip, ...]:
    """The errors that are sure enough to be shown to the writer, at their offsets in the original `text`."""
    proofreader = _proofreader(Passage.of(document).lexicon)
    slips = []
    for finding in proofreader.findings(_reading(document)):
        sentence = document.sentences[finding.sentence]
        span = proofreader.spans(sentence.text)[finding.piece]
        written = standardise(text[sentence.start : sentence.end], get_language(document.language))
        if original := _in_original(span, sentence, written):
            slips.append(Slip(*original, finding.kind))
    return tuple(slips)


def evidence(passage: Passage, reading: Reading) -> tuple[Floats, dict[str, float]]:
    """What the levels are weighed from: the network's mean state, and rates that have names."""
    # Names and misspellings are rare too, but show no command of words.
    content = [word for word in passage.content_words if word.part not in ("name", "unknown")]
    words = len(passage.all_words)
    doubts = zip(ERRORS, reading.doubts.sum(axis=0).tolist(), strict=True)
    found = {f"{error}_doubts": 100 * ratio(expected, words) for error, expected in doubts} | {
        "word_rarity": mean(7 - word.zipf for word in content),
        "long_words": mean(len(word.text) >= passage.lexicon.long_word for word in content),
        "idioms": mean(word.part == "idiom" for word in content),
        "repeated_words": _repeated_share(content),
        "unknown_words": mean(word.part == "unknown" for word in passage.all_words),
        "missing_capitals": mean(sentence[0].islower() for sentence in passage.sentences),
    }
    state = reading.states.sum(axis=0) / np.float32(max(len(reading.states), 1))
    return state, found


def _repeated_share(words: Sequence[Token]) -> float:
    """Of the words that have enough before them, the share whose stem was used just before."""
    stems = [word.stem for word in words]
    recent = min(_RECENT_WORDS, len(stems) // 2)
    return mean(stems[n] in stems[n - recent : n] for n in range(recent, len(stems)))


@lru_cache(maxsize=4)
def _proofreader(lexicon: Lexicon) -> Proofreader:
    return get_language(lexicon.code).proofreader(lexicon, Weights.load(lexicon.tables))


@lru_cache(maxsize=1)
def _reading(document: Document) -> Reading:
    """The features and the slips share one pass of the network."""
    passage = Passage.of(document)
    return _proofreader(passage.lexicon).read(passage.sentences)


def _in_original(span: tuple[int, int], sentence: Sentence, written: str) -> tuple[int, int] | None:
    """Where a span of the normalised sentence was written. None if normalising has changed its ends."""
    start, end = span
    if written.startswith(sentence.text[:end]):
        return sentence.start + start, sentence.start + end
    blocks = SequenceMatcher(None, sentence.text, written, autojunk=False).get_matching_blocks()
    places = {block.a + n: sentence.start + block.b + n for block in blocks for n in range(block.size)}
    return (places[start], places[end - 1] + 1) if start in places and end - 1 in places else None
