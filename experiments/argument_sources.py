"""Grade the same essays without arguments, with the miner's, and with the model-labelled ones."""

from dataclasses import replace
from pathlib import Path

import corpora
import pandas as pd

import aes
from aes.evaluation.ablation import FeatureSet, compare_sets
from aes.evaluation.ablation_page import without_self_comparisons
from aes.features.catalogue import ARGUMENT_GROUPS, BASELINE_GROUPS, GROUPS
from aes.pages import markdown

REPORT = Path(__file__).parents[1] / "reports" / "argument_sources.md"
NONE = FeatureSet("no arguments", BASELINE_GROUPS)
WITH = [FeatureSet("all", GROUPS), FeatureSet("alone", ARGUMENT_GROUPS)]
AGAINST = {
    "no arguments": "",
    "with predicted": "no arguments",
    "with labelled": "no arguments",
    "predicted alone": "",
    "labelled alone": "predicted alone",
}
TESTS = {"`train` → `test`": "split", "10 folds of all": 10}

METHOD = """# Grading without arguments, with predicted ones and with labelled ones

Made by `python experiments/argument_sources.py --corpora DIR`, on the essays of `arguments.jsonl` that people
marked. The arguments are **model-labelled**, and the figures cannot be compared with those of Ren et al.
(2025) on CEAMC. The marks are people's; the Chinese ones in effect grade organisation.

"With" adds the argument features to the baseline, and "alone" uses nothing else. No grader builds on the
built-in one. QWK is pooled over the prompts, which share a scale and have too few of these essays each.
Brackets hold 95% intervals, paired for differences; stars stand after correction within a table.

The miner was trained on the labels of the `train` essays. So only `train` → `test` is fair to the predicted
arguments, and it is small. The 10 folds are precise enough for the labelled arguments, but there the
predicted ones are better than they would be on new essays.
"""


def labelled_essays(folder: Path, language: str, marked: list[aes.Essay]) -> list[aes.Essay]:
    given = {essay.id: essay for essay in aes.read_essays(folder / language / "arguments.jsonl")}
    return [
        replace(essay, text=given[essay.id].text, argument=given[essay.id].argument)
        for essay in marked
        if essay.id in given and given[essay.id].argument
    ]


def comparison(labelled: list[aes.Essay], folds: int | str) -> tuple[pd.DataFrame, int]:
    bare = [replace(essay, argument=None) for essay in labelled]
    predicted = aes.ablate(bare, sets=[NONE, *WITH], folds=folds).predictions
    given = aes.ablate(labelled, sets=WITH, folds=folds).predictions
    marks = {
        "no arguments": predicted[NONE.name],
        "with predicted": predicted["all"],
        "with labelled": given["all"],
        "predicted alone": predicted["alone"],
        "labelled alone": given["alone"],
    }
    table, _ = compare_sets(predicted.assign(prompt=""), pd.DataFrame(marks), AGAINST)
    return table, len(predicted)


def finding(table: pd.DataFrame) -> str:
    rows = table.set_index("features")
    return " ".join(
        f"{source.capitalize()} arguments change QWK by {row['difference']:+z.3f}, which is "
        f"{'beyond' if row['significance'] else 'within'} chance."
        for source in ("predicted", "labelled")
        for row in [rows.loc[f"with {source}"]]
    )


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    parts = [METHOD]
    for name, language, load in (("English", "en", corpora.persuade), ("Chinese", "zh", corpora.chinese)):
        essays = labelled_essays(folder, language, load(folder))
        for test, folds in TESTS.items():
            table, tested = comparison(essays, folds)
            shown = without_self_comparisons(table).drop(columns="p")
            parts += [f"## {name}, {test} ({tested} essays tested)\n", f"{finding(table)}\n", markdown(shown)]
    REPORT.write_text("\n".join(parts), encoding="utf-8")


if __name__ == "__main__":
    main()
