"""Check a caller's options, and open each input that they name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from aes.core.essay import Essay
from aes.files.essays import Essays
from aes.files.listed import ListedEssay
from aes.files.prompts import Prompts
from aes.files.replacement import StrPath
from aes.files.rows import row_entries
from aes.files.selection import RowFilter
from aes.files.sheets import Sheet
from aes.files.sources import Source, tell_apart
from aes.files.tables import record_row, with_roles
from aes.languages import get_language
from aes.languages.wording import unknown_choice


def read_essays(
    inputs: Any,
    *,
    scores: StrPath | Sequence[StrPath] | None = None,
    where: str | Sequence[str] | Mapping[str, str] | None = None,
    language: str | None = None,
    prompt: StrPath | None = None,
    encoding: str | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    prompt_column: str | None = None,
    title_column: str | None = None,
    language_column: str | None = None,
) -> Essays:
    """The essays in a file, folder, ZIP or DataFrame, or in a list of those and of `Essay`s.

    The keywords are the command line's options; docs/formats.md describes them. A wrong call or a broken
    table raises here, before any work is done. An essay that cannot be read comes with a `problem`.
    """
    chosen = {
        "id": id_column,
        "text": text_column,
        "prompt": prompt_column,
        "title": title_column,
        "language": language_column,
    }
    named = {role: name for role, name in chosen.items() if name}
    if encoding:
        _check_encoding(encoding)
    if isinstance(where, Mapping):
        where = [f"{column}={value}" for column, value in where.items()]
    conditions = [RowFilter(written) for written in _several(where)]
    prompts = Prompts(prompt, encoding)
    sheets = [Sheet(path, encoding=encoding, **named) for path in _several(scores)]
    aside = {Path(path).resolve() for path in _several(scores) + _several(prompts.file)}
    sources = [_source(given, encoding, named, aside) for given in _several(inputs)]
    tell_apart([source for source in sources if isinstance(source, Source)])
    return Essays(sources, sheets, conditions, prompts, language and get_language(language).code, named)


def as_essays(inputs: Any) -> Iterable[Essay]:
    """The essays of anything that a public function takes. What already is essays stays as it is."""
    if isinstance(inputs, Essays):
        return inputs
    listed = _several(inputs)
    return listed if all(isinstance(given, Essay) for given in listed) else read_essays(listed)


def index_of(inputs: Any) -> Any:
    """The index that a result with a row for each essay must keep: a DataFrame's or a Series', or None."""
    return inputs.index if hasattr(inputs, "iloc") else None


def _several(given: Any) -> list[Any]:
    single = isinstance(given, str | os.PathLike | Essay) or hasattr(given, "itertuples")
    return [] if given is None else [given] if single else list(given)


def _source(
    given: Any, encoding: str | None, named: Mapping[str, str], aside: set[Path]
) -> Iterable[ListedEssay]:
    if isinstance(given, Essay):
        return [ListedEssay.of(given)]
    if hasattr(given, "itertuples"):
        records = given.astype(object).where(given.notna(), None).to_dict("records")
        rows = (record_row(f"row {number}", record) for number, record in enumerate(records, 1))
        return list(row_entries(with_roles(rows, named), "DataFrame", named))
    return Source(Path(given), encoding, named, aside)


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except LookupError as error:
        raise unknown_choice(
            "encoding", encoding, ["utf-8", "utf-16", "cp1252", "gbk", "big5", "…"]
        ) from error
