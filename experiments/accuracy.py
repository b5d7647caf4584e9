"""Measure the graders' agreement with people, their ranges and their fairness: reports/accuracy.md."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import baselines
import corpora
import numpy as np
import pandas as pd
from train_graders import BUILTIN_GROUPS, OVERTRUSTED, RECIPES, fit_overall, limits_for

import aes
from aes.evaluation.fairness import fairness, groups_of
from aes.features.catalogue import BASELINE_GROUPS
from aes.grading.fitted import FittedGrader
from aes.grading.marked import Marked
from aes.pages import markdown
from aes.pipeline.table import essay_features
from aes.stats.bootstrap import Estimate, estimate
from aes.stats.metrics import qwk

REPORT = Path(__file__).parents[1] / "reports" / "accuracy.md"
FEW, DRAWS, BLOCKS = (20, 50), 20, 4
UNTUNED_FOLDS = ("2", "3", "4")
DEMOGRAPHICS = (
    "ell_status",
    "gender",
    "race_ethnicity",
    "economically_disadvantaged",
    "student_disability_status",
)

METHOD = f"""# Accuracy of the graders

Made by `python experiments/accuracy.py --corpora DIR`. All marks are people's. Settings are the defaults,
and every fitted step (vocabulary, content scores, cut points, ranges) lies inside the training fold. QWK is
the mean over folds, draws or prompts, with a 95% bootstrap interval over the test essays. "At equal length"
is the partial correlation of the raw score with people's marks, given the logarithm of the number of words.

The two baselines of [baselines.py](../experiments/baselines.py) are fitted on the same essays. One knows only
the length. The other is LightGBM over counts and a TF-IDF score. Empty talk raises both, and ours are held
not to let it ([quality.md](quality.md)).

- ASAP trains on four of the five folds of Taghipour and Ng (2016); most published figures train on three.
  Its graders build on the built-in English one, which has seen no ASAP essay or prompt.
- Settings were chosen on the `train` splits and on folds 0 and 1 of ASAP 1 and 2. So the rows with few marks
  test on folds 2 to 4, and the five-fold rows are a little flattered.
- Rows with few marks are the mean of {DRAWS} draws, and have no interval. The proofreader and the language
  criteria learned from ELLIPSE `train`, so those marks are drawn from `test`, whose other essays are scored.
- ASAP 1 → 2 uses no mark of ASAP 2, but by default reads its essays, to centre their scores in the range.
  That suits ASAP 2, whose marks are known to centre near the middle; it would suit lenient markers less.
- PERSUADE's graders never build on the built-in one, so no pairs hold them. Unseen prompts are {BLOCKS}
  blocks of 3, with `any_topic` as in `aes evaluate --cross-prompt`. The English miner has read essays on
  all 12 prompts, with ratings of their parts though no scores. The rated essays are not scored here, but
  ASAP is the clean test.
- The built-in Chinese grader was fitted on cross-fitted arguments; the other Chinese rows use the shipped
  miner, which learned from the `train` essays, as `aes train` would.
