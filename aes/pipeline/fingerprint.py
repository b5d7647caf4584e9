"""Hashes of the code that an analysis depends on, so that a stale one is never served.

Miners and word tables have fingerprints of their own.
"""

from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import aes
from aes.files.sealing import checksum, with_unix_line_ends
from aes.mining import deep
from aes.pipeline.cache import key_of

_PACKAGES = ("core", "stats", "languages", "screening", "features")
_AFTER_THE_CACHE = ("content", "content_weights")
"""These are fitted with a grader."""
_LIBRARIES = ("jieba", "opencc", "wordfreq")


def source_files(*packages: str) -> list[Path]:
    """The code of these packages that runs before an analysis is cached."""
    folders = [Path(import_module(f"aes.{name}").__path__[0]) for name in packages]
    return [
        path
        for folder in folders
        for path in sorted(folder.rglob("[!.]*.py"))
        if path.stem not in _AFTER_THE_CACHE and path.parent.name != "training"
    ]


@cache
def mining_fingerprint() -> str:
    """Of the code that turns sentences into an argument."""
    return _fingerprint(source_files("mining"))


@cache
def deep_fingerprint(language: str) -> str:
    """Of the code and the graph that turn sentences into a deep vector."""
    return _fingerprint([Path(deep.__file__), *(deep.graph_folder(language) / name for name in deep.SHIPPED)])


@cache
def code_fingerprint() -> str:
    """Of all the code and libraries that turn a text into an analysis."""
    code = _fingerprint([Path(__file__).with_name("steps.py"), *source_files(*_PACKAGES)])
    return key_of(code, mining_fingerprint(), [version(library) for library in _LIBRARIES])


def _fingerprint(files: list[Path]) -> str:
    return key_of(aes.__version__, [checksum(with_unix_line_ends(path.read_bytes())) for path in files])
