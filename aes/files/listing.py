"""The files of a folder tree or a ZIP, in one order and behind one interface."""

import logging
import os
import re
import sys
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from aes.core.errors import AesError
from aes.files.limits import (
    DEEPEST_FOLDER,
    DEEPEST_ZIP,
    LARGEST_ZIP,
    MEGABYTE,
    MOST_FILES_IN_A_ZIP,
    check_size,
)
from aes.files.replacement import DESKTOP_LITTER, MANIFEST
from aes.files.zip_names import member_names
from aes.languages.wording import Message, message_of

_LITTER = re.compile(r"~\$|\._|\.~lock|\.[^.]*$|\..*\.(?:swp|aes-draft)$|__MACOSX$|__pycache__$|Icon\r")
_ENCRYPTED = 0x1
_USUAL_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True, slots=True)
class File:
    name: str
    """Its path below the folder or ZIP that was given, with forward slashes."""
    path: Path
    """The file on disk: itself, or its outermost ZIP."""
    member: tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None
    place: str = ""
    """Its path with every folder and ZIP named, from the one that was given. Platforms are known by it."""
    problem: str = ""
    """Why it cannot be opened, if listing it showed that."""

    @classmethod
    def at(cls, path: Path) -> "File":
        if not path.exists():
            raise AesError(Message("documents.no_such_file", path=path))
        return cls(_printable(path.name), path, place=_printable(path.name))

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        """Its name without the extension, subfolders included."""
        return self.name[: len(self.name) - len(self.suffix)]

    @property
    def source(self) -> str:
        return _printable(f"{self.path}: {self.name}" if self.member else str(self.path))

    def open(self) -> IO[bytes]:
        if self.problem:
            raise AesError(self.problem)
        if self.member is None:
            if not self.path.is_file():
                raise AesError(Message("documents.not_a_file"))
            return self.path.open("rb")
        archive, info = self.member
        if info.flag_bits & _ENCRYPTED or info.compress_type not in _USUAL_COMPRESSIONS:
            raise AesError(Message("documents.locked_zip"))
        return archive.open(info)

    def start(self) -> bytes:
        with self.open() as stream:
            return stream.read(1000)

    def read(self, limit: int) -> bytes:
        with self.open() as stream:
            size = self.member[1].file_size if self.member else self.path.stat().st_size
            check_size(size, limit)
            return stream.read(size + 1)


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into one error that the user can act on."""
    try:
        yield
    except AesError:
        raise
    except PermissionError as error:
        raise AesError(Message("documents.no_permission")) from error
    except RecursionError as error:
        raise AesError(Message("documents.nested_too_deeply")) from error
    except Exception as error:
        raise AesError(Message("documents.damaged", kind=kind)) from error


def list_files(path: Path) -> list[File]:
    """The files in or at a path, ZIPs opened, without the litter of desktops and editors."""
    if path.is_dir():
        files = list(_walk(File("", path, place=_printable(path.resolve().name)), frozenset()))
    else:
        file = File.at(path)
        files = _unpack(file, "") if file.suffix == ".zip" else [file]
    return sorted(files, key=lambda file: (_natural_order(file.name), file.name))


def _natural_order(name: str) -> list[str]:
    """A key by which 9 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()).split("/")


def _walk(folder: File, above: frozenset[Path]) -> Iterator[File]:
    real = folder.path.resolve()
    if real in above:
        return
    if len(above) > DEEPEST_FOLDER:
        yield replace(folder, problem=Message("documents.folder_too_deep", limit=DEEPEST_FOLDER))
        return
    for path in folder.path.iterdir():
        if _is_litter(path.name):
            continue
        name = _printable(path.name)
        file = File(f"{folder.name}/{name}".removeprefix("/"), path, place=f"{folder.place}/{name}")
        if not path.is_dir() or not os.access(path, os.R_OK | os.X_OK):
            yield from _unpack(file, f"{file.stem}/") if file.suffix == ".zip" else [file]
        elif (path / MANIFEST).exists():
            logging.getLogger("aes").warning(Message("documents.earlier_result", source=file.source))
        else:
            yield from _walk(file, above | {real})


def _unpack(file: File, prefix: str) -> list[File]:
    """The members are read from the ZIP when they are needed; nothing is written to disk."""
    try:
        return _Unpacking().members(file, prefix, depth=1)
    except AesError as error:
        return [replace(file, problem=message_of(error))]


class _Unpacking:
    """Lists a ZIP and those inside it, which share one limit."""

    def __init__(self) -> None:
        self._size = self._count = 0

    def members(self, file: File, prefix: str, depth: int) -> list[File]:
        if depth > DEEPEST_ZIP:
            return [replace(file, problem=Message("documents.zip_too_deep", limit=DEEPEST_ZIP))]
        try:
            if file.member is None:
                file.open().close()
            archive = zipfile.ZipFile(file.open() if file.member else file.path)
        except AesError as error:
            return [replace(file, problem=message_of(error))]
        except Exception:  # zipfile raises many kinds for a damaged archive.
            return [replace(file, problem=Message("documents.damaged_zip"))]
        self._count += len(archive.infolist())
        self._size += sum(info.file_size for info in archive.infolist())
        if self._size > LARGEST_ZIP or self._count > MOST_FILES_IN_A_ZIP:
            limits = {"size": LARGEST_ZIP // MEGABYTE, "count": MOST_FILES_IN_A_ZIP}
            raise AesError(Message("documents.zip_too_large", **limits))
        named = [
            (name, info)
            for name, info in zip(map(_printable, member_names(archive)), archive.infolist(), strict=True)
            if not name.endswith("/") and not any(map(_is_litter, name.split("/")))
        ]
        # A ZIP of a folder gives the ids that the folder gives.
        tops = {"".join(name.partition("/")[:2]) for name, _ in named}
        top = tops.pop() if len(tops) == 1 and "/" in named[0][0] else ""
        files = []
        for name, info in named:
            member = File(prefix + name.removeprefix(top), file.path, (archive, info), f"{file.place}/{name}")
            files += (
                self.members(member, f"{member.stem}/", depth + 1) if member.suffix == ".zip" else [member]
            )
        return files


def _is_litter(name: str) -> bool:
    return name.lower() in DESKTOP_LITTER or (name != ".." and _LITTER.match(name) is not None)


def _printable(name: str) -> str:
    """macOS decomposes accents in names, and Linux allows names that are not Unicode at all."""
    stored = name.encode(errors=sys.getfilesystemencodeerrors())
    return unicodedata.normalize("NFC", stored.decode(errors="backslashreplace"))
