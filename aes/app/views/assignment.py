"""An assignment's own screen: how far it has got, its essays, and the way to add more."""

import math

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from aes.app.store import assignments, essays, uploads
from aes.app.store.roll import Entry, Roll
from aes.app.views.common import ASSIGNMENT, done, dropped_files, field, page, roll_of, store
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.columns import fold
from aes.files.limits import LONGEST_ESSAY
from aes.languages.wording import Message

blueprint = Blueprint("assignment", __name__, url_prefix=ASSIGNMENT)
_ROWS_ON_A_PAGE = 100


@blueprint.get("")
def show(assignment: int) -> str:
    roll = roll_of(assignment)
    view = {name: request.args[name] for name in ("q", "show", "sort") if request.args.get(name)}
    rows = _chosen(roll, view.get("q", ""), view.get("show", ""), view.get("sort", ""))
    pages = max(math.ceil(len(rows) / _ROWS_ON_A_PAGE), 1)
    number = min(max(request.args.get("page", 1, int), 1), pages)
    shown = rows[(number - 1) * _ROWS_ON_A_PAGE : number * _ROWS_ON_A_PAGE]
    return page("assignment", roll=roll, rows=shown, view=view, number=number, pages=pages)


@blueprint.post("/files")
def upload(assignment: int) -> ResponseReturnValue:
    uploads.receive(store(), assignment, dropped_files())
    return done(".show", assignment=assignment)


@blueprint.post("/paste")
def paste(assignment: int) -> ResponseReturnValue:
    name, text = field("student"), field("text", LONGEST_ESSAY)
    if not (name and text):
        raise AesError(Message("app.errors.name_and_text"))
    with store().writing():
        assignments.get(store(), assignment)
        arrival = essays.add(store(), assignment, Essay(name, text))
        told = store().put("uploads", assignment=assignment, folder="pasted")
        uploads.finish(store(), told, [Message(f"app.uploads.{arrival}", count=1, names=name)])
    return done(".show", assignment=assignment)


@blueprint.post("/dismiss")
def dismiss(assignment: int) -> ResponseReturnValue:
    uploads.dismiss(store(), assignment)
    return done(".show", assignment=assignment)


@blueprint.post("/retry")
def retry(assignment: int) -> ResponseReturnValue:
    assignments.try_again(store(), assignment)
    return done(".show", assignment=assignment)


def _chosen(roll: Roll, query: str, show: str, sort: str) -> list[Entry]:
    groups = {"unmarked": roll.unmarked, "hers": roll.hers, "accepted": roll.accepted}
    rows, sought = groups.get(show, roll.entries), fold(query)
    if sought:
        rows = [entry for entry in rows if sought in fold(f"{entry.label} {entry.name} {entry.class_name}")]

    def best_first(entry: Entry) -> float:
        # A hidden proposal must not show in the order either.
        score = (roll.proposal(entry) or entry.mark).score
        return math.inf if score is None else -score

    if sort == "name":
        return sorted(rows, key=lambda entry: fold(entry.who))
    return sorted(rows, key=best_first) if sort == "mark" else rows
