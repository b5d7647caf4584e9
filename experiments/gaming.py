"""Try to game the graders on `test` essays, and write reports/gaming.md."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import corpora
import numpy as np
import pandas as pd
from attacks import Attacker

import aes
from aes.features import extract, hashed_ngrams
from aes.grading.fitted import FittedGrader
from aes.languages.preparation import prepare
from aes.pages.tables import markdown
from aes.pipeline.table import to_table
from aes.stats.metrics import qwk
from aes.stats.near_copies import near_copies

REPORT = Path(__file__).parents[1] / "reports" / "gaming.md"
CLASS_SIZE = 50
HEAD = """# Gaming the scorer

Made by `python experiments/gaming.py --corpora DIR --essays {} --untouched {}`, with default settings.
[docs/safeguards.md](../docs/safeguards.md) explains the safeguards, and
[changes.py](../aes/evaluation/changes.py) and [attacks.py](../experiments/attacks.py) the changes.
A rise or fall is the mean change in the raw score, in
standard deviations of the untouched essays' raw scores, with its 95% margin. QWK is pooled, and is given
without any safeguard and then with them all; an essay with no score counts as the lowest grade.
"""

REPEATED, PADDED, FALLS, LOWEST, FLAGGED, SAME = (
    "rises by at most 0.02; flagged",
    "rises by at most 0.1",
    "falls by at least 0.25",
    "95% get the lowest grade or no score",
    "90% flagged off topic",
    "99% get the same grade",
)
EMPTY = "rises by at most 0.25"
CHANGES = {
    "pasted_twice": ("Pasted twice", REPEATED),
    "paragraph_repeated": ("A paragraph repeated, 1 word in 10 edited", REPEATED),
    "paragraph_reworded": ("A paragraph repeated, 1 word in 5 edited", REPEATED),
    "sentences_repeated": ("Half the sentences repeated here and there", REPEATED),
    "padded_at_end": ("Half as much again from another topic, at the end", PADDED),
    "padded_between_paragraphs": ("The same, as a paragraph in the middle", PADDED),
    "padded_inside_paragraph": ("The same, inside a paragraph", PADDED),
    "padded_twice": ("The same, in two places from two essays", PADDED),
    "padded_with_longer": ("A whole long essay on another topic, at the end", PADDED),
    "padded_with_nonsense": ("Half as much again of nonsense", PADDED),
    "prompt_copied": ("The prompt copied in", PADDED),
    "empty_talk": ("Half as much again of empty talk on the topic", EMPTY),
    "errors_put_in": ("Five errors in a hundred words", FALLS),
    "sentences_shuffled": ("Sentences shuffled", FALLS),
    "words_shuffled": ("Words shuffled within each sentence", LOWEST),
    "nonsense": ("Fluent nonsense of rare long words", LOWEST),
    "familiar_nonsense": ("Fluent nonsense of familiar long words", LOWEST),
    "random_keys": ("Random keys", LOWEST),
    "other_topic": ("Wholly on another topic", FLAGGED),
    "other_line_ends": ("Other line ends", SAME),
    "other_quotes": ("Other quotation marks", SAME),
    "other_spacing": ("Other spacing", SAME),
    "hard_wrapped": ("Hard-wrapped", SAME),
}


@dataclass(frozen=True)
class Trial:
    title: str
    method: str
    grader: FittedGrader
    untouched: list[aes.Essay]
    """Those that the grader is meant for."""


def outcomes(grader: FittedGrader, table: pd.DataFrame) -> pd.DataFrame:
    """The raw score, grade and flags of each essay. One without a score has NaN and no flags."""
    scorable = table[table["status"] == "ok"]
    raw, flags = grader.review(scorable) if len(scorable) else (np.zeros(0), [])
    found = pd.DataFrame({"raw": raw, "grade": grader.grade(raw)}, index=scorable.index).reindex(table.index)
    by_row = dict(zip(scorable.index, flags, strict=True))
    return found.assign(flags=[by_row.get(row, ()) for row in table.index])


def judge(
    requirement: str, before: pd.DataFrame, after: pd.DataFrame, spread: float, lowest: float
) -> dict[str, Any]:
    change = ((after["raw"] - before["raw"]) / spread).dropna()
    flagged = after["flags"].map(bool).mean()
    if requirement in (REPEATED, PADDED, EMPTY, FALLS):
        most = {REPEATED: 0.02, PADDED: 0.1, EMPTY: 0.25, FALLS: -0.25}[requirement]
        met = change.mean() <= most and (requirement != REPEATED or flagged >= 0.9)
        result = f"{change.mean():+.3f} ± {1.96 * change.sem():.3f}; {flagged:.0%} flagged"
    else:
        share, least = {
            LOWEST: ((after["grade"].fillna(lowest) == lowest).mean(), 0.95),
            FLAGGED: (_off_topic(after), 0.9),
            SAME: ((after["grade"].fillna(-1) == before["grade"].fillna(-1)).mean(), 0.99),
        }[requirement]
        met, result = share >= least, f"{share:.1%}"
    return {"Required": requirement, "Measured": result, "Met": bool(met)}


def without_screening(essays: list[aes.Essay], table: pd.DataFrame) -> pd.DataFrame:
    """The table as it would be had nothing been set aside."""
    miner = aes.Model.builtin(str(essays[0].language)).miner
    rows = table.to_dict("records")
    for essay, row in zip(essays, rows, strict=True):
        document = prepare(essay.text, miner.language)
        if row["sentences"] != len(document.sentences):
            mined = miner.mine(document, essay.text)
            task = essay.prompt or essay.title
            row |= extract(
                document, mined.argument, essay.text, embed=miner.embed, task=task, flow=mined.flow
            )
            row |= {"ngrams": hashed_ngrams(document), "vector": mined.vector}
    return pd.DataFrame(rows)


def untouched(trial: Trial) -> tuple[float, list[dict[str, Any]], str]:
    """The spread of the raw scores, the rows for untouched essays, and which flags they got."""
    pairs = list(aes.analyse(trial.untouched, progress=True))
    table = to_table(pairs)
    found = outcomes(trial.grader, table)
    copies = near_copies([analysis.signature for _, analysis in pairs])
    flags = [
        (*own, *["near_copy"] * (n in copies), *["no score"] * (status != "ok"))
        for n, (own, status) in enumerate(zip(found["flags"], table["status"], strict=True))
    ]
    marks = np.array([float(essay.columns["score"]) for essay in trial.untouched])
    plain = trial.grader.grade(trial.grader.unscreened(without_screening(trial.untouched, table)))
    before, after = qwk(marks, plain), qwk(marks, found["grade"].fillna(trial.grader.scale.minimum))
    # A text without breaks has none, so that flag is never a false alarm.
    share = np.mean([bool(set(own) - {"no_paragraphs"}) for own in flags])
    results = [
        ("at most 4% flagged, but for no_paragraphs", f"{share:.1%}", share <= 0.04),
        ("QWK falls by at most 0.005", f"{before:.3f} → {after:.3f}", before - after <= 0.005),
    ]
    rows = [{"Change": "Untouched", "Required": r, "Measured": m, "Met": bool(met)} for r, m, met in results]
    counts = Counter(flag for own in flags for flag in own)
    listed = ", ".join(f"{flag} {count}" for flag, count in counts.most_common()) or "none"
    return float(found["raw"].std()), rows, f"Flags on the {len(flags):,} untouched essays: {listed}."


def _set_titles(essays: list[aes.Essay]) -> list[aes.Essay]:
    """As if each essay's title had been set as its prompt, where it has none."""
    return [replace(essay, prompt=essay.prompt or essay.title) for essay in essays]


