"""What the proofreader is shown of Chinese characters, and which errors are sure."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from aes.languages.lexicon import Lexicon, Token
from aes.languages.proofreader import ERRORS, Floats, Proofreader, Rows, Weights

Codes = NDArray[np.uint64]

CODE_POINTS = 1 << 16
"""Characters beyond these are too rare to be confused with others."""
LIKENESSES = (("sound", 2), ("shape", 2), ("sound", 3), ("any", 4))
"""How a wrong character may resemble the right one, in a word of so many characters."""
_WORD_CUES = 3
_ZIPF_STEPS = 16


class Proof(NamedTuple):
    """When a character is shown as wrong: the network doubts it, and a like one would complete a word."""

    likeness: str
    size: int
    least_zipf: float
    least_doubt: float


_PROOFS = (
    # Four characters seldom come so near to a word by chance.
    Proof("sound", 4, least_zipf=1.5, least_doubt=0.3),
    Proof("shape", 4, least_zipf=1.5, least_doubt=0.3),
    Proof("shape", 2, least_zipf=4.0, least_doubt=0.85),
    Proof("shape", 2, least_zipf=2.5, least_doubt=0.95),
    Proof("sound", 2, least_zipf=4.0, least_doubt=0.98),
)


class ChineseProofreader(Proofreader):
    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        super().__init__(lexicon, weights)
        self._word_rows = lru_cache(maxsize=30_000)(self._look_up)
        self._near = cache(self._build_near_words)
        self._near_words = []
        for likeness, size in LIKENESSES:
            near = self._near(likeness, size)
            rows = [self.row(f"near:{likeness}:{size}:{step}") for step in range(_ZIPF_STEPS)]
            self._near_words.append((near, np.array(rows, np.int32)))

    def pieces(self, sentence: str) -> list[str]:
        return list("".join(token.text for token in self.lexicon.tokens(sentence)))

    def encode(self, sentences: Sequence[str]) -> Rows:
        tokens = list(chain.from_iterable(map(self.lexicon.tokens, sentences)))
        of_words = np.fromiter(chain.from_iterable(map(self._word_rows, tokens)), np.int32)
        codes = _codes("".join(token.text for token in tokens))
        of_near_words = [rows[near.commonest(codes)] for near, rows in self._near_words]
        return np.column_stack([of_words.reshape(-1, _WORD_CUES), *of_near_words])

    def sure_error(self, pieces: Sequence[str], at: int, doubts: Floats, before: Sequence[str]) -> str | None:
        doubt, codes = doubts[ERRORS.index("spelling")], _codes("".join(pieces))
        is_sure = any(
            self._near(proof.likeness, proof.size).commonest(codes)[at] >= 2 * proof.least_zipf
            for proof in _PROOFS
            if doubt >= proof.least_doubt
        )
        return "spelling" if is_sure else None

    def _build_near_words(self, likeness: str, size: int) -> "NearWords":
        classes = self.tensors.get(f"classes.{likeness}", np.ones(CODE_POINTS, np.uint16))
        return NearWords(self.tensors[f"words.{size}"], self.tensors[f"zipfs.{size}"], classes)

    def _look_up(self, word: Token) -> tuple[int, ...]:
        """The cues of each character that come from its word. A wrong character usually breaks up a word."""
        size = min(len(word.text), 4)
        kind = word.kind if word.stem else word.part
        cues = (
            (
                f"character:{character}",
                f"place:{kind}:{min(place, 3)}:{size}",
                f"zipf:{int(2 * word.zipf)}:{size}",
            )
            for place, character in enumerate(word.text)
        )
        return tuple(map(self.row, chain.from_iterable(cues)))


def _codes(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le"), "<u4").clip(max=CODE_POINTS - 1).astype(np.uint64)


class NearWords:
    """Finds the words of one length that a text would hold if one character were swapped for a like one."""

    def __init__(
        self, words: NDArray[np.uint16], zipfs: NDArray[np.uint8], classes: NDArray[np.uint16]
    ) -> None:
        """`words` has a row of code points for each word, and `zipfs` its frequency in half steps.

        `classes` numbers each code point, with one number for characters that are alike and 0 for the rest.
        """
        self.size = words.shape[1]
        self.classes = classes.astype(np.uint64)
        columns = list(words.astype(np.uint64).T)
        keys = np.concatenate([self._key(columns, blurred) for blurred in (None, *range(self.size))])
        values = np.concatenate([zipfs, *(zipfs * (self.classes[column] > 0) for column in columns)])
        commonest_first = np.argsort(values, kind="stable")[::-1]
        self.keys, first = np.unique(keys[commonest_first], return_index=True)
        self.zipfs = values[commonest_first][first]

    def commonest(self, codes: Codes) -> NDArray[np.uint8]:
        """For each character, the frequency of the commonest such word. 0 unless it beats what is written."""
        found = np.zeros(len(codes), np.uint8)
        starts = max(len(codes) - self.size + 1, 0)
        columns = [codes[place : place + starts] for place in range(self.size)]
        written = self._zipf(self._key(columns))
        for place in range(self.size):
            near = self._zipf(self._key(columns, place))
            here = found[place : place + starts]
            np.maximum(here, near * (near > written), out=here)
        return found

    def _key(self, columns: Sequence[Codes], blurred: int | None = None) -> Codes:
        """A number for each run of characters, in which the one at `blurred` counts only by its class."""
        key = np.zeros(len(columns[0]), np.uint64)
        for place, column in enumerate(columns):
            key = key * CODE_POINTS + (self.classes[column] if place == blurred else column)
        return key

    def _zipf(self, keys: Codes) -> NDArray[np.uint8]:
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return self.zipfs[places] * (self.keys[places] == keys)
