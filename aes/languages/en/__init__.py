"""English."""

from aes.languages.en.lexicon import EnglishLexicon
from aes.languages.en.rules import English

LANGUAGE = English(EnglishLexicon())
