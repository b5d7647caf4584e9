"""`model.json`: a model's description, sealed together with checksums of its other files."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aes.core.errors import AesError

NAME = "model.json"
FORMAT = 1


def seal(record: Mapping[str, Any], files: Mapping[str, bytes]) -> dict[str, Any]:
    """The record with the format, the files' checksums, and a checksum of all that."""
    whole = {"format": FORMAT, **record, "checksums": {name: _sha256(data) for name, data in files.items()}}
    return whole | {"checksum": _checksum(whole)}


def write(folder: Path, sealed: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    for name, data in {**files, NAME: json.dumps(sealed, indent=1, ensure_ascii=False).encode()}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)


def read(folder: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The sealed record and the files that it lists, all checked."""
    if not (folder / NAME).is_file():
        raise AesError(f"{folder} is no grader's folder: it has no {NAME}. Give the output of `aes train`.")
    try:
        sealed = json.loads((folder / NAME).read_bytes())
        newer = sealed["format"] > FORMAT
        intact = newer or sealed["checksum"] == _checksum({k: sealed[k] for k in sealed if k != "checksum"})
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder, NAME) from None
    if newer:
        raise AesError(
            f"{folder} has format {sealed['format']}, and this release reads {FORMAT}. Upgrade aes."
        )
    if not intact:
        raise _damaged(folder, NAME)
    return sealed, {name: _checked(folder, name, checksum) for name, checksum in sealed["checksums"].items()}


def _checked(folder: Path, name: str, checksum: str) -> bytes:
    if ".." not in Path(name).parts and not Path(name).anchor and (folder / name).is_file():
        data = (folder / name).read_bytes()
        # Git on Windows changes the line ends of text files.
        for version in (data, data.replace(b"\r\n", b"\n")):
            if _sha256(version) == checksum:
                return version
    raise _damaged(folder, name)


def _checksum(record: Mapping[str, Any]) -> str:
    return _sha256(json.dumps(record, sort_keys=True).encode())


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _damaged(folder: Path, name: str) -> AesError:
    return AesError(
        f"The model in {folder} is damaged: {name} is missing or has changed since it was saved. "
        "Copy the whole folder again, or train it again."
    )
