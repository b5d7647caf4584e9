"""A hash of the code and word lists that an analysis depends on, so that a stale one is never served."""

import hashlib
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import aes
from aes.pipeline.cache import key_of

_PACKAGES = ("core", "stats", "languages", "screening", "features")
_AFTER_THE_CACHE = ("content", "content_weights")
"""These are fitted with a grader."""
_LIBRARIES = ("jieba", "opencc", "wordfreq")


def source_files() -> list[Path]:
    folders = [Path(import_module(f"aes.{name}").__path__[0]) for name in _PACKAGES]
    return [Path(__file__).with_name("steps.py")] + [
        path
        for folder in folders
        for path in sorted(folder.rglob("[!.]*.*"))
        if path.suffix not in (".pyc", ".toml") and path.stem not in _AFTER_THE_CACHE
    ]


@cache
def code_fingerprint() -> str:
    digest = hashlib.sha256()
    for path in source_files():
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))  # Git on Windows changes line ends.
    return key_of(aes.__version__, digest.hexdigest(), [version(library) for library in _LIBRARIES])
