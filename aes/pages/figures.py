"""Matplotlib drawings as inline SVG. Labels stay text, so the browser's fonts show any script."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "aes",  # The same drawing gives the same bytes.
    "text.parse_math": False,  # A label with two dollar signs is no formula.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


@dataclass
class Figure:
    caption: str
    svg: str = ""
    """Put into the page as it is, so any text in it must already be escaped."""
    kind: ClassVar[str] = "figure"


@contextmanager
def drawing(caption: str, width: float = 7, height: float = 3.5) -> Iterator[tuple[Figure, Any]]:
    """A figure, and the matplotlib canvas that fills it when the block ends. Sizes are in inches.

    >>> with drawing("A line") as (figure, canvas):
    ...     _ = canvas.subplots().plot([1, 2])
    >>> figure.svg[:4]
    '<svg'
    """
    import matplotlib.figure
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure, canvas = Figure(caption), matplotlib.figure.Figure((width, height), layout="constrained")
        yield figure, canvas
        text = io.StringIO()
        canvas.savefig(text, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    figure.svg = text.getvalue()[text.getvalue().index("<svg") :]
