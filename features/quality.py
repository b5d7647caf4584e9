"""How good the argument is: the miner's judgement of each sentence, joined to the graph.

Working words are words weighted by their sentence's substance, so that empty talk adds next to none.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from aes.core.argument import EFFECTIVE, INEFFECTIVE
from aes.core.arrays import Floats
from aes.core.scheme import EVIDENCE
from aes.features.catalogue import names
from aes.features.graph import CLAIM, MAJOR_CLAIM, PREMISE, ArgumentGraph
from aes.features.lexical import RARE
from aes.features.view import EssayView
from aes.stats.summaries import mean, ratio

_BACKING = (*EVIDENCE, PREMISE, "elaboration")
"""Evidence, and the reasoning about it."""
_CLOSING_SENTENCES = 2
_EMPTY_TO_SOMETHING = (0.05, 0.3)


@dataclass(frozen=True)
class _Judged:
    """Each array has an entry for each sentence."""

    graph: ArgumentGraph
    words: Floats
    quality: Floats
    substance: Floats

    @property
    def content(self) -> Floats:
        """1 for any sentence that says something, however long-windedly, and down to 0 for empty talk."""
        return np.interp(self.substance, _EMPTY_TO_SOMETHING, [0, 1])

    def sentences(self, components: Iterable[int]) -> list[int]:
        return sorted({sentence for number in components for sentence in self.graph.nodes[number].sentences})

    def mean_quality(self, sentences: list[int] | slice) -> float:
        """Weighted by words. What is missing has quality 0."""
        return ratio(float(self.words[sentences] @ self.quality[sentences]), self.words[sentences].sum())

    def working_words(self, sentences: list[int] | slice) -> float:
        return float(self.words[sentences] @ self.substance[sentences])

    def share_of_words(self, chosen: np.ndarray) -> float:
        return ratio(self.words[chosen].sum(), self.words.sum())


def features(essay: EssayView) -> dict[str, float]:
    """All are NaN if the miner was not taught quality."""
    if essay.judgement is None:
        return dict.fromkeys(names(["quality"]), math.nan)
    # In Chinese these are 字: a wrong character splits a word in two, which must not count as more.
    lengths = np.array([essay.language.length(sentence) for sentence in essay.sentences], float)
    judged = _Judged(essay.graph, lengths, *np.array(essay.judgement, float))
    return _whole(judged) | _parts(judged) | _claims(judged) | _vocabulary(essay, judged)


def _whole(judged: _Judged) -> dict[str, float]:
    everything = slice(None)
    return {
        "working_words": judged.working_words(everything),
        "words_with_content": float(judged.words @ judged.content),
        "working_word_share": ratio(judged.working_words(everything), judged.words.sum()),
        "argument_quality": judged.mean_quality(everything),
        "effective_word_share": judged.share_of_words(judged.quality >= EFFECTIVE),
        "ineffective_word_share": judged.share_of_words(judged.quality <= INEFFECTIVE),
    }


def _parts(judged: _Judged) -> dict[str, float]:
    graph = judged.graph
    backing = judged.sentences(graph.of_type(*_BACKING))
    return {
        "thesis_quality": judged.mean_quality(judged.sentences(graph.of_type(MAJOR_CLAIM)[:1])),
        "ending_quality": judged.mean_quality(slice(-_CLOSING_SENTENCES, None)),
        "claim_quality": judged.mean_quality(judged.sentences(graph.with_role(CLAIM, MAJOR_CLAIM))),
        "evidence_quality": judged.mean_quality(backing),
        "working_evidence_words": judged.working_words(backing),
    }


def _claims(judged: _Judged) -> dict[str, float]:
    graph = judged.graph
    backing = set(graph.of_type(*_BACKING))
    supports = [
        judged.sentences(backing.intersection(graph.below(claim))) for claim in graph.with_role(CLAIM)
    ]
    amounts = [judged.working_words(sentences) for sentences in supports]
    return {
        "claims_with_effective_evidence": sum(judged.mean_quality(each) >= EFFECTIVE for each in supports),
        "weakest_claim_support": min(amounts, default=0),
        "usual_claim_support": mean(amounts),
    }


def _vocabulary(essay: EssayView, judged: _Judged) -> dict[str, float]:
    """Each different word counts as much as the best sentence that it stands in."""
    best: dict[str, float] = {}
    rare = set()
    for words, content in zip(essay.words, judged.content.tolist(), strict=True):
        for word in words:
            if word.part != "unknown":
                best[word.text] = max(best.get(word.text, 0), content)
                if word.zipf < RARE and word.part != "name":
                    rare.add(word.text)
    return {
        "working_vocabulary": sum(best.values()),
        "working_rare_words": sum(best[word] for word in sorted(rare)),
    }
