"""The one way to write pages: into a folder that appears whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from aes.files.replacement import StrPath, replacing_folder
from aes.files.table_writing import write_table

INDEX = "index.html"


@dataclass(frozen=True)
class PageFolder:
    """The draft of a folder of pages. Names are relative to it, and may have subfolders."""

    path: Path

    def write(self, name: str, content: str | Iterable[str] | bytes | pd.DataFrame) -> None:
        """Write a text, a text that comes in pieces, bytes, or a table."""
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, pd.DataFrame):
            write_table(content, file)
            return
        if isinstance(content, bytes):
            file.write_bytes(content)
            return
        # Essays' file names that are not valid Unicode reach us as lone surrogates.
        with file.open("w", encoding="utf-8", errors="replace") as stream:
            stream.writelines([content] if isinstance(content, str) else content)

    def read(self, name: str) -> str:
        """A text that was written before, to amend it."""
        return (self.path / name).read_text(encoding="utf-8")


@contextmanager
def writing_pages(folder: StrPath, kind: str) -> Iterator[PageFolder]:
    """Give a draft to write to. If the block ends well, it replaces an unedited output of the same kind."""
    with replacing_folder(folder, kind) as draft:
        yield PageFolder(draft)
