"""A rubric: criteria, their wording, and the features that bear on each. docs/rules.md gives the format."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from aes.core.errors import AesError
from aes.features.catalogue import CATALOGUE
from aes.files.encoding import decode
from aes.languages.wording import unknown_choice

_DIRECTIONS = {"more": 1, "less": -1}
_RUBRIC_KEYS = {"name": str, "criteria": list}
_CRITERION_KEYS = {"name": str, "wording": str, "trait": str, "more": list, "less": list}
_HOW_TO_WRITE: dict[type, str] = {str: "text in quotes", list: "a list"}


@dataclass(frozen=True)
class Criterion:
    name: str
    features: Mapping[str, int]
    """1 where more of the feature should raise the score, and -1 where it should lower it."""
    wording: str = ""
    trait: str = ""
    """The column in which people scored this criterion."""


@dataclass(frozen=True)
class Rubric:
    """The criteria that `extract_rules` holds a grader against. `Rubric.load` reads one from TOML.

    Parameters
    ----------
    name : str
    criteria : tuple of Criterion

    Examples
    --------
    >>> "support" in Rubric.load("examples/rubrics/argument-en.toml").groups
    True
    """

    name: str
    criteria: tuple[Criterion, ...]

    @classmethod
    def load(cls, path: str | os.PathLike[str], encoding: str | None = None) -> Self:
        file = Path(path)
        try:
            written = _checked(tomllib.loads(decode(file.read_bytes(), encoding)), _RUBRIC_KEYS)
            criteria = tuple(map(_criterion, written.get("criteria", ())))
            if not criteria:
                raise AesError("It has no criteria. Begin each with the line [[criteria]].")
            if len({criterion.name for criterion in criteria}) < len(criteria):
                raise AesError("Two criteria have the same name. Rename one.")
        except tomllib.TOMLDecodeError as error:
            hint = 'Put text in straight quotes, as in name = "Evidence"'
            raise AesError(f"The rubric {file} is not valid TOML: {error}. {hint}.") from None
        except AesError as error:
            raise AesError(f"The rubric {file}: {error}") from None
        return cls(written.get("name", file.stem), criteria)

    @property
    def groups(self) -> list[str]:
        """The feature groups that its criteria draw on."""
        return sorted({CATALOGUE[name].group for criterion in self.criteria for name in criterion.features})


def _criterion(written: Any) -> Criterion:
    if not isinstance(written, dict) or "name" not in written:
        raise AesError('Each criterion needs the line [[criteria]] and then a name, as in name = "Evidence".')
    name = _checked(written, _CRITERION_KEYS)["name"]
    features: dict[str, int] = {}
    for key, direction in _DIRECTIONS.items():
        for feature in map(str, written.get(key, ())):
            if feature not in CATALOGUE:
                nearest = ", ".join(get_close_matches(feature, CATALOGUE, 5, 0))
                raise AesError(
                    f"There is no feature {feature!r}. The nearest are {nearest}; docs/features.md lists all."
                )
            if features.setdefault(feature, direction) != direction:
                raise AesError(f"{name!r} asks for both more and less of {feature!r}. Keep one.")
    return Criterion(name, features, written.get("wording", ""), written.get("trait", ""))


def _checked(written: dict[str, Any], kinds: Mapping[str, type]) -> dict[str, Any]:
    """A misspelt key would otherwise drop part of the rubric in silence."""
    for key, value in written.items():
        if key not in kinds:
            raise unknown_choice("key", key, kinds)
        if not isinstance(value, kinds[key]):
            raise AesError(f"The value of {key!r} must be {_HOW_TO_WRITE[kinds[key]]}.")
    return written
