"""What every screen needs: the store, the language, the templates, and the reading of a form."""

import sqlite3
from contextlib import suppress
from functools import cache, partial
from typing import Any

from flask import g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from jinja2 import Environment

from aes.app.downloads import describe
from aes.app.scheme import in_words
from aes.app.speaking import for_the_app
from aes.app.store import marks, uploads
from aes.app.store.database import Store
from aes.app.store.marks import Prediction
from aes.app.store.roll import Entry, Roll
from aes.app.store.uploads import Dropped
from aes.core.errors import AesError
from aes.files.limits import MEGABYTE
from aes.languages import LANGUAGES
from aes.languages.wording import DEFAULT_LANGUAGE, Message, say, translated, wording
from aes.pages import environment

ID = "int(max=1000000000000)"
"""The converter for an id in a path. SQLite takes no number of any size."""
ASSIGNMENT = f"/assignments/<{ID}:assignment>"


def store() -> Store:
    return g.store


def roll_of(assignment: int) -> Roll:
    return Roll.of(store(), assignment)


def language() -> str:
    """The one that the teacher chose, or else her browser's."""
    if "language" not in g:
        asked = (code.split("-")[0].lower() for code in request.accept_languages.values())
        g.language = next((code for code in asked if code in LANGUAGES), DEFAULT_LANGUAGE)
        with suppress(sqlite3.Error):  # Trouble with the store must still be told.
            g.language = ("store" in g and store().preference("language")) or g.language
    return g.language


def page(template: str, **values: Any) -> str:
    html = _templates(language()).get_template(f"{template}.html").render(request=request, **values)
    return html.encode(errors="replace").decode()  # A text from a JSON file may hold half a surrogate pair.


def field(name: str, longest: int = 200) -> str:
    """What was typed in a field of the form."""
    return cleaned(request.form.get(name, ""), longest)


def cleaned(typed: str, longest: int = 200) -> str:
    text = typed.replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > longest:
        raise AesError(Message("app.errors.too_long", start=text[:20], longest=longest))
    return text


def dropped_files() -> list[Dropped]:
    return [Dropped(file.filename, file.stream) for file in request.files.getlist("files") if file.filename]


def done(endpoint: str, **values: Any) -> ResponseReturnValue:
    """The answer to a form that was saved. The page's script sends the form, and then goes on by itself."""
    return go_to(url_for(endpoint, **values))


def go_to(path: str) -> ResponseReturnValue:
    return jsonify(next=path) if _is_from_script() else redirect(path, 303)


def failure(message: str, status: int, **more: str) -> ResponseReturnValue:
    """A script shows it beside the form, which keeps what was typed. Otherwise a page shows both."""
    said = translated(for_the_app(message), language())
    if _is_from_script():
        return jsonify(error=said, **more), status
    if status == 403:
        return said, status, {"Content-Type": "text/plain; charset=utf-8"}
    typed = [] if status == 413 else [text for name, text in request.form.items(multi=True) if name != "seen"]
    return page("failure", message=said, typed=list(filter(None, typed))), status


def _is_from_script() -> bool:
    return request.accept_mimetypes.best == "application/json"


@cache
def _templates(code: str) -> Environment:
    templates = environment("aes.app")
    templates.globals |= {
        "language": code,
        "languages": {own: say(own, "app.language") for own in sorted(LANGUAGES)},
        "say": partial(_say, code),
        "tell": lambda message: translated(for_the_app(message), code),
        "describe": partial(describe, language=code),
        "in_words": lambda scale: translated(in_words(scale), code),
        "prediction_for": _prediction_for,
        "int": int,
        "url_for": url_for,
        "limits": {"megabytes": uploads.LARGEST_UPLOAD // MEGABYTE, "files": uploads.MOST_FILES},
    }
    templates.filters["outcome"] = uploads.outcome_of
    return templates


def _prediction_for(roll: Roll, entry: Entry) -> Prediction | None:
    """What the machine had said of an essay that the teacher has marked since."""
    return (
        next(iter(marks.predictions(store(), roll.assignment.id, entry.id)), None) if entry.is_hers else None
    )


def _say(code: str, key: str, /, **values: object) -> str:
    """A key that ends in `_one` is used in its place for a `count` of 1, where a language has it."""
    table, _, name = key.rpartition(".")
    if table and values.get("count") == 1 and f"{name}_one" in wording(code, "app")[table]:
        key = f"{key}_one"
    return say(code, f"app.{key}", **values)
