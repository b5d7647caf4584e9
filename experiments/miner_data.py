"""The labelled corpora that miners learn from, prepared once. None is part of this project.

Under `--corpora DIR`:

- `en/arguments.jsonl` and `zh/arguments.jsonl`: PERSUADE, ELLIPSE and Chinese essays, model-labelled in our
  scheme, as argument files with a `split` and a `prompt`.
- `en/persuade-spans.jsonl.gz` and `zh/roles.jsonl`: the discourse elements and sentence roles that people
  labelled, with the keys id, split, prompt, text and spans (start, end, type). See corpora.py for sources.
- `aaec/`: `brat-project-final.zip` and `train-test-split.csv` of the Argument Annotated Essays 2.0 (Stab and
  Gurevych 2017, UKP Lab). For measuring only.
"""

import csv
import gzip
import json
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import aes
from aes import Argument, Essay
from aes.mining.labelled import Labelled, labelled

ADDED_LABELS = Path(__file__).parent / "labels"
COARSE_FILES = {"en": "en/persuade-spans.jsonl.gz", "zh": "zh/roles.jsonl"}


@dataclass(frozen=True)
class Entry:
    id: str
    split: str
    prompt: str
    essay: Labelled


def in_scheme(corpora: Path, language: str) -> list[Entry]:
    return _entries(corpora / language / "arguments.jsonl", language, {})


def coarse(corpora: Path, language: str) -> list[Entry]:
    return _entries(corpora / COARSE_FILES[language], language, {"components": "spans"})


def added(entries: list[Entry], language: str) -> list[Entry]:
    """Those of the coarsely labelled essays that a model also labelled in our scheme, for this project."""
    with gzip.open(ADDED_LABELS / f"{language}.jsonl.gz", "rt", encoding="utf-8") as lines:
        arguments = {record["id"]: Argument.from_json(record) for record in map(json.loads, lines)}
    return relabelled(entries, arguments)


def written(language: str) -> list[Entry]:
    """Essays that a model wrote and labelled for this project."""
    return _entries(ADDED_LABELS / f"{language}-written.jsonl.gz", language, {})


def relabelled(entries: list[Entry], arguments: dict[str, Argument]) -> list[Entry]:
    return [
        replace(e, essay=replace(e.essay, argument=arguments[e.id])) for e in entries if e.id in arguments
    ]


def aaec(corpora: Path) -> list[Entry]:
    with (corpora / "aaec/train-test-split.csv").open(encoding="utf-8") as file:
        splits = {row["ID"]: row["SET"].lower() for row in csv.DictReader(file, delimiter=";")}
    with TemporaryDirectory() as folder, zipfile.ZipFile(corpora / "aaec/brat-project-final.zip") as archive:
        archive.extractall(folder)
        essays = list(aes.read_essays(Path(folder) / "brat-project-final"))
    return [
        Entry(essay.id, splits[Path(essay.id).stem], "", prepared)
        for essay, prepared in zip(essays, labelled(essays), strict=True)
    ]


def _entries(path: Path, language: str, keys: dict[str, str]) -> list[Entry]:
    def entry(record: dict[str, Any]) -> Entry:
        argument = Argument.from_json(record | {ours: record[theirs] for ours, theirs in keys.items()})
        (essay,) = labelled([Essay(record["id"], record["text"], language, argument=argument)])
        return Entry(record["id"], record["split"], record.get("prompt", ""), essay)

    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [entry(json.loads(line)) for line in lines]
