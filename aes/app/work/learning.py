"""Refit an assignment's grader to the teacher's marks, and propose marks for its essays."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from aes.app.speaking import stored
from aes.app.store import assignments, essays, graders
from aes.app.store.database import Store
from aes.app.store.essays import WAITING, Text
from aes.app.store.graders import KEPT, LEARNED, UNTAUGHT
from aes.app.store.roll import MARKS_TO_LEARN, Entry, Roll
from aes.core.errors import AesError
from aes.features.catalogue import DEEP
from aes.grading.marking import untaught_model
from aes.grading.model import Model
from aes.grading.scored import Scored
from aes.grading.scoring import score_essays
from aes.grading.training import train
from aes.languages.wording import Message, message_of
from aes.pipeline.cache import key_of
from aes.pipeline.fingerprint import code_fingerprint
from aes.stats.near_copies import near_copies

_MARKS_TO_REPLACE_ANY_KEPT_GRADER = 30


class _Choice(NamedTuple):
    key: str
    origin: str
    model: Model
    deep: bool = False


def propose(store: Store, assignment: int) -> None:
    """Bring the proposals up to date with the marks. They are replaced all at once."""
    roll = Roll.of(store, assignment)
    _find_copies(store, roll)
    scored_entries = [entry for entry in roll.entries if entry.status == "ok"]
    choice, problem = _choose(store, roll, scored_entries) if scored_entries else (None, "")
    texts: list[Text] = []
    scores: list[Scored] = []
    if choice:
        outdated = (
            e.id for e in scored_entries if e.grader != choice.key and (e.is_read_deeply or not choice.deep)
        )
        texts = [
            text for text in essays.several(store, outdated) if text.revision == roll.by_id[text.id].revision
        ]
        scores = list(score_essays([text.essay for text in texts], choice.model, workers=1))
    with store.writing():
        if assignments.get(store, assignment).scheme != roll.assignment.scheme:
            return
        if choice and not (roll.grader and roll.grader.key == choice.key):
            graders.use(store, assignment, *choice)
        for text, scored in zip(texts, scores, strict=True):
            if choice and essays.is_current(store, text):
                _keep_proposal(store, text, scored, choice, roll)
        done = {
            "changes_learned": roll.assignment.changes,
            "learning_problem": stored(problem) if problem else None,
        }
        store.update("assignments", assignment, **done)


def _choose(store: Store, roll: Roll, entries: Sequence[Entry]) -> tuple[_Choice, str]:
    """The best grader to be had, and what stood in the way of a better one."""
    assignment, problem = roll.assignment, ""
    language = Counter(str(entry.language) for entry in entries).most_common(1)[0][0]
    fallback, needed = (UNTAUGHT, untaught_model(language, assignment.scheme.scale)), MARKS_TO_LEARN
    if name := assignment.settings.kept_grader:
        try:
            kept = graders.kept(store, name)
            if kept.language != language:
                raise AesError(Message("app.errors.kept_other_language", name=name))
            fallback = KEPT, kept
            needed = max(needed, min(kept.grader.provenance.size, _MARKS_TO_REPLACE_ANY_KEPT_GRADER))
        except AesError as error:
            problem = message_of(error)
    marked = [entry for entry in roll.hers if entry.teaches and entry.language == language]
    if len(marked) >= needed:
        try:
            return _learned(store, roll, marked, entries), ""
        except AesError as error:
            problem = message_of(error)
    origin, model = fallback
    deep = assignment.deep and DEEP in model.groups
    return _Choice(key_of(code_fingerprint(), origin, name, language, deep), origin, model, deep), problem


def _learned(store: Store, roll: Roll, marked: Sequence[Entry], entries: Sequence[Entry]) -> _Choice:
    assignment, old = roll.assignment, roll.grader
    deep = assignment.deep and (bool(old and old.deep) or all(entry.is_read_deeply for entry in entries))
    ready = [entry for entry in marked if entry.status != WAITING and (entry.is_read_deeply or not deep)]
    key = key_of(code_fingerprint(), deep, [(e.id, e.revision, e.score, e.criteria_cell) for e in ready])
    # While a marked essay is being read again, the grader that knows it is better than one that does not.
    if old and old.origin == LEARNED and (old.key == key or len(ready) < len(marked)):
        return _Choice(old.key, LEARNED, graders.model_of(store, assignment), old.deep)

    marks = {entry.id: entry.mark for entry in ready}
    if len({mark.score for mark in marks.values()}) < 2:
        raise AesError(Message("app.learning.all_the_same"))
    criteria = assignment.scheme.criteria
    # Nothing can be learned of a criterion on which all got the same mark. Then only the total is.
    if any(len({mark.criteria[name] for mark in marks.values()}) < 2 for name in criteria):
        criteria = {}
    training = []
    for text in essays.several(store, marks):
        cells = {name: f"{marks[text.id].criteria[name]:.10g}" for name in criteria}
        training.append(replace(text.essay, columns=cells or {"score": str(marks[text.id].text)}))
    total = "sum" if criteria else None
    model = train(training, traits=criteria, total=total, scale=assignment.scheme.scale, deep=deep, workers=1)
    return _Choice(key, LEARNED, model, deep)


def _keep_proposal(store: Store, text: Text, scored: Scored, choice: _Choice, roll: Roll) -> None:
    low, high = scored.range or (None, None)
    own = roll.assignment.scheme.criteria
    store.put(
        "proposals",
        essay=text.id,
        grader=choice.key,
        score=scored.score,
        raw_score=scored.raw_score,
        low=low,
        high=high,
        criteria=json.dumps({name: trait.score for name, trait in scored.traits.items() if name in own}),
        flags=" ".join(scored.flags),
        held_out=choice.model.held_out.get(text.essay.id),
    )


def _find_copies(store: Store, roll: Roll) -> None:
    rows = store.all(
        "SELECT id, signature, copy_of FROM essays JOIN texts ON essay = id WHERE assignment = ? ORDER BY id",
        roll.assignment.id,
    )
    copies = near_copies([row["signature"] for row in rows])
    with store.writing():
        for position, row in enumerate(rows):
            other = rows[copies[position]]["id"] if position in copies else None
            if other != row["copy_of"]:
                store.run(
                    "UPDATE essays SET copy_of = (SELECT id FROM essays WHERE id = ?) WHERE id = ?",
                    other,
                    row["id"],
                )
