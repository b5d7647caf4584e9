"""How an assignment is marked, and the reading of what a teacher types for that and for a mark."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple, Self

from aes.core.errors import AesError
from aes.files.columns import column_key, usual_role
from aes.grading.marks import find_ladder, plain, read_number
from aes.grading.model import Model
from aes.grading.scale import Scale
from aes.grading.total import Total, scale_of_total
from aes.languages.wording import Message
from aes.scoring.given_marks import is_given

MOST_CRITERIA = 8
_HIGHEST_FULL_MARKS = 1000
_MOST_GRADES = 30
_LONGEST_NAME = 40


class Mark(NamedTuple):
    """A mark as it is written, as a number, and by criterion. A word such as "absent" has no number."""

    text: str | None = None
    score: float | None = None
    criteria: Mapping[str, float] = {}


@dataclass(frozen=True)
class Scheme:
    """The scale of the mark, and those of any criteria whose sum it is."""

    scale: Scale
    criteria: Mapping[str, Scale] = field(default_factory=dict)

    @classmethod
    def of_points(cls, lowest: str, full_marks: str, step: float) -> Self:
        return cls(_points(lowest, full_marks, step))

    @classmethod
    def of_grades(cls, typed: str) -> Self:
        """From grades that are listed best first. Well-known ones are understood in either direction.

        >>> print(Scheme.of_grades("A, B, C").scale, "and", Scheme.of_grades("差、中、良、优").scale)
        C < B < A and 差 < 中 < 良 < 优
        """
        parts = re.split(r"[,，、;；<>\n]", typed)
        grades = [part.strip() for part in (parts if len(parts) > 1 else typed.split()) if part.strip()]
        if not 2 <= len(grades) <= _MOST_GRADES or max(map(len, grades)) > _LONGEST_NAME:
            raise AesError(Message("app.errors.grades", most=_MOST_GRADES))
        ladder = find_ladder(grades)
        is_rising = ladder is not None and plain(ladder[0]) == plain(grades[0])
        return cls(Scale.of_grades(grades if is_rising else reversed(grades)))

    @classmethod
    def of_criteria(cls, rows: Iterable[tuple[str, str]], step: float) -> Self:
        """From each criterion's name and full marks. Empty rows are passed over."""
        criteria: dict[str, Scale] = {}
        for name, full_marks in rows:
            if not (name or full_marks):
                continue
            if not 0 < len(name) <= _LONGEST_NAME or not column_key(name):
                raise AesError(Message("app.errors.criterion_name", longest=_LONGEST_NAME))
            if (
                column_key(name) in ("id", "name", "class", *map(column_key, criteria))
                or usual_role(name) == "score"
            ):
                raise AesError(Message("app.errors.criterion_taken", name=name))
            criteria[name] = _points("0", full_marks, step)
        if not 2 <= len(criteria) <= MOST_CRITERIA:
            raise AesError(Message("app.errors.criteria_count", most=MOST_CRITERIA))
        return cls(scale_of_total(criteria, dict.fromkeys(criteria, 1)), criteria)

    @classmethod
    def of_model(cls, model: Model) -> Self:
        """The scheme that a kept grader marks by."""
        grader = model.grader
        if isinstance(grader, Total) and set(grader.weights.values()) == {1}:
            return cls(model.scale, {name: part.scale for name, part in grader.parts.items()})
        return cls(model.scale)

    @classmethod
    def from_json(cls, text: str) -> Self:
        record = json.loads(text)
        return cls(Scale(**record["scale"]), {name: Scale(**own) for name, own in record["criteria"].items()})

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def kind(self) -> str:
        return "criteria" if self.criteria else "grades" if self.scale.labels else "points"

    def read(self, typed: Sequence[str]) -> Mark:
        """The mark in the form's one field, or in its field for each criterion. Empty fields give none.

        >>> scheme = Scheme.of_criteria([("Ideas", "10"), ("Style", "5")], 0.5)
        >>> scheme.read(["7,5", "4"]).text, scheme.read(["absent", ""]).text
        ('11.5', 'absent')
        """
        scales = self.criteria or {"": self.scale}
        if len(typed) != len(scales):
            raise AesError(Message("app.errors.scheme_changed"))
        if not any(typed):
            return Mark()
        scores = {name: _number(cell, scales[name], name) for name, cell in zip(scales, typed, strict=True)}
        given = {name: score for name, score in scores.items() if score is not None}
        if not given:
            return Mark(next(filter(None, typed)))
        if missing := [name for name in scales if name not in given]:
            raise AesError(Message("app.errors.criterion_missing", name=missing[0]))
        return self.mark(round(sum(given.values()), 9), given if self.criteria else {})

    def mark(self, score: float, criteria: Mapping[str, float]) -> Mark:
        return Mark(self.scale.format(score), score, criteria)

    def typed(self, mark: Mark) -> list[str]:
        """What stands in the form's fields for the mark."""
        if mark.criteria:
            return [f"{mark.criteria[name]:.10g}" if name in mark.criteria else "" for name in self.criteria]
        word = mark.text if mark.score is None or not self.criteria else None
        return [word or ""] + [""] * (len(self.criteria) - 1)


def _points(lowest: str, full_marks: str, step: float) -> Scale:
    low, high = (read[0] if (read := read_number(typed)) else -1 for typed in (lowest or "0", full_marks))
    if not 0 <= low < high <= _HIGHEST_FULL_MARKS or low % step or high % step:
        raise AesError(Message("app.errors.full_marks", highest=_HIGHEST_FULL_MARKS))
    return Scale(low, high, step)


def _number(cell: str, scale: Scale, criterion: str) -> float | None:
    try:
        number = scale.parse(cell)
        if number is not None or not cell or is_given(cell):
            return number
    except AesError:
        pass
    problem = Message("app.errors.off_scale", mark=cell[:_LONGEST_NAME], scale=in_words(scale))
    raise AesError(
        Message("app.errors.in_criterion", name=criterion, problem=problem) if criterion else problem
    )


def in_words(scale: Scale) -> str:
    """The scale as a teacher would say it."""
    return ", ".join(reversed(scale.labels)) if scale.labels else scale.in_words
