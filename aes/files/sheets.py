"""A sheet with a row for each essay, such as marks, matched to the essays by id or file name."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from aes.core.errors import AesError
from aes.files.columns import candidates, column_key, missing_column
from aes.files.grid import Row
from aes.files.ids import IdIndex
from aes.files.listing import File
from aes.files.replacement import StrPath, protect
from aes.files.tables import naming, table_rows

_PARTS_OF_A_NAME = (
    ("first_name", "firstname", "forename", "given_name"),
    ("last_name", "lastname", "surname", "family_name"),
)


class Sheet:
    """`rows` holds each row's cells by column key, with `id`, `score` and the like under those names too."""

    def __init__(self, path: StrPath, *, encoding: str | None = None, **named: str) -> None:
        """`named` gives the columns of roles whose names are unusual: `id="pupil ref"`."""
        file = File.at(Path(path))
        protect(path)
        self.source = file.source
        self._id_column = named.get("id")
        with naming(self.source):
            self.rows = list(table_rows(file, encoding, named | {"text": ""}))
            if not self.rows:
                raise AesError("It has no rows below a header.")
            if broken := next((row for row in self.rows if row.problem), None):
                raise AesError(f"{broken.place}: {broken.problem}")
        self.rows = list(map(_with_full_name, self.rows))
        self.columns = list(dict.fromkeys(name for row in self.rows for name in row.cells))

    def match(self, ids: Collection[str]) -> tuple[dict[str, dict[str, str]], list[str]]:
        """The cells for each essay that has a row, and the ids in the rows that match no essay."""
        with naming(self.source):
            column, essays = self._best_ids(IdIndex(ids))
            matched: dict[str, Row] = {}
            spare = []
            for row, found in zip(self.rows, essays, strict=True):
                name = row.cells.get(column, "")
                if len(found) > 1:
                    raise AesError(
                        f"{row.place}: {name!r} could be {found[0]} or {found[1]}. Write it in full."
                    )
                if not found:
                    spare.append(name or row.place)
                elif (other := matched.setdefault(found[0], row)).cells != row.cells:
                    raise AesError(f"{other.place} and {row.place} are both for {found[0]}. Remove one.")
            return {essay: row.cells for essay, row in matched.items()}, spare

    def _best_ids(self, index: IdIndex) -> tuple[str, list[tuple[str, ...]]]:
        """The column that finds the most essays (a list may have numbers and names), and what it finds."""
        columns = candidates("id", self.columns) + candidates("text", self.columns)
        if self._id_column and column_key(self._id_column) in self.columns:
            columns = ["id"]
        if not columns:
            raise missing_column("id", self._id_column, self.columns)
        found = {name: [index.find(row.cells.get(name)) for row in self.rows] for name in columns}
        counts = {name: len(set(essays) - {()}) for name, essays in found.items()}
        best, *rivals = (name for name in columns if counts[name] == max(counts.values()))
        if rival := next((name for name in rivals if found[name] != found[best]), None):
            raise AesError(f"Both {best} and {rival} could be the id. Name one with --id-column.")
        return best, found[best]


def _with_full_name(row: Row) -> Row:
    """A register may keep first names and surnames apart."""
    parts = [row.cells[name] for names in _PARTS_OF_A_NAME for name in names if name in row.cells]
    if len(parts) != len(_PARTS_OF_A_NAME) or "full_name" in row.cells:
        return row
    return replace(row, cells=row.cells | {"full_name": " ".join(parts).strip()})
