"""Repeat Nguyen and Litman's in-prompt, cross-prompt and ablation tables, beside their published figures."""

from pathlib import Path

import corpora
import pandas as pd

import aes
from aes.evaluation.ablation import FeatureSet
from aes.evaluation.ablation_page import without_self_comparisons
from aes.features.catalogue import BASELINE_GROUPS, GROUPS
from aes.pages import markdown

REPORTS = Path(__file__).parents[1] / "reports"
THEIR_GROUPS = {"AC": "components", "CL": "labels", "AF": "flow", "RL": "support", "TS": "typology"}
_ALL = (*BASELINE_GROUPS, *THEIR_GROUPS.values())
SETS = [
    FeatureSet("Length alone", ("length",)),
    FeatureSet("Baseline", BASELINE_GROUPS, "Length alone"),
    FeatureSet("Argumentation", tuple(THEIR_GROUPS.values()), "Baseline"),
    FeatureSet("All", _ALL, "Baseline"),
    *(
        FeatureSet(f"All − {code}", tuple(group for group in _ALL if group != out), "All")
        for code, out in THEIR_GROUPS.items()
    ),
    FeatureSet("Every group", GROUPS, "Baseline"),
]
PUBLISHED = pd.DataFrame(
    {
        "ASAP 1": [0.831, 0.790, 0.830, 0.830, 0.832, 0.830, 0.831, 0.831],
        "ASAP 2": [0.680, 0.620, 0.689, 0.676, 0.689, 0.688, 0.687, 0.688],
        "PERSUADE": [0.599, 0.494, 0.611, 0.610, 0.608, 0.604, 0.606, 0.611],
        "ASAP 1 → 2": [0.585, 0.567, 0.622, 0.610, 0.596, 0.611, 0.626, 0.622],
        "PERSUADE cross": [0.591, 0.492, 0.600, 0.600, 0.600, 0.601, 0.595, 0.601],
    },
    index=["Baseline", "Argumentation", "All", *(f"All − {code}" for code in THEIR_GROUPS)],
)
"""The PERSUADE columns hold their figures for TOEFL11."""

METHOD = """# Nguyen and Litman's tables

Made by `python experiments/nguyen_litman.py --corpora DIR`. Figures are QWK, and brackets hold paired 95%
intervals. Stars mark differences that stand after correction for the {comparisons} comparisons on a corpus
([docs/metrics.md](../docs/metrics.md)). [nguyen_litman.csv](nguyen_litman.csv) has every interval.

- "Argumentation" is their 33 features, as we read them, from our miner. "All" is those and the baseline.
  "Every group" adds our further argument features, as `aes train` does.
- The baseline, the miner and the learner are ours and not theirs, so compare the differences more than the
  levels. No grader here builds on the built-in one.
- In-prompt is 10-fold, as in their paper (AAAI 2018), with each corpus's predictions taken together.
  ASAP 1 → 2 is given the range of ASAP 2's marks and its unmarked essays.
- PERSUADE stands in for TOEFL11, which we do not have; "theirs" is then TOEFL11, and only the pattern can be
  compared. It is the {persuade:,} essays of the `test` split, which the miner was not trained on, as the mean
  of 12 prompts. Cross-prompt leaves one prompt out. The miner has read other essays on all 12, though no
  marks, so ASAP is the clean cross-prompt test.
"""


def measure(folder: Path) -> tuple[pd.DataFrame, int]:
    one, two, persuade = corpora.asap(folder, 1), corpora.asap(folder, 2), corpora.persuade(folder, "test")
    scales = {f"ASAP {number}": scale for number, scale in corpora.ASAP_SCALES.items()}
    runs = {
        "ASAP 1": aes.ablate(one, sets=SETS, folds=10),
        "ASAP 2": aes.ablate(two, sets=SETS, folds=10),
        "PERSUADE": aes.ablate(persuade, sets=SETS, folds=10),
        "ASAP 1 → 2": aes.ablate(one + two, sets=SETS, test="prompt=ASAP 2", scale=scales),
        "PERSUADE cross": aes.ablate(persuade, sets=SETS, cross_prompt=True),
    }
    tables = {
        name: run.table.set_index("features").assign(essays=len(run.predictions), published=PUBLISHED[name])
        for name, run in runs.items()
    }
    return pd.concat(tables, names=["test"]).drop(columns="groups"), len(persuade)


def beside_theirs(results: pd.DataFrame, tests: list[str], sets: list[str]) -> str:
    columns = {"features": sets}
    for test in tests:
        rows = results.loc[test].loc[sets]
        columns[test] = [f"{row.qwk:.3f} {row.significance}" for row in rows.itertuples()]
        columns[f"theirs ({test})"] = [
            "" if pd.isna(value) else f"{value:.3f}" for value in rows["published"]
        ]
    return markdown(pd.DataFrame(columns))


def gains(results: pd.DataFrame) -> str:
    def gain(features: str) -> list[str]:
        return [
            f"{row.difference:+z.3f} [{row.difference_low:+z.3f}, {row.difference_high:+z.3f}] "
            + row.significance
            for row in results.xs(features, level="features").itertuples()
        ]

    theirs = PUBLISHED.loc["All"] - PUBLISHED.loc["Baseline"]
    columns = {
        "test": list(PUBLISHED),
        "essays tested": list(results.xs("All", level="features")["essays"]),
        "their 33 features": gain("All"),
        "all our argument features": gain("Every group"),
        "published gain": [f"{value:+.3f}" for value in theirs],
    }
    return markdown(pd.DataFrame(columns))


def verdict(results: pd.DataFrame, features: str, subject: str) -> str:
    rows = results.xs(features, level="features")
    sure = rows["difference"][rows["significance"] != ""]
    found = [f"a {'gain' if gain > 0 else 'loss'} on {test}" for test, gain in sure.items()]
    return (
        f"{subject} change the baseline's QWK by {rows['difference'].min():+z.3f} to "
        f"{rows['difference'].max():+z.3f}. Beyond chance: {', '.join(found) or 'nothing, on any test'}."
    )


def every_group(folder: Path) -> str:
    """What `aes ablate` gives by default."""
    table = aes.ablate(corpora.asap(folder, 2), folds="fold").table
    return markdown(without_self_comparisons(table).drop(columns="p"))


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    results, persuade = measure(folder)
    main_sets = ["Length alone", "Baseline", "Argumentation", "All", "Every group"]
    parts = [
        METHOD.format(comparisons=len(SETS) - 1, persuade=persuade),
        "## What the argument features add\n",
        verdict(results, "All", "Their 33 features"),
        verdict(results, "Every group", "All our argument features") + "\n",
        gains(results),
        "## In-prompt\n",
        "Stars: the baseline against length alone, and the other sets against the baseline.\n",
        beside_theirs(results, list(PUBLISHED)[:3], main_sets),
        "## Cross-prompt\n",
        beside_theirs(results, list(PUBLISHED)[3:], main_sets),
        "## Ablation\n",
        "Stars: against All. " + "; ".join(f"{code} is `{g}`" for code, g in THEIR_GROUPS.items()) + ".\n",
        beside_theirs(results, list(PUBLISHED), list(PUBLISHED.index)[3:]),
        "## Every group, on ASAP 2\n",
        "The table of `aes ablate`, on the five folds of Taghipour and Ng. Here `all` is every group.\n",
        every_group(folder),
    ]
    (REPORTS / "nguyen_litman.md").write_text("\n".join(parts), encoding="utf-8")
    results.round(4).to_csv(REPORTS / "nguyen_litman.csv")


if __name__ == "__main__":
    main()
