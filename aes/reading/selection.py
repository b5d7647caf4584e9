"""Pick essays by the cells of their rows."""

import re
from collections.abc import Mapping

from aes.errors import AesError
from aes.reading.columns import column_key, fold


class Condition:
    """`split=train`, `split=train,dev` or `split!=test`. Case does not matter."""

    def __init__(self, written: str) -> None:
        parts = re.fullmatch(r"([^=]+?)(!=|==?)(.*)", written, re.DOTALL)
        if parts is None:
            raise AesError(f"The condition {written!r} is not of the form COLUMN=VALUE or COLUMN!=VALUE.")
        self.written, self.column, self._wanted = written, column_key(parts[1]), parts[2] != "!="
        self._values = {_value(value) for value in (parts[3], *parts[3].split(","))}

    def holds(self, cells: Mapping[str, str]) -> bool:
        return (_value(cells.get(self.column, "")) in self._values) == self._wanted


def _value(cell: str) -> str:
    return re.sub(r"^(\d+)\.0+$", r"\1", fold(cell))
