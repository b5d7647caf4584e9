"""Rebuild the built-in quality heads, criteria and graders from the `train` splits, on a processor.

Their agreement with people on `test` is recorded with them. After a change to a miner, the word tables or a
feature, run this and then regenerate_reports.py.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import builtin_criteria
import corpora
import pandas as pd
from pairs import NO_BREAKS, pair_tables, read_pairs, read_styles
from train_quality import teaches_head, train_head

import aes
from aes.features.catalogue import CRITERION_COLUMNS, GROUPS, names
from aes.features.language import LEVELS
from aes.grading import manifest
from aes.grading.agreement import Agreement
from aes.grading.fitted import CERTAINTY, FittedGrader, with_criteria
from aes.grading.limits import PRIOR, Limit
from aes.grading.marked import Marked
from aes.grading.model import BUILTIN
from aes.languages.wording import Message
from aes.mining.miner import Miner
from aes.pipeline.table import essay_features

# A built-in grader must score an essay that comes with no prompt.
BUILTIN_GROUPS = [group for group in GROUPS if group != "prompt"]
SINGLE_FEATURES = (60, 35, 20)
"""How many are left after each round of dropping those that move scores least."""
FOLLOWS_LENGTH = 0.6
"""A count that correlates with the number of words by more than this would pay for empty talk."""
REPEATS_A_CRITERION = 0.93
"""A feature that correlates with a criterion by more than this would take its place in the reasons."""
OVERTRUSTED = {*CERTAINTY, "sentence_flow", *LEVELS}
"""The miners and proofreaders learned from the training essays, and know them better than any other."""
AT_MOST = ("waffle", "hollow", "vague", "irrelevant", "against", "errors_in")
"""The kinds of pair whose bound is an upper one."""
INHERITED = {"waffle": 0.17, "tight": -0.35, NO_BREAKS: -0.2}
"""The bounds for graders that build on a built-in one. These hold whatever trait a mark is for."""
ERRORS = {"errors_in": -1.0}
"""For the Chinese criterion `language`, whose essays have too few 错别字 to show what they cost."""


@dataclass(frozen=True)
class Recipe:
    essays: Callable[[Path, str], list[aes.Essay]]
    scale: str
    bounds: Mapping[str, float]
    """By kind of pair, in SD. They are stricter than the aims, as other writers' pairs differ."""
    prompt_names: Callable[[Path], dict[str, str]] | None = None


RECIPES = {
    "en": Recipe(
        corpora.persuade,
        "1-6",
        {
            "waffle": 0.06,
            "evidence": 0.6,
            "hollow": -0.65,
            "concise": 1.5,
            "tight": 0.0,
            "errors_in": -0.52,
            NO_BREAKS: -0.1,
        },
        corpora.persuade_prompts,
    ),
    "zh": Recipe(
        corpora.cross_fitted_chinese,
        "1-3",
        {
            "waffle": 0.0,
            "evidence": 0.45,
            "hollow": -0.65,
            "tight": -0.08,
            "errors_in": -0.45,
            NO_BREAKS: 0.0,
        },
    ),
}


def marked(folder: Path, language: str, split: str) -> Marked:
    return aes.marked_table(
        RECIPES[language].essays(folder, split), scale=RECIPES[language].scale, progress=True
    )


def limits_for(folder: Path, language: str, bounds: Mapping[str, float]) -> list[Limit]:
    """From the training pairs whose writers the quality head has not learned from."""
    pairs = [*read_pairs(folder, language, "train"), *read_styles(language)]
    pairs = [pair for pair in pairs if pair.kind in bounds and not teaches_head(pair.writer)]
    return [
        Limit(kind, before, after, "at most" if kind in AT_MOST else "at least", bounds[kind])
        for kind, before, after in pair_tables(pairs)
    ]


def fit_overall(
    train: Marked, criteria: Mapping[str, FittedGrader], limits: Sequence[Limit], features: Sequence[str]
) -> aes.Grader:
    """A grader that weighs the criteria, the content scores and these features."""
    table = with_criteria(train.table, criteria).drop(
        columns=[name for name in essay_features() if name not in features]
    )
    return aes.Grader(scale=train.scale, any_topic=True, criteria=criteria, limits=limits).fit(
        table, train.marks
    )


def choose_features(
    train: Marked, criteria: Mapping[str, FittedGrader], limits: Sequence[Limit]
) -> list[str]:
    """Those that add most to the criteria. The rest add nothing on new prompts, and blur the reasons."""
    candidates = train.table[essay_features(BUILTIN_GROUPS)]
    candidates = candidates.loc[:, candidates.nunique() > 1]

    def following(values: pd.Series, closely: float) -> set[str]:
        return set(candidates.columns[candidates.corrwith(values).abs() > closely])

    sizes = following(train.table["words"], FOLLOWS_LENGTH) - set(names(["quality"]))
    marks = (pd.Series(each.unscreened(train.table), candidates.index) for each in criteria.values())
    repeating = {name for criterion in marks for name in following(criterion, REPEATS_A_CRITERION)}
    kept = [name for name in candidates if name not in sizes | repeating | OVERTRUSTED]
    for count in SINGLE_FEATURES:
        contributions = fit_overall(train, criteria, limits, kept).explain(train.table[::8])
        kept = list(contributions.filter(kept).abs().mean().nlargest(count).index)
    return kept


def handing_on(grader: FittedGrader, limits: Sequence[Limit]) -> FittedGrader:
    """The grader with the limits that others inherit. Their tables keep only numbers."""
    kept = [
        *(CRITERION_COLUMNS[name] for name in grader.criteria),
        *essay_features(BUILTIN_GROUPS),
        "signal_no_paragraphs",
    ]

    def numbers(table: pd.DataFrame) -> pd.DataFrame:
        return with_criteria(table, grader.criteria)[kept].copy().assign(**{PRIOR: grader.unscreened(table)})

    inherited = [replace(limit, before=numbers(limit.before), after=numbers(limit.after)) for limit in limits]
    return replace(grader, limits=tuple(inherited))


def build(folder: Path, language: str) -> aes.Model:
    recipe, train = RECIPES[language], marked(folder, language, "train")
    criteria = builtin_criteria.fit_criteria(
        folder, language, {"language": limits_for(folder, language, ERRORS)}
    )
    limits = limits_for(folder, language, recipe.bounds)
    grader = fit_overall(train, criteria, limits, choose_features(train, criteria, limits)).fitted_
    grader = handing_on(grader, limits_for(folder, language, INHERITED))
    if grader.profile and recipe.prompt_names:
        grader = replace(grader, profile=grader.profile.with_names(recipe.prompt_names(folder)))
    test = marked(folder, language, "test")
    method = Message(f"builtin.{language}.method")
    agreement = {"score": Agreement.measure(test.marks, grader.predict(test.table), train.scale, method)}
    notes = (Message(f"builtin.{language}.purpose"), Message(f"builtin.{language}.terms"))
    return aes.Model(
        f"builtin-{language}", {"score": grader, **criteria}, Miner.builtin(language), agreement, notes
    )


def ship(model: aes.Model) -> None:
    folder = BUILTIN / model.language
    for path in folder.glob("*.*"):
        path.unlink()
    manifest.write(folder, *model.packed(whole=False))
    print(aes.Model.load(folder).describe())


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--language", choices=RECIPES, action="append", help="(default: all)")
    parser.add_argument("--keep-heads", action="store_true", help="fit only the criteria and graders")
    args = parser.parse_args()
    for language in args.language or RECIPES:
        if not args.keep_heads:
            train_head(args.corpora, language)
        ship(build(args.corpora, language))


if __name__ == "__main__":
    main()
