"""Pick essays by the cells of their rows."""

import re
from collections.abc import Iterable, Mapping

from aes.core.errors import AesError
from aes.files.columns import column_key, fold
from aes.languages import LANGUAGES
from aes.languages.wording import Message


class RowFilter:
    """`split=train`, `split=train,dev` or `split!=test`. Case does not matter."""

    def __init__(self, written: str) -> None:
        parts = re.fullmatch(r"([^=]+?)(!=|==?)(.*)", written, re.DOTALL)
        if parts is None:
            raise AesError(Message("tables.bad_condition", written=written))
        self.written, self.column, self._wanted = written, column_key(parts[1]), parts[2] != "!="
        self._whole, values = parts[3], parts[3].split(",")
        # A column called `language` may instead hold the marks for a trait.
        self.is_on_language = self.column == "language" and all(map(language_code, values))
        self._read = language_code if self.is_on_language else _value
        self._values = {self._read(value) for value in (parts[3], *values)} - {None}

    def holds(self, cells: Mapping[str, str]) -> bool:
        return (self._read(cells.get(self.column, "")) in self._values) == self._wanted

    def absent_from(self, cells: Iterable[str]) -> list[str]:
        """The values that no cell has. The wording of a prompt may have commas of its own."""
        known = set(map(self._read, cells))
        values = [] if self._read(self._whole) in known else self._whole.split(",")
        return [value for value in values if self._read(value) not in known]


def language_code(cell: str) -> str | None:
    """`en-GB` and `English` are `en`. Anything else is left to detection: it may be a mark for a trait."""
    name = fold(cell).replace("_", "-").partition("-")[0]
    return next((code for code, known in LANGUAGES.items() if name in (code, *known.other_names)), None)


def _value(cell: str) -> str:
    return re.sub(r"^(\d+)\.0+$", r"\1", fold(cell))
