"""Bytes to text."""

import io
import math
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from aes.core.errors import AesError
from aes.languages.wording import Message

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "cp950"]


def decode(data: bytes, encoding: str | None) -> str:
    """The text, without a byte-order mark. A named encoding yields to Unicode: a folder often holds both."""
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data, 1, len(data), threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    # Valid UTF-8 is hardly ever an accident, though a name full of accents may look tidier as Chinese.
    certain = (match.encoding for match in matches if match.bom or match.encoding == "utf_8")
    if data.count(0) > len(data) / 4:  # It is UTF-16, or no text at all.
        certain = (match.encoding for match in matches if match.bom)
    elif not encoding and matches and (len(matches) == 1 or matches[0] < matches[1]):
        encoding = matches[0].encoding
    if chosen := next(certain, encoding):
        with suppress(UnicodeError):
            return data.decode(chosen).removeprefix("\ufeff")
    raise AesError(Message("documents.not_text"))


def decode_lines(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    """The lines of a table, with their line ends. One in UTF-8 is never held in memory."""
    is_utf8 = all(b"\0" not in line and line.decode(errors="ignore").encode() == line for line in stream)
    stream.seek(0)
    if is_utf8:
        return io.TextIOWrapper(stream, "utf-8-sig", newline="")
    return io.StringIO(decode(stream.read(), encoding), newline="")
