"""The user's cache of mined arguments and features. It holds offsets and numbers, never an essay's text.

Each entry is a file of its own, written under another name and then renamed, with a checksum. So runs need
no locks, a killed run leaves nothing half-written, and a damaged entry is simply computed again.
"""

import base64
import hashlib
import json
import logging
import os
import shutil
import tempfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from platformdirs import user_cache_path

from aes.languages.wording import Message

CacheSection = Literal["cached-arguments", "cached-features", "cached-deep-vectors"]
_PRIVATE = 0o700
_log = logging.getLogger(__name__)


def cache_folder() -> Path:
    """`AES_CACHE_DIR`, or else the user's own cache folder."""
    chosen = os.environ.get("AES_CACHE_DIR") or user_cache_path("argument-aes", appauthor=False)
    return Path(chosen).expanduser().absolute()


def key_of(*parts: object) -> str:
    """A hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


@dataclass
class Cache:
    """The analyses that are kept on disk, so that each essay is mined once.

    Parameters
    ----------
    folder : Path, optional
        By default the user's cache folder, or the one that `AES_CACHE_DIR` names.
    warns : bool
        Whether to say, once, that it cannot be written.

    Examples
    --------
    >>> Cache(Path("my-cache")).folder.name
    'my-cache'
    """

    folder: Path = field(default_factory=cache_folder)
    warns: bool = True
    """Whether to say, once, that it cannot be written."""

    def get(self, section: CacheSection, key: str) -> dict[str, Any] | None:
        """The record stored under the key; None if it is missing or damaged."""
        try:
            stored = zlib.decompress(self._path(section, key).read_bytes())
            stored_key, record = json.loads(stored, object_hook=_to_array)
        except (OSError, ValueError, zlib.error):
            return None
        return record if stored_key == key else None

    def put(self, section: CacheSection, key: str, record: Mapping[str, Any]) -> None:
        """Store a record of JSON values and flat arrays. A cache that cannot be written costs only time."""
        try:
            self._write(
                section, key, zlib.compress(json.dumps([key, record], default=_from_array).encode(), 1)
            )
        except OSError as error:
            if self.warns:
                self.warns = False
                _log.warning(Message("running.cache_unwritable", folder=self.folder, cause=error.strerror))

    def usage(self) -> dict[CacheSection, tuple[int, int]]:
        """For each section, its number of entries and their bytes."""
        usage = {}
        for section in get_args(CacheSection):
            sizes = []
            for path in (self.folder / section).glob("*/*"):
                with suppress(FileNotFoundError):  # Another run may be at work.
                    sizes.append(path.stat().st_size)
            usage[section] = len(sizes), sum(sizes)
        return usage

    def clear(self) -> None:
        """Delete every entry, and nothing else that lies in the folder."""
        for section in get_args(CacheSection):
            with suppress(FileNotFoundError):
                shutil.rmtree(self.folder / section)

    def _path(self, section: CacheSection, key: str) -> Path:
        return self.folder / section / key[:2] / key[2:]

    def _write(self, section: CacheSection, key: str, content: bytes) -> None:
        path = self._path(section, key)
        for folder in (self.folder, self.folder / section, path.parent):
            folder.mkdir(_PRIVATE, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


def _from_array(array: np.ndarray | np.generic) -> Any:
    if isinstance(array, np.generic):
        return array.item()
    return {
        "dtype": array.dtype.str,
        "shape": array.shape,
        "bytes": base64.b64encode(array.tobytes()).decode(),
    }


def _to_array(record: dict[str, Any]) -> Any:
    if record.keys() != {"dtype", "shape", "bytes"}:
        return record
    return np.frombuffer(bytearray(base64.b64decode(record["bytes"])), record["dtype"]).reshape(
        record["shape"]
    )
