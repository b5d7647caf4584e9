"""The SQLite file: its format, its transactions, and the folders beside it."""

import json
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aes.core.errors import AesError
from aes.languages.wording import Message
from aes.pipeline.cache import key_of

FORMAT = 1
FILE_NAME = "marking.sqlite"
_APPLICATION_ID = int.from_bytes(b"aes!")
_SECONDS_TO_WAIT_FOR_A_LOCK = 10
_PRIVATE = 0o700


class GoneError(AesError):
    """What was asked for has been deleted, or never was."""


class ConflictError(AesError):
    """What is to be replaced has changed since it was shown. Saving with `seen` replaces it all the same."""

    def __init__(self, message: str, seen: str = "") -> None:
        super().__init__(message)
        self.seen = seen


def fingerprint(*values: object) -> str:
    """Stands in a form for what the form showed, so that saving can tell whether that is still so."""
    return key_of(*values)[:16]


class Store:
    """A teacher's folder. Each thread and each process has a connection of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.graders = folder / "graders"
        self.passing = folder / ".aes-passing"
        """Uploads that wait to be read, and downloads that are being made."""
        self._local = threading.local()

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        return Store, (self.folder,)

    @classmethod
    def open(cls, folder: Path) -> "Store":
        """Make what is missing, and clear away what a run that was killed left behind."""
        store = cls(folder.absolute())
        store.folder.mkdir(_PRIVATE, parents=True, exist_ok=True)
        store.passing.mkdir(_PRIVATE, exist_ok=True)
        if not (file := store.folder / FILE_NAME).exists():
            file.touch(0o600)
        try:
            store._check_format()
        except sqlite3.DatabaseError as error:
            raise AesError(Message("app.start.damaged", file=file, cause=str(error))) from error
        waiting = {row["folder"] for row in store.all("SELECT folder FROM uploads WHERE outcome IS NULL")}
        for left in store.passing.iterdir():
            if left.name not in waiting:
                shutil.rmtree(left, ignore_errors=True)
        return store

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        """Outside `writing`, the statement is a transaction by itself."""
        return self._connection.execute(statement, values)

    def all(self, statement: str, *values: object) -> list[sqlite3.Row]:
        return self.run(statement, *values).fetchall()

    def first(self, statement: str, *values: object) -> sqlite3.Row | None:
        return next(iter(self.all(statement, *values)), None)

    def one(self, statement: str, *values: object) -> sqlite3.Row:
        """The first row, which must be there."""
        if (row := self.first(statement, *values)) is None:
            raise GoneError(Message("app.errors.gone"))
        return row

    def put(self, table: str, **cells: object) -> int:
        """Insert a row in place of any with its key, and return its id."""
        places = ", ".join("?" * len(cells))
        statement = f"INSERT OR REPLACE INTO {table} ({', '.join(cells)}) VALUES ({places})"
        return self.run(statement, *cells.values()).lastrowid or 0

    def update(self, table: str, row_id: int, /, **cells: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in cells)
        self.run(f"UPDATE {table} SET {changes} WHERE rowid = ?", *cells.values(), row_id)

    def reading(self) -> AbstractContextManager[None]:
        """All that the block reads is of one moment."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[None]:
        """All that the block writes is on the disk when it ends, or none of it is. Blocks may be nested."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for the length of the block. No essay is written to the system's temporary folder."""
        with TemporaryDirectory(dir=self.passing, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def scrub(self) -> None:
        """Leave no trace of deleted rows in the file or in its log."""
        self.run("VACUUM")
        self.all("PRAGMA wal_checkpoint(TRUNCATE)")

    def preference(self, name: str) -> Any:
        row = self.first("SELECT value FROM preferences WHERE name = ?", name)
        return json.loads(row["value"]) if row else None

    def prefer(self, name: str, value: object) -> None:
        self.put("preferences", name=name, value=json.dumps(value))

    @contextmanager
    def _transaction(self, beginning: str) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        self.run(beginning)
        with self._connection:
            yield

    @property
    def _connection(self) -> sqlite3.Connection:
        if not hasattr(self._local, "connection"):
            # With mode=rw a file that has been taken away is an error, and no empty one is made.
            address = f"{(self.folder / FILE_NAME).as_uri()}?mode=rw"
            connection = sqlite3.connect(address, _SECONDS_TO_WAIT_FOR_A_LOCK, isolation_level=None, uri=True)
            connection.row_factory = sqlite3.Row
            for setting in "foreign_keys = ON", "synchronous = FULL", "secure_delete = ON":
                connection.execute(f"PRAGMA {setting}")
            self._local.connection = connection
        return self._local.connection

    def _check_format(self) -> None:
        file = self.folder / FILE_NAME
        if not self.first("SELECT 1 FROM sqlite_master"):
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            stamp = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            self._connection.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {schema} {stamp} COMMIT;")
        if self.one("PRAGMA application_id")[0] != _APPLICATION_ID:
            raise AesError(Message("app.start.not_ours", file=file))
        if (found := self.one("PRAGMA user_version")[0]) > FORMAT:
            raise AesError(Message("app.start.newer", file=file, format=found, newest=FORMAT))
