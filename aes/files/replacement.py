"""Replace a file or a folder whole or not at all, and never at the cost of the user's own files."""

import glob
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from aes.core.errors import AesError

StrPath = str | os.PathLike[str]

MANIFEST = ".aes-output"
"""Marks a folder as our output, and lists what we wrote in it."""
DESKTOP_LITTER = {".ds_store", "thumbs.db", "desktop.ini"}

# Held for the whole process, so that no writer has to be told what was read.
_inputs: dict[tuple[int, int], str] = {}


def protect(path: StrPath) -> None:
    """From now on this process refuses to replace the file. The readers call this for every input."""
    with suppress(OSError):  # A missing file is its reader's to report.
        _inputs[_identity(Path(path))] = os.path.realpath(path)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Give a path to write to; the file takes the place of `path` if the block ends without an error."""
    target = Path(path).resolve()
    _check_file(target)
    with _draft(target) as draft:
        draft.touch()
        yield draft
        _check_file(target)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        _keep_permissions(target, draft)
        draft.replace(target)


@contextmanager
def replacing_folder(path: StrPath, kind: str) -> Iterator[Path]:
    """Give an empty folder to fill; it takes the place of `path` if the block ends without an error."""
    target = Path(path).resolve()
    check_folder(target, kind)
    with _draft(target) as draft:
        draft.mkdir()
        yield draft
        files = {file.relative_to(draft).as_posix(): checksum(file) for file in _files(draft)}
        (draft / MANIFEST).write_text(json.dumps({"format": 1, "files": files}, indent=0))
        check_folder(target, kind)
        _keep_permissions(target, draft)
        if target.exists():
            target.rename(draft.with_name(f"{draft.name}.old"))
        try:
            draft.rename(target)
        except OSError as error:
            raise AesError(f"Another run wrote {target} just now. Give each run its own folder.") from error


def check_folder(path: StrPath, kind: str) -> None:
    """Raise unless the folder is new, empty or our own untouched output. Call it before long work."""
    folder = Path(path)
    if not folder.exists():
        return
    if not folder.is_dir():
        raise AesError(f"{folder} is a file, and this output is a folder. Choose another name.")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise AesError(f"{folder} is or holds the current folder. Name a new folder for the output.")
    try:
        written = dict(json.loads((folder / MANIFEST).read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError):
        written = {}
    for file in _files(folder):
        _refuse_input(file)
        name = file.relative_to(folder).as_posix()
        if name not in written or not file.is_file() or written[name] != checksum(file):
            whose = "has changed since aes wrote it" if name in written else "is not part of that output"
            raise AesError(
                f"Replacing the folder {folder} would lose {name}, which {whose}. "
                "Give this output a folder of its own, or delete the old one."
            )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _check_file(target: Path) -> None:
    if target.exists() and not target.is_file():
        raise AesError(f"{target} is a folder or a device, and this output is a file. Choose another name.")
    _refuse_input(target)


def _refuse_input(file: Path) -> None:
    with suppress(OSError):
        # The number of a deleted file is used again, so the input must still be there.
        if (read := _inputs.get(_identity(file))) and file.samefile(read):
            raise AesError(
                f"{file} is an input, and would be overwritten. Choose another name for the output."
            )


def _identity(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_dev, status.st_ino


def _files(folder: Path) -> list[Path]:
    ignored = {MANIFEST, *DESKTOP_LITTER}
    return sorted(
        file for file in folder.rglob("*") if not file.is_dir() and file.name.lower() not in ignored
    )


def _keep_permissions(target: Path, draft: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.copymode(target, draft)


@contextmanager
def _draft(target: Path) -> Iterator[Path]:
    """A path of the target's name in a private folder beside it. Drafts that killed runs left are removed."""
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{target.name[:50]}."
    for left in target.parent.glob(f"{glob.escape(prefix)}*.aes-draft"):
        # A run takes its lock before it writes, and holds it until it ends.
        with suppress(OSError):
            if (left / target.name).exists():
                FileLock(left / f"{target.name}.lock", timeout=0).acquire().lock.release()
                shutil.rmtree(left)
    with tempfile.TemporaryDirectory(
        ".aes-draft", prefix, target.parent, ignore_cleanup_errors=True
    ) as folder:
        draft = Path(folder, target.name)
        with FileLock(f"{draft}.lock"):
            yield draft
