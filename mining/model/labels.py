"""The labels that a miner gives, and which structures of them are valid."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from aes.core import scheme
from aes.core.argument import Argument

UNLABELLED = ""
"""The type of text that belongs to no component, in corpora that leave some."""


@dataclass(frozen=True)
class LabelSet:
    components: Sequence[str]
    filler: str
    """The type of whatever the labelled essays leave uncovered."""
    thesis: str | None = None
    """The type that an essay has at most one of."""
    vertical: Sequence[str] = ()
    parents: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """By source type and target type, the vertical relations that may join them."""
    ways: Sequence[str] = ()
    """Ways of arguing that are predicted. They may be added to the relations in `arguing`."""
    arguing: Sequence[str] = ()
    implied_ways: dict[str, str] = field(default_factory=dict)
    """Ways of arguing that follow from the source's type."""
    horizontal: Sequence[str] = ()
    families: dict[str, str] = field(default_factory=dict)
    """A horizontal relation joins successive components that share a family and a parent."""

    @property
    def predicted_relations(self) -> list[str]:
        return [*self.vertical, *self.ways, *self.horizontal]

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """`parents` as an array: source type, target type, vertical relation."""
        table = np.zeros((len(self.components), len(self.components), len(self.vertical)), dtype=bool)
        for source, targets in self.parents.items():
            for target, relations in targets.items():
                row = table[self.components.index(source), self.components.index(target)]
                row[[self.vertical.index(relation) for relation in relations]] = True
        return table

    def covers(self, argument: Argument) -> bool:
        return all(component.type in self.components for component in argument.components)


def _scheme_labels() -> LabelSet:
    arguing = list(scheme.ARGUING)
    explaining = ["detail", "background"]
    parents = {
        "claim": {"major_claim": arguing},
        "restated_claim": {"major_claim": ["restatement"], "claim": ["restatement"]},
        "elaboration": dict.fromkeys(scheme.ASSERTIONS, arguing + explaining)
        | dict.fromkeys(scheme.EVIDENCE, explaining),
    } | {evidence: dict.fromkeys(scheme.ASSERTIONS, arguing) for evidence in scheme.EVIDENCE}
    return LabelSet(
        components=list(scheme.COMPONENT_TYPES),
        filler="other",
        thesis="major_claim",
        vertical=list(scheme.VERTICAL),
        parents=parents,
        ways=["metaphorical", "hypothetical"],
        arguing=arguing,
        implied_ways=dict.fromkeys(["fact", "anecdote"], "example")
        | dict.fromkeys(["quotation", "proverb", "axiom"], "citation"),
        horizontal=list(scheme.HORIZONTAL),
        families=dict.fromkeys(scheme.EVIDENCE, "evidence")
        | {name: name for name in ("claim", "restated_claim", "elaboration")},
    )


SCHEME = _scheme_labels()


def labels_of(arguments: Sequence[Argument]) -> LabelSet:
    """Our scheme if the arguments follow it, and otherwise the labels and links that occur in them."""
    relations = {name for argument in arguments for link in argument.relations for name in link.types}
    if all(map(SCHEME.covers, arguments)) and relations <= set(scheme.RELATION_TYPES):
        without_relations = LabelSet(SCHEME.components, SCHEME.filler, SCHEME.thesis)
        return SCHEME if relations else without_relations

    counts = Counter(component.type for argument in arguments for component in argument.components)
    parents: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    links = {
        (argument.components[link.source].type, argument.components[link.target].type, link.types[0])
        for argument in arguments
        for link in argument.relations
    }
    for source, target, relation in sorted(links):
        parents[source][target].append(relation)
    vertical = sorted({relation for _, _, relation in links})
    ways = {name for argument in arguments for link in argument.relations for name in link.types[1:]}
    labels = LabelSet([*sorted(counts), UNLABELLED], UNLABELLED, vertical=vertical)
    return replace(
        labels,
        parents={source: dict(targets) for source, targets in parents.items()},
        ways=sorted(ways - set(vertical)),
        arguing=vertical,
    )
