"""Bytes to text."""

import io
import math
from collections.abc import Iterator
from typing import IO

from aes.core.errors import AesError
from aes.languages.wording import Message

_UNICODE = ["utf_8", "utf_16"]
_CODE_PAGES = ["cp1252", "gb18030", "cp950"]


def decode(data: bytes, encoding: str | None) -> str:
    """The text, without a byte-order mark. A named encoding yields to Unicode: a folder often holds both."""
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data,
        steps=1,
        chunk_size=len(data),
        threshold=math.inf,  # Odd writing, such as full-width English, is still text.
        cp_isolation=_UNICODE + ([encoding] if encoding else _CODE_PAGES),
        preemptive_behaviour=False,
    )
    # UTF-16 without its byte-order mark is valid in the other encodings too, but half of it is NULs.
    readings = [match for match in matches if str(match).count("\0") <= len(data) / 4]
    # Valid UTF-8 is no accident. A tie is never broken: it would garble the apostrophes of English in GBK.
    as_utf8 = [reading for reading in readings if reading.encoding == "utf_8"]
    best = as_utf8 or [reading for reading in readings if not readings[0] < reading]
    if len(best) != 1:
        raise AesError(Message("documents.not_text"))
    return str(best[0]).removeprefix("\ufeff")


def decode_lines(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    """The lines of a table, with their line ends. One in UTF-8 is never held in memory."""
    is_utf8 = all(b"\0" not in line and line.decode(errors="ignore").encode() == line for line in stream)
    stream.seek(0)
    if is_utf8:
        return io.TextIOWrapper(stream, "utf-8-sig", newline="")
    return io.StringIO(decode(stream.read(), encoding), newline="")
