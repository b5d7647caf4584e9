"""The library's messages as the app says them, and as it keeps them for a reader of either language."""

import json
import re
from typing import Any

from aes.grading.notes import pack_note, unpack_note
from aes.languages.wording import DEFAULT_LANGUAGE, Message, message_of, wording


def for_the_app(said: str | BaseException) -> str:
    """The message, but with the app's own advice wherever it would name an option of a command."""
    text = message_of(said) if isinstance(said, BaseException) else said
    if not isinstance(text, Message):
        return text
    own = text.key.replace(".", "-")
    key = f"app.instead.{own}" if own in wording(DEFAULT_LANGUAGE, "app")["instead"] else text.key
    return Message(key, **{name: _value(value) for name, value in text.values.items()})


def stored(said: str | BaseException) -> str:
    """A message as a cell of the store."""
    return json.dumps(pack_note(for_the_app(said)))


def recalled(cell: str | None) -> str:
    """The message in a cell of the store, which can be translated again."""
    return unpack_note(json.loads(cell)) if cell else ""


def _value(value: Any) -> Any:
    if isinstance(value, Message | BaseException):
        return for_the_app(value)
    # The teacher knows a file by its name, not by where the app put it while reading it.
    return _PASSING_PLACE.sub("", value) if isinstance(value, str) else value


_PASSING_PLACE = re.compile(r"^.*[/\\]\.aes-passing[/\\]\w+[/\\](?:\d+[/\\])?(?:files\.zip: )?")
