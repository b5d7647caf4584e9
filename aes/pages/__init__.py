"""Self-contained HTML pages: named sections of paragraphs, tables and figures, each table also a CSV."""

from aes.pages.figures import Figure, drawing
from aes.pages.page import Page, Section, environment
from aes.pages.tables import Table, markdown
from aes.pages.writing import PageFolder, writing_pages

__all__ = [
    "Figure",
    "Page",
    "PageFolder",
    "Section",
    "Table",
    "drawing",
    "environment",
    "markdown",
    "writing_pages",
]
