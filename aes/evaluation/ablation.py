"""What each group of features adds: graders on different sets of groups, compared on the same essays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import norm

from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.evaluation.predictions import fit_and_predict, run_all
from aes.evaluation.prompts import Estimates, by_prompt, labelled
from aes.evaluation.sample import read_sample
from aes.evaluation.scales import ScaleChoice
from aes.evaluation.splits import Split, Splitter
from aes.features.catalogue import ARGUMENT_GROUPS, check_groups, names
from aes.features.content import ContentScores
from aes.grading.fitted import known_values
from aes.languages.wording import unknown_choice
from aes.mining.miner import MinerChoice
from aes.pages import Page
from aes.pipeline.options import RunOptions
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import qwk

_MARKS = {0.001: "***", 0.01: "**", 0.05: "*"}
_PAIRED: dict[str, Metric] = {
    "qwk": lambda people, own, _, counts: qwk(people, own, counts),
    "difference": lambda people, own, other, counts: qwk(people, own, counts) - qwk(people, other, counts),
}


class FeatureSet(NamedTuple):
    name: str
    groups: tuple[str, ...]
    against: str = ""
    """The set that it is compared with."""


@dataclass(frozen=True, eq=False)
class Ablation:
    method: str
    table: pd.DataFrame
    """A row for each feature set; docs/metrics.md defines the columns."""
    by_prompt: pd.DataFrame
    predictions: pd.DataFrame
    """`id`, `prompt`, `fold`, `people`, and each set's marks."""
    left_out: list[tuple[str, str]]
    notes: list[str]

    def page(self) -> Page:
        from aes.evaluation.ablation_page import ablation_page

        return ablation_page(self)


def ablate(
    essays: Iterable[Essay],
    *,
    folds: int | str | None = None,
    cross_prompt: bool = False,
    test: str | None = None,
    column: str = "score",
    scale: ScaleChoice = None,
    kind: str = "boosted",
    groups: Sequence[str] | None = None,
    sets: Sequence[FeatureSet] | None = None,
    miner: MinerChoice = None,
    **options: Unpack[RunOptions],
) -> Ablation:
    """Compare the `standard_sets` of the `groups`, or your own `sets`. The folds are as in `evaluate`.

    No grader builds on the built-in one, which would bring every group back in.
    """
    listed, splitter = list(essays), Splitter(folds, cross_prompt, test)
    splitter.check(listed)
    wanted = check_groups([group for one in sets for group in one.groups] if sets else groups)
    for one in sets or ():
        if one.against not in (known := ["", *(other.name for other in sets or ())]):
            raise unknown_choice("feature set", one.against, known[1:])
    sample = read_sample(listed, column, scale, miner, wanted, **options)
    method, splits = splitter.splits(sample)
    if not sets:
        varying = [group for group in wanted if _varies(group, sample.table)]
        if idle := [group for group in wanted if group not in varying]:
            sample.notes.append(f"The same for every essay, and so left out: {', '.join(idle)}.")
        sets = standard_sets(varying)

    if "content" in wanted:
        splits = run_all(_with_content_scores, splits, "Fitting content scores", options)
    distinct = list(dict.fromkeys(frozenset(one.groups) for one in sets))
    jobs = list(product(distinct, splits))
    fitted = run_all(
        lambda job: fit_and_predict(job[1], kind, list(job[0])), jobs, "Fitting graders", options
    )
    scores = {key: pd.concat(fitted[n * len(splits) :][: len(splits)]) for n, key in enumerate(distinct)}
    marks = pd.DataFrame({one.name: scores[frozenset(one.groups)]["grader"] for one in sets})
    essays_tested = labelled(scores[distinct[0]])[["id", "prompt", "fold", "people"]]
    table, prompts = compare(essays_tested, marks, {one.name: one.against for one in sets})
    table["groups"] = [" ".join(one.groups) for one in sets]
    method = f"{kind} graders that do not build on the built-in one, by {method}"
    return Ablation(method, table, prompts, essays_tested.join(marks), sample.left_out, sample.notes)


def standard_sets(groups: Sequence[str]) -> list[FeatureSet]:
    """Length alone, baseline, argumentation alone, all, all minus each group, and each group alone."""
    if len(groups) < 2:
        raise AesError("Ablation needs two feature groups or more that differ between the essays.")
    argumentation = tuple(group for group in groups if group in ARGUMENT_GROUPS)
    baseline = tuple(group for group in groups if group not in ARGUMENT_GROUPS)
    length = "length alone" if "length" in groups else ""
    sets = [
        FeatureSet("length alone", ("length",) if length else ()),
        FeatureSet("baseline", baseline, length),
        FeatureSet("argumentation alone", argumentation, length),
        FeatureSet("all", tuple(groups), "baseline" if baseline else ""),
        *(FeatureSet(f"all − {out}", tuple(g for g in groups if g != out), "all") for out in groups),
        *(FeatureSet(f"{group} alone", (group,), length) for group in groups if group != "length"),
    ]
    return [one for one in sets if one.groups]


def compare(
    essays: pd.DataFrame, marks: pd.DataFrame, against: dict[str, str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each column of `marks` against the one named for it; and each column's QWK on each prompt.

    `essays` has `prompt` and `people`, and the same index.
    """
    rows, prompts = [], []
    for name, other in against.items():
        pair = essays.assign(own=marks[name], other=marks[other or name])
        measured = by_prompt(pair, _paired)
        headline = next(iter(measured.values()))
        difference = headline["difference"]
        spread = np.ma.masked_invalid(difference.resampled).std() or np.inf
        p = 2 * norm.sf(abs(difference.value) / spread) if other else np.nan
        cells = headline["qwk"].cells("qwk") | {"against": other} | difference.cells("difference")
        rows.append({"features": name, **cells, "p": p})
        prompts.append(
            {"features": name} | {prompt: found["qwk"].value for prompt, found in measured.items()}
        )
    table = pd.DataFrame(rows)
    table.loc[table["p"].notna(), "p_holm"] = holm(table["p"].dropna().to_numpy())
    table["significance"] = [
        next((_MARKS[level] for level in _MARKS if p < level), "") for p in table["p_holm"]
    ]
    return table, pd.DataFrame(prompts)


def holm(p: NDArray[np.float64]) -> NDArray[np.float64]:
    """P values corrected for their number, by Holm's step-down method."""
    order = np.argsort(p)
    corrected = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return corrected[np.argsort(order)]


def _paired(essays: pd.DataFrame, seed: int) -> Estimates:
    return estimate(_PAIRED, essays["people"], essays["own"], essays["other"], seed=seed)


def _varies(group: str, table: pd.DataFrame) -> bool:
    return group == "content" or bool((known_values(table, names([group])).nunique() > 1).any())


def _with_content_scores(split: Split) -> Split:
    """The slowest step of a fit does not depend on the other groups, so each fold takes it once."""
    scorer = ContentScores()
    train = split.train.assign(**scorer.fit_transform(split.train, split.marks))
    test = split.test.assign(**scorer.transform(split.test))
    return replace(split, train=train.drop(columns=["ngrams", "vector"]), test=test)
