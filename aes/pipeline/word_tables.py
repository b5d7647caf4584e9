"""The word lists and fitted weights that screening and features read. A saved model has its own copy."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from aes.core.errors import AesError
from aes.files import sealing
from aes.languages.lexicon import tables_of
from aes.languages.wording import Message
from aes.pipeline.cache import key_of


@dataclass(frozen=True)
class WordTables:
    """A folder of one language's tables, as it was when it was opened."""

    folder: Path
    checksums: tuple[tuple[str, str], ...]
    """Each file's name and checksum."""

    @classmethod
    @cache
    def shipped(cls, language: str) -> Self:
        folder = tables_of(language)
        files = {path.name: sealing.with_unix_line_ends(path.read_bytes()) for path in folder.glob("[!.]*")}
        return cls.sealed(folder, sealing.seal(files))

    @classmethod
    def sealed(cls, folder: Path, checksums: sealing.Checksums) -> Self:
        return cls(folder.absolute(), tuple(sorted(checksums.items())))

    @property
    def fingerprint(self) -> str:
        return key_of(self.checksums)[:16]

    def files(self) -> dict[str, bytes]:
        """By name. Raises if the folder no longer holds them."""
        try:
            return sealing.read_sealed(self.folder, dict(self.checksums))
        except sealing.BrokenSealError as broken:
            raise AesError(Message("saved.damaged_grader", folder=self.folder, name=broken.name)) from None
