"""The report's words in one language, and its templates set up to speak it."""

from functools import cache
from typing import Any

from jinja2 import Environment

from aes.core.display import shorten, width
from aes.features.catalogue import CRITERION_COLUMNS
from aes.languages import get_language
from aes.languages.wording import translated, wording
from aes.pages import environment


@cache
def report_wording(language: str) -> dict[str, Any]:
    """The report's own topic, with what it borrows from the others."""
    words = wording(get_language(language).code, "report")
    criteria = wording(language, "criteria")
    groups = wording(language, "features")["groups"] | wording(language, "screening")["deductions"]
    return words | {
        "scheme": wording(language, "scheme"),
        "components": wording(language, "scheme") | words["components"],
        "flags": wording(language, "flags"),
        "feedback": wording(language, "feedback"),
        "criteria": criteria,
        "rows": groups
        | words["rows"]
        | {column: criteria["names"][name] for name, column in CRITERION_COLUMNS.items()},
    }


@cache
def templates(language: str) -> Environment:
    speaking = environment("aes.report")
    speaking.auto_reload = False  # Or every include of every page would look at its file again.
    speaking.globals |= {"language": language, "say": report_wording(language), "translated": translated}
    speaking.filters |= {"shorten": shorten, "width": width}
    return speaking
