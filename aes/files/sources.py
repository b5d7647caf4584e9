"""What each input holds: an entry for every essay, whose text is read only when it is asked for."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from aes.core.errors import AesError
from aes.files.brat import read_brat
from aes.files.documents import DOCUMENT_READERS, read_document
from aes.files.encoding import decode
from aes.files.grid import Row
from aes.files.limits import LARGEST_TEXT_FILE
from aes.files.listed import Content, ListedEssay
from aes.files.listing import File, list_files, parsing
from aes.files.platforms import find_work
from aes.files.replacement import protect
from aes.files.rows import row_entries
from aes.files.tables import TABLE_SUFFIXES, table_rows
from aes.languages.wording import Message, message_of, some_of

_log = logging.getLogger("aes")
_BRAT_SETTINGS = ".conf"
_LONGEST_ID, _LONGER_THAN_A_TITLE = 50, 80


class Source:
    """A file, a folder or a ZIP. It is listed once, and its entries can be gone through many times."""

    def __init__(self, path: Path, encoding: str | None, named: Mapping[str, str], aside: set[Path]) -> None:
        """`aside` holds the resolved paths of the marks sheets and the prompt, which are no essays."""
        self._encoding, self._named = encoding, named
        files = list_files(path)
        self._is_single = path.is_file() and path.suffix.lower() != ".zip"
        self.folder = (path.parent if self._is_single else path).resolve()
        self.prefix = ""
        if self._is_single and files[0].suffix == ".ann":
            files = [File.at(path.with_suffix(".txt")), *files]
        names = {aside_path.name for aside_path in aside}
        files = [file for file in files if file.path.name not in names or file.path.resolve() not in aside]
        self._work, files = ([], files) if self._is_single else find_work(files, encoding)
        texts = {file.stem for file in files if file.suffix == ".txt"}
        self._annotations = {
            file.stem: file for file in files if file.suffix == ".ann" and file.stem in texts
        }
        self._tables = {
            file for file in files if file.suffix in TABLE_SUFFIXES or self._is_tab_separated(file)
        }
        self._has_documents = any(file.suffix in DOCUMENT_READERS for file in files)
        self._files = [file for file in files if self._holds_essays(file)]
        self.stems = Counter(file.stem for file in self._files if file not in self._tables)
        self.stems.update(work.id for work in self._work)
        submitted = (each.file for work in self._work for each in work.files)
        for file in (*self._files, *self._annotations.values(), *submitted):
            protect(file.path)
        if redone := [work.last.name or work.id for work in self._work if len(work.attempts) > 1]:
            _log.warning(
                Message("documents.platforms.drafts", source=path, count=len(redone), names=some_of(redone))
            )

    def __iter__(self) -> Iterator[ListedEssay]:
        for work in self._work:
            yield ListedEssay(self.prefix + work.id, work.last.file.source, work.read, work.cells)
        for file in self._files:
            if file not in self._tables:
                name = file.stem if self.stems[file.stem] == 1 else file.name
                yield ListedEssay(self.prefix + name, file.source, partial(self._document, file))
                continue
            try:
                yield from row_entries(
                    table_rows(file, self._encoding, self._named), file.source, self._named
                )
            except AesError as error:
                if self._is_single:
                    raise AesError(Message("tables.at", place=file.source, problem=error)) from error
                yield ListedEssay(file.name, file.source, problem=message_of(error))

    def _first_rows(self, file: File) -> list[Row]:
        return list(islice(table_rows(file, self._encoding, self._named), 20))

    def _is_tab_separated(self, file: File) -> bool:
        """Excel saves a tab-separated table as .txt. It must not be scored as one long essay."""
        with suppress(AesError), parsing(".txt"):
            if file.suffix == ".txt" and b"\t" in file.start().partition(b"\n")[0].strip():
                rows = [row.cells for row in self._first_rows(file)]
                has_ids = bool(rows) and all(0 < len(row.get("id", "")) < _LONGEST_ID for row in rows)
                return has_ids and any(row.get("text") or row.get("score") for row in rows)
        return False

    def _holds_essays(self, file: File) -> bool:
        if self._annotations and (file.suffix == _BRAT_SETTINGS or self._annotations.get(file.stem) == file):
            return False
        if not self._is_single and _is_own_page(file):
            _log.warning(Message("documents.earlier_result", source=file.source))
            return False
        if self._is_single or file not in self._tables:
            return True
        try:
            rows = self._first_rows(file)
        except AesError:
            return True  # It gets a row that says what is wrong with it.
        columns = {name for row in rows for name in row.cells}
        # Earlier results among the essays are no input, so that the same command can run again.
        is_mined = self._has_documents and any("format" in row.record for row in rows)
        if is_mined or (
            "status" in columns and "text" not in columns and columns & {"raw_score", "language"}
        ):
            _log.warning(Message("documents.earlier_result", source=file.source))
            return False
        if any(row.record or len(row.cells.get("text", "")) > _LONGER_THAN_A_TITLE for row in rows):
            return True
        protect(file.path)
        _log.warning(Message("documents.no_essay_column", source=file.source))
        return False

    def _document(self, file: File) -> Content:
        if file.suffix == ".ann":
            raise AesError(Message("documents.annotations_alone"))
        content = read_document(file, self._encoding)
        if file.suffix != ".txt" or file.stem not in self._annotations:
            return content
        with parsing(".ann"):
            annotations = self._annotations[file.stem].read(2 * LARGEST_TEXT_FILE)
        return Content(*read_brat(content.text, decode(annotations, self._encoding)))


def _is_own_page(file: File) -> bool:
    with suppress(AesError), parsing(".html"):
        return file.suffix == ".html" and b'<meta name="generator" content="aes">' in file.start()
    return False


def tell_apart(sources: Sequence[Source]) -> None:
    """Where inputs hold files of the same name, start every id with the folder that it comes from."""
    names = [stem for source in sources for stem in source.stems]
    if len(set(names)) < len(names):
        common = Path(os.path.commonpath([source.folder for source in sources]))
        for source in sources:
            source.prefix = "".join(f"{part}/" for part in source.folder.relative_to(common).parts)
