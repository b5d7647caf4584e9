"""A table with a row for each essay, student or prompt, held in memory."""

from pathlib import Path

from aes.core.errors import AesError
from aes.files.listing import File
from aes.files.replacement import StrPath, protect
from aes.files.tables import naming, table_rows
from aes.languages.wording import Message


class Sheet:
    """`rows` holds each row's cells by column key, with `id`, `score` and the like under those names too."""

    def __init__(self, path: StrPath, *, encoding: str | None = None, **named: str) -> None:
        """`named` gives the columns of roles whose names are unusual: `id="pupil ref"`."""
        self.file = File.at(Path(path))
        protect(path)
        self.source = self.file.source
        self.id_column = named.get("id")
        with naming(self.source):
            self.rows = list(table_rows(self.file, encoding, named | {"text": ""}))
            if not self.rows:
                raise AesError(Message("sheets.no_rows"))
            if broken := next((row for row in self.rows if row.problem), None):
                raise AesError(Message("tables.at", place=broken.place, problem=broken.problem))
        self.columns = list(dict.fromkeys(key for row in self.rows for key in row.cells))
        self.headed = list(
            dict.fromkeys(key for row in self.rows for key in row.header.positions or row.cells)
        )
        """The columns that the file itself has, without the second names of those that play a role."""

    def heading(self, column: str) -> str:
        """The column's name as it is written in the file."""
        for header in (row.header for row in self.rows):
            if column in header.positions:
                return header.headings[header.positions[column]].strip()
        return column
