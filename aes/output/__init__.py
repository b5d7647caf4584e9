"""Writing results: whole or not at all, never over an input, and with users' text kept as text."""

from aes.output.arguments import argument_record, write_brat
from aes.output.replacement import check_folder, protect, replacing, replacing_folder
from aes.output.tables import write_table

__all__ = [
    "argument_record",
    "check_folder",
    "protect",
    "replacing",
    "replacing_folder",
    "write_brat",
    "write_table",
]
