"""What `review` needs to know of an essay, whichever features its grader uses."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from aes.core.analysis import SET_ASIDE_REASONS
from aes.core.document import Document
from aes.features.genre import narrative_proof
from aes.features.order import order_log_odds
from aes.features.topics import relevance
from aes.languages.passage import Passage
from aes.stats.summaries import mean, ratio

STYLE_SIGNALS = ("signal_words", "signal_sentence_length", "signal_rarity", "signal_syntax")
SIGNALS = (
    *STYLE_SIGNALS,
    *(f"signal_{reason}" for reason in SET_ASIDE_REASONS),
    "signal_maybe_foreign",
    "signal_order",
    "signal_relevance",
    "signal_wrapped",
    "signal_no_paragraphs",
    "signal_narrative",
)
_FEWEST_SENTENCES_TO_ORDER = 4
_LONGEST_SINGLE_PARAGRAPH = 150
"""In words. A shorter text may well be meant as one paragraph."""
_NEARLY_ALL = 0.9
_FLOW_WEIGHT = 0.6
_FLOW_RANGE = (0.05, 0.995)
"""A miner takes some honest essays for shuffled and is very sure of it, so its say is capped."""


def measure(
    document: Document, words_set_aside: Mapping[str, int], *, task: str = "", flow: ArrayLike | None = None
) -> dict[str, float]:
    """The signals by name. `task` is the prompt or title, and `flow` comes from the miner."""
    essay = Passage.of(document)
    values = (
        len(essay.all_words),
        ratio(len(essay.all_words), len(essay.sentences)),
        mean(7 - word.zipf for word in essay.content_words),
        mean(fit for fits in essay.fits for fit in fits),
        *(words_set_aside.get(reason, 0) for reason in SET_ASIDE_REASONS),
        words_set_aside.get("maybe_foreign", 0),
        _order(essay, flow),
        relevance(essay, Passage.of_task(task, document.language, document.tables)),
        document.has_unsure_breaks,
        _lacks_paragraphs(essay),
        narrative_proof(essay),
    )
    return dict(zip(SIGNALS, map(float, values), strict=True))


def _lacks_paragraphs(essay: Passage) -> bool:
    """Whether a text of some length is one paragraph, but for a line such as a salutation."""
    longest = max(map(essay.size, essay.paragraphs), default=0)
    return longest > max(_LONGEST_SINGLE_PARAGRAPH, _NEARLY_ALL * len(essay.all_words))


def _order(essay: Passage, flow: ArrayLike | None) -> float:
    """Roughly the log odds that the sentences stand as they were written."""
    if len(essay.sentences) < _FEWEST_SENTENCES_TO_ORDER:
        return 0.0
    follows = np.clip(1.0 if flow is None else np.asarray(flow).mean(), *_FLOW_RANGE)
    return order_log_odds(essay) + _FLOW_WEIGHT * float(np.log(follows / (1 - follows)))
