"""Measure the proofreaders on essays and pairs that they never learned from, into reports/language.md."""

import time
from collections.abc import Sequence
from pathlib import Path

import corpora
import numpy as np
import pairs
import pandas as pd

from aes import Essay
from aes.core.analysis import Slip
from aes.features.language import LEVELS, features, find_slips
from aes.languages import LANGUAGES
from aes.languages.lexicon import tables_of
from aes.languages.passage import Passage
from aes.languages.preparation import prepare
from aes.languages.proofreader import FILE
from aes.pages import markdown

REPORT = Path(__file__).parents[1] / "reports" / "language.md"
JUDGED = "slips-judged.jsonl.gz"
TEXT = """# The proofreaders

Written by `experiments/language.py`. [The method](../docs/proofreader.md) is in the manual.

## Agreement with people

Pearson's r between a level and people's marks for a trait. "At equal length" is the partial correlation,
given the logarithm of the number of words. Nothing was learned from ASAP or from any `test` essay.

{agreement}
## How alike the levels are

The lowest and highest r between two levels, and between two of the traits above as people marked them.

{likeness}
## Minimal pairs

The mean change on the model-written `test` pairs, in SDs of each feature over the `test` essays of
PERSUADE or the Chinese corpus. `errors_in` has about 5 more errors in 100 words.

{changes}
## Slips

A model read a random sample of the slips in `test` essays and judged whether each marks a real error.
`experiments/labels/{judged}` has its verdicts. Only slips that are still found are counted.
One Chinese rule was tightened after its sample had been read, when 88 of 111 slips were real. So the Chinese
figure is optimistic.

{judged_precision}
In the `errors_in` pairs, precision is the share of new slips that lie on an error that was put in, and
recall is the share of those errors that are underlined. A missing word can never be.

{pair_slips}
## Cost

Processor time for the features and slips of a `test` essay, after it has been split into words.

{cost}"""


def features_of(essays: Sequence[Essay]) -> pd.DataFrame:
    passages = (Passage.of(prepare(essay.text, essay.language)) for essay in essays)
    return pd.DataFrame(features(passage) | {"words": len(passage.all_words)} for passage in passages)


def slips_of(essay: Essay) -> tuple[Slip, ...]:
    return find_slips(prepare(essay.text, essay.language), essay.text)


