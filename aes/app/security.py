"""Let in only the browser that was given the address, and only the app's own pages in it."""

import secrets
from urllib.parse import urlencode

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as AnyResponse

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def address(port: int, token: str) -> str:
    return f"http://{HOST}:{port}/?token={token}"


def guard(app: Flask, port: int, token: str) -> None:
    """The token in the address is traded for a cookie, so that it does not stay in the address bar."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
    cookie = f"aes-{port}"  # Browsers do not tell cookies apart by port.

    def is_token(given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), token.encode())

    @app.before_request
    def check() -> AnyResponse | None:
        host = request.headers.get("Host", "")
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403)
        is_reading = request.method in ("GET", "HEAD")
        is_from_elsewhere = request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
        if is_reading and is_token(request.args.get("token")):
            others = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
            response = redirect(f"/{request.path.lstrip('/')}?{others}".removesuffix("?"))
            response.set_cookie(cookie, token, httponly=True, samesite="Lax")
            return response
        # Another site may link to the first page, as a terminal in a browser does, but do no more.
        if is_from_elsewhere and not (is_reading and request.path == "/"):
            abort(403)
        if not is_token(request.cookies.get(cookie)):
            abort(403)
        return None

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.endpoint != "static":
            response.headers["Cache-Control"] = "no-store"
        return response
