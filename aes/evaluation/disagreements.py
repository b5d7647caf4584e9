"""Where the grader and the people part: mark by mark, and essay by essay."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from aes.core.essay import Essay
from aes.evaluation.prompts import FEWEST_ESSAYS
from aes.grading.model import Model
from aes.grading.scored import Override, Scored
from aes.grading.scoring import score_essays
from aes.languages.wording import say
from aes.report.essay_page import page_name
from aes.report.writer import open_report
from aes.stats.bootstrap import Metric, estimate
from aes.stats.metrics import mean, within

_LISTED = 10
_FOLDER = "disagreements"


def by_mark(predictions: pd.DataFrame) -> pd.DataFrame:
    """For each mark that people gave: how often the grader gives it too, and by how much it is off."""
    rows = []
    for scale in predictions["scale"].unique():
        chosen: dict[str, Metric] = {
            "exact": within,
            "adjacent": partial(within, distance=scale.step),
            "bias": lambda people, grader, counts: mean(grader - people, counts),
        }
        on_scale = predictions[predictions["scale"] == scale]
        for mark, essays in on_scale.groupby("people"):
            row = {"scale": scale, "mark": scale.format(mark), "essays": len(essays)}
            row["given_by_grader"] = int((on_scale["grader"] == mark).sum())
            for name, found in estimate(chosen, essays["people"], essays["grader"]).items():
                # A few essays that happen to agree would give an interval of no width.
                row |= found.cells(name) if len(essays) >= FEWEST_ESSAYS else {name: found.value}
            rows.append(row)
    return pd.DataFrame(rows)


def largest(predictions: pd.DataFrame) -> pd.DataFrame:
    """The rows whose two marks lie furthest apart, as a share of their scale. The raw score breaks ties."""
    differing = predictions[predictions["grader"] != predictions["people"]]
    width = differing["scale"].map(lambda scale: scale.maximum - scale.minimum).astype(float)
    gaps = differing[["grader", "raw_score"]].sub(differing["people"], axis=0).abs().div(width, axis=0)
    return differing.loc[gaps.sort_values(["grader", "raw_score"], ascending=False).index[:_LISTED]]


def explained(
    rows: pd.DataFrame, essays: Sequence[Essay], models: Mapping[int, Model], device: str
) -> list[Scored]:
    """These essays with their reasons, each from the model that it was tested on."""
    return [
        scored
        for position in rows.index
        for scored in score_essays(
            [essays[position]], models[position], explain=True, workers=1, device=device
        )
    ]


def essay_pages(
    scores: Sequence[Scored], peoples_marks: Sequence[str], language: str
) -> tuple[list[str], dict[str, str]]:
    """The address of each essay's page, and all the files that those pages need."""
    if not scores:
        return [], {}
    with TemporaryDirectory() as scratch:
        with open_report(folder := Path(scratch, _FOLDER), language) as report:
            for scored, mark in zip(scores, peoples_marks, strict=True):
                note = say(language, "evaluation.disagreements.note", people=mark, grader=scored.mark)
                report.add(replace(scored, override=Override(None, None, note)))
        files = {
            page.relative_to(scratch).as_posix(): page.read_text("utf-8") for page in folder.rglob("*.html")
        }
    return [f"{_FOLDER}/essays/{page_name(position)}" for position in range(len(scores))], files
