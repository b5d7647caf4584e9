"""Text as it is shown: how wide it is, and what of it a terminal may be given."""

import re

from wcwidth import wcwidth

_CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
"""All but tab and line feed; also what reverses the text's direction, and what cannot be encoded."""


def width(text: str) -> int:
    """In columns: one for a Latin letter, two for a Chinese character, none for a combining accent.

    >>> width("essay"), width("作文")
    (5, 4)
    """
    return len(text) if text.isascii() else sum(map(_columns, text))


def shorten(text: str, room: int) -> str:
    """The text on one line, cut with an ellipsis if it is wider than `room` columns.

    >>> shorten("a long  essay", 8), shorten("一篇很长的作文", 8)
    ('a long…', '一篇很…')
    """
    line = " ".join(text.split())
    if width(line) <= room:
        return line
    kept = line[: max(room - 1, 0)]
    excess = width(kept) - (room - 1)
    while kept and excess > 0:
        kept, excess = kept[:-1], excess - _columns(kept[-1])
    return f"{kept.rstrip()}…"


def printable(text: str) -> str:
    r"""The text with its control codes spelled out, so that an id cannot give the terminal orders.

    >>> print(printable("\x1b[2JAnn"))
    \x1b[2JAnn
    """
    return _CONTROL_CODE.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def _columns(character: str) -> int:
    return max(wcwidth(character), 0)
