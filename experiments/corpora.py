"""The corpora that the experiments read, as lists of essays. None is part of this project.

`--corpora DIR` must hold the files named below, in UTF-8.
"""

import csv
import gzip
import json
from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from aes import Argument, Essay, read_essays
from aes.languages import detect_language

Row = dict[str, str]
CHINESE_TRAITS = ("organization", "topic", "logic", "language_use")
ELLIPSE_TRAITS = ("cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions")
ASAP_TRAITS = ("content", "organization", "word_choice", "sentence_fluency", "conventions")
ASAP_SCALES = {1: "2-12", 2: "1-6"}


def parser(description: str | None) -> ArgumentParser:
    """A script's parser, with `--corpora`."""
    made = ArgumentParser(description=description)
    made.add_argument("--corpora", type=Path, required=True, metavar="DIR", help="see experiments/corpora.py")
    return made


def unmarked_essays(description: str | None) -> dict[str, list[Essay]]:
    """By language, what a script that needs no marks learns from: the `train` splits, or a user's essays."""
    return {language: own[0] for language, own in unmarked_corpora(description).items()}


def unmarked_corpora(description: str | None) -> dict[str, list[list[Essay]]]:
    """The same, followed by each language's essays by younger writers or learners."""
    made = ArgumentParser(description=description)
    source = made.add_mutually_exclusive_group(required=True)
    source.add_argument("--corpora", type=Path, metavar="DIR", help="see experiments/corpora.py")
    source.add_argument("--essays", type=Path, metavar="INPUT", help="your own, with prompts or titles")
    args = made.parse_args()
    if args.corpora:
        loaders = {"en": (persuade, ellipse), "zh": (chinese, cedcc)}
        return {language: [load(args.corpora, "train") for load in own] for language, own in loaders.items()}
    found: dict[str, list[Essay]] = {}
    for essay in read_essays(args.essays):
        if language := not essay.problem and (essay.language or detect_language(essay.text)):
            found.setdefault(language, []).append(essay)
    if not found or any(len({e.prompt or e.title for e in essays}) < 2 for essays in found.values()):
        made.error("give a table with essays on at least two prompts or titles in each of its languages")
    return {language: [essays] for language, essays in found.items()}


def persuade(corpora: Path, split: str | None = None) -> list[Essay]:
    """PERSUADE 2.0 (Crossley et al. 2024; github.com/scrosseye/persuade_corpus_2.0; CC BY-NC-SA 4.0).

    `en/persuade.csv` has id, prompt, split, score (1-6), demographics and text, and
    `en/persuade-prompts.csv` each prompt's assignment. An essay's `prompt` is the assignment's wording, and
    its column `prompt_name` the short name.
    """
    wording = persuade_prompts(corpora)
    essays = []
    for row in _rows(corpora / "en/persuade.csv"):
        row["prompt_name"] = row.pop("prompt")
        essays.append(
            Essay(row.pop("id"), row.pop("text"), "en", prompt=wording[row["prompt_name"]], columns=row)
        )
    return where(essays, "split", split)


def persuade_prompts(corpora: Path) -> dict[str, str]:
    """Each prompt's wording, by its short name."""
    return {row["prompt"]: row["assignment"] for row in _rows(corpora / "en/persuade-prompts.csv")}


def chinese(corpora: Path, split: str | None = None) -> list[Essay]:
    """High-school essays (Song et al., IJCAI 2020; traits by He et al., COLING 2022), for research use.

    Published at github.com/cnunlp/Chinese-Essay-Dataset-For-Organization-Evaluation. `zh/essays.csv` has id,
    title, split, score and the traits (1-3), and text. There are no prompts.
    """
    rows = _rows(corpora / "zh/essays.csv")
    essays = [Essay(row.pop("id"), row.pop("text"), "zh", row.pop("title"), columns=row) for row in rows]
    return where(essays, "split", split)


