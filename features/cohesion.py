"""How the text is laid out in paragraphs and holds together, judged without the argument."""

from itertools import pairwise

from aes.features.view import EssayView
from aes.stats.summaries import mean, ratio, spread

_KEYWORDS = 3
_FULL_PARAGRAPH, _SHORT = 45, 14
"""In words."""
_OPENING = 30
"""In characters."""


def features(essay: EssayView) -> dict[str, float]:
    return _paragraphing(essay) | _signposts(essay) | _threads(essay)


def _paragraphing(essay: EssayView) -> dict[str, float]:
    sizes = essay.paragraph_sizes or [0]
    body, total = sizes[1:-1], sum(sizes)
    return {
        "full_paragraphs": sum(size >= _FULL_PARAGRAPH for size in sizes),
        "one_sentence_paragraph_share": mean(len(paragraph) == 1 for paragraph in essay.paragraphs),
        "first_paragraph_words": sizes[0],
        "first_paragraph_share": ratio(sizes[0], total),
        "last_paragraph_share": ratio(sizes[-1], total),
        "longest_paragraph_share": ratio(max(sizes), total),
        "body_imbalance": ratio(spread(body), mean(body)),
    }


def _signposts(essay: EssayView) -> dict[str, float]:
    lexicon, sentences = essay.lexicon, essay.sentences
    signposted = [lexicon.signpost.search(sentence[:_OPENING]) is not None for sentence in sentences]
    firsts = [paragraph[0] for paragraph in essay.paragraphs]
    openings = [{word.text for word in essay.words[n][:8]} for n in firsts]
    last_third = sentences[2 * len(sentences) // 3 :]
    # The openings of body paragraphs may have a paragraph of evidence between them.
    echoes = [
        max(_overlap(opening, later) for later in openings[n + 1 : n + 4])
        for n, opening in enumerate(openings[:-1])
    ]
    return {
        "signposted_sentences": sum(signposted),
        "signposted_paragraphs": sum(signposted[n] for n in firsts),
        "has_closing_signal": any(lexicon.closing.match(sentence) for sentence in last_third),
        "parallel_openings": sum(echo >= 0.3 for echo in echoes),
        "twin_openings": sum(
            any(_are_twins(essay, n, other) for other in firsts[max(place - 2, 1) : place + 5] if other != n)
            for place, n in enumerate(firsts[1:-1])
        ),
        "opening_likeness": mean(echoes),
        "topic_sentence_length": mean(essay.sizes[n] for n in firsts[1:-1]),
    }


def _are_twins(essay: EssayView, one: int, other: int) -> bool:
    """Whether two sentences are cut to one pattern, as the sub-theses of a Chinese essay often are."""
    first, second = essay.units[one], essay.units[other]
    same_length = abs(len(first) - len(second)) <= len(first) / 4
    return same_length and _overlap(set(first[:_SHORT]), set(second[:_SHORT])) >= 0.35


def _threads(essay: EssayView) -> dict[str, float]:
    counts, everything = essay.stem_counts, range(len(essay.sentences))
    keywords = set(sorted(counts, key=lambda stem: -(counts[stem] - 1) * essay.rarity[stem])[:_KEYWORDS])
    on_topic = [not keywords.isdisjoint(stems) for stems in essay.stems]
    # Fifths, not paragraphs, so that essays without paragraph marks are measured alike.
    fifth = max(len(everything) // 5, 1)
    start, end = everything[:fifth], everything[-fifth:]
    whole = essay.meaning(everything)
    meanings = essay.meanings
    paragraphs = [essay.meaning(paragraph) for paragraph in essay.paragraphs]
    return {
        "neighbour_overlap": mean(_overlap(*pair) for pair in pairwise(essay.stems)),
        "neighbour_closeness": mean((meanings[:-1] * meanings[1:]).sum(axis=1)),
        "paragraph_closeness": mean(float(one @ other) for one, other in pairwise(paragraphs)),
        "focus": mean(meanings @ whole),
        "ending_closeness": float(essay.meaning(start) @ essay.meaning(end)),
        "keyword_sentence_share": mean(on_topic),
        "keyword_paragraph_share": mean(any(on_topic[n] for n in numbers) for numbers in essay.paragraphs),
        "keyword_opening_share": mean(on_topic[numbers[0]] for numbers in essay.paragraphs),
        "crisp_topic_sentences": sum(
            on_topic[first] and essay.sizes[first] <= _SHORT for first, *_ in essay.paragraphs[1:-1]
        ),
        "keywords_at_start": mean(on_topic[n] for n in start),
        "keywords_at_end": mean(on_topic[n] for n in end),
    }


def _overlap(one: set[str], other: set[str]) -> float:
    return ratio(2 * len(one & other), len(one) + len(other))
