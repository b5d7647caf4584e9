"""The essays' texts, and what was found in them."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from itertools import count
from typing import Literal, Self

from aes.app.speaking import recalled, stored
from aes.app.store.database import ConflictError, Store, fingerprint
from aes.core.analysis import Analysis
from aes.core.argument import Span
from aes.core.essay import Essay
from aes.files.columns import GIVEN_ID, Cells
from aes.files.limits import check_length
from aes.grading.scored import Scored
from aes.languages.wording import Message
from aes.report.feedback import Feedback

WAITING = "waiting"
"""The status of an essay that has not been analysed yet."""
Arrival = Literal["added", "known", "mended", "same_name"]

_SELECT = """
    SELECT essays.id, assignment, label, revision, status, reason, content, assignments.prompt, {}
    FROM essays JOIN texts ON essay = essays.id JOIN assignments ON assignments.id = assignment
"""
_KEPT_AS_THEY_ARE = ("text", "language", "title", "prompt", "flags", "drafts", "restored")
_NOT_SHOWN = ("features", "signals", "ngrams", "vector", "topic", "deep_vector")


@dataclass(frozen=True)
class Text:
    """An essay as the library takes it, with its place in the store."""

    id: int
    assignment: int
    revision: int
    essay: Essay
    analysis: Analysis | None
    """What a page shows of it, if it was asked for and the essay has been analysed."""

    @classmethod
    def of(cls, row: sqlite3.Row) -> Self:
        content = json.loads(row["content"])
        essay = Essay(
            row["label"],
            content["text"],
            content["language"],
            content["title"],
            row["prompt"] or content["prompt"],
            problem=recalled(content["problem"]),
            columns=Cells(content["columns"] | {"id": row["label"]}),
            flags=tuple(content["flags"]),
            drafts=tuple(content["drafts"]),
            restored=tuple(map(tuple, content["restored"])),
        )
        analysis = None
        if row["analysis"]:
            analysis = replace(
                Analysis.from_record(json.loads(row["analysis"])), reason=recalled(row["reason"])
            )
        return cls(row["id"], row["assignment"], row["revision"], essay, analysis)

    @property
    def seen(self) -> str:
        return fingerprint(self.essay.text)


def get(store: Store, essay: int) -> Text:
    return Text.of(store.one(_SELECT.format("analysis") + "WHERE essays.id = ?", essay))


def several(store: Store, ids: Iterable[int]) -> list[Text]:
    """Those that still exist, in the order of their arrival and without their analyses."""
    among = "WHERE essays.id IN (SELECT value FROM json_each(?)) ORDER BY essays.id"
    return list(map(Text.of, store.all(_SELECT.format("NULL AS analysis") + among, json.dumps(list(ids)))))


def add(store: Store, assignment: int, essay: Essay) -> Arrival:
    """Take in an essay. A download may be given again with late work in it, and no text is ever replaced.

    An essay that is here already is passed over. One that could not be read gives way to a better copy.
    Another text under a name that is in use becomes an essay of its own, which is flagged.
    """
    received = fingerprint(essay.text)
    with store.writing():
        namesakes = store.all(
            """SELECT id, received FROM essays
            WHERE assignment = ? AND given_label = ? AND name = ? AND class_name = ?""",
            *(assignment, essay.id, essay.name, essay.class_name),
        )
        if any(row["received"] == received for row in namesakes):
            return "known"
        for row in namesakes:
            if not get(store, row["id"]).essay.text.strip():
                store.update("essays", row["id"], received=received)
                _take_new_text(store, row["id"], essay)
                return "mended"
        label = _free_label(store, assignment, essay.id)
        if label != essay.id:
            essay = replace(essay, columns={GIVEN_ID: essay.id, **essay.columns})
        if namesakes:
            essay = replace(essay, flags=(*essay.flags, "same_name"))
        who = {"label": label, "given_label": essay.id, "name": essay.name, "class_name": essay.class_name}
        added = store.put("essays", assignment=assignment, received=received, **who)
        store.put("texts", essay=added, content=_content(essay))
        if essay.problem:
            store.update("essays", added, status="unreadable", reason=stored(essay.problem))
    return "same_name" if namesakes else "added"


def replace_text(store: Store, essay: int, text: str, seen: str, flags: tuple[str, ...] = ()) -> None:
    """Put another text in the essay's place. Its mark and note stay."""
    check_length(len(text))
    with store.writing():
        old = get(store, essay)
        if text.strip().splitlines() == old.essay.text.strip().splitlines():
            return
        if seen != old.seen:
            raise ConflictError(Message("app.conflicts.text"), old.seen)
        _take_new_text(store, essay, replace(old.essay, text=text, problem="", flags=flags, restored=()))


