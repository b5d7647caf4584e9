"""The last screen: accepting proposals, the downloads, and keeping the grader."""

import io
from pathlib import PurePosixPath

from flask import Blueprint, Response, request, send_file
from flask.typing import ResponseReturnValue

from aes.app import downloads
from aes.app.store import assignments, graders, marks
from aes.app.store.roll import Roll
from aes.app.views.common import ASSIGNMENT, done, dropped_files, field, language, page, roll_of, store
from aes.core.errors import AesError
from aes.files.file_names import FileNames
from aes.files.limits import LARGEST_DOCUMENT, check_size
from aes.languages.wording import Message, message_of, say

blueprint = Blueprint("finishing", __name__, url_prefix=ASSIGNMENT)
_GRADEBOOK = "SELECT name, content, heading FROM gradebooks WHERE assignment = ?"


@blueprint.get("/finish")
def show(assignment: int) -> str:
    roll, kept = roll_of(assignment), request.args.get("kept")
    return page(
        "finish",
        roll=roll,
        clear=len(marks.acceptable(roll, with_doubtful=False)),
        seen=marks.proposals_seen(roll),
        kept=store().graders / kept if kept in graders.kept_names(store()) else None,
    )


@blueprint.post("/accept")
def accept(assignment: int) -> ResponseReturnValue:
    marks.accept(store(), assignment, bool(field("with_doubtful")), field("seen"))
    return done(".show", assignment=assignment)


@blueprint.post("/withdraw")
def withdraw(assignment: int) -> ResponseReturnValue:
    marks.withdraw(store(), assignment)
    return done(".show", assignment=assignment)


@blueprint.get("/marks.<any(xlsx, csv):extension>")
def marks_sheet(assignment: int, extension: str) -> Response:
    roll = _with_essays(assignment)
    content = downloads.marks_sheet(store(), roll, f".{extension}", language())
    return _download(content, roll.assignment.name, "marks", f".{extension}")


@blueprint.get("/feedback.zip")
def feedback_sheets(assignment: int) -> Response:
    roll = _with_essays(assignment)
    content = downloads.feedback_sheets(store(), roll, with_marks=not request.args.get("without_marks"))
    return _download(content, roll.assignment.name, "feedback", ".zip")


@blueprint.get("/gradebook")
def show_gradebook(assignment: int) -> str:
    roll, book = roll_of(assignment), store().first(_GRADEBOOK, assignment)
    filled, problem = None, ""
    if book:
        try:
            filled = downloads.filled_gradebook(store(), roll, *book)[1]
        except AesError as error:
            problem = message_of(error)
    return page("gradebook", roll=roll, book=book, filled=filled, problem=problem)


@blueprint.post("/gradebook")
def give_gradebook(assignment: int) -> ResponseReturnValue:
    """It is kept, and filled afresh for each download, so that a download never has an outdated mark."""
    roll, heading = _with_essays(assignment), field("heading")
    if files := dropped_files():
        name, content = files[0].name, files[0].stream.read()
        check_size(len(content), LARGEST_DOCUMENT)
    elif book := store().first(_GRADEBOOK, assignment):
        name, content = book["name"], book["content"]
    else:
        raise AesError(Message("app.errors.no_gradebook"))
    downloads.filled_gradebook(store(), roll, name, content, heading)
    store().put("gradebooks", assignment=assignment, name=name, heading=heading, content=content)
    return done(".show_gradebook", assignment=assignment)


@blueprint.get("/gradebook/filled")
def gradebook(assignment: int) -> Response:
    book = store().one(_GRADEBOOK, assignment)
    content, _ = downloads.filled_gradebook(store(), roll_of(assignment), *book)
    name = PurePosixPath(book["name"])
    return _download(content, name.stem, "filled", name.suffix)


@blueprint.post("/keep")
def keep_grader(assignment: int) -> ResponseReturnValue:
    name = graders.keep(store(), assignments.get(store(), assignment))
    return done(".show", assignment=assignment, kept=name, _anchor="keep")


def _with_essays(assignment: int) -> Roll:
    roll = roll_of(assignment)
    if not roll.entries:
        raise AesError(Message("app.errors.no_essays"))
    return roll


def _download(content: bytes, stem: str, kind: str, suffix: str) -> Response:
    name = say(language(), f"app.files.{kind}", name=FileNames([]).stem_for(stem)) + suffix
    return send_file(io.BytesIO(content), as_attachment=True, download_name=name)
