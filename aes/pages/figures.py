"""Matplotlib drawings, for a page and as files. Labels stay text, so the browser's fonts show any script."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, ClassVar

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "aes",  # The same drawing gives the same bytes.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "text.parse_math": False,  # A label with two dollar signs is no formula.
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_CHINESE_FONTS = {
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Source Han Sans SC",
    "WenQuanYi Zen Hei",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
}


@dataclass
class Figure:
    """A drawing with its caption."""

    caption: str
    svg: str = ""
    """Put into the page as it is, so any text in it must already be escaped."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The same drawing as files for the page's folder, by name."""
    kind: ClassVar[str] = "figure"


@contextmanager
def drawing(
    caption: str, width: float = 7, height: float = 3.5, name: str = ""
) -> Iterator[tuple[Figure, Any]]:
    """A figure, and the matplotlib canvas that fills it when the block ends. Sizes are in inches.

    With a `name` it is also NAME.svg and NAME.pdf. There is no PDF if no font here has all its characters.

    >>> with drawing("A line", name="line") as (figure, canvas):
    ...     _ = canvas.subplots().plot([1, 2])
    >>> figure.svg[:4], list(figure.files)
    ('<svg', ['line.svg', 'line.pdf'])
    """
    import matplotlib.figure
    import matplotlib.font_manager
    import matplotlib.style

    installed = sorted(_CHINESE_FONTS.intersection(matplotlib.font_manager.get_font_names()), reverse=True)
    fonts = {"font.family": ["DejaVu Sans", *installed[:1], "sans-serif"]}
    with matplotlib.style.context(["default", _STYLE, fonts]), warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        figure, canvas = Figure(caption), matplotlib.figure.Figure((width, height), layout="constrained")
        yield figure, canvas
        svg = _saved(canvas, "svg", "Creator", "Date", "Format", "Type")
        if name:
            figure.files[f"{name}.svg"] = svg
            if not any("missing from font" in str(warning.message) for warning in warned):
                canvas.set_layout_engine(None)  # It is laid out already, which takes most of the time.
                figure.files[f"{name}.pdf"] = _saved(canvas, "pdf", "Creator", "CreationDate")
    figure.svg = svg[svg.index(b"<svg") :].decode()


def _saved(canvas: Any, file_format: str, *omitted_metadata: str) -> bytes:
    content = io.BytesIO()
    canvas.savefig(content, format=file_format, metadata=dict.fromkeys(omitted_metadata))
    return content.getvalue()
