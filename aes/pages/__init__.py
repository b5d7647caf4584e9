"""Self-contained HTML pages: named sections of paragraphs, tables and figures, each table also a CSV."""

from aes.pages.figures import Figure, drawing
from aes.pages.lists import Terms, Verdict, Verdicts
from aes.pages.page import Block, Page, Section, environment
from aes.pages.passages import Folded, Subheading
from aes.pages.sources import input_name
from aes.pages.tables import Table, markdown, p_statement
from aes.pages.writing import PageFolder, writing_pages

__all__ = [
    "Block",
    "Figure",
    "Folded",
    "Page",
    "PageFolder",
    "Section",
    "Subheading",
    "Table",
    "Terms",
    "Verdict",
    "Verdicts",
    "drawing",
    "environment",
    "input_name",
    "markdown",
    "p_statement",
    "writing_pages",
]
