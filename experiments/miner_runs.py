"""One training run of a miner: which essays it learns from, and what is measured afterwards."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import permutations
from pathlib import Path
from typing import Any

from miner_data import Entry

from aes.mining.decoding.tagged import TaggedEssay, units_of
from aes.mining.evaluation import compare
from aes.mining.labelled import Labelled
from aes.mining.metrics import Tally, pair_items
from aes.mining.training.choices import choose_architecture
from aes.mining.training.trainer import Corpus, Trained, fit

Corpora = Mapping[str, list[Entry]]
"""By name: `en`, `zh`, `en-coarse`, `zh-coarse`, `en-added`, `zh-added`, `aaec`."""


def fold(entry: Entry, folds: int) -> int:
    return zlib.crc32(entry.id.encode()) % folds


def for_validation(entry: Entry) -> bool:
    """`dev` and a seventh of `train`: the 42 `dev` essays alone are too few to choose by."""
    return entry.split == "dev" or (entry.split == "train" and fold(entry, 7) == 0)


@dataclass(frozen=True)
class Run:
    corpus: str
    options: dict[str, Any] = field(default_factory=dict)
    auxiliary: tuple[str, ...] = ()
    """Names of corpora."""
    added: int = 0
    """How many of the essays labelled in experiments/labels are learned from too, at most."""
    judged: Callable[[Entry], bool] = for_validation
    """Which essays are held out and measured. `test` essays are never trained on."""
    topics: tuple[str, ...] = ()
    """Prompts of which no essay is learned from."""
    kept: bool = False
    """Whether the miner is saved."""
    keeps_arguments: bool = False
    """Whether the arguments that it finds in the judged essays are saved."""


def execute(name: str, run: Run, corpora: Corpora, folder: Path) -> Trained:
    """Train, and write the figures to `folder/name.json`."""
    coarse = corpora.get(f"{run.corpus}-coarse", [])
    entries = corpora[run.corpus] + corpora.get(f"{run.corpus}-added", [])[: run.added]
    # Added essays are not judged, so that runs with and without them compare.
    judged = list(filter(run.judged, entries if run.keeps_arguments else entries[: len(corpora[run.corpus])]))
    known = {entry.id for entry in entries}

    # Rates are set without labels, on essays that are neither trained on nor in `test`.
    spare = [e for e in coarse if e.split == "train" and e.id not in known and fold(e, 40) == 1]
    unseen = [entry for entry in entries if entry.split == "dev"] + spare
    barred = {entry.id for entry in judged + unseen}

    def usable(source: list[Entry]) -> list[Labelled]:
        return [
            e.essay
            for e in source
            if e.split == "train" and e.id not in barred and e.prompt not in run.topics
        ]

    auxiliary = [essay for source in run.auxiliary for essay in usable(corpora[source])]
    held_out = [entry.essay for entry in unseen[: None if run.kept else 60]]
    # The added labels have fewer rare relations than the reference ones.
    corpus = Corpus(usable(entries), auxiliary, held_out, typical=usable(corpora[run.corpus]))
    architecture, settings = choose_architecture(corpus.main, None, run.options)
    checkpoint = folder / f"{name}.checkpoint"
    trained = fit(corpus, architecture, settings, checkpoint)

    if run.kept:
        (folder / name).mkdir(exist_ok=True)
        trained.save(folder / name)
    readings = [(entry.essay, trained.read(entry.essay)) for entry in judged]
    figures = {"trained_on": len(corpus.main), "judged_on": len(judged), **_figures(readings)}
    if run.corpus == "aaec":
        figures["support_macro"] = support_macro(readings)
    if run.keeps_arguments:
        mined = {
            entry.id: reading.argument().to_json()
            for entry, (_, reading) in zip(judged, readings, strict=True)
        }
        _write(folder / f"{name}.mined", mined)
    _write(folder / f"{name}.json", figures)
    checkpoint.unlink(missing_ok=True)
    return trained


def support_macro(readings: list[tuple[Labelled, TaggedEssay]]) -> float:
    """Nguyen and Litman's task: does one true component support another of its paragraph, or not?

    The miner is given the spans alone: their true types would give much of the answer away.
    """
    essays = []
    for essay, reading in readings:
        truth, inputs = essay.argument, reading.inputs
        places = [inputs.paragraphs[units_of((c.start, c.end), inputs.spans)[0]] for c in truth.components]
        pairs = [(a, b) for a, b in permutations(range(len(places)), 2) if places[a] == places[b]]
        typed = reading.classify([(c.start, c.end) for c in truth.components])
        sides = truth, replace(truth, relations=reading.link(typed))
        known, found = (
            {(a, b, name == "supports") for a, b, name in pair_items(side, pairs)} for side in sides
        )
        essays.append((known, found))
    return round(Tally.of(essays).macro()["f1"], 1)


def _figures(readings: list[tuple[Labelled, TaggedEssay]]) -> dict[str, float]:
    summary = compare(readings).summary
    return dict(zip(summary["measure"], summary["f1"].round(1), strict=True))


def _write(path: Path, record: dict[str, Any]) -> None:
    path.write_text(json.dumps(record), "utf-8")
