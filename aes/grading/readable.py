"""What an if-then rule may speak of: the criteria, and things that a reader can find in an essay."""

import re
from collections.abc import Iterable

from aes.features.catalogue import CATALOGUE, CRITERION_COLUMNS, LEARNED_GROUPS

_BESIDE_CRITERIA = (
    *("words", "sentences", "paragraphs", "sentence_length", "paragraph_length", "full_paragraphs"),
    *("major_claims", "claims", "premises", "supported_claims", "dangling_claims", "claims_with_evidence"),
    *("paragraphs_with_support", "paragraphs_with_evidence", "evidence_kinds", "relation_example"),
    *("relation_concession", "signposted_paragraphs", "has_closing_signal", "topic_sentence_length"),
    *("spelling_errors", "grammar_slips", "informal_words", "idioms"),
)
"""What a marker counts at a glance. Finer measures are left to the criteria that sum them up."""
_ABSTRACT = re.compile(
    r"(closeness|likeness|confidence|quality|level|rarity|spread|imbalance|usualness|overlap)$"
    r"|^(focus|clear_claims|sentence_flow|sentence_variety|syntax_diversity)$"
)
"""Features that only a model or a formula can tell."""


def readable(columns: Iterable[str]) -> list[str]:
    """Those of the columns that a rule may speak of. A researcher's own features always are.

    >>> readable(["words", "nouns", "focus", "content_vector"])
    ['words', 'nouns']
    >>> readable(["criterion_evidence", "words", "nouns"])
    ['criterion_evidence', 'words']
    """
    listed = list(columns)
    criteria = [name for name in listed if name in CRITERION_COLUMNS.values()]

    def is_readable(name: str) -> bool:
        if criteria:
            return name in criteria or name in _BESIDE_CRITERIA
        return CATALOGUE[name].group not in LEARNED_GROUPS and not _ABSTRACT.search(name)

    return [name for name in listed if name not in CATALOGUE or is_readable(name)]
