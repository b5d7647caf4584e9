"""The sets of feature groups that an ablation compares."""

from collections.abc import Sequence
from typing import NamedTuple

from aes.core.errors import AesError
from aes.features.catalogue import ARGUMENT_GROUPS
from aes.languages.wording import Message

LENGTH, BASELINE, ARGUMENTATION, ALL = "length alone", "baseline", "argumentation alone", "all"


class FeatureSet(NamedTuple):
    """The feature groups that one grader may use."""

    name: str
    groups: tuple[str, ...]
    against: str = ""
    """The set that it is compared with."""


def alone(group: str) -> str:
    """The name of the set that has only this group."""
    return f"{group} alone"


def without(group: str) -> str:
    """The name of the set that has every group but this one."""
    return f"{ALL} − {group}"


def standard_sets(groups: Sequence[str]) -> list[FeatureSet]:
    """Length alone, baseline, argumentation alone, all, all minus each group, and each group alone."""
    if len(groups) < 2:
        raise AesError(Message("studies.errors.two_groups"))
    argumentation = tuple(group for group in groups if group in ARGUMENT_GROUPS)
    baseline = tuple(group for group in groups if group not in ARGUMENT_GROUPS)
    length = LENGTH if "length" in groups else ""
    sets = [
        FeatureSet(LENGTH, ("length",) if length else ()),
        FeatureSet(BASELINE, baseline, length),
        FeatureSet(ARGUMENTATION, argumentation, length),
        FeatureSet(ALL, tuple(groups), BASELINE if baseline else ""),
        *(FeatureSet(without(out), tuple(g for g in groups if g != out), ALL) for out in groups),
        *(FeatureSet(alone(group), (group,), length) for group in groups if group != "length"),
    ]
    return [one for one in sets if one.groups]
