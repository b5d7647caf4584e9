"""Minimal pairs: versions of real essays that differ from them in one way. See labels/README.md."""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import corpora
import pandas as pd

import aes
from aes import Essay

LABELS = Path(__file__).parent / "labels"
NO_BREAKS = "no_breaks"
"""The one kind that needs no writer: the essay without its paragraph breaks."""
RAMBLING = "rambling"

Edit = tuple[int, int, str]
"""A span of the original, and the words that take its place."""


@dataclass(frozen=True)
class Pair:
    kind: str
    writer: str
    original: Essay
    edits: tuple[Edit, ...]
    """In the order of the text."""

    @property
    def version(self) -> Essay:
        pieces, position = [], 0
        for start, end, words in self.edits:
            pieces += [self.original.text[position:start], words]
            position = end
        text = "".join(pieces) + self.original.text[position:]
        return replace(self.original, id=f"{self.original.id}-{self.kind}", text=text)

    def inserted(self) -> Iterator[tuple[int, int]]:
        """The spans of the version that the writer put in."""
        shift = 0
        for start, end, words in self.edits:
            yield start + shift, start + shift + len(words)
            shift += len(words) - (end - start)


def read_pairs(folder: Path, language: str, split: str) -> list[Pair]:
    """`split` is "train", or "test" for the pairs by a writer whose work nothing is trained on."""
    sources = [corpora.chinese] if language == "zh" else [corpora.persuade, corpora.ellipse]
    essays = {essay.id: essay for source in sources for essay in source(folder, "train")}
    pairs = [
        Pair(line["kind"], line["writer"], essays[line["id"]], tuple(map(tuple, line["edits"])))
        for line in read_lines(f"pairs-{language}.jsonl.gz")
        if line["split"] == split
    ]
    return pairs + [_without_breaks(pair) for pair in pairs if pair.kind == "tight"]


def read_styles(language: str) -> list[Pair]:
    """Model-written essays for training, each as a version of the rambling one on its topic."""
    lines = read_lines(f"styles-{language}.jsonl.gz")
    rambling = {
        line["id"]: Essay(line["id"], line["text"], language) for line in lines if line["kind"] == RAMBLING
    }
    return [
        Pair(line["kind"], line["writer"], original, ((0, len(original.text), line["text"]),))
        for line in lines
        if line["kind"] != RAMBLING and (original := rambling.get(line["id"]))
    ]


def read_lines(name: str) -> list[dict]:
    with gzip.open(LABELS / name, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _without_breaks(pair: Pair) -> Pair:
    space = "" if pair.original.language == "zh" else " "
    gaps = re.finditer(r"\s{2,}|\n", pair.original.text)
    return replace(pair, kind=NO_BREAKS, edits=tuple((*gap.span(), space) for gap in gaps))


def pair_tables(pairs: Sequence[Pair], **options: Any) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """For each kind: the feature tables of the originals and of their versions, where both can be scored."""
    before, after = (
        aes.feature_table(essays, **options)
        for essays in ([p.original for p in pairs], [p.version for p in pairs])
    )
    kinds = pd.Series([pair.kind for pair in pairs])[(before["status"] == "ok") & (after["status"] == "ok")]
    for kind, rows in kinds.groupby(kinds).groups.items():
        yield str(kind), before.loc[rows], after.loc[rows]
