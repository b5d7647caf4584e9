"""Every feature's name, group and plain description in each language. The wording is in catalogue.toml."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from aes.errors import unknown_choice
from aes.scheme import COMPONENT_TYPES, NAMES, RELATION_TYPES


@dataclass(frozen=True)
class Feature:
    name: str
    group: str
    description: Mapping[str, str]
    """By language."""


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_COUNTED = {"relations": ("relation", RELATION_TYPES), "types": ("type", COMPONENT_TYPES)}


def _by_language(wordings: list[str]) -> dict[str, str]:
    return dict(zip(_ENTRIES["languages"], wordings, strict=True))


def _features() -> Iterator[Feature]:
    for group, entry in _ENTRIES["groups"].items():
        if group in _COUNTED:
            prefix, labels = _COUNTED[group]
            for label in labels:
                each = _by_language(entry["each"]).items()
                description = {code: wording.format(NAMES[code][label]) for code, wording in each}
                yield Feature(f"{prefix}_{label}", group, description)
        for name, wordings in entry.get("features", {}).items():
            yield Feature(name, group, _by_language(wordings))


CATALOGUE = {feature.name: feature for feature in _features()}
GROUP_NAMES = {group: _by_language(entry["name"]) for group, entry in _ENTRIES["groups"].items()}
GROUPS = tuple(GROUP_NAMES)
ARGUMENT_GROUPS = tuple(group for group in GROUPS if _ENTRIES["groups"][group].get("argument"))
BASELINE_GROUPS = tuple(group for group in GROUPS if group not in ARGUMENT_GROUPS)


def check_groups(groups: Iterable[str] | None) -> list[str]:
    """These groups, in the catalogue's order. None means all."""
    chosen = GROUPS if groups is None else (groups,) if isinstance(groups, str) else tuple(groups)
    for group in chosen:
        if group not in GROUPS:
            raise unknown_choice("feature group", group, GROUPS)
    return [group for group in GROUPS if group in chosen]


def names(groups: Iterable[str] | None = None) -> list[str]:
    """The features of these groups, in the catalogue's order.

    >>> names(["support"])
    ['supported_claims', 'dangling_claims', 'supporting_premises', 'paragraphs_with_support']
    """
    chosen = check_groups(groups)
    return [feature.name for feature in CATALOGUE.values() if feature.group in chosen]
