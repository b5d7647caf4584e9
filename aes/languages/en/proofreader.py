"""What the proofreader is shown of English words, and which errors are sure."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from aes.languages.en.spelling import Speller
from aes.languages.lexicon import MASKED, Lexicon, Token
from aes.languages.proofreader import ERRORS, Floats, Proofreader, Rows, Weights

_CUES_PER_WORD = 5
_SURE = 0.9
"""The network's probability from which an error is shown."""
_SURE_MIX_UP = 0.75
"""The same, for one word written in place of another that sounds like it."""
_LIKELY = 0.5
"""The same, for a missing capital that a rule confirms."""
_ADDRESS = frozenset(("www", "http", "https"))


class EnglishProofreader(Proofreader):
    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        super().__init__(lexicon, weights)
        self._word_rows = lru_cache(maxsize=30_000)(self._look_up)
        self._pieces = lru_cache(maxsize=512)(lexicon.split)

    def pieces(self, sentence: str) -> list[str]:
        return self._pieces(sentence)

    def encode(self, sentences: Sequence[str]) -> Rows:
        rows: list[int] = []
        for sentence in sentences:
            for position, word in enumerate(self.pieces(sentence)):
                rows += self._word_rows(word, position == 0)
        return np.array(rows, np.int32).reshape(-1, _CUES_PER_WORD)

    def is_masked(self, rows: Rows) -> NDArray[np.bool_]:
        return rows[:, 1] == self.row("kind:masked")

    def is_unlisted(self, piece: str) -> bool:
        return self._speller.is_suspect(piece)

    def sure_error(self, pieces: Sequence[str], at: int, doubts: Floats, before: Sequence[str]) -> str | None:
        word, doubt = pieces[at], dict(zip(ERRORS, doubts.tolist(), strict=True))
        if not word[0].isalpha() or not _ADDRESS.isdisjoint(pieces):
            return None
        if self.is_unlisted(word):
            return self._speller.error_in(word, opens_sentence=at == 0)
        if doubt["capital"] >= _LIKELY:
            return "capital" if self._is_wrong_case(pieces, at, doubt["capital"], before) else None
        if any(self._token(near).part == "name" for near in pieces[max(at - 1, 0) : at + 2]):
            return None  # The network knows little of names.
        kinds = ("spelling", "grammar", "punctuation")
        if doubt["spelling"] >= _SURE_MIX_UP or sum(doubt[kind] for kind in kinds) >= _SURE:
            return max(kinds, key=doubt.__getitem__)
        return None

    def _is_wrong_case(self, pieces: Sequence[str], at: int, doubt: float, before: Sequence[str]) -> bool:
        word = pieces[at]
        if word == "i" or word.startswith("i'"):
            return "".join(pieces[at + 1 : at + 2]) not in (".", ")")  # not "i.e.", nor an item's number
        if at == 0:
            follows_stop = not before or (before[-1] in ".!?" and "".join(before[-2:-1]) not in ("etc", "."))
            return word.islower() and follows_stop
        return doubt >= _SURE and word.islower()

    @cached_property
    def _speller(self) -> Speller:
        with_vectors = (cue.removeprefix("word:") for cue in self.rows if cue.startswith("word:"))
        return Speller(self.lexicon, with_vectors)

    def _token(self, word: str) -> Token:
        return self.lexicon.tokens(word)[0]

    def _look_up(self, word: str, opens_sentence: bool) -> tuple[int, ...]:
        token = self._token(word)
        is_masked = token.text == MASKED and token.part == "name"
        kind = "masked" if is_masked else token.kind if token.stem else token.part
        case = "lower" if word.islower() else "upper" if word.isupper() and len(word) > 1 else "title"
        if is_masked or not word[0].isalpha():
            case = "none"
        cues = (
            f"word:{token.text}",
            f"kind:{kind}",
            f"case:{case}:{'first' if opens_sentence else 'later'}",
            f"zipf:{int(2 * token.zipf)}",
            f"ending:{token.text[-2:] if token.stem else ''}",
        )
        return tuple(map(self.row, cues))
