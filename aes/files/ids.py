"""Which essay a cell means, however its id, file name or writer's name was typed."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection

from aes.files.columns import fold
from aes.files.documents import DOCUMENT_READERS

_EXTENSION = re.compile(f"(?:{'|'.join(map(re.escape, [*DOCUMENT_READERS, '.doc', '.ann']))})$")

_AROUND_A_NAME = re.compile(r" [-–—] |[\d()\[\]【】《》/]+|(?<=[一-鿿])[-_ +]")
"""Parts `01张三`, `张三_作文` and `Ann Lee - Essay (final)`, but not `Ann Lee-Smith`."""


def _name(written: str) -> str:
    return " ".join(fold(written).replace("\\", "/").removeprefix("./").split())


def _stem(written: str) -> str:
    return _EXTENSION.sub("", _name(written))


def _number(written: str) -> str:
    """A spreadsheet turns 007 into 7 or 7.0."""
    return re.sub(r"(?:^|(?<=/))0*(\d+)(?:\.0+)?$", r"\1", _stem(written))


def _person(name: str) -> str:
    """A person's name, however it is punctuated.

    >>> _person("o’neil, ben"), _person("ben_o'neil ")
    ('ben oneil', 'ben oneil')
    """
    surname, _, given = re.sub("['’]", "", name).partition(",")
    return " ".join(re.findall(r"[^\s._-]+", f"{given} {surname}"))


class IdIndex:
    """Finds the essays that a cell may mean, by the strictest reading that finds any."""

    _READINGS: tuple[Callable[[str], str], ...] = (str, _name, _stem, _number)

    def __init__(self, ids: Collection[str]) -> None:
        self._whole: list[dict[str, tuple[str, ...]]] = [defaultdict(tuple) for _ in self._READINGS]
        self._tails: dict[str, tuple[str, ...]] = defaultdict(tuple)
        self._people: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for essay in ids:
            for person in set(map(_person, _AROUND_A_NAME.split(_stem(essay)))) - {""}:
                self._people[person] = (*self._people[person][:1], essay)
            for reading, index in zip(self._READINGS, self._whole, strict=True):
                index[reading(essay)] = (*index[reading(essay)][:1], essay)
            for tail in _tails(_number(essay)):
                self._tails[tail] = (*self._tails[tail][:1], essay)

    def find(self, written: str | None) -> tuple[str, ...]:
        if not written:
            return ()
        for reading, index in zip(self._READINGS, self._whole, strict=True):
            if found := index.get(reading(written)):
                return found
        # The sheet leaves out an essay's subfolder, or names the folders above all the essays.
        name = _number(written)
        options = [self._tails.get(name), *map(self._whole[-1].get, _tails(name))]
        return next(filter(None, options), self._people.get(_person(name), ()))


def _tails(path: str) -> list[str]:
    """`a/b/c` gives `b/c` and `c`."""
    return [path[slash.end() :] for slash in re.finditer("/", path)]
