"""What is waiting to be done. The store is the only queue, so a restart carries on where the app stopped."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from aes.app.speaking import stored
from aes.app.store import uploads
from aes.app.store.database import Store
from aes.app.store.essays import WAITING
from aes.app.work.analysing import analyse_essays, read_deeply
from aes.app.work.learning import propose
from aes.app.work.reading import read_upload
from aes.languages.wording import Message

_ESSAYS_IN_A_JOB = 12
_ESSAYS_IN_A_DEEP_JOB = 4

_ESSAYS = """
    SELECT essays.id, assignment FROM essays JOIN assignments ON assignments.id = assignment
    LEFT JOIN marks ON essay = essays.id WHERE analysis_problem IS NULL AND {}
    ORDER BY mark IS NULL, revision = 0, assignment DESC, essays.id LIMIT ?
"""


class Job(NamedTuple):
    run: Callable[[], None]
    """It can be sent to another process."""
    give_up: Callable[[str], None]
    """Records why it failed, so that the teacher is told and it is not tried again and again."""


def analysis_jobs(store: Store, most: int) -> list[Job]:
    """Marked essays come first, as the grader waits for them, then changed ones. Deep reading comes last."""
    stages = (
        (analyse_essays, f"status = '{WAITING}'", _ESSAYS_IN_A_JOB),
        (read_deeply, "status = 'ok' AND deep AND NOT is_read_deeply", _ESSAYS_IN_A_DEEP_JOB),
    )
    for work, condition, size in stages:
        if rows := store.all(_ESSAYS.format(condition), most * size):
            assignment = rows[0]["assignment"]
            ids = [row["id"] for row in rows if row["assignment"] == assignment]
            give_up = partial(_stop_analysis, store, assignment)
            return [Job(partial(work, store, ids[n : n + size]), give_up) for n in range(0, len(ids), size)]
    return []


def grader_jobs(store: Store, most: int = 1) -> list[Job]:
    """Uploads to read, and then proposals to make."""
    unread = store.all("SELECT id FROM uploads WHERE outcome IS NULL ORDER BY id")
    changed = store.all(
        "SELECT id, changes FROM assignments WHERE changes != changes_learned ORDER BY id DESC"
    )
    jobs = [
        Job(partial(read_upload, store, upload), partial(_stop_reading, store, upload))
        for (upload,) in unread
    ]
    for assignment, changes in changed:
        jobs.append(
            Job(partial(propose, store, assignment), partial(_stop_learning, store, assignment, changes))
        )
    return jobs[:most]


def _stop_analysis(store: Store, assignment: int, problem: str) -> None:
    store.update("assignments", assignment, analysis_problem=stored(problem))


def _stop_reading(store: Store, upload: int, problem: str) -> None:
    uploads.finish(store, upload, [problem, Message("app.uploads.unfinished")])


def _stop_learning(store: Store, assignment: int, changes: int, problem: str) -> None:
    store.update("assignments", assignment, learning_problem=stored(problem), changes_learned=changes)
