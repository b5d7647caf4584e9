"""Measure whether the order in which the app offers essays teaches a grader as well as a random order."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import corpora
import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import aes
from aes.grading.marking import spanning_order
from aes.pages import markdown
from aes.stats.metrics import qwk

REPORT = Path(__file__).parents[1] / "reports" / "marking_order.md"
POOL, CLASS, CLASSES = 300, 100, 12
MARKS = (10, 20)
METHOD = f"""# The order of marking

Made by `python experiments/marking_order.py --corpora DIR`. The figures are QWK.

For each corpus, {CLASSES} classes of {CLASS} are drawn from a pool of essays that the built-in grader did not
learn from, whose size is in brackets. A grader learns the marks of a class's first essays, in the order that
the app offers and in a random one. Both are measured on the essays that neither had marked. The ± is 1.96
standard errors over the classes. They overlap, so it holds for these pools only. The worst tenth is the 10th
percentile of the classes.

"""


def tasks(folder: Path) -> dict[str, tuple[list[aes.Essay], str]]:
    """Essays that the built-in graders did not learn from, with their scales."""
    persuade = corpora.persuade(folder, "test")
    commonest = pd.Series([essay.prompt for essay in persuade]).mode()[0]
    return {
        **{
            f"ASAP {number}": (corpora.asap(folder, number), scale)
            for number, scale in corpora.ASAP_SCALES.items()
        },
        "PERSUADE, one prompt": ([essay for essay in persuade if essay.prompt == commonest], "1-6"),
        "Chinese": (corpora.chinese(folder, "test"), "1-3"),
    }


def trials(essays: Sequence[aes.Essay], scale_text: str) -> Iterator[dict[str, float]]:
    """For each class and number of marks, both orders' results on the essays that neither had marked."""
    random = np.random.default_rng(0)
    pool = [essays[n] for n in random.permutation(len(essays))[:POOL]]
    table, marks, scale = aes.marked_table(pool, scale=scale_text, workers=1)
    builtin = aes.Model.builtin(table["language"].iloc[0]).grader
    builtin_scores = builtin.predict_raw(table)
    for _ in range(CLASSES):
        members = random.permutation(len(table))[:CLASS]
        orders = {"offered": members[spanning_order(builtin_scores[members])], "random": members}
        for count in MARKS:
            rest = np.setdiff1d(members, [order[:count] for order in orders.values()])
            trial: dict[str, float] = {"marks": count, "pool": len(table)}
            for name, order in orders.items():
                grader = aes.Grader(prior=builtin, scale=scale).fit(
                    table.iloc[order[:count]], marks[order[:count]]
                )
                trial[name] = float(qwk(marks[rest], grader.predict(table.iloc[rest])))
            yield trial


def results_of(task: str, essays: Sequence[aes.Essay], scale: str) -> pd.DataFrame:
    return pd.DataFrame(trials(essays, scale)).assign(task=task)


def summary(results: pd.DataFrame) -> dict[str, str]:
    gain = results["offered"] - results["random"]
    return {
        "Offered order": f"{results['offered'].mean():.3f}",
        "Random order": f"{results['random'].mean():.3f}",
        "Difference": f"{gain.mean():+.3f} ± {1.96 * gain.sem():.3f}",
        "Worst tenth, offered": f"{results['offered'].quantile(0.1):.3f}",
        "Worst tenth, random": f"{results['random'].quantile(0.1):.3f}",
    }


def main() -> None:
    given = tasks(corpora.parser(__doc__).parse_args().corpora)
    done = Parallel(len(given))(delayed(results_of)(name, *task) for name, task in given.items())
    results = pd.concat(done)
    rows = [
        {"Essays": f"{name} ({own['pool'].iloc[0]})", "Marks": count} | summary(own)
        for (name, count), own in results.groupby(["task", "marks"], sort=False)
    ]
    rows += [{"Essays": "All", "Marks": count} | summary(own) for count, own in results.groupby("marks")]
    REPORT.write_text(METHOD + markdown(pd.DataFrame(rows)), encoding="utf-8")


if __name__ == "__main__":
    main()
