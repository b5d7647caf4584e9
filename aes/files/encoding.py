"""Bytes to text."""

import io
import math
from collections.abc import Iterator
from typing import IO

from aes.core.errors import AesError

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "cp950"]
_SAMPLE = 1 << 16


def decode(data: bytes, encoding: str | None) -> str:
    return "".join(decode_lines(io.BytesIO(data), encoding))


def decode_lines(stream: IO[bytes], encoding: str | None) -> Iterator[str]:
    """The lines of a file of any size, with their line ends and without a byte-order mark."""
    encoding = _choose(stream, encoding)
    try:
        with io.TextIOWrapper(stream, encoding, newline="") as lines:
            for line in lines:
                if "\0\0\0\0" in line or line.count("\0") > 2 + len(line) / 4:
                    raise _undecodable("It is not text, or it is UTF-16 without a byte-order mark")
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise _undecodable(f"Some of it is not in the encoding {encoding}") from error


def _choose(stream: IO[bytes], named: str | None) -> str:
    """A named encoding yields to what is plainly Unicode, since one folder often holds both."""
    from charset_normalizer import from_bytes

    # The sample is the first stretch that is not plain ASCII, in whole lines and whole UTF-16 units.
    while (sample := stream.read(_SAMPLE) + stream.readline()) and sample.isascii():
        pass
    stream.seek(0)
    sample += b" " * (len(sample) % 2)
    matches = from_bytes(
        sample, 1, len(sample), threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    # Valid UTF-8 is hardly ever an accident, though a name full of accents may look tidier as Chinese.
    certain = (match.encoding for match in matches if sample and (match.encoding == "utf_8" or match.bom))
    if encoding := next(certain, named):
        return encoding
    if not matches:
        raise _undecodable("It is not text in UTF-8, UTF-16, Windows-1252, GBK or Big5")
    if len(matches) > 1 and not matches[0] < matches[1]:
        raise _undecodable(f"It reads as well in {matches[0].encoding} as in {matches[1].encoding}")
    return matches[0].encoding


def _undecodable(cause: str) -> AesError:
    return AesError(f"{cause}. Save it as UTF-8, or name its encoding with --encoding.")
