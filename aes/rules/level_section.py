"""The part of the rules page that goes through the grades, with their descriptions, rules and examples."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, Literal

import numpy as np
import pandas as pd

from aes.core import display
from aes.grading.rubric import Rubric
from aes.pages import Block, Folded, Section, Subheading, Terms, Verdict, Verdicts
from aes.rules.extraction import Findings
from aes.rules.phrasing import Phrasing
from aes.rules.study import Mask, Study

_EXAMPLES = 2
_OPENING_WIDTH = 110
_STATES: Mapping[str, Literal["good", "bad", "open"]] = {"reliable": "good", "unreliable": "bad"}


def level_section(found: Findings, say: Phrasing) -> Section:
    """From the highest grade down. A grade that no rule gives is there too."""
    study, rubric = found.study, found.audit and found.audit.rubric
    described = rubric.levels_on(say.scale) if rubric else {}
    blocks: list[Block] = [_introduction(study, say)]
    if rubric and described is None:
        blocks += _levels_apart(rubric, say)
    for marks in reversed(_bands(study, described or {})):
        description = (described or {}).get(marks[0])
        quotation = say("level.rubric", text=description) if description else ""
        blocks.append(Subheading(_title(marks, say), quotation or say("level.undescribed") * bool(described)))
        blocks += _band(found, marks, say)
    return Section(say("level.section"), blocks)


def _introduction(study: Study, say: Phrasing) -> str:
    sentences = [say("level.how_to_read")]
    if criteria := study.grader.criteria:
        scale = next(iter(criteria.values())).scale
        sentences.append(say("level.criteria", count=len(criteria), scale=scale.in_words))
    if study.tolerance:
        sentences.append(say("level.tolerance", tolerance=study.tolerance))
    return say.sentences(*sentences)


def _levels_apart(rubric: Rubric, say: Phrasing) -> list[Block]:
    return [say("level.other_scale", scale=say.scale.in_words), Terms(rubric.levels)]


def _bands(study: Study, described: Mapping[float, str]) -> list[list[float]]:
    """Marks go together if one description covers them, or if the scale is too fine for a heading each."""
    scale = study.grader.scale
    width = round(2 * study.tolerance / scale.step) + 1
    band_of = {mark: described.get(mark, place // width) for place, mark in enumerate(scale.levels.tolist())}
    return [list(marks) for _, marks in groupby(band_of, band_of.get)]


def _title(marks: list[float], say: Phrasing) -> str:
    key = "level.grade" if len(marks) == 1 else "level.grades"
    return say(key, lowest=say.scale.format(marks[0]), highest=say.scale.format(marks[-1]))


def _band(found: Findings, marks: list[float], say: Phrasing) -> Iterator[Block]:
    study, half_step = found.study, say.scale.step / 2
    given = (study.described >= marks[0] - half_step) & (study.described < marks[-1] + half_step)
    rules = found.rules[found.rules["grade"].between(marks[0], marks[-1])]
    met = study.tree.apply(study.design)
    yield _typical(study, given, say)
    if rules.empty and given.any():
        counts = pd.Series(met[given]).value_counts()
        listed = (say("level.under_rule", rule=rule, essays=count) for rule, count in counts.items())
        yield say("level.no_rule", rules=say.listed(listed))
        yield from _examples(study, given, float(np.median(study.described[given])), say)
    for row in rules.sort_values(["grade", "support"], ascending=False).to_dict("records"):
        yield Verdicts([_verdict(study, row, say)])
        yield from _examples(study, met == row["rule"], row["grade"], say)


def _typical(study: Study, given: Mask, say: Phrasing) -> str:
    who = "people" if study.origin == "fitted" else "grader"
    if not given.any():
        return say(f"level.none_by_{who}")
    values = pd.concat([study.criteria_marks, study.table.filter(["words"])], axis=1)[given]
    count = say(f"level.given_by_{who}", count=given.sum(), essays=len(given))
    if values.columns.empty:
        return count
    middle = values.quantile(0.5, interpolation="lower")
    return say.sentences(count, say("level.typical", values=say.values(middle)))


def _verdict(study: Study, row: Mapping[Any, Any], say: Phrasing) -> Verdict:
    rule = study.tree.rules[row["rule"] - 1]
    key = "held_grader" if study.origin == "surrogate" else "held_people"
    held = say(f"level.{key if row['held_out'] else 'not_held'}", right=row["right"], essays=row["held_out"])
    return Verdict(
        _STATES.get(row["verdict"], "open"),
        say(f"reliability.{row['verdict']}"),
        say("level.rule", rule=rule.number, text=say.rule(rule)),
        held,
    )


def _examples(study: Study, among: Mask, grade: float, say: Phrasing) -> Iterator[Folded]:
    """The most ordinary of the essays that are nearest to the grade."""
    if not study.essays or not among.any():
        return
    rows = np.flatnonzero(among)
    off_grade, unusual = np.abs(study.described - grade), np.abs(study.raw - np.median(study.raw[rows]))
    for row in sorted(rows, key=lambda row: (off_grade[row], unusual[row]))[:_EXAMPLES]:
        essay = study.essays[study.table.index[int(row)]]
        label = say("level.example", id=essay.id, grade=say.scale.format(study.described[row]))
        text = say("level.example_text", values=say.values(study.criteria_marks.iloc[row]), text=essay.text)
        opening = display.shorten(essay.text, _OPENING_WIDTH)
        yield Folded(label, opening, text if study.grader.criteria else essay.text)
