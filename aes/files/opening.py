"""Check a caller's options, and open each input that they name."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.essays import Essays
from aes.files.json_tables import record_row
from aes.files.listed import ListedEssay
from aes.files.prompts import Prompts
from aes.files.replacement import StrPath
from aes.files.rows import row_entries
from aes.files.selection import RowFilter
from aes.files.sheets import Sheet
from aes.files.sources import Source, tell_apart
from aes.files.tables import with_roles
from aes.languages import get_language
from aes.languages.wording import Message, unknown_choice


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
    """Read essays from files, folders, tables or DataFrames, with their marks and other cells.

    A wrong call or a broken table raises here, before any work is done. An essay that cannot be read comes
    with a `problem`. docs/formats.md describes the formats.

    Parameters
    ----------
    inputs : path, DataFrame, Series of texts or Essay, or a list of those
    scores : path or list of paths, optional
        Sheets whose rows are joined to the essays by id, or by name and class.
    where : str, list of str or dict, optional
        Keep only the essays whose cells fit: `"split=train,dev"`, `"split!=test"`.
    language : {"en", "zh"}, optional
        That of every essay. By default it is detected for each.
    prompt : str or path, optional
        The task's wording, a document that holds it, or a sheet of wordings.
    encoding : str, optional
        That of the files that are not UTF-8. By default it is detected.
    id_column, text_column, prompt_column, title_column, language_column : str, optional
        Columns whose names are unusual.

    Returns
    -------
    Essays
        An iterable of `Essay` with a length. It reads the files again each time that it is gone through.

    Examples
    --------
    >>> essays = read_essays("examples/essays", scores="examples/marks.csv", where="language=en")
    >>> [(essay.id, essay.columns["score"]) for essay in essays][:2]
    [('en-01', '6'), ('en-02', '4')]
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
    inputs = _several(inputs)
    sources = [_source(given, encoding, named, aside) for given in inputs]
    tell_apart([source for source in sources if isinstance(source, Source)])
    code = get_language(language).code if language else None
    index = index_of(inputs[0]) if len(inputs) == 1 else None
    return Essays(sources, sheets, conditions, prompts, code, named, index)


def as_essays(inputs: Any) -> Iterable[Essay]:
    """The essays of anything that a public function takes: what `read_essays` takes or returns.

    What already is essays stays as it is. An iterator of `Essay` is not run ahead, so it still streams.
    """
    if isinstance(inputs, Essays):
        return inputs
    if isinstance(inputs, Iterator):
        first = list(islice(inputs, 1))
        inputs = chain(first, inputs)
        if all(isinstance(given, Essay) for given in first):
            return inputs
    listed = _several(inputs)
    return listed if all(isinstance(given, Essay) for given in listed) else read_essays(listed)


def index_of(inputs: Any) -> Any:
    """The pandas index that a result with a row for each essay must keep, or None.

    It is that of a DataFrame or a Series, also after `read_essays` has picked some of its rows.
    """
    return inputs.index if isinstance(inputs, Essays) or _is_pandas(inputs) else None


def _is_pandas(given: Any) -> bool:
    return hasattr(given, "iloc")


def _several(given: Any) -> list[Any]:
    if given is None:
        return []
    is_single = isinstance(given, str | os.PathLike | Mapping) or _is_pandas(given)
    return [given] if is_single or not isinstance(given, Iterable) else list(given)


def _source(
    given: Any, encoding: str | None, named: Mapping[str, str], aside: set[Path]
) -> Iterable[ListedEssay]:
    if isinstance(given, Essay):
        return [ListedEssay.of(given)]
    if _is_pandas(given):
        return _frame_entries(given if given.ndim == 2 else given.to_frame("text"), named)
    if not isinstance(given, str | os.PathLike):
        raise AesError(Message("tables.not_an_input", kind=type(given).__name__))
    if isinstance(given, str) and _is_prose(given):
        raise AesError(Message("tables.text_for_path", start=given[:40]))
    return Source(Path(given), encoding, named, aside)


def _frame_entries(frame: Any, named: Mapping[str, str]) -> list[ListedEssay]:
    """An entry for every row, a row of totals too, so that results line up with the frame."""
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    rows = (record_row(Message("tables.row", n=number), record) for number, record in enumerate(records, 1))
    entries = row_entries(with_roles(rows, named), "DataFrame", named)
    return [replace(entry, is_total=False) for entry in entries]


def _is_prose(given: str) -> bool:
    """Whether a string that should be a path is rather an essay's text. This only chooses the error."""
    has_words = re.search(r"\n|[，。！？]|\s.*[.!?]\s*$|(?:\s[^\s/\\]+){5}", given)
    return bool(has_words) and not os.path.exists(given)  # noqa: PTH110 (Path raises on a long name)


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except LookupError as error:
        raise unknown_choice(
            "encoding", encoding, ["utf-8", "utf-16", "cp1252", "gbk", "big5", "…"]
        ) from error
