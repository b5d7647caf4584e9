"""A page of named sections, and the template environment that every page of the product shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from aes import __version__
from aes.core.display import width
from aes.files.replacement import StrPath
from aes.languages.wording import DEFAULT_LANGUAGE, say
from aes.pages.figures import Figure
from aes.pages.lists import Terms, Verdicts
from aes.pages.passages import Folded, Subheading
from aes.pages.tables import Table
from aes.pages.writing import INDEX, writing_pages

Block = str | Table | Figure | Terms | Verdicts | Subheading | Folded


def environment(*packages: str) -> Environment:
    """Templates from the `templates` folder of each package, and `base.html`. Values are always escaped."""
    loaders = [PackageLoader(package) for package in (*packages, "aes.pages")]
    templates = Environment(
        loader=ChoiceLoader(loaders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"version": __version__, "say_in": say, "text_width": width}
    return templates


@dataclass(frozen=True)
class Section:
    """A heading, with paragraphs, tables and figures below it."""

    title: str
    blocks: Sequence[Block]
    """A string is a paragraph of plain text."""


@dataclass(frozen=True)
class Page:
    """The result of a study, as one HTML file that needs no network."""

    title: str
    sections: Sequence[Section]
    lead: str = ""
    """The finding, in a sentence or two."""
    language: str = DEFAULT_LANGUAGE
    kind: str = "page"
    """What it is, such as "rules". Its folder replaces only a folder of the same kind."""
    attachments: Mapping[str, str | pd.DataFrame] = field(default_factory=dict)
    """More files for its folder, by name."""
    source: str = ""
    """A line under the title that names the input."""
    verdicts: Verdicts | None = None
    """What the lead rests on. They follow it at once."""

    def html(self) -> str:
        """The page, with its styles and figures inside it."""
        return environment().get_template("page.html").render(vars(self))

    def write(self, folder: StrPath) -> Path:
        """Write the page, its tables, figures and attachments, or nothing. Returns the page's path."""
        blocks = [block for section in self.sections for block in section.blocks]
        tables = {f"{block.name}.csv": block.rows() for block in blocks if isinstance(block, Table)}
        figures = [file for block in blocks if isinstance(block, Figure) for file in block.files.items()]
        with writing_pages(folder, self.kind) as draft:
            for files in (tables, dict(figures), self.attachments):
                for name in files:
                    draft.write(name, files[name])
            draft.write(INDEX, self.html())
        return Path(folder, INDEX)
