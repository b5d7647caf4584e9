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
from aes.languages.wording import some_of

_DECIMALS = 2
_MOST_LEVELS = 100_001
_RANGE = re.compile(r"(-?[\d.]+?)(?:-|\.\.|to|~)(-?[\d.]+)(?:[:/]([\d.]+))?")
_HOW_TO_STATE = 'state the scale, as in --scale 1-6, --scale 0-10:0.5 or --scale "fail<pass<merit"'


@dataclass(frozen=True)
class Scale:
    """Evenly spaced levels. Named grades count 1, 2, 3… from the worst.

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
            raise AesError(
                f"{self} is no scale: it must rise from its lowest mark to its highest in whole steps, "
                f"at most {_MOST_LEVELS - 1:,}. Check the marks, or {_HOW_TO_STATE}."
            )

    @classmethod
    def of_grades(cls, labels: Iterable[str]) -> Self:
        """From the names of the grades, worst first."""
        labels = tuple(labels)
        if len({plain(label) for label in labels} - {""}) < len(labels):
            raise AesError(f"The scale {' < '.join(labels)} has an empty or repeated grade. Name each once.")
        return cls(1, len(labels), 1, labels)

    @classmethod
    def from_text(cls, text: str, marks: Iterable[object] = ()) -> Self:
        """Read `1-6`, `0-10:0.5` or `C<B<A`. A range without a step takes that of any marks, at most 1."""
        if "<" in text:
            return cls.of_grades(label.strip() for label in text.split("<"))
        match = _RANGE.fullmatch(plain(text))
        numbers = [read_number(part) for part in match.groups() if part] if match else []
        if not numbers or None in numbers:
            raise AesError(f"Cannot read the scale {text!r}. Please {_HOW_TO_STATE}.")
        low, high, *step = (number[0] for number in numbers if number)
        given = [number[0] for mark in set(marks) if (number := read_number(mark))]
        return cls(low, high, step[0] if step else _common_step([low, low + 1, high, *given]))

    @classmethod
    def infer(cls, marks: Iterable[object]) -> Self:
        """The plainest scale that holds these marks. Cells such as `absent` are passed over."""
        counts = Counter(str(mark) for mark in marks)
        written = [mark for mark in counts if not is_unmarked(mark)]
        if not written:
            raise AesError("There are no marks. Give a table with a `score` column, or --scores SHEET.")
        numbers = {mark: number for mark in written if (number := read_number(mark))}
        words = [mark for mark in written if mark not in numbers]
        if not words:
            return cls._of_numbers(numbers, counts)
        if not numbers and (ladder := find_ladder(words)):
            return replace(cls.of_grades(ladder), top_is_known=False)
        if dates := [mark for mark in words if looks_like_date(mark)]:
            raise AesError(
                f"The marks {_some(dates)} are dates: a spreadsheet does that to marks such as 4/6. "
                "Type them as plain numbers."
            )
        cause = "are not numbers, as the others are" if numbers else "are not grades in an order that we know"
        raise AesError(
            f"The marks {_some(words)} {cause}. Correct them, empty the cells of essays that have no mark, "
            f"or {_HOW_TO_STATE}."
        )

    @classmethod
    def _of_numbers(cls, numbers: dict[str, tuple[float, float | None]], counts: Counter[str]) -> Self:
        tops = {top: mark for mark, (_, top) in numbers.items() if top}
        if len(tops) > 1:
            raise AesError(f"The marks {_some(tops.values())} are out of different totals. Use one total.")
        values = np.repeat([round(n, _DECIMALS) for n, _ in numbers.values()], [counts[m] for m in numbers])
        if strays := _strays(values, next(iter(tops), math.inf)):
            raise AesError(
                f"The marks {_some(f'{n:g}' for n in strays)} lie far outside the others, as typing errors "
                f"do. Correct them or, if they are right, {_HOW_TO_STATE}."
            )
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
        raise AesError(f"The mark {str(mark)!r} is not on the scale {self}. Correct the mark or the scale.")

    def format(self, number: float) -> str:
        """The mark, as people write it, of one of the levels."""
        return self.labels[round((number - self.minimum) / self.step)] if self.labels else f"{number:.10g}"

    def __str__(self) -> str:
        if self.labels:
            return " < ".join(self.labels)
        steps = "" if self.step == 1 else f" in steps of {self.step:g}"
        return f"{self.minimum:g} to {self.maximum:g}{steps}"


def _common_step(numbers: list[float]) -> float:
    units = [round(number * 10**_DECIMALS) for number in numbers]
    return math.gcd(*(unit - units[0] for unit in units)) / 10**_DECIMALS or 1.0


def _strays(values: NDArray[np.float64], top: float) -> list[float]:
    """Marks such as 55 or 999 on a scale of 1 to 6. Zero is a mark on any scale."""
    spare = max(1, len(values) // 20) if len(values) > 4 else 0
    low, high = np.sort(values)[[spare, -1 - spare]]
    reach = 3 * max(high - low, 2, abs(high) / 4)
    far = ((values > high + reach) | (values < low - reach) | ((values < 0) & (low > 0))) & (values != 0)
    return sorted(set(values[far | (values > top)]))


def _some(marks: Iterable[str]) -> str:
    return some_of(list(map(repr, marks)), 6)
