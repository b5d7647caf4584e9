"""The teacher's marks and notes. Nothing that runs in the background writes them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from aes.app.scheme import Mark
from aes.app.store.database import ConflictError, Store, fingerprint
from aes.app.store.essays import note_change
from aes.app.store.roll import OUT_OF_LINE, Entry, Roll
from aes.core.errors import AesError
from aes.languages.wording import Message


class Prediction(NamedTuple):
    """What the machine said of an essay before the teacher first marked it."""

    essay: int
    given: float
    predicted: float
    origin: str
    was_hidden: bool


def save(store: Store, assignment: int, essay: int, typed: Sequence[str], note: str, seen: str) -> None:
    """Save a mark and a note, unless another tab has saved others since `seen`."""
    with store.writing():
        roll = Roll.of(store, assignment)
        entry, mark = roll.entry(essay), roll.assignment.scheme.read(typed)
        is_same = (mark, note) == (entry.mark, entry.note or "")
        if seen != entry.seen and not is_same:
            raise ConflictError(_saved_meanwhile(entry), entry.seen)
        if is_same and mark.text is None and not note:
            raise AesError(Message("app.errors.no_mark"))
        if (
            mark.text is None
            and entry.is_accepted
            and not entry.mark.criteria
            and roll.assignment.scheme.criteria
        ):
            store.update("marks", essay, note=note)  # The form has no field for a total without its parts.
            return
        _write(store, essay, mark, note)
        if mark.text is not None:
            _record_prediction(store, roll, entry, mark)
            # A mark that she has changed may be out of line anew. One that she has given again stands.
            seen_to = {*entry.checked_cell.split(), *roll.concerns.get(essay, ()), *entry.flags_cell.split()}
            store.update("essays", essay, checked=" ".join(seen_to if is_same else seen_to - {OUT_OF_LINE}))
        if mark != entry.mark or entry.is_accepted:
            note_change(store, assignment)


def check_off(store: Store, assignment: int, essay: int) -> None:
    """Take an essay out of the queue for review, as it stands."""
    with store.writing():
        roll = Roll.of(store, assignment)
        seen_to = {*roll.entry(essay).checked_cell.split(), *roll.concerns.get(essay, ())}
        store.update("essays", essay, checked=" ".join(seen_to))


def acceptable(roll: Roll, with_doubtful: bool) -> list[Entry]:
    """The essays whose proposals would be accepted. The doubtful ones are those that wait for review."""
    return [entry for entry in roll.proposed if with_doubtful or entry.id not in roll.concerns]


def proposals_seen(roll: Roll) -> str:
    return fingerprint([(entry.id, entry.proposed, entry.id in roll.concerns) for entry in roll.proposed])


def accept(store: Store, assignment: int, with_doubtful: bool, seen: str) -> None:
    """Turn proposals into marks. They then stay as they are, and the grader does not learn from them."""
    with store.writing():
        roll = Roll.of(store, assignment)
        if seen != proposals_seen(roll):
            raise ConflictError(Message("app.conflicts.proposals"))
        for entry in acceptable(roll, with_doubtful):
            _write(store, entry.id, roll.proposal(entry) or Mark(), entry.note or "", is_accepted=True)


def withdraw(store: Store, assignment: int) -> None:
    """Turn the accepted proposals back into proposals."""
    with store.writing():
        for entry in Roll.of(store, assignment).accepted:
            _write(store, entry.id, Mark(), entry.note or "")


def predictions(store: Store, assignment: int, essay: int | None = None) -> list[Prediction]:
    """In the order in which the essays were marked."""
    rows = store.all(
        """SELECT essay, given, predicted, origin, was_hidden FROM predictions JOIN essays ON id = essay
        WHERE assignment = ? AND essay = coalesce(?, essay) AND given IS NOT NULL AND predicted IS NOT NULL
        ORDER BY turn""",
        assignment,
        essay,
    )
    return list(map(Prediction._make, rows))


def _write(store: Store, essay: int, mark: Mark, note: str, *, is_accepted: bool = False) -> None:
    cells = {"mark": mark.text, "score": mark.score, "criteria": json.dumps(mark.criteria), "note": note}
    store.put("marks", essay=essay, is_accepted=is_accepted, **cells)


def _record_prediction(store: Store, roll: Roll, entry: Entry, mark: Mark) -> None:
    # A grader that has learned the mark of a near-copy predicts nothing.
    is_copy = entry.copy_of is not None and roll.entry(entry.copy_of).is_hers
    store.run(
        """INSERT OR IGNORE INTO predictions (essay, given, predicted, origin, was_hidden)
        VALUES (?, ?, ?, ?, ?)""",
        entry.id,
        mark.score,
        None if is_copy else entry.proposed,
        roll.grader.origin if roll.grader else None,
        not roll.shows_machine(entry),
    )


def _saved_meanwhile(entry: Entry) -> str:
    parts = ", ".join(f"{name} {score:g}" for name, score in entry.mark.criteria.items())
    mark = f"{entry.mark_text} ({parts})" if parts else entry.mark_text or "–"
    return Message("app.conflicts.mark", mark=mark, note=entry.note or "–")