def chinese_theses(corpora: Path) -> dict[str, str]:
    """By id, the sentences that people labelled as the thesis or a main idea, from `zh/roles.jsonl`."""
    with (corpora / "zh/roles.jsonl").open(encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    return {
        record["id"]: "".join(
            record["text"][span["start"] : span["end"]]
            for span in record["spans"]
            if span["type"] in ("thesis", "main_idea")
        )
        for record in records
    }


def cross_fitted_chinese(corpora: Path, split: str | None = None) -> list[Essay]:
    """The Chinese essays, each of `train` with the argument of a miner that never saw it.

    The shipped miner is better on its own training essays, and a grader fitted on those would overtrust it.
    """
    with gzip.open(
        Path(__file__).parent / "labels/zh-cross-fitted.jsonl.gz", "rt", encoding="utf-8"
    ) as lines:
        arguments = {record["id"]: Argument.from_json(record) for record in map(json.loads, lines)}
    return [replace(essay, argument=arguments.get(essay.id)) for essay in chinese(corpora, split)]


def rated_spans(corpora: Path, split: str | None = None) -> list[Essay]:
    """The PERSUADE essays whose components people rated, from `en/persuade-spans.jsonl.gz`.

    A line has id, split, text and `spans`, each with start, end, type and effectiveness.
    """
    with gzip.open(corpora / "en/persuade-spans.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = [record for record in map(json.loads, lines) if split in (None, record["split"])]
    return [
        Essay(
            record["id"], record["text"], "en", argument=Argument.from_json({"components": record["spans"]})
        )
        for record in records
        if any(span.get("effectiveness") for span in record["spans"])
    ]


def ellipse(corpora: Path, split: str | None = None) -> list[Essay]:
    """Essays by English learners (Crossley et al. 2023; CC BY-NC-SA 4.0).

    Published at github.com/scrosseye/ELLIPSE-Corpus.
    `en/ellipse.csv` has id, split, six traits (1-5 in halves) and text. `score` is the traits' mean, to the
    nearest half.
    """
    essays = []
    for row in _rows(corpora / "en/ellipse.csv"):
        mean = sum(float(row[trait]) for trait in ELLIPSE_TRAITS) / len(ELLIPSE_TRAITS)
        row["score"] = f"{round(2 * mean) / 2:g}"
        essays.append(Essay(row.pop("id"), row.pop("text"), "en", columns=row))
    return where(essays, "split", split)


def cedcc(corpora: Path, split: str | None = None) -> list[Essay]:
    """Middle-school essays of mixed genres (Wu et al., EMNLP 2023; github.com/cubenlp/CEDCC_corpus).

    `zh/cedcc.csv` has id, title, split, coherence (0-5 in halves), which is the `score`, and text.
    """
    rows = [row | {"score": row["coherence"]} for row in _rows(corpora / "zh/cedcc.csv")]
    essays = [Essay(row.pop("id"), row.pop("text"), "zh", row.pop("title"), columns=row) for row in rows]
    return where(essays, "split", split)


def asap(corpora: Path, number: int) -> list[Essay]:
    """One prompt of ASAP (Hewlett Foundation 2012; kaggle.com/c/asap-aes). For measuring only.

    `asap/prompt_N.tsv` has Kaggle's columns, `asap/folds.csv` the test folds of Taghipour and Ng (2016), and
    `asap/traits_N.csv` the traits of ASAP++ (Mathias and Bhattacharyya 2018). An essay's columns are `score`,
    `rater1`, `rater2`, `fold` and any traits.
    """
    folds = {row["essay_id"]: row["fold"] for row in _rows(corpora / "asap/folds.csv")}
    sheet = corpora / f"asap/traits_{number}.csv"
    traits = (
        {row["essay_id"]: {t: row[t] for t in ASAP_TRAITS} for row in _rows(sheet)} if sheet.exists() else {}
    )
    essays = []
    for row in _rows(corpora / f"asap/prompt_{number}.tsv"):
        key = row["essay_id"]
        marks = {
            "score": row["domain1_score"],
            "rater1": row["rater1_domain1"],
            "rater2": row["rater2_domain1"],
        }
        columns = marks | {"fold": folds.get(key, "")} | traits.get(key, {})
        essays.append(Essay(key, row["essay"], "en", prompt=f"ASAP {number}", columns=columns))
    return essays


def where(essays: Iterable[Essay], column: str, value: str | None) -> list[Essay]:
    return [essay for essay in essays if value in (None, essay.columns[column])]


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))
