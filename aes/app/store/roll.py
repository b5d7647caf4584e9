"""An assignment's essays at a glance, without their texts: how each stands, and what is to be done next."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from aes.app.scheme import Mark
from aes.app.speaking import recalled
from aes.app.store import assignments, graders
from aes.app.store.assignments import Assignment
from aes.app.store.database import GoneError, Store, fingerprint
from aes.app.store.essays import WAITING
from aes.app.store.graders import KEPT, UNTAUGHT, GraderInUse
from aes.core.arrays import Floats
from aes.grading.marking import on_a_border, out_of_line, spanning_order
from aes.languages.wording import Message

MARKS_TO_LEARN = 10
MARKS_BEFORE_A_KEPT_GRADER_SHOWS = 5
NO_PROPOSAL, BORDER, OUT_OF_LINE = "no_proposal", "border", "out_of_line"
_BY_COMPARISON = ("too_short", "unusual")
_SHARE_OF_THE_CLASS = 0.2

_SELECT = """
    SELECT id, label, name, class_name, revision, status, reason, language, builtin_score, essays.flags,
        is_read_deeply, copy_of, checked, mark, marks.score, marks.criteria, is_accepted, note,
        grader, proposals.score, raw_score, low, high, proposals.criteria, proposals.flags, held_out
    FROM essays LEFT JOIN marks ON marks.essay = id LEFT JOIN proposals ON proposals.essay = id
    WHERE assignment = ? ORDER BY id
"""


class Entry(NamedTuple):
    """One essay's row. Its cells are decoded only when they are asked for, as a roll may have thousands."""

    id: int
    label: str
    name: str
    class_name: str
    revision: int
    status: str
    reason_cell: str | None
    language: str | None
    builtin_score: float | None
    flags_cell: str
    is_read_deeply: bool
    copy_of: int | None
    checked_cell: str
    mark_text: str | None
    score: float | None
    criteria_cell: str | None
    is_accepted: bool | None
    note: str | None
    grader: str | None
    """The key of the grader that has seen it last."""
    proposed: float | None
    raw_score: float | None
    low: float | None
    high: float | None
    proposed_criteria_cell: str | None
    proposed_flags_cell: str | None
    held_out: float | None

    @property
    def who(self) -> str:
        return self.name or self.label

    @property
    def reason(self) -> str:
        return recalled(self.reason_cell)

    @property
    def mark(self) -> Mark:
        return Mark(self.mark_text, self.score, json.loads(self.criteria_cell or "{}"))

    @property
    def proposed_criteria(self) -> Mapping[str, float]:
        return json.loads(self.proposed_criteria_cell or "{}")

    @property
    def is_hers(self) -> bool:
        """Whether the teacher has marked it herself."""
        return self.mark_text is not None and not self.is_accepted

    @property
    def teaches(self) -> bool:
        """Whether a grader can learn from its mark, once it has been analysed."""
        return self.score is not None and not self.is_accepted and self.status in ("ok", WAITING)

    @property
    def is_unreadable(self) -> bool:
        return self.status not in ("ok", WAITING)

    @property
    def seen(self) -> str:
        return fingerprint(self.mark_text, dict(self.mark.criteria), self.note or "")


