"""All that a command says to a person goes through `tell`: in their language, and with no control code."""

import locale
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def tell(*lines: object) -> None:
    """Print each line on standard error. A `Message`, or an error with one, is in the terminal's language."""
    # The languages load their tables' libraries, which `aes --help` must not wait for.
    from aes.core.display import printable

    for line in lines:
        print(printable(str(_in_terminal_language(line))), file=sys.stderr)


def terminal_language() -> str:
    """The code of the locale's language if aes speaks it, and otherwise that of English."""
    from aes.languages import LANGUAGES
    from aes.languages.wording import DEFAULT_LANGUAGE

    code = re.split(r"[^a-z]", _locale_name().lower())[0]
    return code if code in LANGUAGES else DEFAULT_LANGUAGE


@contextmanager
def telling_the_log() -> Iterator[None]:
    """Within the block, what aes logs is told to the person."""
    logger, handler = logging.getLogger("aes"), _TellingHandler(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


class _TellingHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.args and isinstance(record.args, tuple):
            tell(str(record.msg) % tuple(map(_in_terminal_language, record.args)))
        else:
            tell(record.getMessage() if record.args else record.msg)


def _in_terminal_language(value: object) -> object:
    from aes.languages.wording import translated

    return translated(value, terminal_language()) if isinstance(value, str | BaseException) else value


def _locale_name() -> str:
    """From the variables that gettext reads, in its order. Windows sets none, and has a display language."""
    for variable in "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG":
        if name := os.environ.get(variable):
            return name
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""
