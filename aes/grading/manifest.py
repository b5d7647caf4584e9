"""`model.json`: a model's description, sealed together with checksums of its other files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aes.core.errors import AesError
from aes.files import sealing
from aes.files.replacement import protect_model
from aes.languages.wording import Message

NAME = "model.json"
FORMAT = 2
"""Format 1 had no criteria, limits, total or word tables."""


def seal(record: Mapping[str, Any], files: Mapping[str, bytes]) -> dict[str, Any]:
    """The record with the format, the files' checksums, and a checksum of all that."""
    whole = {"format": FORMAT, **record, "checksums": sealing.seal(files)}
    return whole | {"checksum": _checksum(whole)}


def write(folder: Path, sealed: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    """Write the sealed record and its files, whose names may have subfolders."""
    for name, data in {**files, NAME: json.dumps(sealed, indent=1, ensure_ascii=False).encode()}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def read(folder: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The sealed record and the files that it lists, all checked and from now on protected."""
    if not (folder / NAME).is_file():
        raise AesError(Message("saved.no_grader", folder=folder, name=NAME))
    try:
        sealed = json.loads((folder / NAME).read_bytes())
        if (version := sealed["format"]) > FORMAT:
            raise AesError(Message("saved.newer_grader", folder=folder, format=version, newest=FORMAT))
        if sealed["checksum"] != _checksum(sealed):
            raise _damaged(folder, NAME)
        files = sealing.read_sealed(folder, sealed["checksums"])
    except (ValueError, KeyError, TypeError):
        raise _damaged(folder, NAME) from None
    except sealing.BrokenSealError as broken:
        raise _damaged(folder, broken.name) from None
    protect_model(folder, [NAME, *files])
    return sealed, files


def _checksum(record: Mapping[str, Any]) -> str:
    covered = {name: value for name, value in record.items() if name != "checksum"}
    return sealing.checksum(json.dumps(covered, sort_keys=True).encode())


def _damaged(folder: Path, name: str) -> AesError:
    return AesError(Message("saved.damaged_grader", folder=folder, name=name))
