"""The languages, each in a folder of its own behind one interface. README.md says how to add one."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path

from aes.languages.characters import plain_letters, visible
from aes.languages.lexicon import Lexicon
from aes.languages.rules import Language
from aes.languages.wording import Message, unknown_choice, wording

_CODES = ("zh", "en")
"""The folders. A text is in the first of these languages that it matches."""
LANGUAGES: dict[str, Language] = {code: import_module(f"{__name__}.{code}").LANGUAGE for code in _CODES}
LEXICONS: dict[str, Lexicon] = {code: language.lexicon for code, language in LANGUAGES.items()}


def get_language(code: str) -> Language:
    """The language with this code. An unknown code is an error that lists the known ones."""
    if code not in LANGUAGES:
        raise unknown_choice("language", code, sorted(LANGUAGES))
    return LANGUAGES[code]


def language_name(code: str) -> str:
    """A language's name for a message: translated where every language words it, and else in English."""
    is_worded = all(code in wording(each, "training")["language"] for each in LANGUAGES)
    return Message(f"training.language.{code}") if is_worded else get_language(code).name


@lru_cache(maxsize=4)
def lexicon_of(language: str, tables: Path | None = None) -> Lexicon:
    """The language's lexicon over a saved model's tables, or by default over those that ship."""
    shipped = LANGUAGES[language].lexicon
    return type(shipped)(tables) if tables else shipped


def detect_language(text: str) -> str | None:
    """The code of the language that most of the text is in, or None if it is none of ours.

    >>> detect_language("It is what they think."), detect_language("C'est ce qu'ils pensent.")
    ('en', None)
    """
    plain = plain_letters(visible(text).text)
    return next((code for code, language in LANGUAGES.items() if language.share(plain) >= 0.5), None)
