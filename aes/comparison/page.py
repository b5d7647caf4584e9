"""A comparison as a page."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from aes.comparison.drawings import draw_difference, draw_essays, draw_means
from aes.comparison.groups import HIGH, LOW
from aes.comparison.result import SIGNIFICANCE, Comparison
from aes.core.display import shorten
from aes.languages import get_language
from aes.languages.wording import wording
from aes.pages import Figure, Page, Section, Table, drawing

_WIDEST_NAME = 41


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
    page = _page(found, get_language(language or found.language).code)
    page.write(folder)
    return page


def _page(found: Comparison, code: str) -> Page:
    words = wording(code, "comparison")
    labels = {label: wording(code, "scheme").get(label, label) for label in found.types.index}
    names = [words[HIGH], words[LOW]] if found.names == (HIGH, LOW) else _short(found.names)
    headings = words["headings"] | {"first": names[0], "second": names[1]}

    def table(name: str, frame: pd.DataFrame, most_rows: int = 20) -> Table:
        caption = words[f"{name}_table"].format(len(frame))
        if "p" in frame:  # Three decimals would show the smallest as 0.
            frame = frame.assign(p=frame["p"].map("{:.3g}".format))
        return Table(name, frame, caption, headings, most_rows)

    def ranked(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.rename(index=labels).sort_values("difference", key=abs, ascending=False).reset_index()

    with drawing(words["difference_figure"], 6.5, 5) as (difference, canvas):
        draw_difference(canvas, found, labels, names)
    with drawing(words["means_figure"], 10, 3.9) as (means, canvas):
        draw_means(canvas, found, labels, names)
    with drawing(words["essays_figure"], 6.5, 4.2) as (points, canvas):
        draw_essays(canvas, found, list(map(str.format, (words["x"], words["y"]), found.variance)), names)

    essays = found.essays
    mined = essays["mined"].sum()
    source = words["mined" if mined else "given"].format(essays=len(essays), mined=mined)
    test = {name: [getattr(found, name)] for name in ("gap", "chance_gap", "p", "auc", "permutations")}
    sizes = essays.groupby("group")["components"].agg(essays="size", components="mean").loc[list(found.names)]
    sections: dict[str, list[str | Table | Figure]] = {
        "networks": [words["method"].format(window=found.window), source, difference, means],
        "test": [
            words["rotation"].format(permutations=found.permutations),
            points,
            table("test", pd.DataFrame(test)),
            table("groups", sizes.assign(group=names)[["group", *sizes]]),
        ],
        "where": [
            table("types", ranked(found.types.rename_axis("type"))),
            table("edges", ranked(found.edges)),
        ],
        "essays": [table("essays", essays[["id", "group", "x", "y"]], 0), table("left_out", found.left_out)],
    }
    return Page(
        words["title"].format(first=names[0], second=names[1]),
        [Section(words[name], blocks) for name, blocks in sections.items()],
        _finding(found, words, labels, names),
        code,
        kind="comparison",
    )


def _finding(
    found: Comparison, words: Mapping[str, Any], labels: Mapping[str, str], names: Sequence[str]
) -> str:
    sentences = [
        words["differ" if found.p <= SIGNIFICANCE else "alike"].format(p=f"{found.p:.3g}", auc=found.auc)
    ]
    for group, name in zip(found.names, names, strict=True):
        if found.p <= SIGNIFICANCE and (types := found.typical_of(group)):
            sentences.append(
                words["typical"].format(name=name, types=words["comma"].join(map(labels.get, types)))
            )
    return words["space"].join(sentences)


def _short(names: Sequence[str]) -> list[str]:
    """A group may be a whole prompt."""
    short = [shorten(name, _WIDEST_NAME) for name in names]
    return short if short[0] != short[1] else list(names)
