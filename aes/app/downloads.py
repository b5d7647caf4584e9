"""What the teacher takes away: the marks sheet, her gradebook filled in, and the feedback sheets.

A proposal reaches a student or a gradebook only once she has accepted it.
"""

import io
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from aes.app.store import essays
from aes.app.store.database import Store
from aes.app.store.feedback import Editable
from aes.app.store.roll import Entry, Roll
from aes.app.store.uploads import Dropped, save_alone
from aes.core.analysis import Analysis
from aes.files.table_writing import write_table
from aes.grading.fitted import FittedGrader
from aes.grading.marking import untaught_model
from aes.grading.scale import Scale
from aes.grading.scored import Override, Scored
from aes.languages.wording import DEFAULT_LANGUAGE, say, wording
from aes.report.feedback import Feedback
from aes.report.sheets import write_sheets
from aes.scoring.gradebook import Filled, fill_gradebook


def marks_sheet(store: Store, roll: Roll, suffix: str, language: str) -> bytes:
    """A row for each essay. A proposal stands in a column of its own, and never in that of the marks."""
    scheme, words = roll.assignment.scheme, wording(language, "app")["sheet"]

    def cell(text: str | None, score: float | None) -> str | float | None:
        if score is None or scheme.scale.labels:
            return text
        return int(score) if score.is_integer() else score

    def row(entry: Entry) -> dict[str, object]:
        mark, proposal = entry.mark, roll.proposal(entry)
        origin = "hers" if entry.is_hers else "accepted" if entry.is_accepted else "unmarked"
        criteria = {
            f"{words['criterion'].format(name)}": cell("", mark.criteria.get(name))
            for name in scheme.criteria
        }
        return {
            words["id"]: entry.label,
            words["name"]: entry.name,
            words["class"]: entry.class_name,
            words["mark"]: cell(mark.text, mark.score),
            **criteria,
            words["origin"]: words[origin],
            words["proposal"]: proposal and cell(proposal.text, proposal.score),
            words["note"]: entry.note,
            words["flags"]: "; ".join(
                describe(reason, language) for reason in roll.concerns.get(entry.id, ())
            ),
        }

    with store.scratch() as folder:
        write_table(map(row, roll.entries), path := folder / f"marks{suffix}")
        return path.read_bytes()


def describe(reason: str, language: str) -> str:
    """A flag, or another reason to review an essay, in a sentence."""
    return wording(language, "app")["concerns"].get(reason) or say(language, f"flags.{reason}")


def filled_gradebook(
    store: Store, roll: Roll, name: str, content: bytes, heading: str
) -> tuple[bytes, Filled]:
    """A copy of the gradebook with the marks in it. An accepted proposal replaces no mark that is there."""
    scores, feedback = [], {}
    for entry, scored, said in _results(store, roll):
        scores.append(replace(scored, score=entry.score, override=None) if entry.is_accepted else scored)
        feedback[scored.essay.id] = said.as_text() if entry.mark_text else ""
    with store.scratch() as folder:
        sheet = save_alone(Dropped(name, io.BytesIO(content)), folder / "0")
        output = folder / f"filled{sheet.suffix}"
        filled = fill_gradebook(
            scores, sheet, output, column=heading or None, feedback=lambda scored: feedback[scored.essay.id]
        )
        return output.read_bytes(), filled


def feedback_sheets(store: Store, roll: Roll, with_marks: bool) -> bytes:
    """A ZIP of a page for each student who has something to be told, and one that prints them all."""
    sheets = (
        (scored, said)
        for entry, scored, said in _results(store, roll)
        if said.remarks or said.note or entry.score is not None
    )
    with store.scratch() as folder:
        write_sheets(sheets, folder / "sheets", marks=with_marks)
        return Path(shutil.make_archive(str(folder / "sheets"), "zip", folder / "sheets")).read_bytes()


def _results(store: Store, roll: Roll) -> Iterator[tuple[Entry, Scored, Feedback]]:
    """Each essay with the mark that stands and with no other, as the library's writers take it."""
    scheme = roll.assignment.scheme
    for entry in roll.entries:
        text, mark = essays.get(store, entry.id), entry.mark
        bare = Scored(text.essay, text.analysis or Analysis("failed"))
        given = {name: Override(f"{score:.10g}", score) for name, score in mark.criteria.items()}
        scored = replace(
            bare,
            grader=_grader_on(scheme.scale),
            flags=tuple(roll.flags(entry)),
            traits={name: replace(bare, grader=_grader_on(scheme.criteria[name])) for name in given},
            override=Override(mark.text, mark.score, entry.note or "", given),
        )
        yield entry, scored, Editable.of(store, entry.id).final


@cache
def _grader_on(scale: Scale) -> FittedGrader:
    """The writers learn the scale from a grader. This one is asked for nothing else."""
    return untaught_model(DEFAULT_LANGUAGE, scale).grader
