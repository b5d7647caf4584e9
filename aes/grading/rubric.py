"""A rubric: its criteria with their weights, and its levels. docs/rules.md gives the format."""

import math
import os
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

import pandas as pd

from aes.core.errors import AesError
from aes.features.catalogue import CATALOGUE, CRITERIA, CRITERION_COLUMNS
from aes.files.columns import fold
from aes.files.encoding import decode
from aes.grading.marks import read_number
from aes.grading.scale import Scale
from aes.languages import LANGUAGES
from aes.languages.wording import Message, wording

_DIRECTIONS = {"more": 1, "less": -1}
_KINDS: dict[str, Any] = {
    "text": str,
    "list": list,
    "names": str | list,
    "number": int | float | str,
    "table": dict,
}
_RUBRIC_KEYS = {"name": "text", "criteria": "list", "levels": "table"}
_CRITERION_KEYS = {
    "name": "text",
    "wording": "text",
    "builtin": "names",
    "weight": "number",
    "trait": "text",
    "more": "list",
    "less": "list",
}
_BUILTIN_NAMES = {"organization": "organisation"} | {
    fold(written): name
    for language in LANGUAGES
    for name, shown in wording(language, CRITERIA)["names"].items()
    for written in (name, shown)
}
_LANGUAGE = CRITERION_COLUMNS["language"]
_PARTS_OF_LANGUAGE = [CRITERION_COLUMNS[name] for name in ("vocabulary", "grammar", "conventions")]
_STAND_INS = {_LANGUAGE: _PARTS_OF_LANGUAGE} | {part: [_LANGUAGE] for part in _PARTS_OF_LANGUAGE}
"""Chinese has one criterion where English has three, and one rubric may serve both."""


@dataclass(frozen=True)
class Criterion:
    """One thing that a rubric asks for."""

    name: str
    features: Mapping[str, int]
    """By column, 1 where more should raise the score and -1 where it should lower it. A built-in criterion is
    the column `criterion_NAME`."""
    wording: str = ""
    trait: str = ""
    """The column in which people scored this criterion."""
    weight: float | None = None
    """Beside the other criteria's, in any unit."""

    @property
    def names_builtin(self) -> bool:
        """Whether a built-in criterion measures it."""
        return any(name in CRITERION_COLUMNS.values() for name in self.features)


@dataclass(frozen=True)
class Rubric:
    """What `extract_rules` holds a grader against, and `train` makes it obey. `Rubric.load` reads a file.

    Parameters
    ----------
    name : str
    criteria : tuple of Criterion
    levels : dict, optional
        What an essay is like, by a mark such as "4" or a span of marks such as "17-20".

    Examples
    --------
    >>> rubric = Rubric.load("examples/rubrics/argument-en.toml")
    >>> rubric.criteria[0].name, rubric.criteria[0].features
    ('Position', {'criterion_position': 1})
    """

    name: str
    criteria: tuple[Criterion, ...]
    levels: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, path: str | os.PathLike[str], encoding: str | None = None) -> Self:
        """Read a TOML file."""
        file = Path(path)
        try:
            written = _checked(tomllib.loads(decode(file.read_bytes(), encoding)), _RUBRIC_KEYS)
            criteria = tuple(map(_criterion, written.get("criteria", ())))
            _check_together(criteria)
            levels = _levels(written.get("levels", {}))
        except tomllib.TOMLDecodeError as error:
            raise AesError(Message("rubric.not_toml", file=file, error=str(error))) from None
        except AesError as error:
            raise AesError(Message("rubric.in_file", file=file, error=error)) from None
        return cls(written.get("name", file.stem), criteria, levels)

    @classmethod
    def open(cls, rubric: "Rubric | str | os.PathLike[str]") -> "Rubric":
        """The rubric itself, or the one in this file."""
        return rubric if isinstance(rubric, Rubric) else cls.load(rubric)

    @property
    def columns(self) -> list[str]:
        """The built-in criteria and the features that it names."""
        return list(dict.fromkeys(name for criterion in self.criteria for name in criterion.features))

    @property
    def groups(self) -> list[str]:
        """The groups of the features that it names."""
        return sorted({CATALOGUE[name].group for name in self.columns} - {CRITERIA})

    @property
    def names_builtin(self) -> bool:
        """Whether any of its criteria is a built-in one."""
        return any(criterion.names_builtin for criterion in self.criteria)

    @property
    def weights(self) -> pd.Series | None:
        """By criterion, adding up to 1. None if it gives none."""
        given = pd.Series({criterion.name: criterion.weight for criterion in self.criteria}, dtype=float)
        return None if given.isna().any() else given / given.sum()

    def for_criteria(self, available: Collection[str]) -> Self:
        """The rubric for a language that has these built-in criteria."""
        columns = [CRITERION_COLUMNS[name] for name in available]

        def in_language(features: Mapping[str, int]) -> dict[str, int]:
            return {
                column: direction
                for name, direction in features.items()
                for column in ([name] if name in columns else _STAND_INS.get(name, [name]))
            }

        return replace(
            self, criteria=tuple(replace(c, features=in_language(c.features)) for c in self.criteria)
        )

    def parts(self) -> pd.DataFrame:
        """The part of each column that counts for each criterion (a row). Criteria share by their weights."""
        claims = pd.DataFrame(
            [dict.fromkeys(criterion.features, criterion.weight or 1) for criterion in self.criteria],
            [criterion.name for criterion in self.criteria],
            self.columns,
            dtype=float,
        ).fillna(0)
        return claims / claims.sum()

    def levels_on(self, scale: Scale) -> dict[float, str] | None:
        """The description of each mark that has one. None if the levels belong to another scale."""
        described: dict[float, str] = {}
        for marks, description in self.levels.items():
            ends = _numbers([marks], scale) or _numbers(re.split(r"(?<=.)[-–—~～]", marks), scale)
            if not ends or (scale.top_is_known and max(ends) > scale.maximum):
                return None
            described |= {float(mark): description for mark in scale.levels if min(ends) <= mark <= max(ends)}
        return described


