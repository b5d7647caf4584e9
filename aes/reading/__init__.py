"""Reading users' files. docs/formats.md describes what is accepted."""

from aes.reading.essays import Essays
from aes.reading.opening import read_essays
from aes.reading.sheets import Sheet

__all__ = ["Essays", "Sheet", "read_essays"]
