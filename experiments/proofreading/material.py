"""The essays, sentences and word lists that each language's proofreader learns from."""

import random
import string
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import corpora
import numpy as np
import pairs
import wordfreq

from aes import Essay
from aes.languages import LEXICONS
from aes.languages.paragraphs import is_finished
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.languages.zh.proofreader import CODE_POINTS
from aes.languages.zh.rules import segmenter
from proofreading.errors import LOOK_ALIKES, ChineseCorrupter, Corrupter, EnglishCorrupter, sound

ENGLISH_WORDS = 14_000
CHINESE_CHARACTERS = 4_500
PERSUADE_TAUGHT = 1_200
_ADDED_PROSE = ("waffle", "evidence", "irrelevant", "against")
UNLISTED_WORDS = ("mom", "oh", "ad", "ha", "ah", "ex", "vs", "pre", "b", "c", "d", "f", "gps", "gpa", "emoji")
"""Common in essays and right, though the dictionary lacks them."""


@dataclass(frozen=True)
class Material:
    taught: list[Essay]
    """What the teacher reads. Some have marks for the `traits`."""
    traits: Sequence[str]
    sentences: list[str]
    """Well-written ones, for the `corrupter` to put errors into."""
    corrupter: Corrupter
    words: dict[str, str]
    """By the name of its cue, each word or character that has a vector of its own."""
    tables: dict[str, np.ndarray]
    """What the language's proofreader needs besides the network."""
    width: int


def is_held_out(essay: Essay) -> bool:
    """A tenth of `train` is kept from the network, for making choices on."""
    return zlib.crc32(essay.id.encode()) % 10 == 0


def english(folder: Path) -> Material:
    persuade, ellipse = corpora.persuade(folder, "train"), corpora.ellipse(folder, "train")
    random.Random(0).shuffle(persuade)
    taught = _learnable(folder, "en", ellipse + persuade[:PERSUADE_TAUGHT])
    good = _learnable(folder, "en", [essay for essay in persuade if float(essay.columns["score"]) >= 3])
    good += _learnable(folder, "en", [essay for essay in ellipse if float(essay.columns["grammar"]) >= 4])
    sentences = [sentence for essay in good for sentence in _clean_sentences(essay)]

    lexicon = LEXICONS["en"]
    counts = Counter(token.text for sentence in sentences for token in lexicon.tokens(sentence))
    frequencies = wordfreq.get_frequency_dict("en", "small")
    listed = [word for word in frequencies if word in lexicon.tags or word in lexicon.function_words]
    unwritten_apostrophes = [word.replace("'", "") for word in sorted(lexicon.function_words) if "'" in word]
    known = {*listed, *lexicon.tags, *UNLISTED_WORDS, *string.punctuation}
    # Commonest first, in essays and in English at large.
    usage = counts + Counter({word: frequencies[word] * counts.total() for word in listed})
    words = [word for word, _ in usage.most_common(ENGLISH_WORDS) if word in known] + unwritten_apostrophes
    cues = {f"word:{word}": word for word in words}
    return Material(taught, corpora.ELLIPSE_TRAITS, sentences, EnglishCorrupter(), cues, {}, width=96)


def chinese(folder: Path) -> Material:
    taught = _learnable(folder, "zh", corpora.chinese(folder, "train"))
    texts = [essay.text for essay in taught + corpora.cedcc(folder, "train")]
    texts += [line["text"] for line in pairs.read_lines("zh-written.jsonl.gz") if line["split"] == "train"]
    written = pairs.read_pairs(folder, "zh", "train")
    texts += ["".join(words for *_, words in pair.edits) for pair in written if pair.kind in _ADDED_PROSE]
    sentences = [sentence.text for text in texts for sentence in prepare(text, "zh").sentences]
    text = "".join(sentences).lower().replace(" ", "")

    usage = Counter(text)
    for word, frequency in wordfreq.get_frequency_dict("zh", "large").items():
        usage.update(dict.fromkeys(filter(sound, word), frequency * len(text)))
    characters = [character for character, _ in usage.most_common(CHINESE_CHARACTERS)]
    cues = {f"character:{character}": character for character in characters}
    traits = ("language_use", "logic")
    corrupter = ChineseCorrupter(text, _miswritten(written))
    return Material(taught, traits, sentences, corrupter, cues, _near_word_tables(), width=80)


def _miswritten(written: Iterable[pairs.Pair]) -> dict[str, list[str]]:
    """For a character, those that the pairs' writers put in its place."""
    wrong = defaultdict(list)
    for pair in written:
        for start, end, words in pair.edits:
            if pair.kind == "errors_in" and end - start == len(words) == 1 and not is_held_out(pair.original):
                wrong[pair.original.text[start]].append(words)
    return dict(wrong)


def _learnable(folder: Path, language: str, essays: Iterable[Essay]) -> list[Essay]:
    tested = {pair.original.id for pair in pairs.read_pairs(folder, language, "test")}
    return [essay for essay in essays if essay.id not in tested and not is_held_out(essay)]


def _clean_sentences(essay: Essay) -> list[str]:
    """Those in which the lexicon finds nothing wrong, if that is most of them."""
    passage = Passage(prepare(essay.text, "en"))
    slips = [passage.lexicon.habits[name] for name in ("grammar_slips", "missing_capitals", "stray_capitals")]
    clean = [
        sentence
        for sentence, words in zip(passage.sentences, passage.words, strict=True)
        if is_finished(sentence)
        and all(word.part != "unknown" or word.text in UNLISTED_WORDS for word in words)
        and not any(pattern.search(sentence) for pattern in slips)
    ]
    needed = 0.65 if float(essay.columns["score"]) >= 4 else 0.85
    return clean if len(clean) > needed * len(passage.sentences) else []


def _near_word_tables() -> dict[str, np.ndarray]:
    """The words that a wrong character may spoil, and which characters are alike."""
    lexicon, frequencies = LEXICONS["zh"], wordfreq.get_frequency_dict("zh", "large")
    zipfs = {
        word: np.log10(frequencies.get(word, 1e-8)) + 9
        for word, count in segmenter().FREQ.items()
        if count and lexicon.tags.get(word) != "P" and all("一" <= character <= "鿿" for character in word)
    }
    tables = {}
    for size, rarest in ((2, 2.0), (3, 2.5), (4, 1.7)):
        words = sorted(word for word, zipf in zipfs.items() if len(word) == size and zipf >= rarest)
        tables[f"words.{size}"] = np.array([list(map(ord, word)) for word in words], np.uint16)
        tables[f"zipfs.{size}"] = np.array([2 * zipfs[word] for word in words], np.uint8)

    sounds: dict[str, int] = {"": 0}
    tables["classes.sound"], tables["classes.shape"] = np.zeros((2, CODE_POINTS), np.uint16)
    for code in range(ord("一"), ord("鿿")):
        tables["classes.sound"][code] = sounds.setdefault(sound(chr(code)), len(sounds))
    for number, group in enumerate(LOOK_ALIKES, 1):
        tables["classes.shape"][list(map(ord, group))] = number
    return tables
