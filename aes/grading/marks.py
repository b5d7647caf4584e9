"""Marks as people write them: 4, 4.5, 4,5, 4/6, 85%, Level 4, 45分, B+, 四类, absent."""

import re
import unicodedata
from collections.abc import Collection, Sequence

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_NUMERIC = re.compile(
    rf"(?:level|band|grade)?({_NUMBER})(?:%|分|points?|pts?|marks?)?(?:(?:/|outof)({_NUMBER})分?)?"
)
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))
_NO_MARK = re.compile(
    r"[-/?.]*|#?n/?a|nan|<na>|none|null|abs(?:ent)?\.?|missing|blank|excused|exempt|sick|ill|tbd|pending"
    r"|unmarked|ungraded|not(?:marked|graded|submitted)|缺考?|缺交|缺席|未交|未评分?|请假|免考|无"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d+/\d+/\d+|\d+-[a-z]{3}|[a-z]{3}-\d+|\d+月\d+日")


def _graded(grades: str, *suffixes: str) -> tuple[str, ...]:
    return tuple(grade + suffix for grade in grades for suffix in suffixes)


# Worst first. Marks belong to the first ladder that holds them all, so plainer ones come first.
LADDERS = (
    tuple("FDCBA"),
    (*"UGFEDCBA", "A*"),
    ("F", *_graded("DCBA", "-", "", "+")),
    _graded("FEDCBA", "-", "", "+"),
    *(
        _graded("六五四三二一", *(noun + part for part in parts))
        for noun in ("类", "等", "档", "类文", "类卷")
        for parts in ([""], "下中上", ["下", "", "上"])
    ),
    tuple("丁丙乙甲"),
    tuple("差中良优"),
    _graded("差中良优", "-", "", "+"),
    ("不及格", "及格", "良好", "优秀"),
    ("不及格", "及格", "中等", "良好", "优秀"),
    ("不合格", "合格", "良好", "优秀"),
    ("fail", "pass", "merit", "distinction"),
    ("poor", "fair", "good", "excellent"),
    ("poor", "fair", "good", "very good", "excellent"),
    ("low", "medium", "high"),
)


def plain(mark: object) -> str:
    """The form in which marks are compared: no case, spaces or full-width characters."""
    return "".join(unicodedata.normalize("NFKC", str(mark)).translate(_DASHES).casefold().split())


def is_unmarked(mark: object) -> bool:
    """Whether the cell is empty, or says that there is no mark. Zero is a mark."""
    return _NO_MARK.fullmatch(plain(mark)) is not None


def looks_like_date(mark: object) -> bool:
    return _DATE.fullmatch(plain(mark)) is not None


def read_number(mark: object) -> tuple[float, float | None] | None:
    """The number, and what it is out of if it says so; None if the mark is no number.

    >>> read_number("4,5 / 6"), read_number("45分"), read_number("B")
    ((4.5, 6.0), (45.0, None), None)
    """
    match = _NUMERIC.fullmatch(plain(mark))
    if not match:
        return None
    number, out_of = (part and float(part.replace(",", ".")) for part in match.groups())
    return float(number), out_of or None


def find_ladder(marks: Collection[object]) -> tuple[str, ...] | None:
    """The grades from the worst of these marks to the best, if they are grades that we know.

    >>> find_ladder(["a", "B+"])
    ('B+', 'A-', 'A')
    """
    for ladder in LADDERS:
        rungs = [plain(grade) for grade in ladder]
        if all(plain(mark) in rungs for mark in marks):
            positions = [rungs.index(plain(mark)) for mark in marks]
            return ladder[min(positions) : max(positions) + 1]
    return None


def ladder_numbers(grades: Sequence[str]) -> tuple[float, float]:
    """The number of the worst of these grades and the step between them, whichever others were given.

    Every ladder is numbered so that it agrees with the plainest of its kind: A is 5 and B is 4, with or
    without E or B+.

    >>> ladder_numbers(["C", "B"]), ladder_numbers(["E", "D"])
    ((3.0, 1.0), (1.0, 1.0))
    """
    ladder = next(ladder for ladder in LADDERS if set(grades) <= set(ladder))
    plainest = next(other for other in LADDERS if len(set(other) & set(ladder)) >= 2)
    second, best = [grade for grade in plainest if grade in ladder][-2:]
    step = (plainest.index(best) - plainest.index(second)) / (ladder.index(best) - ladder.index(second))
    return plainest.index(best) + 1 + step * (ladder.index(grades[0]) - ladder.index(best)), step
