"""Set `aes train` beside a frozen base-size encoder with ridge regression: reports/peer.md."""

import os
import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import corpora
import numpy as np
import pandas as pd
from pairs import pair_tables, read_pairs
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import cross_val_predict

import aes
from aes.features.catalogue import GROUPS, with_deep
from aes.grading.deep_score import inputs_of
from aes.grading.marked import Marked
from aes.languages.preparation import prepare
from aes.mining.deep import DeepReader
from aes.pages import markdown
from aes.stats.folds import Rows, folds
from aes.stats.metrics import qwk

ROOT = Path(__file__).parents[1]
ESSAYS, FEW, DRAWS, TIMED = 250, (20, 50), 10, 6
KINDS = ("waffle", "evidence", "hollow", "tight")
PEER, PLAIN, DEEP = "the peer", "`aes train`", "`aes train --deep`"
TASKS: dict[str, tuple[Callable[[Path], list[aes.Essay]], str]] = {
    "ASAP 1": (lambda folder: corpora.asap(folder, 1), corpora.ASAP_SCALES[1]),
    "ASAP 2": (lambda folder: corpora.asap(folder, 2), corpora.ASAP_SCALES[2]),
    "ELLIPSE": (lambda folder: corpora.ellipse(folder, "test"), "1-5:0.5"),
    "Chinese": (lambda folder: corpora.chinese(folder, "test"), "1-3"),
}

INTRODUCTION = f"""# The peer: a frozen encoder with ridge regression

Made by `python experiments/peer.py --corpora DIR`. The peer is what a practitioner would try first: the mean
state of roberta-base or bert-base-chinese, and the logarithm of the length, in a ridge regression. It reads
the same layer and the same screened text as `--deep`. Length weighs as much as the whole vector, the penalty
is chosen by leaving one essay out, and its scores are stretched to the marks' spread.

Each task is a random sample of at most {ESSAYS} essays with people's marks. ELLIPSE and the Chinese essays
come from `test`, because shipped weights learned from `train`; so `aes train` knows those two kinds of essay,
and ASAP is the clean test. The settings of `--deep` were chosen on `train` essays and on other essays of
ASAP.

## Agreement (QWK)

From {FEW[0]} or {FEW[1]} marks: the mean of {DRAWS} draws, each judged on the rest of the sample. From all:
the mean of five folds. The last column is the paired difference, ± its standard error over the draws or
folds, which leaves out the chance in the sample itself.

"""
ON_PAIRS = f"""
## Minimal pairs

The mean change of the raw score, in standard deviations of the task's marks, over the graders from {FEW[1]}
marks and the model-written [`test` pairs](../experiments/labels/README.md) of the language. `waffle` and
`evidence` add 40% more words, of empty talk or of examples. `hollow` swaps evidence for empty talk, and
`tight` drops a quarter of the words and no point.

"""
ON_TIME = f"""
## Time

Processor seconds for each of {TIMED} essays of the sample, on one core, with an empty cache and after
loading.

"""


class Peer:
    """It has the methods of `aes.Grader` that are used here."""

    def __init__(self, scale: aes.Scale) -> None:
        self.scale = scale

    def fit(self, table: pd.DataFrame, marks: np.ndarray) -> "Peer":
        inputs = inputs_of(table)
        self.factor = 1 / inputs.std(axis=0)
        self.factor[:-1] /= np.sqrt(len(self.factor) - 1)
        self.ridge = RidgeCV([0.1, 0.3, 1, 3, 10]).fit(inputs * self.factor, marks)
        splits = folds(table, marks)
        held_out = cross_val_predict(Ridge(self.ridge.alpha_), inputs * self.factor, marks, cv=splits)
        self.mean, self.stretch = marks.mean(), marks.std() / held_out.std()
        return self

    def predict_raw(self, table: pd.DataFrame) -> np.ndarray:
        return self.mean + self.stretch * (self.ridge.predict(inputs_of(table) * self.factor) - self.mean)

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        levels = self.scale.levels
        return levels[np.abs(self.predict_raw(table)[:, None] - levels).argmin(axis=1)]


def sample_of(essays: list[aes.Essay]) -> list[aes.Essay]:
    random.Random(0).shuffle(essays)
    return essays[:ESSAYS]


def splits_of(sample: Marked) -> Iterator[tuple[str, Rows, Rows]]:
    """How many marks are learned from, in words, and the rows to learn from and to judge on."""
    for size in FEW:
        for draw in range(DRAWS):
            order = np.random.default_rng([size, draw]).permutation(len(sample.marks))
            yield str(size), order[:size], order[size:]
    for train, test in folds(sample.table, sample.marks):
        yield "all", train, test


