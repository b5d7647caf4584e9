"""A page of named sections, and the template environment that every page of the product shares."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from aes import __version__
from aes.pages.figures import Figure
from aes.pages.tables import Table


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
    templates.globals["version"] = __version__
    return templates


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[str | Table | Figure]
    """A string is a paragraph of plain text."""


@dataclass(frozen=True)
class Page:
    title: str
    sections: Sequence[Section]
    lead: str = ""
    """The finding, in a sentence or two."""
    language: str = "en"

    def html(self) -> str:
        return environment().get_template("page.html").render(vars(self))

    def write(self, folder: Path) -> Path:
        """Write index.html and a CSV for each table. For all or nothing, take a `replacing_folder`."""
        from aes.files.table_writing import write_table

        folder.mkdir(parents=True, exist_ok=True)
        for section in self.sections:
            for block in section.blocks:
                if isinstance(block, Table):
                    write_table(block.rows(), folder / f"{block.name}.csv")
        index = folder / "index.html"
        index.write_text(self.html(), encoding="utf-8")
        return index
