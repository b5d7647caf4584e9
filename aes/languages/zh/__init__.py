"""Chinese, simplified or traditional."""

from aes.languages.zh.lexicon import ChineseLexicon
from aes.languages.zh.rules import Chinese

LANGUAGE = Chinese(ChineseLexicon())
