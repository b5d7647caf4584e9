"""What a model says of itself, kept in every language, so that a saved one does not depend on our wording."""

from collections.abc import Iterable, Mapping

from aes.languages import LANGUAGES
from aes.languages.wording import DEFAULT_LANGUAGE, Message, translated

SavedNote = str | Mapping[str, str]
"""Its text by language, or the one text of a note that has no translation."""


def pack_note(note: str) -> SavedNote:
    """A note as JSON holds it."""
    return {code: translated(note, code) for code in LANGUAGES} if isinstance(note, Message) else note


def unpack_note(saved: SavedNote) -> str:
    """The note again, ready to be translated.

    >>> translated(unpack_note(pack_note(Message("training.language.en"))), "zh")
    '英文'
    """
    if isinstance(saved, str):
        return saved
    texts = {code: saved.get(code, saved[DEFAULT_LANGUAGE]) for code in LANGUAGES}
    return Message("training.own_translation", **texts)


def joined(parts: Iterable[str], separator: str) -> str:
    """Several messages as one, which can still be translated."""
    listed = list(parts)
    return unpack_note(
        {code: separator.join(translated(part, code) for part in listed) for code in LANGUAGES}
    )
