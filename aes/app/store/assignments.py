"""Assignments: what the teacher has said about each."""

import json
import shutil
import sqlite3
from dataclasses import dataclass
from typing import Self

from aes.app.scheme import Mark, Scheme
from aes.app.speaking import recalled
from aes.app.store import essays
from aes.app.store.database import ConflictError, Store, fingerprint
from aes.core.errors import AesError
from aes.languages.wording import Message


@dataclass(frozen=True)
class Settings:
    name: str
    prompt: str
    scheme: Scheme
    pass_mark: float | None = None
    always_hidden: bool = False
    """Whether each proposal stays hidden until the teacher has marked the essay, as the first ones do."""
    kept_grader: str = ""
    """The name of a grader from an earlier assignment, which proposes until there are marks enough."""

    @property
    def cells(self) -> dict[str, object]:
        return vars(self) | {"scheme": self.scheme.to_json()}

    @property
    def seen(self) -> str:
        return fingerprint(self.cells)


@dataclass(frozen=True)
class Assignment:
    id: int
    created: str
    settings: Settings
    deep: bool
    analysis_problem: str
    learning_problem: str
    changes: int
    is_learning: bool
    """Whether something has changed since the proposals were made."""

    @classmethod
    def of(cls, row: sqlite3.Row) -> Self:
        scheme, hidden = Scheme.from_json(row["scheme"]), bool(row["always_hidden"])
        return cls(
            row["id"],
            row["created"],
            Settings(row["name"], row["prompt"], scheme, row["pass_mark"], hidden, row["kept_grader"]),
            bool(row["deep"]),
            recalled(row["analysis_problem"]),
            recalled(row["learning_problem"]),
            row["changes"],
            row["changes"] != row["changes_learned"],
        )

    @property
    def name(self) -> str:
        return self.settings.name

    @property
    def scheme(self) -> Scheme:
        return self.settings.scheme


def get(store: Store, assignment: int) -> Assignment:
    return Assignment.of(store.one("SELECT * FROM assignments WHERE id = ?", assignment))


def newest_first(store: Store) -> list[Assignment]:
    return [Assignment.of(row) for row in store.all("SELECT * FROM assignments ORDER BY id DESC")]


def create(store: Store, settings: Settings) -> int:
    return store.put("assignments", **settings.cells)


def change(store: Store, assignment: int, settings: Settings, seen: str) -> None:
    """Save new settings. Another scheme is taken only if every mark given so far holds on it."""
    with store.writing():
        old = get(store, assignment).settings
        if old.seen not in (seen, settings.seen):
            raise ConflictError(Message("app.conflicts.settings"), old.seen)
        store.update("assignments", assignment, **settings.cells)
        if settings.scheme != old.scheme:
            _move_marks(store, assignment, old.scheme, settings.scheme)
        if settings.prompt != old.prompt:
            for row in store.all("SELECT id FROM essays WHERE assignment = ?", assignment):
                essays.analyse_again(store, row["id"])
        essays.note_change(store, assignment)


def read_deeply(store: Store, assignment: int, deep: bool) -> None:
    with store.writing():
        store.update("assignments", assignment, deep=deep, analysis_problem=None)
        essays.note_change(store, assignment)


def try_again(store: Store, assignment: int) -> None:
    """Take up work that stopped with a problem."""
    with store.writing():
        store.update("assignments", assignment, analysis_problem=None, learning_problem=None)
        essays.note_change(store, assignment)


def delete(store: Store, assignment: int) -> None:
    """Delete it with all its text, marks and notes."""
    with store.writing():
        uploads = store.all("SELECT folder FROM uploads WHERE assignment = ? AND outcome IS NULL", assignment)
        store.run("DELETE FROM assignments WHERE id = ?", assignment)
    for row in uploads:
        shutil.rmtree(store.passing / row["folder"], ignore_errors=True)
    store.scrub()


def _move_marks(store: Store, assignment: int, old: Scheme, new: Scheme) -> None:
    own = "(SELECT id FROM essays WHERE assignment = ?)"
    for row in store.all(f"SELECT * FROM marks WHERE score IS NOT NULL AND essay IN {own}", assignment):
        mark = Mark(row["mark"], row["score"], json.loads(row["criteria"]))
        try:
            moved = new.read(old.typed(mark))
        except AesError:
            moved = Mark()
        if moved.text != mark.text or moved.score is None:
            raise AesError(Message("app.errors.marks_do_not_fit", mark=mark.text))
        store.update("marks", row["essay"], score=moved.score, criteria=json.dumps(moved.criteria))
    if new.scale != old.scale:
        store.run(f"UPDATE predictions SET predicted = NULL WHERE essay IN {own}", assignment)
    store.run(f"DELETE FROM proposals WHERE essay IN {own}", assignment)
    store.run("DELETE FROM graders WHERE assignment = ?", assignment)