@dataclass(frozen=True)
class Roll:
    assignment: Assignment
    entries: list[Entry]
    grader: GraderInUse | None
    uploads: list[sqlite3.Row]
    """Those that wait to be read, and those whose outcome the teacher has not dismissed."""

    @classmethod
    def of(cls, store: Store, assignment: int) -> Self:
        with store.reading():
            return cls(
                assignments.get(store, assignment),
                list(map(Entry._make, store.all(_SELECT, assignment))),
                graders.in_use(store, assignment),
                store.all("SELECT * FROM uploads WHERE assignment = ? ORDER BY id", assignment),
            )

    @cached_property
    def by_id(self) -> dict[int, Entry]:
        return {entry.id: entry for entry in self.entries}

    def entry(self, essay: int) -> Entry:
        if essay not in self.by_id:
            raise GoneError(Message("app.errors.gone"))
        return self.by_id[essay]

    @cached_property
    def hers(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_hers]

    @cached_property
    def accepted(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_accepted]

    @cached_property
    def unmarked(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.mark_text is None]

    @cached_property
    def proposed(self) -> list[Entry]:
        """The essays without a mark whose proposal may be shown."""
        return (
            [entry for entry in self.unmarked if entry.proposed is not None] if self.shows_proposals else []
        )

    @cached_property
    def unreadable(self) -> list[Entry]:
        return [entry for entry in self.unmarked if entry.is_unreadable]

    @cached_property
    def waiting(self) -> int:
        """How many essays are still to be analysed."""
        deep = self.assignment.deep
        return sum(
            e.status == WAITING or (deep and e.status == "ok" and not e.is_read_deeply) for e in self.entries
        )

    @property
    def is_reading_files(self) -> bool:
        return any(upload["outcome"] is None for upload in self.uploads)

    @property
    def is_busy(self) -> bool:
        is_analysing = self.waiting > 0 and not self.assignment.analysis_problem
        return self.is_reading_files or is_analysing or self.assignment.is_learning

    @cached_property
    def marks_to_go(self) -> int:
        """How many more marks are needed before there are proposals."""
        is_kept = self.assignment.settings.kept_grader
        needed = MARKS_BEFORE_A_KEPT_GRADER_SHOWS if is_kept else MARKS_TO_LEARN
        language = self.grader.language if self.grader else None
        return max(
            0, needed - sum(entry.teaches and entry.language in (language, None) for entry in self.hers)
        )

    @property
    def is_too_small(self) -> bool:
        """Whether no essay would be left to propose a mark for."""
        return self.marks_to_go >= max(len(self.unmarked) - len(self.unreadable), 1)

    @property
    def is_taught(self) -> bool:
        return self.grader is not None and self.grader.origin != UNTAUGHT and not self.marks_to_go

    @property
    def shows_proposals(self) -> bool:
        """For essays that the teacher has not marked."""
        return self.is_taught and not self.assignment.settings.always_hidden

    def shows_machine(self, entry: Entry) -> bool:
        """Whether the machine's opinion of this essay may be shown."""
        return self.shows_proposals or entry.mark_text is not None

    def proposal(self, entry: Entry) -> Mark | None:
        """The mark that is proposed for an essay without one, unless it is hidden."""
        if not self.shows_proposals or entry.mark_text is not None or entry.proposed is None:
            return None
        return self.assignment.scheme.mark(entry.proposed, entry.proposed_criteria)

    @cached_property
    def to_mark(self) -> list[Entry]:
        """The essays without a mark, in the order in which they are offered."""
        scored = [entry for entry in self.entries if entry.status == "ok"]
        order = [scored[n] for n in spanning_order(_numbers(entry.builtin_score for entry in scored))]
        # The order is made afresh as essays arrive. Going on from the same turn keeps the marks spread.
        turn = sum(entry.is_hers for entry in scored)
        others = sorted(
            (entry for entry in self.unmarked if entry.status != "ok"), key=lambda e: e.is_unreadable
        )
        return [entry for entry in (*order[turn:], *order[:turn], *others) if entry.mark_text is None]

    def flags(self, entry: Entry) -> list[str]:
        """Those of the grader that proposes its mark. They no longer move once she has marked it."""
        if self.is_taught and entry.proposed is not None and not entry.is_hers:
            flags = (entry.proposed_flags_cell or "").split()
            if self.grader and self.grader.origin == KEPT and "off_topic" not in entry.flags_cell:
                flags = [flag for flag in flags if flag != "off_topic"]  # It knows only the earlier task.
        else:
            flags = [flag for flag in entry.flags_cell.split() if flag not in self._true_of_the_class]
        return [*flags, "near_copy"] if entry.copy_of else flags

    @cached_property
    def _true_of_the_class(self) -> set[str]:
        """The built-in grader compares essays with its own, so it finds a short task's essays too short."""
        counts = Counter(flag for entry in self.entries for flag in entry.flags_cell.split())
        many = max(_SHARE_OF_THE_CLASS * len(self.entries), 2)
        return {flag for flag in _BY_COMPARISON if counts[flag] > many}

    @cached_property
    def concerns(self) -> dict[int, list[str]]:
        """By essay, the reasons to look at it that the teacher has not seen to, in the order of the queue."""
        found: dict[int, list[str]] = {}
        for entry in self.entries:
            has_none = entry.is_unreadable or (entry.grader is not None and entry.proposed is None)
            if reasons := [NO_PROPOSAL] * (has_none and entry.mark_text is None) + self.flags(entry):
                found[entry.id] = reasons
        for reason, entries in ((BORDER, self._on_a_border()), (OUT_OF_LINE, self._out_of_line())):
            for entry in entries:
                found.setdefault(entry.id, []).append(reason)
        left = {
            essay: [reason for reason in reasons if reason not in self.by_id[essay].checked_cell.split()]
            for essay, reasons in found.items()
        }
        return {essay: reasons for essay, reasons in left.items() if reasons}

    def _on_a_border(self) -> list[Entry]:
        if not (self.grader and self.is_taught):
            return []
        entries = [entry for entry in self.entries if not entry.is_hers and entry.raw_score is not None]
        raw_scores, pass_mark = (
            _numbers(entry.raw_score for entry in entries),
            self.assignment.settings.pass_mark,
        )
        return [entries[n] for n in on_a_border(raw_scores, self.grader.calibration, pass_mark)]

    def _out_of_line(self) -> list[Entry]:
        entries = [entry for entry in self.hers if entry.teaches and entry.held_out is not None]
        marks, expected = _numbers(e.score for e in entries), _numbers(e.held_out for e in entries)
        return [entries[n] for n in out_of_line(marks, expected, self.assignment.scheme.scale)]


def _numbers(cells: Iterable[float | None]) -> Floats:
    return np.array(list(cells), float)
