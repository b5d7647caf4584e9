"""Measure the minimal pairs, the criteria and the quality of components: reports/quality.md."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import builtin_criteria
import corpora
import numpy as np
import pandas as pd
from accuracy import at_equal_length
from pairs import NO_BREAKS, pair_tables, read_pairs
from sklearn.metrics import roc_auc_score
from train_graders import AT_MOST, marked

import aes
from aes.grading.fitted import FittedGrader
from aes.pages import markdown
from aes.stats.bootstrap import estimate

REPORT = Path(__file__).parents[1] / "reports" / "quality.md"
TARGETS = {
    "en": {
        "waffle": 0.15,
        "evidence": 0.5,
        "hollow": -0.5,
        "tight": -0.2,
        "errors_in": -0.4,
        NO_BREAKS: -0.2,
    },
    "zh": {
        "waffle": 0.15,
        "evidence": 0.3,
        "hollow": -0.5,
        "tight": -0.35,
        "errors_in": -0.3,
        NO_BREAKS: -0.2,
    },
}
ASAP_TRAITS = {
    **dict.fromkeys(("position", "evidence", "development"), "content"),
    "organisation": "organization",
    "vocabulary": "word_choice",
    "grammar": "sentence_fluency",
    "conventions": "conventions",
}
CHINESE_TRAITS = {
    "position": "topic",
    "evidence": "logic",
    "development": "logic",
    "organisation": "organization",
    "language": "language_use",
}
FEW, DRAWS = 50, 5

METHOD = f"""# Do marks follow the argument?

Made by `python experiments/quality.py --corpora DIR`.

## Minimal pairs