def _numbers(marks: list[str], scale: Scale) -> list[float]:
    """Empty unless all are marks of the scale's kind. They may lie beyond those that the scale has seen."""
    if scale.labels:
        grades = dict(zip(map(fold, scale.labels), scale.levels.tolist(), strict=True))
        numbers = [grades[fold(mark)] for mark in marks if fold(mark) in grades]
    else:
        numbers = [read[0] for read in map(read_number, marks) if read]
    return numbers if len(numbers) == len(marks) else []


def _criterion(written: Any) -> Criterion:
    if not isinstance(written, dict) or "name" not in written:
        raise AesError(Message("rubric.needs_name"))
    name = _checked(written, _CRITERION_KEYS)["name"]
    features = {CRITERION_COLUMNS[builtin]: 1 for builtin in _builtin_criteria(written)}
    for key, direction in _DIRECTIONS.items():
        for feature in map(_column, written.get(key, ())):
            if features.setdefault(feature, direction) != direction:
                raise AesError(Message("rubric.more_and_less", name=name, feature=feature))
    weight = _weight(name, written["weight"]) if "weight" in written else None
    return Criterion(name, features, written.get("wording", ""), written.get("trait", ""), weight)


def _builtin_criteria(written: Mapping[str, Any]) -> list[str]:
    """A criterion that says nothing of how it is measured is the built-in one of its name, if any."""
    if written.keys().isdisjoint(["builtin", *_DIRECTIONS]):
        return [own] if (own := _builtin(written["name"])) else []
    given = written.get("builtin", [])
    found = []
    for name in [given] if isinstance(given, str) else given:
        if not (builtin := _builtin(name)):
            raise AesError(Message("rubric.no_builtin", name=name, choices=", ".join(CRITERION_COLUMNS)))
        found.append(builtin)
    return found


def _builtin(name: object) -> str | None:
    return _BUILTIN_NAMES.get(fold(str(name)))


def _column(written: object) -> str:
    name = str(written)
    if name in CATALOGUE:
        return name
    if builtin := _builtin(name):
        return CRITERION_COLUMNS[builtin]
    nearest = ", ".join(get_close_matches(name, CATALOGUE, 5, 0))
    raise AesError(Message("rubric.no_feature", feature=name, nearest=nearest))


def _weight(name: str, written: float | str) -> float:
    try:
        weight = float(fold(str(written)).removesuffix("%"))
    except ValueError:
        weight = math.nan
    if not 0 < weight < math.inf:
        raise AesError(Message("rubric.bad_weight", name=name, weight=written))
    return weight


def _check_together(criteria: tuple[Criterion, ...]) -> None:
    if not criteria:
        raise AesError(Message("rubric.no_criteria"))
    if len({criterion.name for criterion in criteria}) < len(criteria):
        raise AesError(Message("rubric.same_name"))
    unweighted = [criterion.name for criterion in criteria if criterion.weight is None]
    if 0 < len(unweighted) < len(criteria):
        raise AesError(Message("rubric.some_weights", name=unweighted[0]))


def _levels(written: Mapping[str, Any]) -> dict[str, str]:
    for mark, description in written.items():
        if not isinstance(description, str):  # TOML reads a bare 2.5 as the key 5 in a table called 2.
            raise AesError(Message("rubric.bad_level", mark=mark))
    return dict(written)


def _checked(written: dict[str, Any], kinds: Mapping[str, str]) -> dict[str, Any]:
    """A misspelt key would otherwise drop part of the rubric in silence."""
    for key, value in written.items():
        if key not in kinds:
            raise AesError(Message("rubric.no_key", key=key, choices=", ".join(kinds)))
        if not isinstance(value, _KINDS[kinds[key]]):
            raise AesError(Message("rubric.wrong_kind", key=key, kind=Message(f"rubric.kinds.{kinds[key]}")))
    return written
