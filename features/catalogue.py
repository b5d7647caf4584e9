"""Every feature's name, group and kind, from catalogue.toml."""

import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from aes.core.scheme import ARGUING, COMPONENT_TYPES, EVIDENCE, RELATION_TYPES, WAYS
from aes.languages.wording import DEFAULT_LANGUAGE, unknown_choice, wording


@dataclass(frozen=True)
class Feature:
    name: str
    group: str
    kind: Literal["number", "share", "truth"] = "number"
    direction: Literal[-1, 0, 1] = 0
    """1 if more of it is plainly never worse, and -1 if never better."""
    by_paragraph: bool = False
    """Whether it means nothing for a text whose paragraph breaks were lost."""
    retired: bool = False
    """Whether it is computed only because stored graders read it."""
    counts: str = ""
    """The label of the scheme that it counts, if it is such a count."""

    def describe(self, language: str) -> str:
        """What it measures, in plain words."""
        words = wording(language, "features")
        if self.group == CRITERIA:
            return wording(language, CRITERIA)["names"][self.name.removeprefix("criterion_")]
        if self.counts:
            return words["counts"][self.group].format(wording(language, "scheme")[self.counts])
        return words["descriptions"][self.name]


_GROUPS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_COUNTED = {"relations": ("relation", RELATION_TYPES), "types": ("type", COMPONENT_TYPES)}
_MERITS = (*EVIDENCE, *ARGUING, *WAYS, "concession")


def _features() -> Iterator[Feature]:
    for group, entry in _GROUPS.items():
        if group in _COUNTED:
            prefix, labels = _COUNTED[group]
            for label in labels:
                yield Feature(
                    f"{prefix}_{label}", group, direction=1 if label in _MERITS else 0, counts=label
                )
        for name, fields in entry.get("features", {}).items():
            yield Feature(name, group, **fields)


CRITERIA = "criteria"
"""The group of the criteria. Graders compute them from the other groups, so it is not among `GROUPS`."""
CRITERION_COLUMNS = {name: f"criterion_{name}" for name in wording(DEFAULT_LANGUAGE, CRITERIA)["names"]}
CATALOGUE = {feature.name: feature for feature in _features()} | {
    column: Feature(column, CRITERIA, direction=1) for column in CRITERION_COLUMNS.values()
}
DEEP = "deep"
"""The group that reads a base-size encoder. It is slow, so it is computed only on request."""
KNOWN_GROUPS = tuple(_GROUPS)
GROUPS = tuple(group for group in KNOWN_GROUPS if group != DEEP)
"""The groups that are used by default."""
LEARNED_GROUPS = ("content", DEEP)
"""An essay has these features only beside a fitted grader, because they are learned from its marks."""
ARGUMENT_GROUPS = tuple(group for group in GROUPS if _GROUPS[group].get("argument"))
BASELINE_GROUPS = tuple(group for group in GROUPS if group not in ARGUMENT_GROUPS)


def group_name(group: str, language: str) -> str:
    """What a reader calls the group."""
    return wording(language, "features")["groups"][group]


def check_groups(groups: Iterable[str] | None) -> list[str]:
    """These groups, in the catalogue's order. None means the default ones."""
    chosen = _listed(groups)
    for group in chosen:
        if group not in KNOWN_GROUPS:
            raise unknown_choice("feature group", group, KNOWN_GROUPS)
    return [group for group in KNOWN_GROUPS if group in chosen]


def with_deep(groups: Iterable[str] | None) -> list[str]:
    """These groups, or the default ones, and `deep`.

    >>> with_deep(["length"])
    ['length', 'deep']
    """
    return list(dict.fromkeys([*_listed(groups), DEEP]))


def _listed(groups: Iterable[str] | None) -> tuple[str, ...]:
    return GROUPS if groups is None else (groups,) if isinstance(groups, str) else tuple(groups)


def names(groups: Iterable[str] | None = None) -> list[str]:
    """The features of these groups, in the catalogue's order.

    >>> names(["support"])
    ['supported_claims', 'dangling_claims', 'supporting_premises', 'paragraphs_with_support']
    """
    chosen = check_groups(groups)
    return [feature.name for feature in CATALOGUE.values() if feature.group in chosen]
