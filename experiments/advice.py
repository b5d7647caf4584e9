"""Choose on `dev` how sure the miner must be for each next step; measure on `test` how often it is right."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
from corpora import parser
from scipy.stats import binomtest

import aes
from aes.core.analysis import FAULTS
from aes.languages import LANGUAGES
from aes.languages.preparation import prepare
from aes.mining.miner import Miner
from aes.pages import markdown
from aes.report.advice import KINDS, THRESHOLDS_FILE, Step, candidates, next_steps, weaknesses
from aes.report.outline import Outline, Part
from aes.report.wording import report_wording

REPORT = Path(__file__).parents[1] / "reports" / "advice.md"
WANTED_PRECISION = 0.8
FEWEST_STEPS = 5
THRESHOLDS = [step / 20 for step in range(10, 20)]
CAUTIOUS_THRESHOLD = 0.8
ESSENTIAL = ("no_thesis", "no_evidence")
Pair = tuple[Outline, Outline]
"""The miner's reading of an essay, and the reference."""

INTRODUCTION = f"""# How often the next steps are right

Made by `python experiments/advice.py --corpora DIR`, which also writes the thresholds that the report uses.
The essays are mined from raw text. The reference arguments are **model-labelled**, so "right" means that they
show the same fault. Brackets hold 95% Wilson intervals, which take the steps as independent.

A kind's threshold is the lowest from 0.5 at which at least {WANTED_PRECISION:.0%} of at least {FEWEST_STEPS}
steps are right on `dev`. A kind without one is withheld, except that "no thesis" and "no evidence" are then
given from {CAUTIOUS_THRESHOLD}. All other figures are on `test`.

"No evidence" is right only if the reference also calls those words a claim or the thesis, and links no
evidence to it. "Faults found" is the share of the reference's own faults that a step points out.

`test` shaped the design once, with an earlier miner: steps on a missing conclusion and on one-sidedness were
right there at most 58% of the time and were dropped, and "no thesis", which was never right, was narrowed to
essays with no assertion at all.
"""


def read_split(corpora: Path, language: str, split: str) -> list[aes.Essay]:
    return list(aes.read_essays(corpora / language / "arguments.jsonl", where={"split": split}))


def mine(essays: list[aes.Essay], language: str) -> list[Outline]:
    analyses = list(aes.analyse([replace(essay, argument=None) for essay in essays], groups=["length"]))
    for essay, analysis in analyses:
        if analysis.status in FAULTS:
            raise SystemExit(f"{essay.id}: {analysis.reason}")
    return [Outline(e.text, prepare(e.text, language), a.argument, a.set_aside) for e, a in analyses]


def pair_up(essays: list[aes.Essay], language: str) -> list[Pair]:
    return [
        (mined, Outline(essay.text, mined.document, essay.argument or aes.Argument()))
        for essay, mined in zip(essays, mine(essays, language), strict=True)
    ]


def counterpart(step: Step, reference: Outline) -> Part:
    return max(reference.parts.values(), key=lambda p: min(p.end, step.end) - max(p.start, step.start))


def has_evidence(part: Part, reference: Outline) -> bool:
    return any(below.family == "evidence" for below, _ in reference.below(part))


def is_right(step: Step, reference: Outline) -> bool:
    part = counterpart(step, reference)
    if step.kind == "no_evidence":
        return part.family in ("claim", "thesis") and not has_evidence(part, reference)
    if step.kind == "no_thesis":
        return not reference.of("thesis")
    explained = any(child.number > part.number for child in reference.children[part.number])
    return part.family == "evidence" and not explained


def steps_of(outline: Outline, kind: str, threshold: float) -> list[Step]:
    return [step for step in candidates(outline) if step.kind == kind and step.sureness >= threshold]


def judged(pairs: list[Pair], kind: str, threshold: float) -> list[bool]:
    return [is_right(step, true) for mined, true in pairs for step in steps_of(mined, kind, threshold)]


