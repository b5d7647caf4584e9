"""Whether a cell means an essay or a person, however the id, file name or name was typed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from aes.files.columns import fold
from aes.files.documents import DOCUMENT_READERS

_AROUND_A_NAME = re.compile(r" [-–—] |[\d()\[\]【】《》/]+|(?<=[一-鿿])[-_ +]")
"""Parts `01张三`, `张三_作文` and `Ann Lee - Essay (final)`, but not `Ann Lee-Smith`."""
_AROUND_A_CLASS = re.compile(r"class|year|grade|form|section|[班级級\W_]")


def _path(written: str) -> str:
    return " ".join(fold(written).replace("\\", "/").removeprefix("./").split())


def _stem(written: str) -> str:
    path = _path(written)
    suffix = PurePosixPath(path).suffix
    return path.removesuffix(suffix) if suffix in (*DOCUMENT_READERS, ".doc", ".ann") else path


def id_key(written: str) -> str:
    """An id without its case and extension, and the zeros that a spreadsheet drops or adds.

    >>> id_key("007.DOCX"), id_key("7.0")
    ('7', '7')
    """
    return re.sub(r"(?:^|(?<=/))0*(\d+)(?:\.0+)?$", r"\1", _stem(written))


def name_keys(name: str) -> tuple[str, str]:
    """A person's name however it is punctuated: given name first, and run together with the surname first.

    Chinese names, and those in Canvas's file names, take the second form.

    >>> name_keys("O’Neil, Ben"), name_keys("ben_o'neil ")
    (('ben oneil', 'oneilben'), ('ben oneil', 'oneilben'))
    """
    before, comma, after = re.sub("['’]", "", fold(name)).partition(",")
    surname, given = (re.findall(r"[^\s._-]+", part) for part in (before, after))
    if not comma:
        given, surname = surname[:-1], surname[-1:]
    return " ".join(given + surname), "".join(surname + given)


def names_agree(one: str, other: str) -> bool:
    """Whether two names can be one person's. Order, accents, initials and left-out parts do not count.

    >>> names_agree("Lee, Ann M.", "Ann Lee"), names_agree("Bo Lee", "Ann Lee")
    (True, False)
    """
    fewer, more = sorted(map(name_parts, (one, other)), key=len)
    if all(any(part == whole or _is_initial(part, whole) for whole in more) for part in fewer):
        return True
    run_together = ("".join(more[start:] + more[:start]) for start in range(len(more)))
    return "".join(fewer) in run_together


def class_key(name: str) -> str:
    """`Class 9-B` and `9b` are one class."""
    return _AROUND_A_CLASS.sub("", fold(name))


def plain_name(name: str) -> str:
    """A name without its accents and spaces. Chinese registers pad a name of two characters.

    >>> plain_name("Díaz, José"), plain_name("张　伟")
    ('josediaz', '张伟')
    """
    return "".join(name_parts(name_keys(name)[0]))


def name_parts(name: str) -> list[str]:
    """The words of a name, in lower case and without accents."""
    unaccented = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFD", fold(name)))
    return re.findall(r"[^\W_]+", unaccented)


def _is_initial(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return shorter.isascii() and shorter == longer[0]


class IdIndex:
    """Finds the essays that a cell may mean, by the strictest reading that finds any."""

    _READINGS: tuple[Callable[[str], str], ...] = (str, _path, _stem, id_key)

    def __init__(self, ids: Iterable[str]) -> None:
        """Essays are known by their position among these ids. An empty id finds nothing."""
        self._whole: list[dict[str, list[int]]] = [defaultdict(list) for _ in self._READINGS]
        self._tails: dict[str, list[int]] = defaultdict(list)
        self._people: dict[str, list[int]] = defaultdict(list)
        for position, written in enumerate(ids):
            for person in {name_keys(part)[0] for part in _AROUND_A_NAME.split(_stem(written))} - {""}:
                self._people[person].append(position)
            for reading, index in zip(self._READINGS, self._whole, strict=True):
                index[reading(written)].append(position)
            for tail in _tails(id_key(written)):
                self._tails[tail].append(position)

    def find(self, written: str) -> list[int]:
        if not id_key(written):
            return []
        for reading, index in zip(self._READINGS, self._whole, strict=True):
            if found := index.get(reading(written)):
                return found
        # The sheet leaves out an essay's subfolder, or names the folders above all the essays.
        key = id_key(written)
        options = [self._tails.get(key), *map(self._whole[-1].get, _tails(key))]
        return next(filter(None, options), self.find_person(key))

    def find_person(self, name: str) -> list[int]:
        """The essays whose id holds this name."""
        return self._people.get(name_keys(name)[0], [])


def _tails(path: str) -> list[str]:
    """`a/b/c` gives `b/c` and `c`."""
    return [path[slash.end() :] for slash in re.finditer("/", path) if slash.end() < len(path)]
