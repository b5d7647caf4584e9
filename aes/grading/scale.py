"""The scale that marks are on, and the way between marks and numbers."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from aes.core.errors import AesError
from aes.grading.marks import find_ladder, is_unmarked, looks_like_date, plain, read_number
from aes.languages.wording import Message, some_of

_DECIMALS = 2
_MOST_LEVELS = 100_001
_RANGE = re.compile(r"(-?[\d.]+?)(?:-|\.\.|to|~)(-?[\d.]+)(?:[:/]([\d.]+))?")
_HOW_TO_STATE = Message("marks.how_to_state")
_ENOUGH_TO_SHOW_THE_STEP = 20


class StrayMarksError(AesError):
    """Some marks look like typing errors."""

    def __init__(self, message: str, marks: Iterable[float] = ()) -> None:
        super().__init__(message)
        self.marks = set(marks)


@dataclass(frozen=True)
class Scale:
    """Evenly spaced levels. Named grades count 1, 2, 3… from the worst.

    Parameters
    ----------
    minimum, maximum : float
    step : float
    labels : tuple of str, optional
        The names of the levels, worst first.
    top_is_known : bool
        False where `maximum` is only the highest mark that was seen, and so must not be called full marks.

    Examples
    --------
    >>> scale = Scale.infer(["C", "a", "absent"])
    >>> str(scale), scale.parse("B"), scale.format(3)
    ('C < B < A', 2.0, 'A')
    """

    minimum: float
    maximum: float
    step: float = 1.0
    labels: tuple[str, ...] = ()
    top_is_known: bool = field(default=True, compare=False, repr=False)

    def __post_init__(self) -> None:
        # As read from JSON, or as typed in Python, it must equal the scale that was inferred.
        for name, kind in (("minimum", float), ("maximum", float), ("step", float), ("labels", tuple)):
            object.__setattr__(self, name, kind(getattr(self, name)))
        steps = (self.maximum - self.minimum) / self.step if self.step > 0 else -1
        if not 0 <= steps < _MOST_LEVELS or abs(steps - round(steps)) > 1e-6:
            most = _MOST_LEVELS - 1
            raise AesError(Message("marks.no_scale", scale=self.in_words, most=most, how=_HOW_TO_STATE))

    @classmethod
    def of_grades(cls, labels: Iterable[str]) -> Self:
        """From the names of the grades, worst first."""
        labels = tuple(labels)
        if len({plain(label) for label in labels} - {""}) < len(labels):
            raise AesError(Message("marks.repeated_grade", scale=" < ".join(labels)))
        return cls(1, len(labels), 1, labels)

    @classmethod
    def from_text(cls, text: str, marks: Iterable[object] = ()) -> Self:
        """Read `1-6`, `0-10:0.5` or `C<B<A`. A range without a step takes that of any marks, at most 1."""
        if "<" in text:
            return cls.of_grades(label.strip() for label in text.split("<"))
        match = _RANGE.fullmatch(plain(text))
        numbers = [read_number(part) for part in match.groups() if part] if match else []
        if not numbers or None in numbers:
            raise AesError(Message("marks.unreadable_scale", text=text, how=_HOW_TO_STATE))
        low, high, *step = (number[0] for number in numbers if number)
        given = [number[0] for mark in set(marks) if (number := read_number(mark))]
        return cls(low, high, step[0] if step else _common_step([low, low + 1, high, *given]))

    @classmethod
    def infer(cls, marks: Iterable[object]) -> Self:
        """The plainest scale that holds these marks. Cells such as `absent` are passed over."""
        counts = Counter(str(mark) for mark in marks)
        written = [mark for mark in counts if not is_unmarked(mark)]
        if not written:
            raise AesError(Message("marks.none"))
        numbers = {mark: number for mark in written if (number := read_number(mark))}
        words = [mark for mark in written if mark not in numbers]
        if not words:
            return cls._of_numbers(numbers, counts)
        if not numbers and (ladder := find_ladder(words)):
            return replace(cls.of_grades(ladder), top_is_known=False)
        if dates := [mark for mark in words if looks_like_date(mark)]:
            raise AesError(Message("marks.dates", marks=_some(dates)))
        cause = "not_numbers" if numbers else "not_grades"
        raise AesError(Message(f"marks.{cause}", marks=_some(words), how=_HOW_TO_STATE))

    @classmethod
    def _of_numbers(cls, numbers: dict[str, tuple[float, float | None]], counts: Counter[str]) -> Self:
        tops = {top: mark for mark, (_, top) in numbers.items() if top}
        if len(tops) > 1:
            raise AesError(Message("marks.different_totals", marks=_some(tops.values())))
        values = np.repeat([round(n, _DECIMALS) for n, _ in numbers.values()], [counts[m] for m in numbers])
        beyond_the_total = values[values > next(iter(tops), math.inf)]
        if strays := sorted({*stray_marks(values), *beyond_the_total}):
            raise StrayMarksError(Message("marks.strays", marks=_some(f"{n:g}" for n in strays)), strays)
        levels = sorted({*values, *tops})
        step = _common_step(levels)
        # Marks of 2, 4 and 6 alone are no proof that nobody can get 3.
        if len(levels) < 5 or levels[0] % step > 1e-9:
            step = _common_step([*levels, levels[0] + 1])
        return cls(levels[0], levels[-1], step, top_is_known=bool(tops))

    @property
    def full_marks(self) -> float | None:
        """The most that an essay can get, or None where `maximum` is only the highest mark that was seen."""
        return self.maximum if self.top_is_known else None

    @property
    def levels(self) -> NDArray[np.float64]:
        """Every number on the scale, lowest first."""
        count = round((self.maximum - self.minimum) / self.step) + 1
        return np.round(self.minimum + self.step * np.arange(count, dtype=np.float64), 9)

    def parse(self, mark: object) -> float | None:
        """The number of a mark; None if the cell says that there is none; an error if it is off the scale."""
        grades = [plain(label) for label in self.labels]
        if plain(mark) in grades:
            return float(self.levels[grades.index(plain(mark))])
        if is_unmarked(mark):
            return None
        if not grades and (read := read_number(mark)) and read[1] in (None, self.maximum):
            steps = round((read[0] - self.minimum) / self.step)
            level = round(self.minimum + steps * self.step, 9)
            if self.minimum <= level <= self.maximum and abs(level - read[0]) < 0.51 * 10**-_DECIMALS:
                return level
        cause = "off_scale" if self.top_is_known else "beyond_those_seen"
        raise AesError(Message(f"marks.{cause}", mark=str(mark), scale=self.in_words))

    def format(self, number: float) -> str:
        """The mark, as people write it, of one of the levels."""
        return self.labels[round((number - self.minimum) / self.step)] if self.labels else f"{number:.10g}"

    @property
    def in_words(self) -> str:
        """The scale as a message says it, in its reader's language."""
        if self.labels:
            return " < ".join(self.labels)
        key = "marks.range" if self.step == 1 else "marks.range_in_steps"
        return Message(key, lowest=self.minimum, highest=self.maximum, step=self.step)

    def __str__(self) -> str:
        return str(self.in_words)


