"""What the proofreader is shown of English words, and which errors are sure."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from aes.languages.lexicon import MASKED, RAREST, Lexicon, Token
from aes.languages.proofreader import ERRORS, Floats, Proofreader, Rows, Weights

_CUES_PER_WORD = 5
_SURE = 0.95
"""The network's probability from which an error is shown."""
_LIKELY = 0.5
"""The same, for a word that the dictionary rejects too."""
_ADDRESS = frozenset(("www", "http", "https"))
_RUN_TOGETHER = re.compile(r"alot|alittle|aswell|atleast|eachother|eventhough|everytime|infact|infront|noone")
# A plural or possessive that the dictionary lacks may well be right, and "walkin" may be meant as speech.
_MAY_BE_MEANT = re.compile(r"(?P<root>.+?)(?:(?<!y)s|(?<=in))")
_OUTLINE_NOISE = re.compile(r"(?<=.)[aeiouy]|(.)(?=\1)")
_OUTLINE_FROM = 7
"""Letters. Shorter words are too often alike in their consonants."""


class EnglishProofreader(Proofreader):
    def __init__(self, lexicon: Lexicon, weights: Weights) -> None:
        super().__init__(lexicon, weights)
        self._word_rows = lru_cache(maxsize=30_000)(self._look_up)
        self._is_misspelt = lru_cache(maxsize=10_000)(self._resembles_common_word)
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

    def sure_error(self, pieces: Sequence[str], at: int, doubts: Floats, before: Sequence[str]) -> str | None:
        word, doubt = pieces[at], dict(zip(ERRORS, doubts.tolist(), strict=True))
        token = self._token(word)
        if not word[0].isalpha() or not _ADDRESS.isdisjoint(pieces):
            return None
        if token.part == "unknown":
            if word.lower() in self._without_apostrophes:
                return "punctuation"
            return "spelling" if word.islower() and self._is_misspelt(word) else None
        if doubt["capital"] >= _LIKELY:
            return "capital" if self._is_wrong_case(pieces, at, doubt["capital"], before) else None
        if any(self._token(near).part == "name" for near in pieces[max(at - 1, 0) : at + 2]):
            return None  # The network knows little of names.
        if doubt["spelling"] + doubt["grammar"] + doubt["punctuation"] >= _SURE:
            return max(("spelling", "grammar", "punctuation"), key=doubt.__getitem__)
        return None

    def _is_wrong_case(self, pieces: Sequence[str], at: int, doubt: float, before: Sequence[str]) -> bool:
        word = pieces[at]
        if word == "i" or word.startswith("i'"):
            return "".join(pieces[at + 1 : at + 2]) not in (".", ")")  # not "i.e.", nor an item's number
        if at == 0:
            follows_stop = not before or (before[-1] in ".!?" and "".join(before[-2:-1]) not in ("etc", "."))
            return word.islower() and follows_stop
        return doubt >= _SURE and word.islower()

    def _resembles_common_word(self, word: str) -> bool:
        """The dictionary lacks new and rare words too, so only a near miss of a common word is sure."""
        if _RUN_TOGETHER.fullmatch(word):
            return True
        if len(word) < 3 or not (word.isascii() and word.isalpha()) or self.lexicon.zipf(word) > RAREST:
            return False
        meant = _MAY_BE_MEANT.fullmatch(word)
        if meant and not self.lexicon.tags.keys().isdisjoint((meant["root"], meant["root"] + "g")):
            return False
        if len(word) >= _OUTLINE_FROM and _outline(word) in self._outlines:
            return True
        return not self._common_words.isdisjoint(_one_edit_from(word))

    @cached_property
    def _common_words(self) -> frozenset[str]:
        words = (cue.removeprefix("word:") for cue in self.rows if cue.startswith("word:"))
        return frozenset(word for word in words if self.lexicon.tags.get(word) != "NNP")

    @cached_property
    def _outlines(self) -> frozenset[str]:
        return frozenset(map(_outline, self._common_words))

    @cached_property
    def _without_apostrophes(self) -> frozenset[str]:
        return frozenset(word.replace("'", "") for word in self.lexicon.function_words if "'" in word)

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


def _outline(word: str) -> str:
    """The first letter and the consonants, undoubled: what "oppertunety" and "opportunity" share."""
    return _OUTLINE_NOISE.sub("", word)


def _one_edit_from(word: str) -> Iterator[str]:
    for cut in range(len(word) + 1):
        head, tail = word[:cut], word[cut:]
        yield head + tail[1:]
        yield head + tail[1::-1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
