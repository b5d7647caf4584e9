"""The languages, as parallel modules behind one interface."""

from aes.errors import unknown_choice
from aes.languages.base import Language
from aes.languages.chinese import Chinese
from aes.languages.english import English

LANGUAGES: dict[str, Language] = {language.code: language for language in (Chinese(), English())}


def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise unknown_choice("language", code, sorted(LANGUAGES))
    return LANGUAGES[code]


def detect_language(text: str) -> str | None:
    """The code of the language that most of the text is in, or None if it is none of ours.

    >>> detect_language("It is what they think."), detect_language("C'est ce qu'ils pensent.")
    ('en', None)
    """
    return next((code for code, language in LANGUAGES.items() if language.share(text) >= 0.5), None)
