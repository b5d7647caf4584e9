"""Sizes, and the counts of words that grow with them."""

from aes.features.lexical import RARE
from aes.features.view import EssayView
from aes.languages.lexicon import MASKED
from aes.stats.summaries import mean, spread


def features(essay: EssayView) -> dict[str, float]:
    vocabulary = {word.text: word for word in essay.all_words if word.part != "unknown"}.values()
    found: dict[str, float] = {
        "characters": sum(map(len, essay.sentences)),
        "words": len(essay.all_words),
        "sentences": len(essay.sentences),
        "paragraphs": len(essay.paragraphs),
        "distinct_words": len(vocabulary),
        "distinct_long_words": sum(len(word.text) >= essay.lexicon.long_word for word in vocabulary),
        "distinct_rare_words": sum(word.zipf < RARE and word.part != "name" for word in vocabulary),
        "longest_sentence": max(essay.sizes, default=0),
    }
    for unit, sizes in (
        ("word", [len(word.text) for word in essay.all_words if word.text != MASKED]),
        ("sentence", essay.sizes),
        ("paragraph", essay.paragraph_sizes),
    ):
        found[f"{unit}_length"] = mean(sizes)
        found[f"{unit}_length_spread"] = spread(sizes)
    return found
