"""A comparison as a page."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from aes.comparison.drawings import draw_difference, draw_essays, draw_mean
from aes.comparison.result import SIGNIFICANCE, Comparison
from aes.core.display import shorten
from aes.languages import get_language
from aes.languages.wording import say, wording
from aes.pages import Block, Page, Section, Table, Terms, drawing, p_statement

_WIDEST_NAME = 41
_MOST_REASONS = 10


def write_comparison(found: Comparison, folder: str | os.PathLike[str], language: str | None = None) -> Page:
    """Write a comparison of two groups as a page, with its tables beside it.

    Parameters
    ----------
    found : Comparison
        What `compare` returned.
    folder : str or path
        It is written whole or not at all, and replaces only an unedited comparison.
    language : "en" or "zh", optional
        By default that of most of the essays.

    Returns
    -------
    Page
        Its `lead` gives the finding in a few sentences.

    Examples
    --------
    >>> import aes
    >>> found = aes.compare(aes.read_essays("examples/class.csv"), permutations=99)
    >>> aes.write_comparison(found, "comparison", "zh").language
    'zh'
    """
    page = _PageMaker(found, get_language(language or found.language).code).page()
    page.write(folder)
    return page


class _PageMaker:
    def __init__(self, found: Comparison, language: str) -> None:
        self.found, self.language = found, language
        self.labels = {label: wording(language, "scheme").get(label, label) for label in found.types.index}
        self.names = list(map(self.say, found.names)) if found.by_thirds else _short(found.names)
        self.members = [found.essays[found.essays["group"] == name] for name in found.names]

    def say(self, key: str, **values: object) -> str:
        return say(self.language, f"comparison.{key}", **values)

    def page(self) -> Page:
        found = self.found
        parts = {
            "groups": self._groups(),
            "networks": self._networks(),
            "where": self._where(),
            "test": self._test(),
            "types": self._types(),
        }
        counts = {"compared": len(found.essays), "left_out": len(found.left_out)}
        return Page(
            self.say("title", first=self.names[0], second=self.names[1]),
            [Section(self.say(f"sections.{name}"), list(blocks)) for name, blocks in parts.items()],
            self.say("space").join(self._finding()),
            self.language,
            kind="comparison",
            source=self.say("source", source=found.source, **counts),
        )

    def _finding(self) -> Iterator[str]:
        found, differ = self.found, self.found.p <= SIGNIFICANCE
        yield self.say("differ" if differ else "alike", p=p_statement(found.p), essays=len(found.essays))
        sure = found.edges["difference"][found.edges["p"] <= SIGNIFICANCE]
        for group, name, pairs in zip(found.names, self.names, (sure, -sure), strict=True):
            if differ and (types := [self.labels[label] for label in found.typical_of(group)]):
                yield self.say("typical", name=name, types=self.say("comma").join(types))
            elif differ and (pairs > 0).any():
                one, other = (self.labels[label] for label in pairs.sort_values().index[-1])
                yield self.say("typical_pair", name=name, one=one, other=other)
        sizes = {"first_size": len(self.members[0]), "second_size": len(self.members[1])}
        first, second = found.marks or self.names
        key = "who_by_thirds" if found.by_thirds else "who_by_values"
        yield self.say(key, column=found.column, first=first, second=second, **sizes)
        if len(found.left_out):
            yield self.say(
                "others", count=len(found.left_out), essays=len(found.left_out) + len(found.essays)
            )

    def _table(self, name: str, frame: pd.DataFrame, **options: Any) -> Table:
        headings = wording(self.language, "comparison")["headings"]
        headings = headings | {"first": self.names[0], "second": self.names[1]}
        return Table(name, frame, self.say(f"tables.{name}"), headings, **options)

    def _groups(self) -> Iterator[Block]:
        found = self.found
        sizes = pd.DataFrame(
            {
                "group": name,
                "essays": len(own),
                "words": own["words"].mean(),
                "components": own["components"].mean(),
            }
            for name, own in zip(self.names, self.members, strict=True)
        )
        if found.by_thirds:
            sizes.insert(1, "marks", found.marks)
            yield self.say("thirds")
        yield self._table("groups", sizes, formats={"words": "{:.0f}".format, "components": "{:.1f}".format})
        for reason, count in Counter(found.left_out["reason"]).most_common(_MOST_REASONS):
            yield self.say("left_out.count", count=count, reason=reason)
        yield self._table("left_out", found.left_out, most_rows=0)
        mined = found.essays["mined"].sum()
        yield self.say("mined" if mined else "given", essays=len(found.essays), mined=mined)

    def _networks(self) -> Iterator[Block]:
        yield self.say("method", window=self.found.window)
        legend = [*(self.say("stronger_in", name=name) for name in self.names), self.say("within_chance")]
        with drawing(self.say("figures.difference"), 4.8, 4.2, "difference") as (figure, canvas):
            draw_difference(canvas, self.found, self.labels, legend)
        yield figure
        for group, (file, name) in enumerate(zip(("first_group", "second_group"), self.names, strict=True)):
            with drawing(self.say("figures.mean", name=name), 4.8, 3.7, file) as (figure, canvas):
                draw_mean(canvas, self.found, group, self.labels, name)
            yield figure

    def _where(self) -> Iterator[Block]:
        for name, frame in ("types", self.found.types.rename_axis("type")), ("edges", self.found.edges):
            ranked = frame.rename(index=self.labels).sort_values("difference", key=abs, ascending=False)
            sure = ranked["p"] <= SIGNIFICANCE
            stronger = [self.names[difference < 0] for difference in ranked["difference"]]
            ranked["stronger"] = pd.Series(stronger, ranked.index).where(sure, self.say("within_chance"))
            yield self._table(
                name,
                ranked.reset_index(),
                most_rows=15,
                shown=[*ranked.index.names, "stronger", "difference", "first", "second", "p"],
                formats={"difference": "{:+z.3f}".format},
                alerts=list(sure),
            )

    def _test(self) -> Iterator[Block]:
        found = self.found
        yield self.say("rotation", permutations=found.permutations)
        axes = [self.say(axis, share=share) for axis, share in zip("xy", found.variance, strict=True)]
        with drawing(self.say("figures.essays"), 4.8, 3.9, "essays") as (figure, canvas):
            draw_essays(canvas, found, axes, self.names)
        yield figure
        figures = {name: [getattr(found, name)] for name in ("p", "auc", "gap", "chance_gap", "permutations")}
        yield self._table("test", pd.DataFrame(figures))
        yield Terms(dict(wording(self.language, "comparison")["terms"].values()))
        yield self._table("essays", found.essays[["id", "group", "x", "y"]], most_rows=0)

    def _types(self) -> Iterator[Block]:
        known = wording(self.language, "comparison")["types"]
        yield Terms({name: known.get(label, self.say("own_type")) for label, name in self.labels.items()})


def _short(names: Sequence[str]) -> list[str]:
    """A group may be a whole prompt."""
    short = [shorten(name, _WIDEST_NAME) for name in names]
    return short if short[0] != short[1] else list(names)
