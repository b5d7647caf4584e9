"""Names for files that are called after essays' ids: valid on every system, and distinct on every system."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

_LONGEST_NAME = 60
"""In characters. At four bytes each, that leaves room for an ending within a file system's 255."""
_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff/\\:*?"<>|]|^[. ]|[. ]$|^~(?=\$)')
_WINDOWS_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))")


class FileNames:
    """The names in one output folder, to which the caller adds one of its `endings`.

    `reserved` are the stems of the folder's other files. With `subfolders`, a `/` in an id makes one.

    >>> names = FileNames([".html"], reserved=["index"])
    >>> [names.stem_for(essay_id) for essay_id in ["9B/Ann", "9b_ann", "Index", "con"]]
    ['9B_Ann', '9b_ann_', 'Index_', 'con_']
    """

    def __init__(
        self, endings: Iterable[str], reserved: Iterable[str] = (), subfolders: bool = False
    ) -> None:
        self._endings = tuple(endings)
        self._taken = set(map(_caseless, reserved))
        self._subfolders = subfolders

    def stem_for(self, essay_id: str) -> str:
        """A path below the folder, without an ending, that no earlier call gave."""
        composed = unicodedata.normalize("NFC", essay_id)
        *folders, stem = map(_valid_name, composed.split("/") if self._subfolders else [composed])
        # A folder called a.txt would be in the way of the essay a.
        folders = [f"{name}_" if name.lower().endswith(self._endings) else name for name in folders]
        suffixes = chain(["", "_"], (f"_{number}" for number in count(2)))
        candidates = ("/".join([*folders, stem + suffix]) for suffix in suffixes)
        name = next(name for name in candidates if _caseless(name) not in self._taken)
        self._taken.add(_caseless(name))
        return name


def _valid_name(name: str) -> str:
    allowed = _NOT_IN_FILE_NAMES.sub("_", name[:_LONGEST_NAME]) or "_"
    return _WINDOWS_DEVICE.sub(r"\1_", allowed)


def _caseless(name: str) -> str:
    """As macOS and Windows compare names."""
    return unicodedata.normalize("NFD", name.upper().casefold())
