"""One essay's screens: reading and marking it, its feedback, the reasons for its proposal, and its text."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from aes.app.store import essays, feedback, graders, marks, uploads
from aes.app.store.essays import Text
from aes.app.store.feedback import Editable
from aes.app.store.roll import Entry, Roll
from aes.app.views.common import (
    ASSIGNMENT,
    ID,
    cleaned,
    done,
    dropped_files,
    field,
    go_to,
    language,
    page,
    roll_of,
    store,
)
from aes.core.analysis import Analysis
from aes.core.errors import AesError
from aes.core.essay import Essay
from aes.files.limits import LONGEST_ESSAY
from aes.files.opening import read_essays
from aes.grading.scored import Scored
from aes.grading.scoring import score_essays
from aes.languages.wording import Message
from aes.report.fragments import Fragments

blueprint = Blueprint("essay", __name__, url_prefix=ASSIGNMENT)
_ESSAY = f"/essays/<{ID}:essay>"
_LONGEST_NOTE = 10_000
_SENTENCE = "sentence:"


@blueprint.get("/next")
def start(assignment: int) -> ResponseReturnValue:
    roll = roll_of(assignment)
    if not roll.to_mark:
        return done("finishing.show" if roll.entries else "assignment.show", assignment=assignment)
    return done(".show", assignment=assignment, essay=roll.to_mark[0].id)


@blueprint.get(_ESSAY)
def show(assignment: int, essay: int) -> str:
    values = _about(assignment, essay)
    roll, entry, text = values["roll"], values["entry"], values["text"]
    analysis = text.analysis or Analysis("failed")
    shown = analysis if roll.shows_machine(entry) else _without_verdicts(analysis)
    fragments = Fragments(Scored(text.essay, shown), language())
    return page("essay", fragments=fragments, following=_following(roll, entry), **values)


@blueprint.post(_ESSAY)
def save(assignment: int, essay: int) -> ResponseReturnValue:
    typed = list(map(cleaned, request.form.getlist("mark")))
    marks.save(store(), assignment, essay, typed, field("note", _LONGEST_NOTE), field("seen"))
    roll = roll_of(assignment)
    entry = roll.entry(essay)
    if field("stay") or entry.mark_text is None:
        return _back_to(".show", assignment, essay, saved=essay)
    return go_to(_following(roll, entry, saved=essay))


@blueprint.post(f"{_ESSAY}/checked")
def check_off(assignment: int, essay: int) -> ResponseReturnValue:
    marks.check_off(store(), assignment, essay)
    if field("from_list"):
        return done("review.show", assignment=assignment)
    roll = roll_of(assignment)
    return (
        go_to(_following(roll, roll.entry(essay))) if _in_review() else _back_to(".show", assignment, essay)
    )


@blueprint.post(f"{_ESSAY}/restore")
def restore(assignment: int, essay: int) -> ResponseReturnValue:
    text = _text(assignment, essay)
    start, end = (request.form.get(name, -1, int) for name in ("start", "end"))
    if not 0 <= start < end <= len(text.essay.text):
        raise AesError(Message("app.conflicts.reload"))
    essays.restore(store(), essay, (start, end), field("seen"), undo=bool(field("undo")))
    return _back_to(".show", assignment, essay)


@blueprint.get(f"{_ESSAY}/feedback")
def show_feedback(assignment: int, essay: int) -> str:
    return page("feedback", **_about(assignment, essay), editable=Editable.of(store(), essay))


@blueprint.post(f"{_ESSAY}/feedback")
def save_feedback(assignment: int, essay: int) -> ResponseReturnValue:
    _text(assignment, essay)
    names = (name for name in request.form if name.startswith(_SENTENCE))
    sentences = {name.removeprefix(_SENTENCE): field(name, _LONGEST_NOTE) for name in names}
    feedback.save(store(), essay, sentences, field("seen"))
    return _back_to(".show_feedback", assignment, essay, changed=1)


@blueprint.get(f"{_ESSAY}/why")
def show_reasons(assignment: int, essay: int) -> str:
    values = _about(assignment, essay)
    roll, entry, fragments = values["roll"], values["entry"], None
    if roll.shows_machine(entry) and entry.proposed is not None:
        model = graders.model_of(store(), roll.assignment)
        [scored] = score_essays([values["text"].essay], model, explain=True, workers=1)
        fragments = Fragments(scored, language())
    return page("reasons", fragments=fragments, **values)


@blueprint.get(f"{_ESSAY}/text")
def show_text(assignment: int, essay: int) -> str:
    return page("text", **_about(assignment, essay))


@blueprint.post(f"{_ESSAY}/text")
def replace_text(assignment: int, essay: int) -> ResponseReturnValue:
    _text(assignment, essay)
    new = _from_a_file() or Essay("", field("text", LONGEST_ESSAY))
    if not new.text.strip():
        raise AesError(Message("app.errors.no_text"))
    essays.replace_text(store(), essay, new.text, field("seen"), new.flags)
    return _back_to(".show", assignment, essay)


@blueprint.post(f"{_ESSAY}/remove")
def remove(assignment: int, essay: int) -> ResponseReturnValue:
    _text(assignment, essay)
    if not field("sure"):
        raise AesError(Message("app.errors.not_sure"))
    essays.remove(store(), essay)
    return done("assignment.show", assignment=assignment)


def _about(assignment: int, essay: int) -> dict[str, Any]:
    with store().reading():
        roll = roll_of(assignment)
        return {
            "roll": roll,
            "entry": roll.entry(essay),
            "text": essays.get(store(), essay),
            "queue": _queue(),
        }


def _without_verdicts(analysis: Analysis) -> Analysis:
    """Which parts the machine finds strong or weak would give its mark away."""
    parts = tuple(replace(part, quality=None) for part in analysis.argument.components)
    return replace(analysis, argument=replace(analysis.argument, components=parts))


def _text(assignment: int, essay: int) -> Text:
    store().one("SELECT 1 FROM essays WHERE id = ? AND assignment = ?", essay, assignment)
    return essays.get(store(), essay)


def _in_review() -> bool:
    return request.args.get("queue") == "review"


def _queue() -> str | None:
    return "review" if _in_review() else None


def _back_to(endpoint: str, assignment: int, essay: int, **more: int) -> ResponseReturnValue:
    return done(endpoint, assignment=assignment, essay=essay, queue=_queue(), **more)


def _following(roll: Roll, entry: Entry, saved: int | None = None) -> str:
    """The path of the essay after this one in the queue that it was opened from, or of what comes then."""
    queue = list(roll.concerns) if _in_review() else [other.id for other in roll.to_mark]
    place = queue.index(entry.id) if entry.id in queue else -1
    rest = [*queue[place + 1 :], *queue[: max(place, 0)]]
    if rest:
        return url_for(".show", assignment=roll.assignment.id, essay=rest[0], queue=_queue(), saved=saved)
    endpoint = "review.show" if roll.concerns or _in_review() else "finishing.show"
    return url_for(endpoint, assignment=roll.assignment.id, saved=saved)


def _from_a_file() -> Essay | None:
    if not (files := dropped_files()):
        return None
    with store().scratch() as folder:
        found = list(read_essays(uploads.save_alone(files[0], folder / "0")))
    if len(found) > 1 or len(files) > 1:
        raise AesError(Message("app.errors.several_essays"))
    if found[0].problem:
        raise AesError(found[0].problem)
    return found[0]
