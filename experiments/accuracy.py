"""Measure the graders' agreement with people, their ranges and their fairness: reports/accuracy.md."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import corpora
import pandas as pd
from train_graders import fit_builtin

import aes
from aes.evaluation.fairness import fairness, groups_of
from aes.grading.fitted import FittedGrader
from aes.grading.marked import Marked, with_marks
from aes.pages import markdown
from aes.stats.bootstrap import Estimate, estimate
from aes.stats.metrics import qwk

REPORT = Path(__file__).parents[1] / "reports" / "accuracy.md"
FEW, DRAWS, BLOCKS = 50, 4, 4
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
the mean over folds or prompts, with a 95% bootstrap interval over the test essays.

The baseline is not run here. It is LightGBM over counts and a TF-IDF score, without argument features, as it
was measured on the same splits when the targets were set.

- ASAP trains on four of the five folds of Taghipour and Ng (2016); most published figures train on three.
  Its graders build on the built-in English one, which has seen no ASAP essay or prompt.
- "{FEW} essays" is the mean of {DRAWS} draws from each fold's training essays, and has no interval.
- ASAP 1 → 2 uses no mark of ASAP 2, but by default reads its essays, to centre their scores in the range.
  That suits ASAP 2, whose marks are known to centre near the middle; it would suit lenient markers less.
- PERSUADE's graders never build on the built-in one. Unseen prompts are {BLOCKS} blocks of 3, of all splits,
  with `any_topic` as in `aes evaluate --cross-prompt`. The English miner has read essays on all 12 prompts,
  though no scores, so ASAP is the clean test.
- The built-in Chinese grader was fitted on cross-fitted arguments; the other Chinese rows use the shipped
  miner, which learned from the `train` essays, as `aes train` would.
- Settings were chosen on folds of the PERSUADE and Chinese `train` splits and on ASAP 3 to 8.
- Essays that get no score, such as those judged not to be essays, are counted under "unscored" and left out.
"""


@dataclass
class Corpus:
    essays: list[aes.Essay]
    table: pd.DataFrame

    @classmethod
    def of(cls, essays: list[aes.Essay]) -> "Corpus":
        return cls(essays, aes.feature_table(essays, progress=True))

    def column(self, name: str) -> pd.Series:
        return pd.Series([essay.columns[name] for essay in self.essays])

    def marked(self, rows: Iterable[int], column: str = "score") -> Marked:
        rows = list(rows)
        return with_marks(self.table.iloc[rows], [self.essays[row] for row in rows], column)

    def fit(self, rows: Iterable[int], column: str = "score", **settings: Any) -> FittedGrader:
        table, marks, scale = self.marked(rows, column)
        return aes.Grader(scale=scale, **settings).fit(table, marks).fitted_

    def judge(self, grader: FittedGrader, rows: Iterable[int], column: str = "score") -> pd.DataFrame:
        """A row for each essay that has a mark; `grader` is NaN where it got no score."""
        rows = [row for row in rows if self.essays[row].columns.get(column)]
        table, marks, _ = self.marked(rows, column)
        low, high = grader.predict_range(table).T
        judged = table[["prompt"]].assign(people=marks, grader=grader.predict(table), part=table["prompt"])
        judged = judged.assign(
            covered=(low <= marks) & (marks <= high), width=1 + (high - low) / grader.scale.step
        )
        return judged.reindex(rows)

    def split(self, column: str, *values: str) -> tuple[pd.Index, pd.Index]:
        """The other rows, and those with one of these values."""
        chosen = self.column(column).isin(values)
        return chosen.index[~chosen], chosen.index[chosen]

    def held_out(self, column: str = "score") -> pd.DataFrame:
        train, test = (self.split("split", name)[1] for name in ("train", "test"))
        return self.judge(self.fit(train, column), test, column)

    def by_folds(self, prior: FittedGrader | None, column: str = "score", few: bool = False) -> pd.DataFrame:
        parts = []
        for fold in range(5):
            train, test = self.split("fold", str(fold))
            seeds = range(fold, fold + 5 * DRAWS, 5)
            for rows in [train.to_series().sample(FEW, random_state=s) for s in seeds] if few else [train]:
                parts.append(
                    self.judge(self.fit(rows, column, prior=prior), test, column).assign(part=len(parts))
                )
        return pd.concat(parts)


def mean_qwk(judged: pd.DataFrame) -> Estimate:
    parts = enumerate(part for _, part in judged.dropna().groupby("part"))
    return Estimate.average(estimate({"qwk": qwk}, p["people"], p["grader"], seed=n)["qwk"] for n, p in parts)