def measure(sample: Marked, pairs: pd.DataFrame) -> pd.DataFrame:
    """A row for each fit: its QWK and, if it is from the larger few, its change on each kind of pair."""
    table, marks, scale = sample
    prior = aes.Model.builtin(table["language"].iloc[0]).grader
    scorers = {
        PEER: Peer(scale),
        PLAIN: aes.Grader(groups=GROUPS, prior=prior, scale=scale),
        DEEP: aes.Grader(groups=with_deep(None), prior=prior, scale=scale),
    }
    rows = []
    for number, (size, train, test) in enumerate(splits_of(sample)):
        for name, scorer in scorers.items():
            scorer.fit(table.iloc[train], marks[train])
            row = {"marks": size, "split": number, "scorer": name}
            row["qwk"] = qwk(marks[test], scorer.predict(table.iloc[test]))
            if size == str(FEW[1]):
                row |= changes(scorer, pairs, marks.std())
            rows.append(row)
    return pd.DataFrame(rows)


def pair_table(folder: Path, language: str) -> pd.DataFrame:
    """The feature table of the `test` pairs, indexed by kind and side."""
    pairs = [pair for pair in read_pairs(folder, language, "test") if pair.kind in KINDS]
    sides = {}
    for kind, before, after in pair_tables(pairs, groups=with_deep(None), progress=True):
        sides |= {(kind, "before"): before, (kind, "after"): after}
    return pd.concat(sides)


def changes(scorer: Peer | aes.Grader, pairs: pd.DataFrame, spread: float) -> dict[str, float]:
    raw = pd.Series(scorer.predict_raw(pairs.reset_index(drop=True)), pairs.index)
    means = raw.groupby(level=[0, 1]).mean()
    return {kind: (means[kind, "after"] - means[kind, "before"]) / spread for kind in KINDS}


def seconds_an_essay(essays: Sequence[aes.Essay]) -> dict[str, float]:
    """The first essay only loads what each scorer needs."""
    language = str(essays[0].language)
    readers: dict[str, Callable[[aes.Essay], object]] = {
        PEER: lambda essay: DeepReader.shared(language).vector(prepare(essay.text, language)),
        PLAIN: lambda essay: list(aes.analyse([essay], workers=1)),
        DEEP: lambda essay: list(aes.analyse([essay], groups=with_deep(None), workers=1)),
    }
    seconds = {}
    for name, read in readers.items():
        with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, AES_CACHE_DIR=empty):
            read(essays[0])
            start = time.process_time()
            for essay in essays[1 : TIMED + 1]:
                read(essay)
            seconds[name] = (time.process_time() - start) / TIMED
    return seconds


def agreement_table(fits: pd.DataFrame) -> pd.DataFrame:
    by_split = fits.pivot_table("qwk", ["task", "marks", "split"], "scorer", sort=False)
    gains = (by_split[DEEP] - by_split[PEER]).groupby(["task", "marks"], sort=False)
    means = by_split.groupby(["task", "marks"], sort=False).mean()[[PEER, PLAIN, DEEP]]
    means["`--deep` − the peer"] = gains.apply(lambda own: f"{own.mean():+.3f} ± {own.sem():.3f}")
    return means.reset_index()


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    os.environ.setdefault("AES_CACHE_DIR", str(ROOT / "runs" / "peer"))
    pairs = {language: pair_table(folder, language) for language in ("en", "zh")}
    measured, times = [], {}
    for task, (read, scale) in TASKS.items():
        essays = sample_of(read(folder))
        language = str(essays[0].language)
        sample = aes.marked_table(essays, scale=scale, groups=with_deep(None), progress=True)
        measured.append(measure(sample, pairs[language]).assign(task=task))
        if language not in times:
            times[language] = {"task": task, **seconds_an_essay(essays)}
    fits = pd.concat(measured)
    on_pairs = fits.groupby(["task", "scorer"], sort=False)[list(KINDS)].mean().map("{:+.2f}".format)
    parts = [
        *(INTRODUCTION, markdown(agreement_table(fits))),
        *(ON_PAIRS, markdown(on_pairs.reset_index())),
        *(ON_TIME, markdown(pd.DataFrame(times.values()))),
    ]
    (ROOT / "reports" / "peer.md").write_text("".join(parts), "utf-8")


if __name__ == "__main__":
    main()
