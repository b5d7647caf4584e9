"""Vocabulary, grammar and mechanics. None of these grows with the essay's length."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from aes.features.view import EssayView
from aes.languages import LANGUAGES
from aes.languages.paragraphs import is_finished
from aes.stats.summaries import mean, ratio, spread

RARE = 4.2
"""In Zipf frequency: about one word in 60,000."""
_EVERYDAY = 5.2
_ODD_PAIR = -1.5
_RUN_ON, _FRAGMENT = 40, 7
_HABITS = sorted({name for language in LANGUAGES.values() for name in language.lexicon.habits})
_PARTS = ("noun", "verb", "adjective", "adverb", "name", "number", "idiom")


def features(essay: EssayView) -> dict[str, float]:
    return _vocabulary(essay) | _sentences(essay) | _rates(essay)


def _vocabulary(essay: EssayView) -> dict[str, float]:
    # Names and misspellings are rare too, but show no command of words.
    content = [word for word in essay.content_words if word.part not in ("name", "unknown")]
    distinct = {word.text: word.zipf for word in content}.values()
    return {
        "word_diversity": _diversity([word.text for word in essay.all_words], 50),
        "content_word_diversity": _diversity([word.stem for word in content], 40),
        "word_rarity": mean(7 - word.zipf for word in content),
        "vocabulary_rarity": mean(7 - zipf for zipf in distinct),
        "rare_word_share": mean(zipf < RARE for zipf in distinct),
        "everyday_word_share": mean(zipf > _EVERYDAY for zipf in distinct),
        "long_word_share": mean(len(word.text) >= essay.lexicon.long_word for word in content),
    }


def _diversity(words: Sequence[str], window: int) -> float:
    """The moving-average type-token ratio (Covington and McFall 2010)."""
    window = min(window, len(words))
    last_window = len(words) - window
    last_seen: dict[str, int] = {}
    previous = []
    for position, word in enumerate(words):
        previous.append(last_seen.get(word, -1))
        last_seen[word] = position
    # Each use counts in the windows where it is the word's first.
    positions = np.arange(len(words))
    windows = np.minimum(positions, last_window) - np.maximum(previous, positions - window)
    return ratio(float(windows.clip(0).sum()), window * (last_window + 1))


def _sentences(essay: EssayView) -> dict[str, float]:
    fits = list(chain.from_iterable(essay.fits))
    return {
        "syntax_usualness": mean(fits),
        "odd_sequence_share": mean(fit <= _ODD_PAIR for fit in fits),
        "syntax_diversity": _diversity([word.kind for word in essay.all_words], 100),
        "opening_diversity": _diversity([words[0].text for words in essay.words if words], 8),
        "sentence_variety": ratio(spread(essay.sizes), mean(essay.sizes)),
        "run_on_share": ratio(sum(size for size in essay.sizes if size > _RUN_ON), len(essay.all_words)),
        "short_sentence_share": mean(size < _FRAGMENT for size in essay.sizes),
        "unpunctuated_sentence_share": mean(not essay.language.ends_clause(text) for text in essay.sentences),
        # Graders of format 1 read this one, which takes a Chinese clause that ends in "；" for unfinished.
        "unfinished_sentence_share": mean(not is_finished(sentence) for sentence in essay.sentences),
    }


def _rates(essay: EssayView) -> dict[str, float]:
    """For each hundred words. A habit that the essay's language does not have is 0."""
    text = "\n".join(essay.sentences)
    parts = Counter(word.part for word in essay.all_words)
    uses = {name: pattern.findall(text) for name, pattern in essay.lexicon.habits.items()}
    counts = (
        {name: len(uses.get(name, ())) for name in _HABITS}
        | {f"{part}s": parts[part] for part in _PARTS}
        | {name: sum(map(text.count, signs)) for name, signs in essay.lexicon.punctuation.items()}
        | {
            "stop_words": parts["function"],
            # A word misspelt throughout is one error.
            "spelling_errors": len({word.text for word in essay.content_words if word.part == "unknown"}),
            "different_connectives": len({connective.lower() for connective in uses["connectives"]}),
        }
    )
    return {name: 100 * ratio(count, len(essay.all_words)) for name, count in counts.items()}
