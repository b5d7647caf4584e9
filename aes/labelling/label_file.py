"""The argument file that a run adds to, a line for each essay. No whole line is ever changed."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from aes.core.argument import Argument
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.arguments import argument_record
from aes.files.json_tables import json_line
from aes.files.replacement import StrPath, check_file
from aes.languages.wording import Message

_LINE_START = b'{"format": '


class LabelFile:
    """`origin` says who labels and how. Every line carries it, so that two models' labels are never mixed."""

    def __init__(self, path: Path, origin: Mapping[str, str]) -> None:
        self._path, self._origin = path, origin
        self._texts: dict[str, str] = {}
        content = path.read_bytes() if path.exists() else b""
        *lines, last = content.split(b"\n")
        is_cut_short = _LINE_START.startswith(last[: len(_LINE_START)]) and not last.rstrip().endswith(b"}")
        for number, line in enumerate(lines if is_cut_short else [*lines, last], 1):
            if line.strip():
                self._note(line, number)
        if last and is_cut_short:
            os.truncate(path, len(content) - len(last))
        elif last:  # An editor saved it without the last line end.
            self._append("\n")

    def has(self, essay: Essay) -> bool:
        """Whether the essay has its line. Raises if its id has the line of another text."""
        if not essay.problem and self._texts.get(essay.id, essay.text) != essay.text:
            raise AesError(Message("labelling.other_text", path=self._path, id=essay.id))
        return essay.id in self._texts

    def add(self, essay: Essay, argument: Argument, language: str) -> None:
        self._append(json_line({**argument_record(essay, argument, language), **self._origin}))
        self._texts[essay.id] = essay.text

    def _note(self, line: bytes, number: int) -> None:
        try:
            record = json.loads(line)
            origin = {name: record[name] for name in self._origin}
            self._texts[record["id"]] = record["text"]
        except (ValueError, LookupError, TypeError) as error:
            raise AesError(Message("labelling.not_ours", path=self._path, number=number)) from error
        if origin != self._origin:
            raise AesError(Message("labelling.other_origin", path=self._path, llm=record["llm"]))

    def _append(self, text: str) -> None:
        with self._path.open("ab") as file:
            file.write(text.encode(errors="backslashreplace"))
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def adding_labels(output: StrPath, origin: Mapping[str, str]) -> Iterator[LabelFile]:
    """Open a new file of labels, or an earlier run's. No other run can add to it meanwhile."""
    path = Path(output)
    if path.suffix.lower() != ".jsonl":
        raise AesError(Message("labelling.not_jsonl", path=path))
    check_file(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise AesError(Message("labelling.in_use", path=path)) from error
    try:
        yield LabelFile(path, origin)
    finally:
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)
