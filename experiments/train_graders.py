"""Fit the built-in graders on the `train` splits, and record their agreement with people on `test`."""

import gzip
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import corpora

import aes
from aes.features.catalogue import GROUPS
from aes.grading import manifest
from aes.grading.agreement import Agreement
from aes.grading.fitted import CERTAINTY
from aes.grading.marked import Marked
from aes.grading.model import BUILTIN
from aes.mining.miner import Miner

# A built-in grader must score an essay that comes with no prompt.
BUILTIN_GROUPS = [group for group in GROUPS if group != "prompt"]


def cross_fitted_chinese(folder: Path, split: str | None = None) -> list[aes.Essay]:
    """The Chinese essays, each of `train` with the argument of a miner that never saw it.

    The shipped miner is better on its own training essays, and a grader fitted on those would overtrust it.
    """
    with gzip.open(
        Path(__file__).parent / "labels/zh-cross-fitted.jsonl.gz", "rt", encoding="utf-8"
    ) as lines:
        arguments = {record["id"]: aes.Argument.from_json(record) for record in map(json.loads, lines)}
    return [replace(essay, argument=arguments.get(essay.id)) for essay in corpora.chinese(folder, split)]


@dataclass(frozen=True)
class Recipe:
    name: str
    column: str
    corpus: str
    notes: tuple[str, ...]
    essays: Callable[[Path, str], list[aes.Essay]]
    prompt_names: Callable[[Path], dict[str, str]] | None = None


RECIPES = {
    "en": Recipe(
        "builtin-en",
        "score",
        "PERSUADE",
        (
            "It marks persuasive essays as US schools do in grades 6 to 12; `aes train` learns your own.",
            "Terms: CC BY-NC-SA 4.0, as its corpus has them. No commercial use.",
        ),
        corpora.persuade,
        corpora.persuade_prompts,
    ),
    "zh": Recipe(
        "builtin-zh-organisation",
        "organisation",
        "the Chinese high-school corpus",
        (
            "It grades how an essay is organised, and gives no exam mark; `aes train` learns exam marks.",
            "Terms: research use only, and CC BY-NC-SA 4.0, as its corpora have them.",
        ),
        cross_fitted_chinese,
    ),
}


def marked(folder: Path, language: str, split: str, limit: int | None = None) -> Marked:
    essays = RECIPES[language].essays(folder, split)
    return aes.marked_table(essays[:: -(-len(essays) // (limit or len(essays)))], progress=True)


def fit_builtin(train: Marked) -> aes.Grader:
    # The miners learned from these essays, and are surer of them than they will be of any other.
    table = train.table.drop(columns=[*CERTAINTY, "sentence_flow"])
    whole_scale = replace(train.scale, top_is_known=True)  # The corpora use every level of their rubrics.
    return aes.Grader(groups=BUILTIN_GROUPS, scale=whole_scale, any_topic=True).fit(table, train.marks)


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--language", choices=RECIPES, action="append", help="(default: all)")
    parser.add_argument(
        "--limit", type=int, metavar="N", help="use about N essays of each split, for a trial"
    )
    args = parser.parse_args()
    for language in args.language or RECIPES:
        recipe = RECIPES[language]
        train, test = (marked(args.corpora, language, split, args.limit) for split in ("train", "test"))
        grader = fit_builtin(train).fitted_
        if grader.profile and recipe.prompt_names:
            grader = replace(grader, profile=grader.profile.with_names(recipe.prompt_names(args.corpora)))
        method = f"held out from {recipe.corpus}"
        agreement = Agreement.measure(test.marks, grader.predict(test.table), train.scale, method)
        miner = Miner.builtin(language)
        model = aes.Model(
            recipe.name, {recipe.column: grader}, miner, {recipe.column: agreement}, recipe.notes
        )
        manifest.write(BUILTIN / language, *model.packed(with_miner=False))
        print(aes.Model.load(BUILTIN / language).describe())


if __name__ == "__main__":
    main()