def restore(store: Store, essay: int, span: Span, seen: str, *, undo: bool = False) -> None:
    """Let a stretch that was set aside count again, or take that back."""
    with store.writing():
        old = get(store, essay)
        if seen != old.seen:
            raise ConflictError(Message("app.conflicts.reload"))
        others = tuple(own for own in old.essay.restored if own != span)
        _rewrite(store, essay, replace(old.essay, restored=others if undo else (*others, span)))


def remove(store: Store, essay: int) -> None:
    with store.writing():
        note_change(store, get(store, essay).assignment)
        store.run("DELETE FROM essays WHERE id = ?", essay)
    store.scrub()


def analyse_again(store: Store, essay: int) -> None:
    """Forget all that rests on what the essay was. Work that is under way on it will not be kept."""
    waiting = "revision = revision + 1, status = ?, reason = NULL, flags = '', is_read_deeply = 0"
    store.run(f"UPDATE essays SET {waiting} WHERE id = ?", WAITING, essay)
    store.update("texts", essay, analysis=None, feedback=None, signature=b"")
    store.run("DELETE FROM proposals WHERE essay = ?", essay)


def keep_analysis(store: Store, text: Text, scored: Scored, feedback: Feedback) -> None:
    """Keep what the built-in grader found, unless the essay has changed meanwhile."""
    analysis = scored.analysis
    shown = {name: value for name, value in analysis.to_record().items() if name not in _NOT_SHOWN}
    with store.writing():
        if not is_current(store, text):
            return
        store.update(
            "essays",
            text.id,
            status=analysis.status,
            reason=stored(analysis.reason) if analysis.reason else None,
            language=analysis.language,
            builtin_score=scored.raw_score,
            flags=" ".join(scored.flags or text.essay.flags),
        )
        store.update(
            "texts",
            text.id,
            analysis=json.dumps(shown),
            feedback=json.dumps(asdict(feedback)),
            signature=analysis.signature,
        )
        note_change(store, text.assignment)


def is_current(store: Store, text: Text) -> bool:
    return bool(store.first("SELECT 1 FROM essays WHERE id = ? AND revision = ?", text.id, text.revision))


def note_change(store: Store, assignment: int) -> None:
    """Call for new proposals."""
    store.run("UPDATE assignments SET changes = changes + 1 WHERE id = ?", assignment)


def _take_new_text(store: Store, essay_id: int, essay: Essay) -> None:
    is_marked = store.first("SELECT 1 FROM marks WHERE essay = ? AND mark IS NOT NULL", essay_id)
    store.update("essays", essay_id, checked="")
    _rewrite(store, essay_id, replace(essay, flags=(*essay.flags, "text_changed")) if is_marked else essay)


def _rewrite(store: Store, essay_id: int, essay: Essay) -> None:
    # `essay.prompt` may be the assignment's, which must not become the essay's own.
    own_prompt = json.loads(store.one("SELECT content FROM texts WHERE essay = ?", essay_id)[0])["prompt"]
    store.update("texts", essay_id, content=_content(replace(essay, prompt=own_prompt)))
    analyse_again(store, essay_id)


def _content(essay: Essay) -> str:
    fields = {name: getattr(essay, name) for name in _KEPT_AS_THEY_ARE}
    problem = stored(essay.problem) if essay.problem else None
    return json.dumps(fields | {"problem": problem, "columns": dict(essay.columns)})


def _free_label(store: Store, assignment: int, wanted: str) -> str:
    labels = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    taken = "SELECT 1 FROM essays WHERE assignment = ? AND label = ?"
    return next(label for label in labels if not store.first(taken, assignment, label))
