"""Errors that are the user's to mend. Each message names the cause, the fix and the valid choices."""

from collections.abc import Collection, Iterable
from itertools import islice


class AesError(Exception):
    """A wrong call or unusable input. The command line prints the message and exits with status 2."""


def unknown_choice(what: str, value: object, choices: Iterable[object]) -> AesError:
    return AesError(f"There is no {what} {value!r}. Choose from: {', '.join(map(str, choices))}.")


def some_of(names: Collection[str], most: int = 20) -> str:
    """
    >>> some_of(["a", "b", "c", "d"], 2)
    'a, b and 2 more'
    """
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(islice(names, most)) + more
