"""Limits on what is read, far above real essays. Past one, only that essay is refused."""

from aes.core.errors import AesError

MEGABYTE = 1_000_000
LONGEST_ESSAY = 100_000
"""In characters: about 17,000 English words."""
LARGEST_TEXT_FILE = 1 * MEGABYTE
LARGEST_DOCUMENT = 50 * MEGABYTE
"""A .docx or PDF with its pictures."""
LARGEST_WORD_TEXT = 10 * MEGABYTE
"""What the text of a .docx unpacks to, with its markup. No other part is unpacked."""
LARGEST_PACKED_TABLE = 2000 * MEGABYTE
"""What a workbook, or a table in a ZIP, unpacks to."""
MOST_PAGES = 100


def check_length(characters: int) -> None:
    if characters > LONGEST_ESSAY:
        raise AesError(
            f"It is over the limit of {LONGEST_ESSAY:,} characters. If it is several essays, separate them."
        )


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise AesError(
            f"It comes to {size / MEGABYTE:,.1f} MB, over the limit of {limit // MEGABYTE:,} MB. "
            "Split it, or save a copy with only the essay's text."
        )
