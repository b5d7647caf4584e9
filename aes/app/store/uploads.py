"""Files that the teacher has dropped in, from their arrival until they have been read."""

import json
import os
import secrets
import shutil
import sqlite3
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from aes.app.speaking import recalled, stored
from aes.app.store import assignments
from aes.app.store.database import Store
from aes.core.errors import AesError
from aes.files.file_names import FileNames
from aes.files.limits import MEGABYTE
from aes.languages.wording import Message

LARGEST_UPLOAD = 500 * MEGABYTE
MOST_FILES = 5000
_LONGEST_SUFFIX = 10


class Dropped(NamedTuple):
    name: str
    """As the browser gave it, perhaps with folders. It never becomes a path."""
    stream: IO[bytes]


def receive(store: Store, assignment: int, files: Sequence[Dropped]) -> None:
    """Put the files on the disk and in the queue for reading."""
    if not files:
        raise AesError(Message("app.errors.no_files"))
    if len(files) > MOST_FILES:
        raise too_large()
    folder = store.passing / secrets.token_hex(8)
    try:
        _write(files, folder)
        with store.writing():
            assignments.get(store, assignment)
            store.put("uploads", assignment=assignment, folder=folder.name)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def too_large() -> AesError:
    return AesError(Message("app.errors.too_large", megabytes=LARGEST_UPLOAD // MEGABYTE, files=MOST_FILES))


def parts_of(store: Store, upload: sqlite3.Row) -> list[Path]:
    """The inputs for `read_essays`: each ZIP that was dropped, and one that holds all the other files."""
    return sorted((store.passing / upload["folder"]).glob("*/*"), key=lambda path: int(path.parent.name))


def finish(store: Store, upload: int, outcome: Iterable[str]) -> None:
    """Keep what is to be told of the upload, and delete its files."""
    if row := store.first("SELECT folder FROM uploads WHERE id = ?", upload):
        store.update("uploads", upload, outcome=json.dumps(list(map(stored, outcome))))
        shutil.rmtree(store.passing / row["folder"], ignore_errors=True)


def outcome_of(upload: sqlite3.Row) -> list[str]:
    return list(map(recalled, json.loads(upload["outcome"] or "[]")))


def dismiss(store: Store, assignment: int) -> None:
    store.run("DELETE FROM uploads WHERE assignment = ? AND outcome IS NOT NULL", assignment)


def save_alone(file: Dropped, folder: Path) -> Path:
    """Write one file into the folder, under a safe form of its name."""
    name = PurePosixPath(_inner_name(file.name))
    suffix = name.suffix if name.suffix[1:].isalnum() and len(name.suffix) <= _LONGEST_SUFFIX else ""
    path = folder / (FileNames([]).stem_for(name.stem) + suffix)
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as target:
        shutil.copyfileobj(file.stream, target)
    return path


def _write(files: Sequence[Dropped], folder: Path) -> None:
    loose = []
    for number, file in enumerate(files, 1):
        if file.name.lower().endswith(".zip") and "/" not in _inner_name(file.name):
            save_alone(file, folder / str(number))
        else:
            loose.append(file)
    if loose:
        (folder / "0").mkdir(parents=True)
        _pack(loose, folder / "0" / "files.zip")
    for path in folder.glob("*/*"):
        with path.open("rb+") as written:
            os.fsync(written.fileno())


def _pack(files: Iterable[Dropped], path: Path) -> None:
    """Inside a ZIP the names, by which students and platforms are known, need not suit any file system."""
    with zipfile.ZipFile(path, "w") as archive:
        for file in files:
            with archive.open(_inner_name(file.name), "w") as target:
                shutil.copyfileobj(file.stream, target)


def _inner_name(name: str) -> str:
    parts = name.replace("\0", "").replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "_"
