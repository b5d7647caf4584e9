"""Tell a misspelling from a new or rare word. The dictionary lacks both, so only a near miss is sure."""

import re
from collections.abc import Iterable
from functools import lru_cache

from aes.languages.lexicon import RAREST, Lexicon

_PLAIN_WORD = re.compile(r"[a-z']{3,}(?<!'s)")
_WELL_KNOWN = re.compile(
    "alot|alittle|aswell|atleast|eachother|eventhough|everytime|incase|infact|infront|noone"
    "|accidently|childrens|childs|ect|hight|oder|shool|teh|ther|therefor|untill|wether|wil|withe"
)
"""Misspellings so common that word lists hold them, or that resemble no single word."""
_PREFIX = re.compile("^(?:co|de|up|mis|sub|over|under|micro|bio|eco)(?=.{5})")
_PLURAL = re.compile("(?<![ysxh])s$|(?<=th)s$")
_OUTLINE_NOISE = re.compile(r"(?<=.)[aeiouy]|(.)(?=\1)")
_LONG = 6
"""Letters. A shorter word is too often like another by chance."""
_FAR_COMMONER = 1.5
"""On the Zipf scale: how much commoner the right word is than a misspelling that many people make."""


class Speller:
    """Judges the words that the lexicon's dictionary lacks, by their likeness to the `common` ones."""

    def __init__(self, lexicon: Lexicon, common: Iterable[str]) -> None:
        self.lexicon = lexicon
        contractions = {word for word in lexicon.function_words if "'" in word}
        self._without_apostrophes = {word.replace("'", "") for word in contractions}
        words = [word for word in common if self.is_listed(word) and lexicon.tags.get(word) != "NNP"]
        self._outlines = set(map(_outline, words))
        # Two words that are one edit apart are equal once at most one letter is taken out of each.
        self._zipfs: dict[str, float] = {}
        for word in sorted(words, key=lexicon.zipf):
            self._zipfs.update(dict.fromkeys(_shortened(word), lexicon.zipf(word)))
        self._is_misspelt = lru_cache(maxsize=10_000)(self._resembles_common_word)

    def is_listed(self, word: str) -> bool:
        """Whether a word in lower case is known to be right."""
        is_in_lexicon = word in self.lexicon.tags or word in self.lexicon.function_words
        return is_in_lexicon and not _WELL_KNOWN.fullmatch(word)

    def is_suspect(self, written: str) -> bool:
        """Whether `error_in` should see a piece of text. The lexicon also knows numbers and affixed words."""
        word = written.lower()
        if self.is_listed(word):
            return False
        return bool(_WELL_KNOWN.fullmatch(word)) or self.lexicon.tokens(written)[0].part in (
            "unknown",
            "name",
        )

    def error_in(self, written: str, opens_sentence: bool) -> str | None:
        """The kind of slip in a word that is not listed, if it is sure."""
        word = written.lower()
        if word in self._without_apostrophes and not written.isupper():
            return "punctuation"
        if _WELL_KNOWN.fullmatch(word) and (written.islower() or (opens_sentence and len(word) > 3)):
            return "spelling"
        if written.islower():
            is_wrong = self._is_misspelt(word)
        else:
            # A capital may mark a name or an abbreviation, so more is asked.
            shows_no_name = written.isupper() or (opens_sentence and written.istitle())
            is_wrong = shows_no_name and len(word) >= _LONG and self._is_slip_in_everyday_word(word)
        return "spelling" if is_wrong else None

    def _is_slip_in_everyday_word(self, word: str) -> bool:
        is_rare = self.lexicon.zipf(word) <= RAREST
        return is_rare and self._is_misspelt(word) and self._commonest_near(word) >= RAREST + _FAR_COMMONER

    def _resembles_common_word(self, word: str) -> bool:
        if not _PLAIN_WORD.fullmatch(word) or self._may_be_meant(word):
            return False
        near, zipf = self._commonest_near(word), self.lexicon.zipf(word)
        if zipf > RAREST:
            return len(word) > _LONG and near >= zipf + _FAR_COMMONER
        if near or len(word) <= _LONG:
            return near > 0
        return _outline(word) in self._outlines or any(map(self._commonest_near, _shortened(word)))

    def _may_be_meant(self, word: str) -> bool:
        """A regular coinage from a listed word may well be right, and "walkin" may be meant as speech."""
        roots = (_PREFIX.sub("", word), _PLURAL.sub("", word))
        return any(map(self.is_listed, roots)) or (word.endswith("in") and self.is_listed(f"{word}g"))

    def _commonest_near(self, word: str) -> float:
        """The Zipf frequency of the commonest word about one edit away, or 0."""
        return max(self._zipfs.get(part, 0) for part in _shortened(word))


def _shortened(word: str) -> list[str]:
    """The word, and the word without each of its letters in turn."""
    return [word[:cut] + word[cut + 1 :] for cut in range(len(word) + 1)]


def _outline(word: str) -> str:
    """The first letter and the consonants, undoubled: what "oppertunety" and "opportunity" share."""
    return _OUTLINE_NOISE.sub("", word)
