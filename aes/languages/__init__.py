"""The languages, as parallel modules behind one interface."""

from functools import lru_cache
from pathlib import Path

from aes.languages.en.lexicon import EnglishLexicon
from aes.languages.en.rules import English
from aes.languages.lexicon import Lexicon
from aes.languages.rules import Language
from aes.languages.wording import unknown_choice
from aes.languages.zh.lexicon import ChineseLexicon
from aes.languages.zh.rules import Chinese

LANGUAGES: dict[str, Language] = {language.code: language for language in (Chinese(), English())}
LEXICONS: dict[str, Lexicon] = {lexicon.code: lexicon for lexicon in (ChineseLexicon(), EnglishLexicon())}


def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise unknown_choice("language", code, sorted(LANGUAGES))
    return LANGUAGES[code]


@lru_cache(maxsize=4)
def lexicon_of(language: str, tables: Path | None = None) -> Lexicon:
    """The language's lexicon over a saved model's tables, or by default over those that ship."""
    return type(LEXICONS[language])(tables) if tables else LEXICONS[language]


def detect_language(text: str) -> str | None:
    """The code of the language that most of the text is in, or None if it is none of ours.

    >>> detect_language("It is what they think."), detect_language("C'est ce qu'ils pensent.")
    ('en', None)
    """
    return next((code for code, language in LANGUAGES.items() if language.share(text) >= 0.5), None)
