"""Judge the shipped miners on the `test` essays, from raw text."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import corpora
import miner_data
import pandas as pd
from miner_data import Entry

from aes import Argument, Miner
from aes.core.argument import Span
from aes.mining.decoding.tagged import TaggedEssay
from aes.mining.evaluation import compare
from aes.mining.labelled import Labelled
from aes.mining.metrics import Tally, end_to_end_items
from aes.pages import markdown

REPORT = Path(__file__).parents[1] / "reports" / "miner.md"
LANGUAGES = {"en": ("English", corpora.persuade, "position"), "zh": ("Chinese", corpora.chinese, "thesis")}
HEADLINE = ["sentence_type", "component", "relation", "relation_macro"]
REN = {
    "relation_on_true_components": "Micro-F1 without the unrelated pairs",
    "pair_on_true_components": "Micro-F1",
    "relation_on_true_components_macro": "Macro-F1",
    "link_on_true_components": "Pos.-F1",
}
MOST_COARSE = 300
INTRODUCTION = """# The shipped miners

Made by `python experiments/miner_accuracy.py --corpora DIR`, on the `test` essays, from raw text.
[docs/miner.md](../docs/miner.md#measures) defines the measures. Figures are in percent, and brackets hold 95%
intervals from resampling the essays. The references are **model-labelled** unless people are named, so these
figures cannot be compared with those of Ren et al. (2025) on CEAMC, whose names some measures also bear.
"""

Readings = list[tuple[Labelled, TaggedEssay]]


def table(frame: pd.DataFrame) -> str:
    return markdown(frame.map(lambda x: ("" if pd.isna(x) else f"{x:.1f}") if isinstance(x, float) else x))


def headline(readings: Readings) -> dict[str, float]:
    return (
        compare(readings)
        .summary.set_index("measure")["f1"][[*HEADLINE, *list(REN)[1:]]]
        .rename(REN)
        .to_dict()
    )


def unparagraphed(essay: Labelled, miner: Miner) -> tuple[Labelled, TaggedEssay]:
    sentences = tuple(replace(sentence, paragraph=0) for sentence in essay.document.sentences)
    return essay, miner.read(replace(essay.document, sentences=sentences), essay.text)


def thesis_agreement(entries: list[Entry], miner: Miner, theirs: str) -> float:
    """F1 of the sentences of the miner's major claim against those that people gave the type `theirs`."""

    def sentences(argument: Argument, spans: list[Span], wanted: str) -> set[tuple[int, str]]:
        return {
            (unit, "thesis")
            for unit, name in end_to_end_items(argument, spans)["unit_type"]
            if name == wanted
        }

    pairs = []
    for essay in (entry.essay for entry in entries):
        spans = [(sentence.start, sentence.end) for sentence in essay.document.sentences]
        found = miner.mine(essay.document, essay.text).argument
        pairs.append((sentences(essay.argument, spans, theirs), sentences(found, spans, "major_claim")))
    return Tally.of(pairs).micro()["f1"]


def sections(folder: Path, language: str) -> Iterator[str]:
    name, marked, thesis = LANGUAGES[language]
    miner = Miner.builtin(language)
    entries = [entry for entry in miner_data.in_scheme(folder, language) if entry.split == "test"]
    readings = [(entry.essay, miner.read(entry.essay.document, entry.essay.text)) for entry in entries]
    result = compare(readings)
    summary = result.summary[result.summary["measure"].isin([*HEADLINE, "link", *REN])]
    yield f"## {name} ({len(entries)} essays, miner {miner.fingerprint})\n"
    yield table(summary.assign(measure=[f"{m} ({REN[m]})" if m in REN else m for m in summary["measure"]]))

    marks = {essay.id: float(essay.columns["score"]) for essay in marked(folder, "test")}
    scores = [marks.get(entry.id) for entry in entries]
    middle = {"en": (3, 4), "zh": (1, 3)}[language]
    subsets = {
        "as written": readings,
        "without paragraph marks": [unparagraphed(essay, miner) for essay, _ in readings],
        f"marked {middle[0]} or less": [
            r for r, s in zip(readings, scores, strict=True) if s and s <= middle[0]
        ],
        f"marked {middle[1]} or more": [
            r for r, s in zip(readings, scores, strict=True) if s and s >= middle[1]
        ],
    }
    yield table(
        pd.DataFrame({"essays": key, "count": len(part), **headline(part)} for key, part in subsets.items())
    )

    coarse = [entry for entry in miner_data.coarse(folder, language) if entry.split == "test"]
    coarse = coarse[:: -(-len(coarse) // MOST_COARSE)]
    agreement = thesis_agreement(coarse, miner, thesis)
    yield (
        f"The sentences of the major claim match those that **people** labelled `{thesis}` at F1 "
        f"{agreement:.1f} ({len(coarse)} essays).\n"
    )
    labels = result.by_label.assign(rate=lambda rows: rows["predicted"] / rows["reference"].clip(lower=1))
    for measure in ("component", "relation"):
        rows = labels[labels["measure"] == measure].drop(columns="measure")
        yield table(rows.assign(rate=rows["rate"].map("×{:.2f}".format)).rename(columns={"label": measure}))


if __name__ == "__main__":
    folder = corpora.parser(__doc__).parse_args().corpora
    parts = (part for language in LANGUAGES for part in sections(folder, language))
    REPORT.write_text("\n".join([INTRODUCTION, *parts]), "utf-8")
