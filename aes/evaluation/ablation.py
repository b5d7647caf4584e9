"""What each group of features adds: graders on different sets of groups, compared on the same essays."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import norm

from aes.evaluation.ablation_page import Ablation, group_name
from aes.evaluation.feature_sets import FeatureSet, standard_sets
from aes.evaluation.predictions import run_all, tested_essays
from aes.evaluation.prompts import Estimates, by_prompt, labelled
from aes.evaluation.sample import ScaleChoice, read_sample
from aes.evaluation.splits import Splitter
from aes.evaluation.subsets import SubsetGraders
from aes.evaluation.wording import listed
from aes.features.catalogue import LEARNED_GROUPS, names
from aes.files.opening import as_essays
from aes.grading import KINDS
from aes.grading.deep_score import groups_to_use
from aes.grading.fitted import known_values
from aes.languages.wording import Message, unknown_choice
from aes.mining.miner import MinerChoice
from aes.pages import input_name
from aes.pipeline.options import RunOptions
from aes.pipeline.own_features import OwnFeatures, catalogue_groups, own_columns
from aes.pipeline.table import with_index_of
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import qwk

_SMALLEST_P = 1e-300
"""Smaller ones would round to 0."""
_STARS = {0.001: "***", 0.01: "**", 0.05: "*"}
_PAIRED: dict[str, Metric] = {
    "qwk": lambda people, own, _, counts: qwk(people, own, counts),
    "difference": lambda people, own, other, counts: qwk(people, own, counts) - qwk(people, other, counts),
}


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
    given, splitter = list(as_essays(essays)), Splitter(folds, cross_prompt, test)
    splitter.check(given)
    if kind not in KINDS:
        raise unknown_choice("grader", kind, KINDS)
    groups = groups_to_use(groups, deep, kind)
    wanted = catalogue_groups(
        [group for one in sets for group in one.groups] if sets else groups, own_features
    )
    own = own_features or {}
    for one in sets or ():
        if one.against not in (known := ["", *(other.name for other in sets or ())]):
            raise unknown_choice("feature set", one.against, known[1:])
    sample = read_sample(given, column, scale, miner, wanted, own, options)
    method, splits = splitter.splits(sample)
    varying = []
    if not sets:
        varying = [group for group in (*wanted, *own) if _varies(group, sample.table, own)]
        if idle := [group_name(group) for group in (*wanted, *own) if group not in varying]:
            sample.notes.append(Message("ablation.idle", names=listed(idle)))
        sets = standard_sets(varying)

    folded = run_all(
        partial(SubsetGraders, groups=wanted, own_features=own), splits, "Preparing folds", options
    )
    distinct = list(dict.fromkeys(frozenset(one.groups) for one in sets))
    jobs = list(product(distinct, folded))
    fitted = iter(run_all(lambda job: job[1].marks(job[0], kind), jobs, "Fitting graders", options))
    scores = {chosen: pd.concat([next(fitted) for _ in folded]) for chosen in distinct}
    marks = pd.DataFrame({one.name: scores[frozenset(one.groups)] for one in sets})

    tested = labelled(pd.concat(tested_essays(split.test, split.name) for split in splits))
    tested = tested[["id", "prompt", "fold", "people"]]
    table, prompts = compare_sets(tested, marks, {one.name: one.against for one in sets})
    table["groups"] = [" ".join(one.groups) for one in sets]
    return Ablation(
        method=Message("studies.methods.fitted", kind=Message(f"studies.kinds.{kind}"), method=method),
        source=input_name(given),
        column=column,
        language=sample.table["language"].iloc[0],
        groups=varying,
        table=table,
        by_prompt=prompts,
        predictions=with_index_of(essays, tested.join(marks)),
        left_out=with_index_of(essays, sample.left_out),
        notes=[Message("ablation.no_prior"), *sample.notes],
    )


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
        p = max(2 * norm.sf(abs(difference.value) / spread), _SMALLEST_P) if other else np.nan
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