The mean change of the raw score, in standard deviations of people's marks, with a 95% bootstrap interval.
The pairs are **model-written**, by a writer whose work no part has learned from, on `train` essays.
[The labels' page](../experiments/labels/README.md) defines the kinds. All writers are the same model, so
a person's empty talk may be harder to see. The bounds for `tight`, English `errors_in` and Chinese
`no_breaks` were tightened after a first measurement, and new `tight` and `no_breaks` pairs were then written.
English `tight` gave -0.21 on those, and its bound was tightened once more. So the English `tight` and
`errors_in` figures are second looks. The Chinese `tight` versions are 29% shorter.

"From {FEW} marks" is the mean of {DRAWS} graders that `aes train`
would make from that many essays of each corpus, in standard deviations of that corpus's marks.
"""


def mean(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return counts @ values / counts.sum(axis=-1)


def few_mark_graders(essays: list[aes.Essay], prior: FittedGrader) -> tuple[list[FittedGrader], float]:
    table, marks, scale = aes.marked_table(essays[:: len(essays) // (FEW * DRAWS)])
    rows = np.array_split(np.random.default_rng(0).permutation(len(marks))[: FEW * DRAWS], DRAWS)
    return [
        aes.Grader(prior=prior, scale=scale).fit(table.iloc[r], marks[r]).fitted_ for r in rows
    ], marks.std()


def pair_rows(folder: Path, language: str) -> Iterator[dict[str, Any]]:
    builtin = aes.Model.builtin(language).grader
    others = {
        "en": {
            "ASAP 1": corpora.asap(folder, 1),
            "ASAP 2": corpora.asap(folder, 2),
            "ELLIPSE": corpora.ellipse(folder, "test"),
        },
        "zh": {"CEDCC": corpora.cedcc(folder)},
    }[language]
    trained = {name: few_mark_graders(essays, builtin) for name, essays in others.items()}
    for kind, before, after in pair_tables(read_pairs(folder, language, "test")):
        changes = (builtin.predict_raw(after) - builtin.predict_raw(before)) / builtin.calibration.spread
        found = {"kind": kind, "pairs": len(before), **estimate({"": mean}, changes)[""].cells("built-in")}
        if (bound := TARGETS[language].get(kind)) is not None:
            side, met = (
                ("at most", changes.mean() <= bound)
                if kind in AT_MOST
                else ("at least", changes.mean() >= bound)
            )
            found["target"] = f"{side} {bound:+}, {'met' if met else '**not met**'}"
        for name, (graders, spread) in trained.items():
            moved = [grader.predict_raw(after) - grader.predict_raw(before) for grader in graders]
            found[f"from {FEW} marks of {name}"] = np.mean(moved) / spread
        yield {"target": ""} | found


def trait_marks(essays: list[aes.Essay], traits: dict[str, str]) -> dict[str, builtin_criteria.Marked]:
    essays = [essay for essay in essays if all(trait in essay.columns for trait in traits.values())]
    return {name: builtin_criteria.people(essays, trait) for name, trait in traits.items()}


def criterion_rows(folder: Path) -> Iterator[dict[str, Any]]:
    tests = [
        *((f"ASAP {n}, traits", "en", trait_marks(corpora.asap(folder, n), ASAP_TRAITS)) for n in (1, 2)),
        ("PERSUADE and ELLIPSE `test`", "en", builtin_criteria.english_marks(folder, "test")),
        ("Chinese `test`, traits", "zh", trait_marks(corpora.chinese(folder, "test"), CHINESE_TRAITS)),
    ]
    for test, language, marks in tests:
        tables: dict[tuple[str, ...], pd.DataFrame] = {}
        for name, (essays, people) in marks.items():
            ids = tuple(essay.id for essay in essays)
            if ids not in tables:
                tables[ids] = aes.feature_table(essays).query("status == 'ok'")
            table = tables[ids]
            ours = pd.Series(aes.Model.builtin(language).graders[name].predict_raw(table), table.index)
            theirs = pd.Series(people)[table.index]
            found = {"r": ours.corr(theirs), "at equal length": at_equal_length(ours, theirs, table["words"])}
            yield {"essays": f"{test} ({len(table):,})", "criterion": name, **found}


def likeness(folder: Path, language: str) -> str:
    table, criteria = marked(folder, language, "test").table, aes.Model.builtin(language).grader.criteria
    alike = pd.DataFrame({name: grader.predict_raw(table) for name, grader in criteria.items()}).corr()
    pairs = alike.to_numpy()[np.triu_indices(len(alike), 1)]
    return f"{pairs.min():.2f} to {pairs.max():.2f} (mean {pairs.mean():.2f})"


def span_rows(folder: Path) -> Iterator[dict[str, Any]]:
    essays = corpora.rated_spans(folder, "test")
    unrated = [aes.Essay(e.id, e.text, "en", argument=without_ratings(e.argument)) for e in essays]
    spans = pd.DataFrame(
        {"type": given.type, "people": given.quality, "ours": judged.quality, "size": given.end - given.start}
        for essay, (_, analysis) in zip(essays, aes.analyse(unrated, groups=["quality"]), strict=True)
        if analysis.ok
        for given, judged in zip(essay.argument.components, analysis.argument.components, strict=True)
    ).dropna()
    for name, part in [("all", spans), *spans.groupby("type")]:
        yield {
            "type": name,
            "spans": len(part),
            "r": part["ours"].corr(part["people"]),
            "r of length alone": np.log(part["size"]).corr(part["people"]),
            "AUC, effective": roc_auc_score(part["people"] == 1, part["ours"]),
            "AUC, ineffective": roc_auc_score(part["people"] == 0, -part["ours"]),
        }


def without_ratings(argument: aes.Argument) -> aes.Argument:
    return aes.Argument(components=tuple(aes.Component(c.start, c.end, c.type) for c in argument.components))


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    logging.disable(logging.WARNING)
    pairs = {language: pd.DataFrame(pair_rows(folder, language)) for language in TARGETS}
    english, chinese = (
        markdown(frame[[*frame.columns.drop("target"), "target"]]) for frame in pairs.values()
    )
    text = f"""{METHOD}
### English

{english}
### Chinese

{chinese}
## Criteria

Pearson's r between each built-in criterion and people's marks, and the same given the number of words.
ASAP is the clean test. Its `content` stands for position, evidence and development, its `word_choice` for
vocabulary and its `sentence_fluency` for grammar. The Chinese `topic` stands for position, and `logic` for
evidence and development. The middle rows use the kind of marks that
[the criteria learn from](../experiments/builtin_criteria.py).

{markdown(pd.DataFrame(criterion_rows(folder)))}
On the `test` essays, two criteria correlate at {likeness(folder, "en")} in English, and at
{likeness(folder, "zh")} in Chinese.

## Component quality

The English miner's quality for people's spans in PERSUADE `test`, against their ratings. The Chinese head
learned from model-labelled ratings, and no people's ratings are at hand to judge it by.

{markdown(pd.DataFrame(span_rows(folder)))}"""
    REPORT.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
