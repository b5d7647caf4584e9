"""Seal a folder with a checksum of each file, and verify it. Outputs, graders and miners all use this."""

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path

Checksums = Mapping[str, str]
"""Each file's SHA-256, by its path below the folder, with `/` between the parts."""


class BrokenSealError(Exception):
    """A sealed file is missing or has changed. Callers say what that means for their kind of folder."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


def checksum(content: bytes | Path) -> str:
    """The SHA-256 of these bytes, or of this file."""
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def seal(files: Mapping[str, bytes | Path]) -> dict[str, str]:
    """The checksums of these files, which need not be written yet."""
    return {name: checksum(content) for name, content in files.items()}


def seal_folder(folder: Path, leave_out: Collection[str] = ()) -> dict[str, str]:
    """The checksums of the files in a folder and its subfolders."""
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return seal({name: path for name, path in files.items() if path.is_file() and name not in leave_out})


def read_sealed(folder: Path, checksums: Checksums) -> dict[str, bytes]:
    """The files as they were sealed. Raises `BrokenSealError` for the first that is missing or changed."""
    files = {}
    for name, expected in checksums.items():
        inside = ".." not in Path(name).parts and not Path(name).anchor
        content = as_sealed(folder / name, expected) if inside else None
        if content is None:
            raise BrokenSealError(name)
        files[name] = content
    return files


def as_sealed(file: Path, expected: str) -> bytes | None:
    """The file's bytes as they were sealed, or None if it is missing or more than its line ends changed."""
    if not file.is_file():
        return None
    content = file.read_bytes()
    if checksum(content) == expected:
        return content
    restored = with_unix_line_ends(content)
    return restored if checksum(restored) == expected else None


def with_unix_line_ends(content: bytes) -> bytes:
    r"""Undo what Git does to text files on Windows. Like Git, take a file with a zero byte for binary.

    >>> with_unix_line_ends(b"a\r\n"), with_unix_line_ends(b"\0\r\n")
    (b'a\n', b'\x00\r\n')
    """
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")
