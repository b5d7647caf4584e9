"""Turn an upload into essays."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from aes.app.store import assignments, essays, uploads
from aes.app.store.database import Store
from aes.core.errors import AesError
from aes.files.opening import read_essays
from aes.languages.wording import Message, message_of, some_of

_ADDED_TOGETHER = 20


def read_upload(store: Store, upload_id: int) -> None:
    """Add its essays a few at a time, so that marking can begin. Running it twice adds nothing twice."""
    upload = store.one("SELECT * FROM uploads WHERE id = ?", upload_id)
    arrivals: dict[str, list[str]] = defaultdict(list)
    with _collecting_warnings() as notes:
        for part in uploads.parts_of(store, upload):
            try:
                _read_part(store, upload["assignment"], part, arrivals)
            except AesError as error:
                notes.append(message_of(error))
    counts = [
        Message(f"app.uploads.{how}", count=len(who), names=some_of(who)) for how, who in arrivals.items()
    ]
    uploads.finish(store, upload_id, [*counts, *dict.fromkeys(notes)])


def _read_part(store: Store, assignment: int, part: Path, arrivals: dict[str, list[str]]) -> None:
    found = iter(read_essays(part))
    while batch := list(islice(found, _ADDED_TOGETHER)):
        with store.writing():
            assignments.get(store, assignment)
            for essay in batch:
                arrivals[essays.add(store, assignment, essay)].append(essay.name or essay.id)


@contextmanager
def _collecting_warnings() -> Iterator[list[str]]:
    """What the readers would tell a terminal, such as which files they left out."""
    notes: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            notes.append(record.msg if isinstance(record.msg, Message) else record.getMessage())

    logger, collector = logging.getLogger("aes"), Collector(logging.WARNING)
    logger.addHandler(collector)
    try:
        yield notes
    finally:
        logger.removeHandler(collector)
