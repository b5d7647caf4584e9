"""Start the app on a folder."""

import logging
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from waitress import create_server

from aes.app.application import create_app
from aes.app.security import HOST, address
from aes.app.store import assignments, essays
from aes.app.store.database import Store
from aes.app.store.uploads import LARGEST_UPLOAD
from aes.app.work.background import Background
from aes.core.errors import AesError
from aes.languages.wording import Message

_THREADS = 8


def serve(folder: Path, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. `announce` gets the address, with its token, once the app is listening."""
    if folder.exists() and not folder.is_dir():
        raise AesError(Message("app.start.not_a_folder", folder=folder))
    folder.mkdir(0o700, parents=True, exist_ok=True)
    lock = FileLock(folder / ".aes-lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise AesError(Message("app.start.running", folder=folder)) from None
    with lock:
        store = Store.open(folder)
        listening = _listen(port, store.preference("port"))
        port, token = listening.getsockname()[1], secrets.token_urlsafe(24)
        store.prefer("port", port)
        # Proposals are first made again for the latest work, which also readies the process that makes them.
        for latest in assignments.newest_first(store)[:1]:
            essays.note_change(store, latest.id)
        background = Background(store)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        # Waitress takes more than the app does, so that it is the app that says what is too large.
        server = create_server(
            create_app(store, port, token, background.wake),
            sockets=[listening],
            threads=_THREADS,
            max_request_body_size=2 * LARGEST_UPLOAD,
        )
        background.start()
        try:
            announce(address(port, token))
            server.run()
        finally:
            background.stop()


def _listen(port: int | None, last_port: int | None) -> socket.socket:
    """Unless one is asked for, the last run's port, so that a tab that was left open can still save."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, last_port or 0))
        return socket.create_server((HOST, 0))
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        raise AesError(Message("app.start.port", port=port)) from error
