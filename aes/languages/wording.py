"""The one store of wording: a TOML file for each topic, in each language's `wording` folder."""

import tomllib
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Self

from aes.core.errors import AesError

DEFAULT_LANGUAGE = "en"


@cache
def wording(language: str, topic: str) -> dict[str, Any]:
    """The whole of one topic's file.

    >>> wording("zh", "scheme")["claim"]
    '分论点'
    """
    path = Path(__file__).parent / language / "wording" / f"{topic}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def say(language: str, key: str, /, **values: object) -> str:
    """The wording under a dotted key, whose first part is the topic, with its `{fields}` filled in.

    >>> say("zh", "common.and_more", names="甲、乙", count=2)
    '甲、乙及另外2个'
    """
    topic, *path = key.split(".")
    template: Any = wording(language, topic)
    for name in path:
        template = template[name]
    return template.format_map({name: _in_language(value, language) for name, value in values.items()})


class Message(str):
    """Wording that is made before its reader's language is known, such as an error.

    It is a string in English, which `translated` can say again in another language. Its values may be
    messages too.

    >>> message = Message("common.and_more", names="a, b", count=2)
    >>> print(message, translated(message, "zh"))
    a, b and 2 more a, b及另外2个
    """

    key: str
    values: Mapping[str, object]

    def __new__(cls, key: str, /, **values: object) -> Self:
        message = super().__new__(cls, say(DEFAULT_LANGUAGE, key, **values))
        message.key, message.values = key, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.key,), dict(self.values)


def message_of(error: BaseException) -> str:
    """What an error says. Unlike `str(error)`, it can still be translated."""
    return error.args[0] if error.args and isinstance(error.args[0], Message) else str(error)


def translated(text: str | BaseException, language: str) -> str:
    """A message, or an error's, in this language. Any other text stays as it is."""
    said = message_of(text) if isinstance(text, BaseException) else text
    return say(language, said.key, **said.values) if isinstance(said, Message) else said


def _in_language(value: object, language: str) -> object:
    return translated(value, language) if isinstance(value, Message | BaseException) else value


def unknown_choice(what: str, value: object, choices: Iterable[object]) -> AesError:
    """The error for a value that is none of the valid ones. `what` is a noun, or a column's name."""
    noun = Message(f"common.nouns.{what}") if what in wording(DEFAULT_LANGUAGE, "common")["nouns"] else what
    listed = ", ".join(map(str, choices))
    return AesError(Message("common.unknown_choice", what=noun, value=value, choices=listed))


def some_of(names: Collection[str], most: int = 20) -> str:
    """The first few names, and how many more there are.

    >>> print(some_of(["a", "b", "c", "d"], 2))
    a, b and 2 more
    """
    listed = ", ".join(islice(names, most))
    return Message("common.and_more", names=listed, count=len(names) - most) if len(names) > most else listed