def _common_step(numbers: list[float]) -> float:
    units = [round(number * 10**_DECIMALS) for number in numbers]
    return math.gcd(*(unit - units[0] for unit in units)) / 10**_DECIMALS or 1.0


def stray_marks(marks: NDArray[np.float64]) -> set[float]:
    """The marks that look mistyped: a few that a wide gap parts from all the others, or one off their steps.

    Zero is a mark on any scale.

    >>> stray_marks(np.array([1, 2, 3, 4, 5, 9])), stray_marks(np.array([0, 7, 55, 60, 70, 85]))
    ({9.0}, {7.0})
    """
    if len(marks) < 5:
        return set()
    few = max(2, len(marks) // 20) if len(marks) >= 10 else 1
    given = marks[marks != 0].astype(float)
    sizes, positive = np.sort(np.abs(given)), np.sort(given[given > 0])
    stray = np.zeros(len(given), bool)
    for count in range(1, min(few, (len(sizes) - 1) // 2) + 1):
        # As 9 is for 5, or 44 for 4.
        if (high := sizes[-count]) >= 1.5 * (next_lower := sizes[-count - 1]) and high - next_lower > 2:
            stray |= np.abs(given) >= high
    for count in range(1, min(few, (len(positive) - 1) // 2) + 1):
        # As 7 is for 70, or 17 for 71. On a short scale a lone low mark is no surprise.
        if 2.5 * (low := positive[count - 1]) <= (next_higher := positive[count]) and next_higher - low > 5:
            stray |= (given > 0) & (given <= low)
    if (given < 0).sum() <= few and (marks != 0).all():
        stray |= given < 0
    if len(marks) >= _ENOUGH_TO_SHOW_THE_STEP and (between_halves := given % 0.5 != 0).sum() == 1:
        stray |= between_halves
    return set(given[stray].tolist())


def _some(marks: Iterable[str]) -> str:
    return some_of(list(map(repr, marks)), 6)