def row(
    test: str, judged: pd.DataFrame, baseline: float | None = None, target: float | None = None
) -> dict[str, Any]:
    found, scored = mean_qwk(judged), judged.dropna()
    verdict = "" if target is None else f"{target:.3f}, {'met' if found.value >= target else '**not met**'}"
    return {
        "test": test,
        # Draws share their test essays, which a bootstrap over each would count as independent.
        **(found.cells("QWK") if judged.index.is_unique else {"QWK": found.value}),
        "baseline": f"{baseline:.3f}" if baseline else "",
        "target": verdict,
        "unscored": f"{judged.index.nunique() - scored.index.nunique()} of {judged.index.nunique():,}",
        "80% range holds the mark": f"{scored['covered'].mean():.1%}",
        "marks in a range": f"{scored['width'].mean():.2f}",
    }


def asap_rows(asap: dict[int, Corpus], prior: FittedGrader) -> Iterator[dict[str, Any]]:
    for number, baseline, target in ((1, 0.851, 0.86), (2, 0.733, 0.75)):
        yield row(f"ASAP {number}", asap[number].by_folds(prior), baseline, target)
    for number, baseline, target in ((1, 0.729, 0.82), (2, 0.612, 0.68)):
        yield row(f"ASAP {number}, {FEW} essays", asap[number].by_folds(prior, few=True), baseline, target)
        yield row(f"ASAP {number}, {FEW} essays, `--no-prior`", asap[number].by_folds(None, few=True))
    first, second = asap[1].fit(asap[1].table.index, prior=prior), asap[2]
    scale, everyone = aes.Scale.from_text(corpora.ASAP_SCALES[2]), second.table.index
    centred = first.rescaled(scale, second.marked(everyone).table)
    yield row("ASAP 1 → 2, given the range", second.judge(centred, everyone), 0.653, 0.68)
    yield row("ASAP 1 → 2, without reading its essays", second.judge(first.rescaled(scale), everyone))


def persuade_rows(persuade: Corpus, builtin: pd.DataFrame) -> Iterator[dict[str, Any]]:
    for name, judged in (("trained with prompts", persuade.held_out()), ("built-in", builtin)):
        yield row(f"PERSUADE `test`, {name}, mean of prompts", judged, 0.762, 0.79)
        yield row(f"PERSUADE `test`, {name}, pooled", judged.assign(part=0), 0.834, 0.855)
    names = sorted(set(persuade.column("prompt_name")))
    blocks = (persuade.split("prompt_name", *names[block::BLOCKS]) for block in range(BLOCKS))
    unseen = pd.concat(persuade.judge(persuade.fit(train, any_topic=True), test) for train, test in blocks)
    yield row("PERSUADE, unseen prompts, mean of prompts", unseen, 0.723, 0.76)


def trait_rows(asap: dict[int, Corpus], chinese: Corpus, prior: FittedGrader) -> Iterator[dict[str, Any]]:
    for number, corpus in asap.items():
        found = {trait: mean_qwk(corpus.by_folds(prior, trait)).value for trait in corpora.ASAP_TRAITS}
        yield from ({"test": f"ASAP {number}", "trait": trait, "QWK": found[trait]} for trait in found)
    for trait in corpora.CHINESE_TRAITS:
        yield {"test": "Chinese `test`", "trait": trait, "QWK": mean_qwk(chinese.held_out(trait)).value}


def fairness_tables(persuade: Corpus, builtin: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    train = persuade.marked(persuade.split("split", "train")[1])
    fitted = fit_builtin(train)
    crossed = train.table[["prompt"]].assign(people=train.marks).loc[fitted.design_.index]
    crossed["grader"] = fitted.fitted_.grade(fitted.held_out_)
    groups = {column: groups_of(persuade.essays, column) for column in DEMOGRAPHICS}
    for name, judged in (("`test`", builtin.dropna()), ("held-out prompts of `train`", crossed)):
        found = fairness(judged.astype({"prompt": str}), groups).query("group != '(not given)'")
        shown = found.filter(regex="^(column|group|essays|smd.*|qwk|note)$")
        yield f"Fairness of the built-in English grader, on {name}", shown


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    asap = {number: Corpus.of(corpora.asap(folder, number)) for number in (1, 2)}
    persuade, chinese = Corpus.of(corpora.persuade(folder)), Corpus.of(corpora.chinese(folder))
    english = aes.Model.builtin("en").grader
    builtin = persuade.judge(english, persuade.split("split", "test")[1])
    organisation = chinese.judge(aes.Model.builtin("zh").grader, chinese.split("split", "test")[1])
    rows = [
        *asap_rows(asap, english),
        *persuade_rows(persuade, builtin),
        row("Chinese `test`, trained with titles", chinese.held_out(), 0.418, 0.52),
        row("Chinese `test`, built-in", organisation, 0.418, 0.52),
    ]
    sections = [
        ("Agreement and ranges", pd.DataFrame(rows)),
        ("Traits", pd.DataFrame(trait_rows(asap, chinese, english))),
        *fairness_tables(persuade, builtin),
    ]
    tables = "".join(f"\n## {title}\n\n{markdown(frame)}" for title, frame in sections)
    ending = "\n`smd` is the grader's mark minus people's, in standard deviations of the prompt's marks.\n"
    REPORT.write_text(METHOD + tables + ending, encoding="utf-8")


if __name__ == "__main__":
    main()