def faults_found(pairs: list[Pair], kind: str, threshold: float) -> list[bool]:
    if kind == "no_thesis":
        return [bool(steps_of(mined, kind, threshold)) for mined, true in pairs if not true.of("thesis")]
    return [
        any(counterpart(s, true) == fault.part for s in steps_of(mined, kind, threshold))
        for mined, true in pairs
        for fault in steps_of(true, kind, 0)
    ]


def choose(dev: list[Pair], kind: str) -> float | None:
    for threshold in THRESHOLDS:
        verdicts = judged(dev, kind, threshold)
        if len(verdicts) >= FEWEST_STEPS and sum(verdicts) >= WANTED_PRECISION * len(verdicts):
            return threshold
    return CAUTIOUS_THRESHOLD if kind in ESSENTIAL else None


def share(verdicts: list[bool], interval: bool = False) -> str:
    if not verdicts:
        return "no case"
    low, high = binomtest(sum(verdicts), len(verdicts)).proportion_ci(method="wilson")
    bounds = f" [{low:.0%}, {high:.0%}]" if interval else ""
    return f"{sum(verdicts)} of {len(verdicts)}, {sum(verdicts) / len(verdicts):.0%}{bounds}"


def without_thesis(essay: aes.Essay) -> aes.Essay:
    text = essay.text
    for component in reversed(essay.argument.components if essay.argument else ()):
        if component.type in ("major_claim", "restated_claim"):
            text = text[: component.start] + text[component.end :]
    return replace(essay, text=text)


def measure(corpora: Path, language: str) -> tuple[dict[str, float], str]:
    essays = read_split(corpora, language, "test")
    dev, test = pair_up(read_split(corpora, language, "dev"), language), pair_up(essays, language)
    least = {kind: threshold for kind in KINDS if (threshold := choose(dev, kind))}
    rows = [
        {
            "Step": report_wording("en")["advice"][kind][0],
            "Threshold": f"{least[kind]:.2f}" if kind in least else "withheld",
            "Right on dev": share(judged(dev, kind, least[kind])) if kind in least else "",
            "Right on test": share(judged(test, kind, least[kind]), interval=True) if kind in least else "",
            "Faults found": share(faults_found(test, kind, least[kind])) if kind in least else "",
            "Right with no threshold": share(judged(test, kind, 0)),
        }
        for kind in KINDS
    ]
    overlooked = [
        has_evidence(counterpart(step, true), true)
        for mined, true in test
        for step in steps_of(mined, "no_evidence", least["no_evidence"])
    ]
    cut = mine([without_thesis(essay) for essay in essays], language)
    noticed = [bool(steps_of(outline, "no_thesis", least["no_thesis"])) for outline in cut]
    advised = [bool(next_steps(weaknesses(mined, least))) for mined, _ in test]
    return least, (
        f"## {LANGUAGES[language].name}\n\n"
        f"Miner `{Miner.builtin(language).fingerprint[:12]}`; {len(dev)} `dev` and {len(test)} `test` "
        f"essays.\n\n{markdown(pd.DataFrame(rows))}\n"
        f"- Essays with at least one step: {share(advised)}.\n"
        f'- "No evidence" where the reference does have evidence: {share(overlooked)}. In its other errors '
        "the reference does not call the words a claim.\n"
        f'- Few real essays lack a thesis. With the thesis and its restatements cut out, "no thesis" is '
        f"given for {share(noticed)}.\n"
    )


def main() -> None:
    corpora = parser(__doc__).parse_args().corpora
    results = {language: measure(corpora, language) for language in sorted(LANGUAGES)}
    chosen = {language: least for language, (least, _) in results.items()}
    THRESHOLDS_FILE.write_text(json.dumps(chosen, indent=2) + "\n", encoding="utf-8")
    REPORT.write_text("\n".join([INTRODUCTION, *(text for _, text in results.values())]), encoding="utf-8")


if __name__ == "__main__":
    main()
