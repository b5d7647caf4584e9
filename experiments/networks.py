"""Test whether good essays use more concession and progression, and weak ones more coherence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import corpora
import pandas as pd

import aes
from aes.comparison.result import SIGNIFICANCE, Comparison
from aes.pages import markdown

REPORTS = Path(__file__).parents[1] / "reports"
CLAIMS = {"concession": "high", "progression": "high", "coherence": "low"}
WHOLE_ESSAY = 10_000
LENGTH_BANDS = 8

METHOD = """# Relation networks of high- and low-scoring essays

Ren et al. (2025) found concession and progression in the good essays of CEAMC, and coherence in the weak
ones. This page asks whether that holds in our corpora. **The arguments are model-labelled, or mined by a
miner that learned from those labels, so no figure here is comparable with CEAMC's.** The scores are people's.

Made by `python experiments/networks.py --corpora DIR`, with the defaults of
[`aes compare`](../docs/compare.md). A cell is the share of co-occurrences that a type takes part in, in the
high-scoring third minus the low-scoring third. "Holds" and "opposite" need p ≤ 0.05, corrected for the number
of types; "not shown" is anything else.

- The labelled English essays are those of PERSUADE. Some were picked for having rare types.
- The mined English essays are its `test` split. The Chinese miner learned from most of the essays
  that it mines here, so those rows are no independent check of the labelled ones.
- The Chinese score is in effect a mark for organisation.
"""


def samples(folder: Path) -> Iterator[tuple[str, list[aes.Essay]]]:
    persuade, chinese = corpora.persuade(folder), corpora.chinese(folder)
    yield "model-labelled English", labelled(folder / "en/arguments.jsonl", persuade)
    yield "model-labelled Chinese", labelled(folder / "zh/arguments.jsonl", chinese)
    yield "mined English", corpora.where(persuade, "split", "test")
    yield "mined Chinese", chinese


def labelled(path: Path, scored: list[aes.Essay]) -> list[aes.Essay]:
    """The scored essays that have labels, with the text that the labels' offsets count in."""
    by_id = {essay.id: essay for essay in scored}
    return [
        replace(by_id[essay.id], text=essay.text, argument=essay.argument)
        for essay in aes.read_essays(path)
        if essay.id in by_id
    ]


def matched_in_length(essays: list[aes.Essay], found: Comparison) -> list[aes.Essay]:
    """Equally many high- and low-scoring essays from each band of length in each prompt."""
    by_id = {essay.id: essay for essay in essays}
    table = found.essays.assign(
        prompt=[by_id[key].prompt for key in found.essays["id"]],
        length=[len(by_id[key].text) for key in found.essays["id"]],
    ).sample(frac=1, random_state=0)
    table["band"] = (
        table.groupby("prompt")["length"].rank(pct=True, method="first") * LENGTH_BANDS - 1e-9
    ) // 1
    table["pair"] = table.groupby(["prompt", "band", "group"]).cumcount()
    paired = table[table.duplicated(["prompt", "band", "pair"], keep=False)]
    return [
        replace(by_id[key], columns={"third": group}) for key, group in paired[["id", "group"]].to_numpy()
    ]


def verdicts(found: Comparison) -> dict[str, str]:
    cells = {}
    for label, group in CLAIMS.items():
        difference, p = found.types.reindex([label]).loc[label, ["difference", "p"]]
        expected = (difference > 0) == (group == "high")
        verdict = ("holds" if expected else "opposite") if p <= SIGNIFICANCE else "not shown"
        cells[f"{label} in {group}"] = f"{verdict} ({difference:+.3f}, p = {p:.2g})"
    return cells


def conclusion(findings: list[dict[str, str]]) -> str:
    lines = []
    for label, group in CLAIMS.items():
        samples_by_verdict = defaultdict(list)
        for row in findings:
            samples_by_verdict[row[f"{label} in {group}"].partition(" (")[0]].append(row["arguments"])
        found = "; ".join(
            f"**{verdict}** ({', '.join(names)})" for verdict, names in samples_by_verdict.items()
        )
        lines.append(f"- More {label} in {group}-scoring essays: {found}.\n")
    return "\n## In short\n\n" + "".join(lines)


def sizes(found: Comparison) -> str:
    return " / ".join(str((found.essays["group"] == name).sum()) for name in found.names)


def main() -> None:
    findings, overall, checks, types = [], [], [], []
    for name, essays in samples(corpora.parser(__doc__).parse_args().corpora):
        found = aes.compare(essays)
        findings.append({"arguments": name, "high / low": sizes(found), **verdicts(found)})
        overall.append(
            {"arguments": name, "p": found.p, "held-out AUC": found.auc}
            | {f"stronger in {group}": ", ".join(found.typical_of(group)) for group in found.names}
        )
        types.append(found.types.rename(columns={"first": "high", "second": "low"}).assign(arguments=name))
        variants = {
            "window of the whole essay": aes.compare(essays, window=WHOLE_ESSAY),
            "matched in length": aes.compare(matched_in_length(essays, found), by="third"),
        }
        checks += [
            {"arguments": name, "variant": variant, "high / low": sizes(other), **verdicts(other)}
            for variant, other in variants.items()
        ]
    sections = {
        "The paper's finding": findings,
        "Whether the groups differ at all, and in what": overall,
        "With a wider window, and with length held constant": checks,
    }
    tables = (f"\n## {title}\n\n{markdown(pd.DataFrame(rows))}" for title, rows in sections.items())
    ending = "\n[networks.csv](networks.csv) has the figures of every type.\n"
    (REPORTS / "networks.md").write_text(
        METHOD + conclusion(findings) + "".join(tables) + ending, encoding="utf-8"
    )
    pd.concat(types).round(4).to_csv(REPORTS / "networks.csv", index_label="type")


if __name__ == "__main__":
    main()
