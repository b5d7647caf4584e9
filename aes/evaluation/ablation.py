"""What each group of features adds: graders on different sets of groups, compared on the same essays."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import norm

from aes.core.errors import AesError
from aes.evaluation.ablation_result import Ablation
from aes.evaluation.predictions import fit_and_predict, run_all
from aes.evaluation.prompts import Estimates, by_prompt, labelled
from aes.evaluation.sample import ScaleChoice, read_sample
from aes.evaluation.splits import Split, Splitter
from aes.features.catalogue import ARGUMENT_GROUPS, LEARNED_GROUPS, names, with_deep
from aes.features.content import ContentScores
from aes.features.content_weights import SOURCES
from aes.files.opening import as_essays
from aes.grading.fitted import known_values
from aes.languages.wording import unknown_choice
from aes.mining.miner import MinerChoice
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures, catalogue_groups, own_columns
from aes.pipeline.table import with_index_of
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import qwk

_STARS = {0.001: "***", 0.01: "**", 0.05: "*"}
_PAIRED: dict[str, Metric] = {
    "qwk": lambda people, own, _, counts: qwk(people, own, counts),
    "difference": lambda people, own, other, counts: qwk(people, own, counts) - qwk(people, other, counts),
}


class FeatureSet(NamedTuple):
    """The feature groups that one grader may use."""

    name: str
    groups: tuple[str, ...]
    against: str = ""
    """The set that it is compared with."""


def ablate(
    essays: Any,
    *,
    folds: int | str | None = None,
    cross_prompt: bool = False,
    test: str | None = None,
    column: str = "score",
    scale: ScaleChoice = None,
    kind: str = "boosted",
    groups: Sequence[str] | None = None,
    deep: bool = False,
    own_features: OwnFeatures | None = None,
    sets: Sequence[FeatureSet] | None = None,
    miner: MinerChoice = None,
    **options: Unpack[RunOptions],
) -> Ablation:
    """Measure what each group of features adds, by graders with and without it.

    No grader builds on the built-in one, which would bring every group back in.

    Parameters
    ----------
    essays
        Paths, a DataFrame, or `Essay`s. Near-copies count once.
    groups : list of str, optional
        The catalogue's groups to compare. By default all.
    own_features : dict, optional
        Groups of your own, as in `feature_table`. Each is ablated like the others, and is in the baseline.
    sets : list of FeatureSet, optional
        The sets to compare, in place of the standard ones.
    folds, cross_prompt, test, column, scale, kind, deep, miner, **options
        As in `evaluate`.

    Returns
    -------
    Ablation
        Its `table` has a row for each set, and `page()` shows it.

    Examples
    --------
    >>> own = {"uniforms": lambda essay, argument: essay.text.count("uniform")}
    >>> result = ablate("examples/class.csv", groups=["length"], own_features=own, kind="linear")
    >>> result.table["features"].tolist()
    ['length alone', 'baseline', 'all', 'all − length', 'all − uniforms', 'uniforms alone']
    """
    listed, splitter = list(as_essays(essays)), Splitter(folds, cross_prompt, test)
    splitter.check(listed)
    groups = with_deep(groups) if deep else groups
    wanted = catalogue_groups(
        [group for one in sets for group in one.groups] if sets else groups, own_features
    )
    own = own_features or {}
    for one in sets or ():
        if one.against not in (known := ["", *(other.name for other in sets or ())]):
            raise unknown_choice("feature set", one.against, known[1:])
    sample = read_sample(listed, column, scale, miner, wanted, own, options)
    method, splits = splitter.splits(sample)
    if not sets:
        varying = [group for group in (*wanted, *own) if _varies(group, sample.table, own)]
        if idle := [group for group in (*wanted, *own) if group not in varying]:
            sample.notes.append(f"The same for every essay, and so left out: {', '.join(idle)}.")
        sets = standard_sets(varying)

    if set(LEARNED_GROUPS) & set(wanted):
        splits = run_all(_with_content_scores, splits, "Fitting content scores", options)
    distinct = list(dict.fromkeys(frozenset(one.groups) for one in sets))

    def fit(job: tuple[frozenset[str], Split]) -> pd.DataFrame:
        chosen, split = job
        return fit_and_predict(
            split, kind, list(chosen), own_features={g: own[g] for g in own if g in chosen}
        )

    fitted = run_all(fit, list(product(distinct, splits)), "Fitting graders", options)
    scores = {key: pd.concat(fitted[n * len(splits) :][: len(splits)]) for n, key in enumerate(distinct)}
    marks = pd.DataFrame({one.name: scores[frozenset(one.groups)]["grader"] for one in sets})
    essays_tested = labelled(scores[distinct[0]])[["id", "prompt", "fold", "people"]]
    table, prompts = compare_sets(essays_tested, marks, {one.name: one.against for one in sets})
    table["groups"] = [" ".join(one.groups) for one in sets]
    method = f"{kind} graders that do not build on the built-in one, by {method}"
    predictions, left_out = (
        with_index_of(essays, rows) for rows in (essays_tested.join(marks), sample.left_out)
    )
    return Ablation(method, table, prompts, predictions, left_out, sample.notes)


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


def compare_sets(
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
        next((_STARS[level] for level in _STARS if p < level), "") for p in table["p_holm"]
    ]
    return table, pd.DataFrame(prompts)


def holm(p: NDArray[np.float64]) -> NDArray[np.float64]:
    """P values corrected for their number, by Holm's step-down method."""
    order = np.argsort(p)
    corrected = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return corrected[np.argsort(order)]


def _paired(essays: pd.DataFrame, seed: int) -> Estimates:
    return estimate(_PAIRED, essays["people"], essays["own"], essays["other"], seed=seed)


def _varies(group: str, table: pd.DataFrame, own: OwnFeatures) -> bool:
    columns = list(own_columns({group: own[group]}, table)) if group in own else names([group])
    return group in LEARNED_GROUPS or bool((known_values(table, columns).nunique() > 1).any())


def _with_content_scores(split: Split) -> Split:
    """The slowest step of a fit does not depend on the other groups, so each fold takes it once."""
    scorer = ContentScores()
    train = split.train.assign(**scorer.fit_transform(split.train, split.marks))
    test = split.test.assign(**scorer.transform(split.test))
    return replace(split, train=train.drop(columns=list(SOURCES.values()), errors="ignore"), test=test)
