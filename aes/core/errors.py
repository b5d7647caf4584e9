"""Errors that are the user's to mend. Each message names the cause, the fix and the valid choices."""


class AesError(Exception):
    """A wrong call or unusable input. The command line prints the message and exits with status 2.

    Examples
    --------
    >>> import aes
    >>> try:
    ...     aes.Scale.from_text("six")
    ... except aes.AesError as error:
    ...     print(str(error)[:27])
    Cannot read the scale 'six'
    """
