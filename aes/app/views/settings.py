"""Making an assignment, changing what was said of it, and deleting it."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from aes.app.scheme import MOST_CRITERIA, Scheme, in_words
from aes.app.store import assignments, graders, uploads
from aes.app.store.assignments import Settings
from aes.app.views.common import ASSIGNMENT, cleaned, done, dropped_files, field, page, roll_of, store
from aes.core.errors import AesError
from aes.features.catalogue import DEEP
from aes.languages.wording import Message

blueprint = Blueprint("settings", __name__)
_LONGEST_NAME = 120
_LONGEST_PROMPT = 20_000


@blueprint.get("/assignments/new")
def new() -> str:
    return page("settings", settings=None, kept=graders.kept_names(store()), most_criteria=MOST_CRITERIA)


@blueprint.post("/assignments/new")
def create() -> ResponseReturnValue:
    settings = _settings()
    assignment = assignments.create(store(), settings)
    if settings.kept_grader and DEEP in graders.kept(store(), settings.kept_grader).groups:
        assignments.read_deeply(store(), assignment, True)
    try:
        if files := dropped_files():
            uploads.receive(store(), assignment, files)
    except Exception:
        assignments.delete(store(), assignment)
        raise
    return done("assignment.show", assignment=assignment)


@blueprint.get(f"{ASSIGNMENT}/settings")
def show(assignment: int) -> str:
    roll, kept = roll_of(assignment), graders.kept_names(store())
    return page(
        "settings", roll=roll, settings=roll.assignment.settings, kept=kept, most_criteria=MOST_CRITERIA
    )


@blueprint.post(f"{ASSIGNMENT}/settings")
def change(assignment: int) -> ResponseReturnValue:
    assignments.change(store(), assignment, _settings(), field("seen"))
    return done("settings.show", assignment=assignment, changed=1)


@blueprint.post(f"{ASSIGNMENT}/delete")
def delete(assignment: int) -> ResponseReturnValue:
    if not field("sure"):
        raise AesError(Message("app.errors.not_sure"))
    assignments.delete(store(), assignment)
    return done("home.show", deleted=1)


def _settings() -> Settings:
    if not (name := " ".join(field("name", _LONGEST_NAME).split())):
        raise AesError(Message("app.errors.no_name"))
    kept = field("kept_grader") if field("kind") == "kept" else ""
    scheme = Scheme.of_model(graders.kept(store(), kept)) if kept else _scheme()
    prompt = field("prompt", _LONGEST_PROMPT)
    return Settings(name, prompt, scheme, _pass_mark(scheme), bool(field("always_hidden")), kept)


def _scheme() -> Scheme:
    kind = field("kind")
    step = 0.5 if field(f"{kind}_halves") else 1
    if kind == "grades":
        return Scheme.of_grades(field("grades", 1000))
    if kind == "criteria":
        names, full_marks = (
            map(cleaned, request.form.getlist(name)) for name in ("criterion", "criterion_out_of")
        )
        return Scheme.of_criteria(zip(names, full_marks, strict=False), step)
    return Scheme.of_points(field("lowest"), field("full_marks"), step)


def _pass_mark(scheme: Scheme) -> float | None:
    typed = field("pass_mark")
    try:
        return scheme.scale.parse(typed)
    except AesError:
        raise AesError(Message("app.errors.pass_mark", mark=typed, scale=in_words(scheme.scale))) from None
