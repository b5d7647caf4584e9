"""Features of an essay, in groups, and their catalogue."""

from aes.features.extraction import extract
from aes.features.ngrams import hashed_ngrams

__all__ = ["extract", "hashed_ngrams"]
