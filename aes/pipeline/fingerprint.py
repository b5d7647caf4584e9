"""A hash of the code and word lists that an analysis depends on, so that a stale one is never served."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import aes
import aes.features
from aes.cache import key_of

_MODULES = ("analysis", "argument", "arithmetic", "document", "paragraphs", "pipeline/steps", "scheme")
_AFTER_THE_CACHE = ("content", "content_weights", "profile", "reviewing")
"""These are fitted with a grader, or act on its scores."""
_LIBRARIES = ("jieba", "opencc", "wordfreq")


def source_files() -> list[Path]:
    package = Path(aes.__file__).parent
    folders = package / "languages", package / "screening", Path(aes.features.__file__).parent
    return [package / f"{name}.py" for name in _MODULES] + [
        path
        for folder in folders
        for path in sorted(folder.rglob("[!.]*.*"))
        if path.suffix != ".pyc" and path.stem not in _AFTER_THE_CACHE
    ]


@cache
def code_fingerprint() -> str:
    digest = hashlib.sha256()
    for path in source_files():
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # Git on Windows changes line ends.
    return key_of(aes.__version__, digest.hexdigest(), [version(library) for library in _LIBRARIES])
