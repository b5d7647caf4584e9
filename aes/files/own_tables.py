"""Replace a table only if aes wrote it and nobody has edited it since."""

import csv
import filecmp
import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from aes.core.errors import AesError
from aes.files.grid import Row
from aes.files.json_tables import write_json_lines
from aes.files.listing import File, parsing
from aes.files.replacement import StrPath, check_file, replacing
from aes.files.table_writing import Rows, table_format, write_rows, write_table
from aes.files.tables import table_rows
from aes.files.workbooks import is_as_written
from aes.languages.wording import Message

Recogniser = Callable[[Iterator[Row]], bool]
"""Whether rows are those of an unedited table of one kind, as far as their cells can show it."""


def write_own_table(
    rows: Rows,
    path: StrPath | None,
    kind: str,
    recognise: Recogniser,
    *,
    columns: tuple[str, ...] = (),
    force: bool = False,
) -> None:
    """As `write_table`, but what is at the path must be an unedited table of this kind, unless forced."""
    if path is None or path == "-":
        write_table(rows, None, columns)
        return
    suffix = table_format(path)
    with replacing_table(path, kind, recognise, force=force) as draft:
        write_rows(rows, draft, suffix, columns)


@contextmanager
def replacing_table(
    path: StrPath, kind: str, recognise: Recogniser | None = None, *, force: bool = False
) -> Iterator[Path]:
    """As `replacing`, and a hidden file beside the table records its kind and checksum.

    `recognise` judges a table without that record: one that was moved, or that release 0.1 wrote.
    """
    target = Path(path).resolve()

    def check() -> None:
        check_file(target)
        if not force and not _may_replace(target, kind, recognise):
            raise AesError(Message("tables.not_ours", path=path))

    check()
    with replacing(target) as draft:
        yield draft
        check()  # A run is long enough for someone to type into the old table.
        # The old seal stays valid too, in case this run ends before its table is in place.
        seals = [_seal(draft, kind), *([_seal(target, kind)] if target.exists() and not force else [])]
        with replacing(_record_of(target)) as record:
            record.write_text("\n".join(seals) + "\n", encoding="ascii")


def starts_with(row: Row, *columns: str) -> bool:
    """Whether these are the first columns that the row's file has."""
    return tuple(row.header.positions or row.cells)[: len(columns)] == columns


def _may_replace(table: Path, kind: str, recognise: Recogniser | None) -> bool:
    if not table.exists() or not table.stat().st_size:
        return True
    if (record := _record_of(table)).is_file():
        return _seal(table, kind).encode() in record.read_bytes().split()
    try:
        with parsing(table.suffix):
            return recognise is not None and _is_as_saved(table) and recognise(_rows(table))
    except AesError:
        return False


def _record_of(table: Path) -> Path:
    """`.scores-csv-aes` for `scores.csv`. Readers of folders pass over a hidden name without an extension."""
    return table.with_name(f".{table.name[-60:].replace('.', '-')}-aes")


def _seal(table: Path, kind: str) -> str:
    with table.open("rb") as stream:
        return f"{kind}:{hashlib.file_digest(stream, 'sha256').hexdigest()}"


def _rows(table: Path) -> Iterator[Row]:
    """Raises where the table has what aes never writes: no rows, a broken row or a cell without a heading."""
    row = None
    for row in table_rows(File.at(table), "utf-8", {}):
        if row.problem or row.unheaded:
            raise AesError(row.problem)
        yield row
    if row is None:
        raise AesError(Message("sheets.no_rows"))


def _is_as_saved(table: Path) -> bool:
    """Whether aes would save these cells in these very bytes. Other programs seldom do."""
    suffix = table_format(table)
    if suffix == ".xlsx":
        return is_as_written(table)
    with tempfile.TemporaryDirectory() as folder, table.open(encoding="utf-8-sig", newline="") as lines:
        again = Path(folder, table.name)
        if suffix == ".jsonl":
            write_json_lines(again, map(json.loads, lines))
        else:
            separator = "\t" if suffix == ".tsv" else ","
            csv.field_size_limit(2**31 - 1)
            with again.open("w", encoding="utf-8-sig", newline="") as stream:
                csv.writer(stream, delimiter=separator).writerows(csv.reader(lines, delimiter=separator))
        return filecmp.cmp(table, again, shallow=False)
