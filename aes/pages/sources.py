"""What a page calls the essays that it was made from."""

from collections.abc import Iterable
from pathlib import Path

from aes.core.essay import Essay
from aes.languages.wording import Message, some_of

_MOST_NAMES = 5


def input_name(essays: Iterable[Essay]) -> str:
    """The names of the tables and folders that the essays came from, without the rest of their paths.

    >>> input_name([Essay("1", "", source="exams/9B/ann.txt"), Essay("2", "", source="exams/9B/bo.txt")])
    '9B'
    """
    names = dict.fromkeys(_container(essay.source) for essay in essays if essay.source)
    return some_of(names, _MOST_NAMES) if names else Message("pages.given_in_python")


def _container(source: str) -> str:
    if isinstance(source, Message) and "source" in source.values:
        return Path(str(source.values["source"])).name
    return Path(source).parent.name or source