def agreement(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each level against the trait nearest to it, and how alike levels and traits are among themselves."""
    asap_traits = ("word_choice", "sentence_fluency", "conventions", "organization")
    sets = {
        "ELLIPSE `test`": (corpora.ellipse(folder, "test"), [level.split("_")[0] for level in LEVELS]),
        "ASAP 1": (corpora.asap(folder, 1), asap_traits),
        "ASAP 2": (corpora.asap(folder, 2), asap_traits),
        "Chinese `test`": (corpora.chinese(folder, "test"), ["language_use"] * 3 + ["logic"]),
        "CEDCC `test`": (corpora.cedcc(folder, "test"), ["coherence"] * 4),
    }
    rows, likeness = [], []
    for name, (essays, traits) in sets.items():
        marked = [essay for essay in essays if traits[0] in essay.columns]
        found = features_of(marked)
        marks = pd.DataFrame([{trait: float(essay.columns[trait]) for trait in traits} for essay in marked])
        length = np.log(found["words"])
        for level, trait in zip(LEVELS, traits, strict=True):
            partial = _without(length, found[level]).corr(_without(length, marks[trait]))
            described = {"Essays": f"{name} ({len(marked)})", "Level": level, "Trait": trait}
            rows.append(described | {"r": found[level].corr(marks[trait]), "At equal length": partial})
        likeness.append({"Essays": name, "Levels": _range(found[list(LEVELS)]), "People": _range(marks)})
    return pd.DataFrame(rows), pd.DataFrame(likeness)


def _without(length: pd.Series, values: pd.Series) -> pd.Series:
    return values - np.polyval(np.polyfit(length, values, 1), length)


def _range(table: pd.DataFrame) -> str:
    between = table.corr().to_numpy()[np.triu_indices(table.shape[1], 1)]
    return f"{between.min():.2f} to {between.max():.2f}" if len(between) else ""


def changes(written: Sequence[pairs.Pair], essays: Sequence[Essay]) -> pd.DataFrame:
    change = features_of([pair.version for pair in written]) - features_of(
        [pair.original for pair in written]
    )
    by_kind = (change / features_of(essays).std()).drop(columns="words").groupby([p.kind for p in written])
    table = by_kind.mean().round(2).rename_axis("Kind").reset_index()
    table.insert(1, "Pairs", by_kind.size().to_numpy())
    table.insert(0, "Language", LANGUAGES[essays[0].language].name)
    return table


def pair_slips(written: Sequence[pairs.Pair]) -> dict[str, object]:
    new, right, errors, found = 0, 0, 0, 0
    for pair in (pair for pair in written if pair.kind == "errors_in"):
        inserted = list(pair.inserted())
        before = {_moved(slip.start, pair) for slip in slips_of(pair.original)}
        slips = slips_of(pair.version)
        hits = np.array([[s.start < end and start < s.end for start, end in inserted] for s in slips], bool)
        hits = hits.reshape(len(slips), len(inserted))
        is_right = hits.any(axis=1)
        new += sum(hit or slip.start not in before for slip, hit in zip(slips, is_right, strict=True))
        right += is_right.sum()
        errors += len(inserted)
        found += hits.any(axis=0).sum()
    return {"Errors": errors, "New slips": int(new), "Precision": right / new, "Recall": found / errors}


def _moved(offset: int, pair: pairs.Pair) -> int:
    """Where an offset of the original lies in the version."""
    return offset + sum(len(words) - (end - start) for start, end, words in pair.edits if end <= offset)


def judged_precision(essays: Sequence[Essay]) -> dict[str, object]:
    slips = {(essay.id, slip.start, slip.end) for essay in essays for slip in slips_of(essay)}
    verdicts = [v["real"] for v in pairs.read_lines(JUDGED) if (v["id"], v["start"], v["end"]) in slips]
    return {"Slips an essay": len(slips) / len(essays), "Judged": len(verdicts), "Real": np.mean(verdicts)}


def cost(essays: Sequence[Essay]) -> dict[str, object]:
    seconds = 0.0
    for essay in essays:
        passage = Passage.of(prepare(essay.text, essay.language))
        started = time.process_time()
        features(passage)
        find_slips(passage.document, essay.text)
        seconds += time.process_time() - started
    size = (tables_of(essays[0].language) / FILE).stat().st_size
    return {
        "Milliseconds an essay": round(1000 * seconds / len(essays), 1),
        "Megabytes": round(size / 1e6, 1),
    }


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    with_people, likeness = agreement(folder)
    native = {"en": corpora.persuade(folder, "test")[::4], "zh": corpora.chinese(folder, "test")}
    others = {"en": corpora.ellipse(folder, "test"), "zh": corpora.cedcc(folder, "test")}
    written = {code: pairs.read_pairs(folder, code, "test") for code in native}

    def by_language(rows: dict[str, dict[str, object]]) -> str:
        return markdown(pd.DataFrame({"Language": LANGUAGES[code].name} | row for code, row in rows.items()))

    text = TEXT.format(
        agreement=markdown(with_people),
        likeness=markdown(likeness),
        changes=markdown(pd.concat([changes(written[c], native[c]) for c in native], ignore_index=True)),
        judged=JUDGED,
        judged_precision=by_language({c: judged_precision(native[c] + others[c]) for c in native}),
        pair_slips=by_language({code: pair_slips(written[code]) for code in native}),
        cost=by_language({code: cost(native[code]) for code in native}),
    )
    REPORT.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
