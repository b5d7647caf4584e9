"""The queue of essays that need a second look, and what the grader has learned."""

from collections.abc import Sequence

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from aes.app.store import assignments, marks
from aes.app.store.graders import UNTAUGHT
from aes.app.store.marks import Prediction
from aes.app.store.roll import BORDER, OUT_OF_LINE
from aes.app.views.common import ASSIGNMENT, done, field, page, roll_of, store
from aes.grading.marking import TrackRecord
from aes.grading.scale import Scale
from aes.mining.deep import DeepReader

blueprint = Blueprint("review", __name__, url_prefix=ASSIGNMENT)
_MOST_IN_A_GROUP = 50
_LATEST_PREDICTIONS = 30


@blueprint.get("/review")
def show(assignment: int) -> str:
    roll = roll_of(assignment)
    groups: dict[str, list[int]] = {"flagged": [], BORDER: [], OUT_OF_LINE: []}
    for essay, reasons in roll.concerns.items():
        groups[reasons[0] if reasons[0] in groups else "flagged"].append(essay)
    most = None if request.args.get("all") else _MOST_IN_A_GROUP
    return page("review", roll=roll, groups=groups, most=most)


@blueprint.get("/learning")
def show_learning(assignment: int) -> str:
    roll = roll_of(assignment)
    made, scale = marks.predictions(store(), assignment), roll.assignment.scheme.scale
    taught = [prediction for prediction in made if prediction.origin != UNTAUGHT]
    return page(
        "learning",
        roll=roll,
        record=_record(taught, scale),
        unseen=_record([prediction for prediction in taught if prediction.was_hidden], scale),
        untaught=_record([prediction for prediction in made if prediction.origin == UNTAUGHT], scale),
        latest=made[::-1][:_LATEST_PREDICTIONS],
        megabytes=DeepReader(roll.grader.language).download_megabytes if roll.grader else None,
    )


@blueprint.post("/deep")
def read_deeply(assignment: int) -> ResponseReturnValue:
    assignments.read_deeply(store(), assignment, bool(field("deep")))
    return done(".show_learning", assignment=assignment)


def _record(made: Sequence[Prediction], scale: Scale) -> TrackRecord | None:
    if not made:
        return None
    return TrackRecord.of([each.given for each in made], [each.predicted for each in made], scale)
