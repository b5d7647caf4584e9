"""The names in a ZIP. Windows stores them in its local code page, and does not say which."""

import re
import zipfile
from contextlib import suppress

from aes.core.errors import AesError
from aes.files.encoding import decode

_UTF8_NAME = 0x800
_NOT_WESTERN = re.compile(r"[^\x00-\x7fÀ-ÿ§°ºª´]|[^\x00-\x7f]{3}")
"""Read as cp850, Chinese gives pieces of boxes and long runs of accented letters."""


def member_names(archive: zipfile.ZipFile) -> list[str]:
    """With forward slashes, in the order of `infolist`."""
    infos = archive.infolist()
    local = [
        info.orig_filename
        for info in infos
        if not info.flag_bits & _UTF8_NAME
        and info.filename.replace("/", "\\") == info.orig_filename.replace("/", "\\")
    ]
    # Together the names show their code page best.
    decoded = dict(zip(local, _decoded("\0".join(local).encode("cp437")).split("\0"), strict=False))
    names = [decoded.get(info.orig_filename, info.filename) for info in infos]
    return [name.replace("\\", "/").removeprefix("./") for name in names]


def _decoded(names: bytes) -> str:
    with suppress(UnicodeError):
        return names.decode()
    if not _NOT_WESTERN.search(western := names.decode("cp850")):
        return western
    with suppress(UnicodeError):
        return names.decode("gb2312")
    # Rarer characters, or Big5. A name or two cannot tell which, and a wrong guess changes no score.
    with suppress(AesError):
        if re.search("[一-鿿]", text := decode(names, None)):
            return text
    return names.decode("gb18030", errors="backslashreplace")
