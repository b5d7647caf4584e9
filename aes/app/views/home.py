"""The first screen: the assignments, the example classes and the language."""

import re

from flask import Blueprint, abort
from flask.typing import ResponseReturnValue

from aes.app import examples
from aes.app.store import assignments, graders
from aes.app.views.common import done, field, go_to, language, page, roll_of, store
from aes.languages import get_language
from aes.languages.wording import say

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def show() -> str:
    rolls = [roll_of(assignment.id) for assignment in assignments.newest_first(store())]
    kept = graders.kept_names(store())
    return page("home", rolls=rolls, examples=examples.on_offer(), kept=kept, folder=store().folder)


@blueprint.post("/example")
def add_example() -> ResponseReturnValue:
    if (code := field("language")) not in examples.on_offer():
        abort(404)
    name = say(language(), f"app.home.example_name_{code}")
    return done("assignment.show", assignment=examples.add(store(), code, name))


@blueprint.post("/language")
def choose_language() -> ResponseReturnValue:
    store().prefer("language", get_language(field("language")).code)
    back = field("back", 2000)
    return go_to(back if re.fullmatch(r"/assignments[!-~]*", back) else "/")
