"""The Flask application: its templates, its screens, and what it says when something goes wrong."""

import logging
import sqlite3
from collections.abc import Callable

from flask import Flask, Response, g, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from aes.app.security import guard
from aes.app.store import uploads
from aes.app.store.database import ConflictError, GoneError, Store
from aes.app.views import assignment, essay, finishing, home, review, settings
from aes.app.views.common import failure
from aes.core.errors import AesError
from aes.files.limits import MEGABYTE
from aes.languages.wording import Message, message_of
from aes.report.fragments import stylesheet

_log = logging.getLogger(__name__)
_LARGEST_FORM = 2 * MEGABYTE
_OTHER_FIELDS = 100


def create_app(store: Store, port: int, token: str, wake: Callable[[], None]) -> Flask:
    """The app on this store. `wake` is called whenever there may be new work for the background."""
    app = Flask(__name__)
    app.config.update(
        MAX_CONTENT_LENGTH=uploads.LARGEST_UPLOAD,
        MAX_FORM_MEMORY_SIZE=_LARGEST_FORM,
        MAX_FORM_PARTS=uploads.MOST_FILES + _OTHER_FIELDS,
    )
    guard(app, port, token)
    for screens in home, settings, assignment, essay, review, finishing:
        app.register_blueprint(screens.blueprint)

    @app.get("/fragments.css")
    def fragments_css() -> Response:
        return Response(stylesheet(), mimetype="text/css")

    @app.before_request
    def open_store() -> None:
        g.store = store

    @app.after_request
    def call_for_work(response: Response) -> Response:
        if request.method == "POST":
            wake()
        return response

    app.register_error_handler(Exception, _explain)
    return app


def _explain(error: Exception) -> ResponseReturnValue:
    if isinstance(error, ConflictError):
        return failure(message_of(error), 409, seen=error.seen)
    if isinstance(error, AesError):
        return failure(message_of(error), 404 if isinstance(error, GoneError) else 400)
    if isinstance(error, RequestEntityTooLarge):
        is_upload = (request.content_length or 0) > uploads.LARGEST_UPLOAD or request.endpoint in (
            "assignment.upload",
            "settings.create",
        )
        return failure(
            message_of(uploads.too_large()) if is_upload else Message("app.errors.too_much_text"), 413
        )
    if isinstance(error, HTTPException):
        key = {403: "not_let_in", 404: "gone"}.get(error.code or 0, "bad_request")
        return failure(Message(f"app.errors.{key}"), error.code or 400)
    if isinstance(error, sqlite3.OperationalError | OSError):
        cause = error.strerror if isinstance(error, OSError) else str(error)
        return failure(Message("app.errors.not_written", cause=cause), 503)
    _log.error("%s %s: %r", request.method, request.path, error)
    return failure(Message("app.errors.unexpected", cause=type(error).__name__), 500)