- Essays that get no score, such as those judged not to be essays, are counted under "unscored" and left out.
"""


@dataclass
class Corpus:
    essays: list[aes.Essay]
    table: pd.DataFrame
    scale: aes.Scale

    @classmethod
    def of(cls, essays: list[aes.Essay], scale: str) -> "Corpus":
        return cls(essays, aes.feature_table(essays, progress=True), aes.Scale.from_text(scale))

    def column(self, name: str) -> pd.Series:
        return pd.Series([essay.columns.get(name) for essay in self.essays])

    def where(self, column: str, *values: str) -> pd.Index:
        return self.table.index[self.column(column).isin(values)]

    def without(self, rows: pd.Index) -> pd.Index:
        return self.table.index.difference(rows)

    def marked(self, rows: Iterable[int], column: str = "score") -> Marked:
        table = self.table.loc[rows].query("status == 'ok'")
        marks = self.column(column)[table.index].dropna().astype(float)
        return Marked(table.loc[marks.index], marks.to_numpy(), self.scale)

    def fit(self, rows: Iterable[int], **settings: Any) -> FittedGrader:
        table, marks, scale = self.marked(rows)
        return aes.Grader(scale=scale, **settings).fit(table, marks).fitted_

    def judge(self, grader: FittedGrader, rows: pd.Index) -> pd.DataFrame:
        """A row for each essay; `grader` is NaN where it got no score."""
        table, marks, _ = self.marked(rows)
        raw = grader.predict_raw(table)
        low, high = grader.likely_range(raw).T
        judged = table[["prompt", "words"]].assign(people=marks, raw=raw, grader=grader.grade(raw), part=0)
        judged = judged.assign(
            covered=(low <= marks) & (marks <= high), width=1 + (high - low) / grader.scale.step
        )
        return judged.reindex(rows)

    def with_baselines(self, judged: pd.DataFrame, train: pd.Index) -> pd.DataFrame:
        table, marks, scale = self.marked(train)
        known, new = ([self.essays[row] for row in rows] for rows in (table.index, judged.index))
        scorers = {"length": baselines.by_length, "counts": baselines.by_counts}
        return judged.assign(**{name: scorer(known, marks, new, scale) for name, scorer in scorers.items()})

    def trials(self, splits: Iterable[tuple[pd.Index, pd.Index]], **settings: Any) -> pd.DataFrame:
        """Fit to the first rows of each split and judge the second, beside the baselines."""
        return pd.concat(
            self.with_baselines(self.judge(self.fit(train, **settings), test), train).assign(part=part)
            for part, (train, test) in enumerate(splits)
        )

    def folds(self) -> Iterator[tuple[pd.Index, pd.Index]]:
        for fold in "01234":
            yield self.without(test := self.where("fold", fold)), test

    def train_and_test(self) -> list[tuple[pd.Index, pd.Index]]:
        return [(self.where("split", "train"), self.where("split", "test"))]


def draws(pool: pd.Index, size: int) -> Iterator[tuple[pd.Index, pd.Index]]:
    """A few essays to mark, and the rest of the pool to score."""
    for seed in range(DRAWS):
        drawn = pool.to_series().sample(size, random_state=seed).index
        yield drawn, pool.difference(drawn)


def mean_over_parts(judged: pd.DataFrame, metric: Any, *columns: str) -> Estimate:
    parts = enumerate(part[list(columns)] for _, part in judged.dropna().groupby("part"))
    return Estimate.average(estimate({"": metric}, *part.to_numpy().T, seed=n)[""] for n, part in parts)


def at_equal_length(one: pd.Series, other: pd.Series, words: pd.Series) -> float:
    """The partial correlation, given a parabola in the logarithm of the number of words."""
    lengths = np.vander(np.log(words.to_numpy(float)), 3)
    values = np.column_stack([one, other]).astype(float)
    return np.corrcoef((values - lengths @ np.linalg.lstsq(lengths, values)[0]).T)[0, 1]


def row(test: str, judged: pd.DataFrame, target: float | None = None) -> dict[str, Any]:
    scored = judged.dropna()
    found, parts = (
        mean_over_parts(judged, qwk, "people", "grader"),
        [part for _, part in scored.groupby("part")],
    )
    others = [name for name in ("length", "counts") if name in judged]
    return {
        "test": test,
        # Draws share their test essays, which a bootstrap over each would count as independent.
        **(found.cells("QWK") if judged.index.is_unique else {"QWK": found.value}),
        "at equal length": np.mean([at_equal_length(p["raw"], p["people"], p["words"]) for p in parts]),
        **{name: np.mean([qwk(p["people"], p[name]) for p in parts]) for name in others},
        "target": ""
        if target is None
        else f"{target:.3f}, {'met' if found.value >= target else '**not met**'}",
        "unscored": f"{judged.index.nunique() - scored.index.nunique()} of {judged.index.nunique():,}",
        "80% range holds the mark": f"{scored['covered'].mean():.1%}",
        "marks in a range": f"{scored['width'].mean():.2f}",
    }


def asap_rows(asap: dict[int, Corpus], prior: FittedGrader) -> Iterator[dict[str, Any]]:
    for number, target, few_targets in ((1, 0.86, (0.80, 0.82)), (2, 0.75, (0.70, 0.71))):
        corpus = asap[number]
        yield row(f"ASAP {number}", corpus.trials(corpus.folds(), prior=prior), target)
        for size, few_target in zip(FEW, few_targets, strict=True):
            splits = draws(corpus.where("fold", *UNTUNED_FOLDS), size)
            yield row(f"ASAP {number}, {size} marks", corpus.trials(splits, prior=prior), few_target)
    first, second = asap[1].fit(asap[1].table.index, prior=prior), asap[2]
    everyone = second.table.index
    centred = first.rescaled(second.scale, second.marked(everyone).table)
    yield row("ASAP 1 → 2, given the range", second.judge(centred, everyone))
    yield row("ASAP 1 → 2, without reading its essays", second.judge(first.rescaled(second.scale), everyone))


def learner_rows(ellipse: Corpus, prior: FittedGrader) -> Iterator[dict[str, Any]]:
    yield row("ELLIPSE `test`", ellipse.trials(ellipse.train_and_test(), prior=prior), 0.75)
    for size, target in zip(FEW, (0.67, 0.70), strict=True):
        splits = draws(ellipse.where("split", "test"), size)
        yield row(f"ELLIPSE, {size} marks", ellipse.trials(splits, prior=prior), target)


def chinese_rows(folder: Path) -> Iterator[dict[str, Any]]:
    chinese, builtin = Corpus.of(corpora.chinese(folder), "1-3"), aes.Model.builtin("zh").grader
    [(train, test)] = chinese.train_and_test()
    yield row("Chinese `test`, built-in", chinese.with_baselines(chinese.judge(builtin, test), train), 0.63)
    yield row("Chinese `test`, trained with titles", chinese.trials([(train, test)]))
    cedcc = Corpus.of(corpora.cedcc(folder), "0-5:0.5")
    yield row("CEDCC, 50 marks", cedcc.trials(draws(cedcc.table.index, 50), prior=builtin))


def unlimited_rows(folder: Path) -> Iterator[dict[str, Any]]:
    """What the limits from minimal pairs cost: the built-in graders, fitted again without them."""
    for language, name in (("en", "PERSUADE `test`, pooled"), ("zh", "Chinese `test`")):
        recipe, shipped = RECIPES[language], aes.Model.builtin(language).grader
        corpus = Corpus.of([*recipe.essays(folder, "train"), *recipe.essays(folder, "test")], recipe.scale)
        [(train, test)] = corpus.train_and_test()
        features = [name for name in essay_features(BUILTIN_GROUPS) if name not in OVERTRUSTED]
        grader = fit_overall(corpus.marked(train), shipped.criteria, [], features).fitted_
        yield row(f"{name}, built-in with all features and no limits", corpus.judge(grader, test))


def unseen_prompts(persuade: Corpus, rated: set[str]) -> Iterator[tuple[pd.Index, pd.Index]]:
    names = sorted(set(persuade.column("prompt_name")))
    for block in range(BLOCKS):
        rows = persuade.where("prompt_name", *names[block::BLOCKS])
        yield persuade.without(rows), rows[~persuade.table["id"][rows].isin(rated)]


def by_prompt(judged: pd.DataFrame) -> pd.DataFrame:
    return judged.assign(part=judged["prompt"])


def gain_from_argument(unseen: pd.DataFrame, without: pd.DataFrame) -> str:
    def gain(people: Any, one: Any, other: Any, counts: Any) -> Any:
        return qwk(people, one, counts) - qwk(people, other, counts)

    found = mean_over_parts(unseen.assign(without=without["grader"]), gain, "people", "grader", "without")
    low, high = found.interval()
    return f"On unseen prompts, the argument groups add {found.value:+.3f} [{low:+.3f}, {high:+.3f}] to QWK."


def fairness_tables(
    folder: Path, persuade: Corpus, builtin: pd.DataFrame
) -> Iterator[tuple[str, pd.DataFrame]]:
    train, shipped = persuade.marked(persuade.where("split", "train")), aes.Model.builtin("en").grader
    fitted = fit_overall(
        train, shipped.criteria, limits_for(folder, "en", RECIPES["en"].bounds), shipped.columns
    )
    crossed = train.table[["prompt"]].assign(people=train.marks).loc[fitted.design_.index]
    crossed["grader"] = fitted.fitted_.grade(fitted.held_out_)
    groups = {column: groups_of(persuade.essays, column) for column in DEMOGRAPHICS}
    for name, judged in (("`test`", builtin.dropna()), ("held-out prompts of `train`", crossed)):
        found = fairness(judged.astype({"prompt": str}), groups).query("group != '(not given)'")
        shown = found.filter(regex="^(column|group|essays|smd.*|qwk|note)$")
        yield f"Fairness of the built-in English grader, on {name}", shown


def trait_rows(asap: dict[int, Corpus], prior: FittedGrader) -> Iterator[dict[str, Any]]:
    for number, corpus in asap.items():
        test = corpus.where("fold", "4")
        people, raw, kappas = {}, {}, {}
        for trait in corpora.ASAP_TRAITS:
            known, new = corpus.marked(corpus.without(test), trait), corpus.marked(test, trait)
            grader = aes.Grader(prior=prior).fit(known.table, known.marks)
            people[trait], raw[trait] = new.marks, grader.predict_raw(new.table)
            kappas[trait] = grader.score(new.table, new.marks)
        pairs = np.triu_indices(len(raw), 1)
        alike = {
            f"r between {whose} traits": pd.DataFrame(marks).corr().to_numpy()[pairs].mean()
            for whose, marks in (("our", raw), ("people's", people))
        }
        yield {"test": f"ASAP {number}, fold 4", **kappas, **alike}


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    logging.disable(logging.WARNING)
    english = aes.Model.builtin("en").grader
    asap = {
        number: Corpus.of(corpora.asap(folder, number), scale)
        for number, scale in corpora.ASAP_SCALES.items()
    }
    persuade = Corpus.of(corpora.persuade(folder), "1-6")
    [(train, test)] = persuade.train_and_test()
    builtin = persuade.with_baselines(persuade.judge(english, test), train)
    blocks = list(unseen_prompts(persuade, {essay.id for essay in corpora.rated_spans(folder, "train")}))
    unseen = by_prompt(persuade.trials(blocks, any_topic=True))
    without = pd.concat(
        persuade.judge(persuade.fit(known, any_topic=True, groups=BASELINE_GROUPS), new)
        for known, new in blocks
    )
    rows = [
        *asap_rows(asap, english),
        *learner_rows(Corpus.of(corpora.ellipse(folder), "1-5:0.5"), english),
        row("PERSUADE `test`, built-in, pooled", builtin, 0.86),
        row("PERSUADE `test`, built-in, mean of prompts", by_prompt(builtin)),
        row("PERSUADE, unseen prompts, mean of prompts", unseen, 0.785),
        *chinese_rows(folder),
        *unlimited_rows(folder),
    ]
    sections = [
        f"## Agreement and ranges\n\n{markdown(pd.DataFrame(rows)).replace('undefined', '')}",
        f"{gain_from_argument(unseen, without)}\n",
        f"## QWK of graders trained on traits\n\n{markdown(pd.DataFrame(trait_rows(asap, english)))}",
        *(f"## {title}\n\n{markdown(frame)}" for title, frame in fairness_tables(folder, persuade, builtin)),
        "`smd` is the grader's mark minus people's, in standard deviations of the prompt's marks.\n",
    ]
    REPORT.write_text("\n".join([METHOD, *sections]), encoding="utf-8")


if __name__ == "__main__":
    main()
