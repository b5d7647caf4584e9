"""The report's words in one language, and its templates set up to speak it."""

from functools import cache
from typing import Any

from jinja2 import Environment

from aes.languages import get_language
from aes.languages.wording import translated, wording
from aes.pages import environment


@cache
def report_wording(language: str) -> dict[str, Any]:
    words = wording(get_language(language).code, "report")
    return words | {
        "scheme": wording(language, "scheme"),
        "components": wording(language, "scheme") | words["components"],
        "flags": wording(language, "flags"),
        "groups": wording(language, "features")["groups"] | wording(language, "screening")["deductions"],
    }


@cache
def templates(language: str) -> Environment:
    speaking = environment("aes.report")
    speaking.globals |= {"language": language, "say": report_wording(language), "translated": translated}
    return speaking
