"""Check the feedback against people's ratings and against revisions, and choose its thresholds on `dev`."""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import corpora
import numpy as np
import pandas as pd
from pairs import Pair, read_lines
from scipy.stats import binomtest, bootstrap

import aes
from aes.core.argument import Span
from aes.languages import LANGUAGES
from aes.pages import markdown
from aes.report.advice import GAPS, THRESHOLDS_FILE, Finding, gaps, thresholds
from aes.report.outline import Outline

REPORT = Path(__file__).parents[1] / "reports" / "advice.md"
WANTED_PRECISION = 0.8
FEWEST_GAPS = 5
THRESHOLDS = [step / 20 for step in range(10, 20)]
REVISED = {"en": 30, "zh": 12}
Readings = list[tuple[Outline, Outline]]
"""The miner's reading of each essay, and the reference."""

INTRODUCTION = """# How good the feedback is

Made by `python experiments/advice.py --corpora DIR`. Essays are mined from raw text and scored by the
built-in graders. Brackets hold 95% intervals: Wilson's for shares, which take the passages as independent,
and the bootstrap's for gains.
"""
RATINGS = """## Against people's ratings

The {essays} `test` essays of PERSUADE whose components people rated as ineffective, adequate or effective.
A passage takes the rating of the component that it overlaps most; passages outside all components are left
out. The quality head learned from `train`, and the thresholds were chosen on `train`. Two rules were
changed after 42 unrated `test` essays had been read for the next section: a doubtful thesis no longer comes
first, and an opening or an ending is not asked for proof. Nobody has rated Chinese passages.

{table}
Essays with a strength and a target: {advised}.

What the teacher's pages name, against the same people's labels:

{names}"""
REVISIONS = """## Following a target

A random sample of `test` essays, none left out. Each essay's first target was followed once, in a
**model-written** revision, by a writer who saw the passage, the thesis and the target, but no score. The
control puts empty sentences on the topic at the same place: as many characters as the revision wrote, and at
least one sentence. Both are in `labels/revisions.jsonl.gz`. A real student may follow a target less well.
Gains are in raw score. "Same target" counts the essays for which the shipped graders give the target that
was followed.

{table}"""
THRESHOLD_NOTES = """## Missing evidence and explanation

These two targets rest on the miner alone. The reference arguments are **model-labelled**, and "right" means
that they show the same gap: no evidence at or for the passage, or nothing after it that explains it. A
threshold is the lowest from 0.5 at which at least {wanted:.0%} of at least {fewest} gaps are right on
`dev`; without one the target is withheld. The script writes them to `aes/report/thresholds.json`.

{table}"""


def share(verdicts: Iterable[bool]) -> str:
    listed = list(verdicts)
    if not listed:
        return "no case"
    low, high = binomtest(sum(listed), len(listed)).proportion_ci(method="wilson")
    return f"{sum(listed)} of {len(listed)}, {np.mean(listed):.0%} [{low:.0%}, {high:.0%}]"


def score(essays: Sequence[aes.Essay]) -> list[aes.Scored]:
    return list(aes.score_essays([replace(essay, argument=None) for essay in essays], progress=True))


def overlap(span: Span, other: aes.Component) -> int:
    return min(span[1], other.end) - max(span[0], other.start)


def counterpart(span: Span, essay: aes.Essay) -> aes.Component | None:
    """The component of the essay's given argument that overlaps the span most."""
    best = max(essay.argument.components, key=lambda component: overlap(span, component))
    return best if overlap(span, best) > 0 else None


def passages_by_row(scored: aes.Scored, outline: Outline) -> Iterable[tuple[str, Span]]:
    feedback = aes.feedback_for(scored)
    for target in feedback.targets:
        yield "Targets: all", target.span
        if target.kind.startswith("weak_") or target.kind in (*GAPS, "no_thesis", "unclear_thesis"):
            yield "Targets: those that call the argument weak", target.span
    yield "Strengths: all", feedback.strength.span
    if feedback.strength.kind.startswith("strong_"):
        yield "Strengths: those praised for their quality", feedback.strength.span
    for part in outline.of("evidence", "elaboration"):
        if part.verdict:
            yield f"Teacher's pages: evidence and reasoning marked {part.verdict}", (part.start, part.end)


def against_ratings(folder: Path) -> str:
    essays = corpora.rated_spans(folder, "test")
    ratings, named, advised = defaultdict(list), defaultdict(list), []
    for essay, scored in zip(essays, score(essays), strict=True):
        if outline := Outline.of_scored(scored):
            advised.append(bool(aes.feedback_for(scored).targets))
            for row, span in passages_by_row(scored, outline):
                if (rated := counterpart(span, essay)) and rated.quality is not None:
                    ratings[row].append(rated.quality)
            for row, verdict in names_judged(essay, outline):
                named[row].append(verdict)
    rows = [
        {
            "Passages": row,
            "Not rated effective": share(q < 1 for q in rated) if "weak" in row or "Targets" in row else "",
            "Not rated ineffective": "" if "weak" in row or "Targets" in row else share(q > 0 for q in rated),
            "Ineffective, adequate, effective": ", ".join(str(rated.count(q)) for q in (0, 0.5, 1)),
        }
        for row, rated in sorted(ratings.items())
    ]
    names = pd.DataFrame([(row, share(own)) for row, own in sorted(named.items())], columns=["Case", "Share"])
    return RATINGS.format(
        essays=len(essays), table=markdown(pd.DataFrame(rows)), advised=share(advised), names=markdown(names)
    )


