"""The files of a folder tree or a ZIP, in one order and behind one interface."""

import logging
import os
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO

from aes.core.errors import AesError
from aes.files.encoding import decode
from aes.files.limits import LARGEST_PACKED_TABLE, check_size
from aes.files.replacement import DESKTOP_LITTER, MANIFEST

_LITTER = re.compile(r"~\$|\._|\.~lock|\.[^.]*$|\..*\.(?:swp|aes-draft)$|__MACOSX$|__pycache__$|Icon\r")
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1


@dataclass(frozen=True, slots=True)
class File:
    name: str
    """Its path below the folder or ZIP that was given, with forward slashes."""
    path: Path
    """The file on disk: itself, or its ZIP."""
    member: tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None

    @classmethod
    def at(cls, path: Path) -> "File":
        if not path.exists():
            raise AesError(f"There is no file or folder {path}.")
        return cls(_printable(path.name), path)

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
        if self.member is None:
            if self.suffix == ".zip" or not self.path.is_file():
                raise AesError("It is a damaged ZIP, a broken link or a closed folder. Get a new copy of it.")
            return self.path.open("rb")
        archive, info = self.member
        if info.flag_bits & _ENCRYPTED or info.compress_type not in (
            zipfile.ZIP_STORED,
            zipfile.ZIP_DEFLATED,
        ):
            raise AesError("The ZIP has a password or an unusual compression. Unpack it and give the folder.")
        check_size(info.file_size, LARGEST_PACKED_TABLE)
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
        raise AesError("You have no permission to read it, or another program has it open.") from error
    except Exception as error:
        raise AesError(
            f"It is damaged, has a password, or is not really a {kind} file. Open it and save it again."
        ) from error


def list_files(path: Path) -> list[File]:
    """The files in or at a path, ZIPs opened, without the litter of desktops and editors."""
    if path.is_dir():
        files = list(_walk(path, "", frozenset()))
    else:
        file = File.at(path)
        files = _unpack(file, "") if file.suffix == ".zip" else [file]
    return sorted(files, key=lambda file: (_natural_order(file.name), file.name))


def _walk(folder: Path, prefix: str, above: frozenset[Path]) -> Iterator[File]:
    real = folder.resolve()
    if real in above:
        return
    for path in folder.iterdir():
        file = File(prefix + _printable(path.name), path)
        if _is_litter(path.name):
            continue
        if not path.is_dir() or not os.access(path, os.R_OK | os.X_OK):
            yield from _unpack(file, f"{file.stem}/") if file.suffix == ".zip" else [file]
        elif (path / MANIFEST).exists():
            logging.getLogger("aes").warning("%s is left out: it is an earlier result.", file.source)
        else:
            yield from _walk(path, f"{file.name}/", above | {real})


def _unpack(file: File, prefix: str) -> list[File]:
    """The members are read from the ZIP when they are needed; nothing is written to disk."""
    try:
        with parsing("ZIP"):
            archive = zipfile.ZipFile(file.path)
    except AesError:
        return [file]
    members = [
        File(name, file.path, (archive, info))
        for info, name in zip(archive.infolist(), _member_names(archive), strict=True)
        if not name.endswith("/") and not any(map(_is_litter, name.split("/")))
    ]
    # A ZIP of a folder gives the ids that the folder gives.
    tops = {"".join(member.name.partition("/")[:2]) for member in members}
    top = tops.pop() if len(tops) == 1 and "/" in members[0].name else ""
    return [replace(member, name=prefix + member.name.removeprefix(top)) for member in members]


def _member_names(archive: zipfile.ZipFile) -> list[str]:
    """Windows stores names in its local code page and does not say which. Together they show it best."""
    infos = archive.infolist()
    local = [
        info.orig_filename
        for info in infos
        if not info.flag_bits & _UTF8_NAME and "\n" not in info.orig_filename
    ]
    stored = "\n".join(local).encode("cp437")
    try:
        listing = decode(stored, None)
    except AesError:  # A name or two cannot tell GBK from Big5, and a wrong guess changes no score.
        listing = stored.decode("gb18030", errors="backslashreplace")
    decoded = dict(zip(local, listing.split("\n"), strict=False))
    names = [decoded.get(info.orig_filename, info.filename) for info in infos]
    return [_printable(name.replace("\\", "/").removeprefix("./")) for name in names]


def _is_litter(name: str) -> bool:
    return name.lower() in DESKTOP_LITTER or (name != ".." and _LITTER.match(name) is not None)


def _printable(name: str) -> str:
    """macOS decomposes accents in names, and Linux allows names that are not Unicode at all."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))


def _natural_order(name: str) -> list[str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()).split("/")
