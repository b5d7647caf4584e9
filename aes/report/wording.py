"""The report's words in one language, and its templates set up to speak it."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment

from aes.features.catalogue import GROUP_NAMES
from aes.languages import get_language
from aes.pages import environment
from aes.scheme import NAMES
from aes.screening import FLAGS


@cache
def wording(language: str) -> dict[str, Any]:
    path = Path(__file__).with_name("words") / f"{get_language(language).code}.toml"
    words = tomllib.loads(path.read_text(encoding="utf-8"))
    return words | {
        "scheme": NAMES[language],
        "components": NAMES[language] | words["components"],
        "flags": {flag: said[language] for flag, said in FLAGS.items()},
        "groups": {group: said[language] for group, said in GROUP_NAMES.items()}
        | {"screening": words["reasons"]["screening"]},
    }


@cache
def templates(language: str) -> Environment:
    speaking = environment("aes.report")
    speaking.globals |= {"language": language, "say": wording(language)}
    return speaking