def names_judged(essay: aes.Essay, outline: Outline) -> Iterable[tuple[str, bool]]:
    for side, label in (("counter", "counterclaim"), ("rebuttal", "rebuttal")):
        labelled = [component for component in essay.argument.components if component.type == label]
        spans = [(part.start, part.end) for part in outline.parts.values() if outline.role(part) == side]
        for span in spans:
            yield f"Named a {label}: people agree", any(overlap(span, own) > 0 for own in labelled)
        for own in labelled:
            yield f"People's {label}s that are named", any(overlap(span, own) > 0 for span in spans)
    if outline.lacks_thesis:
        positions = [each.quality for each in essay.argument.components if each.type == "position"]
        yield "No clear thesis: people found no effective one", 1 not in positions
        yield "No clear thesis: people found none, or an ineffective one", not any(positions)


def revised_sample(folder: Path, language: str) -> list[aes.Essay]:
    essays = (corpora.persuade if language == "en" else corpora.chinese)(folder, "test")
    return random.Random(0).sample(essays, REVISED[language])


def following(folder: Path, language: str) -> dict[str, object]:
    essays = revised_sample(folder, language)
    lines = {line["id"]: line for line in read_lines("revisions.jsonl.gz")}

    def raw_scores(kind: str) -> np.ndarray:
        pairs = (Pair(kind, "", essay, tuple(map(tuple, lines[essay.id][kind]))) for essay in essays)
        return np.array([scored.raw_score for scored in score([pair.version for pair in pairs])])

    originals = score(essays)
    before = np.array([scored.raw_score for scored in originals])
    followed, empty = raw_scores("followed") - before, raw_scores("empty") - before
    margins = followed - 3 * empty
    low, high = bootstrap([margins], np.mean, rng=0).confidence_interval
    still_given = (
        (lines[scored.essay.id]["target"], tuple(lines[scored.essay.id]["span"]))
        in [(target.kind, target.span) for target in aes.feedback_for(scored).targets]
        for scored in originals
    )
    return {
        "Language": LANGUAGES[language].name,
        "Essays": len(essays),
        "Same target": sum(still_given),
        "Target followed": f"{followed.mean():+.3f}",
        "Empty sentences": f"{empty.mean():+.3f}",
        "Ratio": f"{followed.mean() / empty.mean():.1f}" if empty.mean() > 0 else "empty ones gain nothing",
        "Followed less three times empty": f"{margins.mean():+.3f} [{low:+.3f}, {high:+.3f}]",
        "Following gains more": share(followed > empty),
    }


def readings(folder: Path, language: str, split: str) -> Readings:
    essays = list(aes.read_essays(folder / language / "arguments.jsonl", where={"split": split}))
    mined = zip(essays, map(Outline.of_scored, score(essays)), strict=True)
    return [(own, Outline(essay.text, own.document, essay.argument)) for essay, own in mined if own]


def is_right(gap: Finding, reference: Outline) -> bool:
    part = max(reference.parts.values(), key=lambda part: overlap((gap.start, gap.end), part))
    if gap.kind == "no_evidence":
        return not any(near.family == "evidence" for near in reference.near(part))
    is_explained = any(child.number > part.number for child in reference.children[part.number])
    return part.family == "evidence" and not is_explained


def judge_of(read: Readings, kind: str) -> Callable[[float], list[bool]]:
    """Gives, for a threshold, whether each gap that passes it is right."""
    found = [
        (gap.sureness, is_right(gap, true)) for own, true in read for gap in gaps(own) if gap.kind == kind
    ]
    return lambda threshold: [right for sureness, right in found if sureness >= threshold]


def choose_thresholds(folder: Path) -> str:
    chosen, rows = {language: {} for language in LANGUAGES}, []
    for language in sorted(LANGUAGES):
        dev, test = readings(folder, language, "dev"), readings(folder, language, "test")
        for kind in GAPS:
            on_dev, on_test = judge_of(dev, kind), judge_of(test, kind)
            enough = (each for each in THRESHOLDS if len(on_dev(each)) >= FEWEST_GAPS)
            least = next((each for each in enough if np.mean(on_dev(each)) >= WANTED_PRECISION), None)
            chosen[language] |= {kind: least} if least else {}
            row = {"Language": LANGUAGES[language].name, "Gap": kind.replace("_", " ")}
            rows.append(
                row | {"Threshold": str(least or "withheld"), "Right on test": share(on_test(least or 2))}
            )
    THRESHOLDS_FILE.write_text(json.dumps(chosen, indent=2) + "\n", encoding="utf-8")
    thresholds.cache_clear()
    table = markdown(pd.DataFrame(rows))
    return THRESHOLD_NOTES.format(wanted=WANTED_PRECISION, fewest=FEWEST_GAPS, table=table)


def main() -> None:
    folder = corpora.parser(__doc__).parse_args().corpora
    about_gaps = choose_thresholds(folder)
    revisions = pd.DataFrame([following(folder, language) for language in REVISED])
    sections = [
        INTRODUCTION,
        against_ratings(folder),
        REVISIONS.format(table=markdown(revisions)),
        about_gaps,
    ]
    REPORT.write_text("\n".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main()
