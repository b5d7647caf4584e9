"""The feedback on each essay, with the teacher's changes to it.

The machine's sentences are made once, with the analysis, so that they do not shift under her edits each
time the grader learns.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from aes.app.store.database import ConflictError, Store, fingerprint
from aes.languages.wording import DEFAULT_LANGUAGE, Message
from aes.report.feedback import Feedback, Remark

GROUPS = ("strength", "targets", "changes")


@dataclass(frozen=True)
class Editable:
    offered: Feedback
    """The machine's remarks, and any that she wrote in place of remarks that it no longer makes."""
    edits: Mapping[str, str]
    """Her sentences by key. An empty one removes its remark."""

    @classmethod
    def of(cls, store: Store, essay: int) -> Self:
        row = store.one(
            """SELECT feedback, sentences, note FROM texts
            LEFT JOIN edits USING (essay) LEFT JOIN marks USING (essay) WHERE essay = ?""",
            essay,
        )
        record = json.loads(row["feedback"] or "{}")
        groups = {"strength": [record["strength"]] if record.get("strength") else []}
        groups |= {name: record.get(name, []) for name in ("targets", "changes")}
        remarks = {name: list(map(_remark, own)) for name, own in groups.items()}
        edits = json.loads(row["sentences"] or "{}")
        for key, (group, sentence) in edits.items():
            if sentence and all(remark.key != key for remark in remarks[group]):
                remarks[group].append(Remark(key, "", "", ""))
        offered = Feedback(
            record.get("language", DEFAULT_LANGUAGE),
            remarks["strength"][-1] if remarks["strength"] else None,
            tuple(remarks["targets"]),
            tuple(remarks["changes"]),
            note=row["note"] or "",
            length=record.get("length", ""),
        )
        return cls(offered, {key: sentence for key, (_, sentence) in edits.items()})

    @property
    def final(self) -> Feedback:
        return self.offered.edited(self.edits)

    @property
    def groups(self) -> dict[str, tuple[Remark, ...]]:
        strength = (self.offered.strength,) if self.offered.strength else ()
        return dict(zip(GROUPS, (strength, self.offered.targets, self.offered.changes), strict=True))

    @property
    def sentences(self) -> dict[str, str]:
        """What now stands for each remark, by key."""
        return {remark.key: self.edits.get(remark.key, remark.sentence) for remark in self.offered.remarks}

    @property
    def seen(self) -> str:
        return fingerprint(self.sentences)


def save(store: Store, essay: int, sentences: Mapping[str, str], seen: str) -> None:
    """Keep those of the sentences that are not the machine's."""
    with store.writing():
        old = Editable.of(store, essay)
        if not sentences.keys() <= old.sentences.keys():
            raise ConflictError(Message("app.conflicts.feedback_renewed"))
        if seen != old.seen and sentences != old.sentences:
            saved = " / ".join(filter(None, old.sentences.values())) or "–"
            raise ConflictError(Message("app.conflicts.feedback", saved=saved), old.seen)
        edits = {
            remark.key: (group, sentence)
            for group, remarks in old.groups.items()
            for remark in remarks
            if (sentence := sentences.get(remark.key, old.sentences[remark.key])) != remark.sentence
        }
        store.put("edits", essay=essay, sentences=json.dumps(edits))


def _remark(record: dict[str, Any]) -> Remark:
    remark = Remark(**record)
    return replace(remark, span=(remark.span[0], remark.span[1])) if remark.span else remark
