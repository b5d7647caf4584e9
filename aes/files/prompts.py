"""The wording of the task: typed, in a document, or in a sheet with a row for each prompt."""

from pathlib import Path

from aes.core.errors import AesError
from aes.files.columns import fold
from aes.files.documents import DOCUMENT_READERS, read_document
from aes.files.listing import File
from aes.files.replacement import StrPath, protect
from aes.files.sheets import Sheet
from aes.files.tables import TABLE_SUFFIXES, naming
from aes.languages.wording import Message

_WORDING_COLUMNS = ("wording", "assignment", "prompt_text", "text")


class Prompts:
    """The wording for each essay, from what `--prompt` gave and the name in the essay's own row."""

    def __init__(self, given: StrPath | None, encoding: str | None) -> None:
        self.file = Path(given) if given and _names_a_file(given) else None
        self._for_all = "" if self.file else str(given or "").strip()
        self._by_name: dict[str, str] = {}
        self._first_spellings: dict[str, str] = {}
        if self.file and self.file.suffix.lower() in TABLE_SUFFIXES:
            self._by_name = _wordings(Sheet(self.file, encoding=encoding))
        elif self.file:
            file = File.at(self.file)
            protect(self.file)
            with naming(file.source):
                self._for_all = read_document(file, encoding).text.strip()

    def wording(self, name: str) -> str:
        """The prompt of an essay whose own row says `name`."""
        key = _key(name)
        return self._for_all or self._by_name.get(key) or self._first_spellings.setdefault(key, name)

    def lacks(self, name: str) -> bool:
        return bool(self._by_name) and _key(name) not in self._by_name


def _key(name: str) -> str:
    """`Cars`, `cars` and `Cars.` are one prompt."""
    return " ".join(fold(name).split()).rstrip(".。")


def _names_a_file(given: StrPath) -> bool:
    """A mistyped file name must not be taken for the task's wording."""
    extensions = (*DOCUMENT_READERS, *TABLE_SUFFIXES, ".doc")
    return not isinstance(given, str) or given.lower().endswith(extensions)


def _wordings(sheet: Sheet) -> dict[str, str]:
    name = next((column for column in ("prompt", "id") if column in sheet.columns), None)
    wording = next((column for column in _WORDING_COLUMNS if column in sheet.columns), None)
    if name is None or wording is None:
        raise AesError(Message("sheets.no_wordings", source=sheet.source, columns=", ".join(sheet.columns)))
    rows = (row.cells for row in sheet.rows)
    return {_key(cells.get(name, "")): cells[wording].strip() for cells in rows if cells.get(wording)}
