"""Limits on what is read, far above real essays. Past one, only that essay or file is refused."""

from aes.core.errors import AesError
from aes.languages.wording import Message

MEGABYTE = 1_000_000
LONGEST_ESSAY = 100_000
"""In characters: about 17,000 English words."""
LARGEST_TEXT_FILE = 1 * MEGABYTE
LARGEST_DOCUMENT = 50 * MEGABYTE
"""With its pictures."""
LARGEST_MARKUP = 10 * MEGABYTE
"""What the text or the styles of a .docx or .odt unpack to. Its pictures are never unpacked."""
LARGEST_PACKED_TABLE = 2000 * MEGABYTE
"""What a workbook unpacks to."""
LARGEST_ZIP = 2000 * MEGABYTE
"""What a ZIP unpacks to, with the ZIPs inside it."""
MOST_FILES_IN_A_ZIP = 200_000
DEEPEST_ZIP = 3
"""A student's own ZIP, in the one that a platform makes for each student, in the download."""
DEEPEST_FOLDER = 50
MOST_PAGES = 100


def check_length(characters: int) -> None:
    if characters > LONGEST_ESSAY:
        raise AesError(Message("documents.too_long", limit=LONGEST_ESSAY))


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise AesError(Message("documents.too_large", size=size / MEGABYTE, limit=limit // MEGABYTE))
