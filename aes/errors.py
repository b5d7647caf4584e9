"""Errors that are the user's to mend. Each message names the cause, the fix and the valid choices."""

from collections.abc import Iterable


class AesError(Exception):
    """A wrong call or unusable input. The command line prints the message and exits with status 2."""


def unknown_choice(what: str, value: object, choices: Iterable[object]) -> AesError:
    return AesError(f"There is no {what} {value!r}. Choose from: {', '.join(map(str, choices))}.")