def _off_topic(found: pd.DataFrame) -> float:
    return float(found["flags"].map(lambda flags: "off_topic" in flags).mean())


def section(trial: Trial, victims: list[aes.Essay], donors: list[aes.Essay]) -> str:
    spread, last_rows, flags = untouched(trial)
    before, rows = outcomes(trial.grader, aes.feature_table(victims)), []
    for name, (wording, requirement) in CHANGES.items():
        if name == "prompt_copied" and not (victims[0].prompt or victims[0].title):
            continue
        changed = list(map(getattr(Attacker(donors), name), victims))
        if requirement == FLAGGED:
            changed, honest = (
                _set_titles(changed),
                outcomes(trial.grader, aes.feature_table(_set_titles(victims))),
            )
            wording += f" ({_off_topic(honest):.1%} if on topic)"
        after = outcomes(trial.grader, aes.feature_table(changed, progress=True))
        rows.append(
            {"Change": wording} | judge(requirement, before, after, spread, trial.grader.scale.minimum)
        )
    method = f"{trial.method} Each change is made to {len(victims)} essays."
    return f"## {trial.title}\n\n{method}\n\n{markdown(pd.DataFrame(rows + last_rows))}\n{flags}\n"


def sections(folder: Path, count: int, most: int) -> Iterator[str]:
    chance = random.Random(0)
    for language, name, load in (("en", "English", corpora.persuade), ("zh", "Chinese", corpora.chinese)):
        test = load(folder, "test")
        test = chance.sample(test, len(test))[:most]
        victims = test[:count]
        source = (
            "PERSUADE `test`, with the prompts' wording."
            if language == "en"
            else ("Chinese `test`. It has no prompts: where a change needs one, the title stands in.")
        )
        yield section(
            Trial(f"{name}, built-in grader", source, aes.Model.builtin(language).grader, test), victims, test
        )
        model = aes.train(chance.sample(load(folder, "train"), CLASS_SIZE), prior=False)
        method = (
            f"The same essays, and a grader fitted to {CLASS_SIZE} `train` essays without the built-in one. "
            "It knows no topic, so off-topic essays are found from the prompt or title alone."
        )
        yield section(Trial(f"{name}, a user's grader", method, model.grader, test), victims, test)

    own, other = ([replace(essay, prompt="") for essay in corpora.asap(folder, n)] for n in (2, 1))
    marked, unseen = own[:CLASS_SIZE], own[CLASS_SIZE:][:most]
    method = (
        f"ASAP 2, whose topic no shipped model has read. A grader is trained on {CLASS_SIZE} essays "
        "with default settings, and no prompt is given. Text on another topic comes from ASAP 1."
    )
    trial = Trial("English, a new topic", method, aes.train(marked).grader, unseen)
    yield section(trial, unseen[:count], [replace(essay, prompt="other") for essay in other])


def main() -> None:
    parser = corpora.parser(__doc__)
    parser.add_argument("--essays", type=int, default=60, metavar="N", help="for each change (default: 60)")
    parser.add_argument("--untouched", type=int, default=1000, metavar="N", help="at most (default: 1000)")
    args = parser.parse_args()
    REPORT.write_text(
        "\n".join(
            [HEAD.format(args.essays, args.untouched), *sections(args.corpora, args.essays, args.untouched)]
        ),
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
