"""An argument as a graph, with the three roles of Nguyen and Litman (2018)."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from aes.core.argument import Argument, Component, Relation
from aes.core.scheme import ARGUING, EVIDENCE, HORIZONTAL
from aes.languages import get_language
from aes.languages.passage import Passage
from aes.languages.preparation import standardise, tidy

MAJOR_CLAIM, CLAIM, PREMISE = ROLES = ("major_claim", "claim", "premise")
# brat corpora name the roles themselves.
_ROLE_NAMES = {"majorclaim": MAJOR_CLAIM, "claim": CLAIM, "premise": PREMISE}


@dataclass(frozen=True)
class Node:
    type: str
    confidence: float
    sentences: tuple[int, ...]
    paragraph: int
    words: int


@dataclass(frozen=True)
class Structure:
    """A claim or major claim with every premise that reaches it through supports."""

    paragraph: int
    height: int
    is_chain: bool


class ArgumentGraph:
    """`nodes` are the components that lie in the passage, by number; `links` run from child to parent."""

    def __init__(self, argument: Argument, passage: Passage, text: str) -> None:
        import networkx as nx

        self.nodes = dict(_place(argument.components, passage, text))
        self.relations = [
            relation
            for relation in argument.relations
            if relation.source in self.nodes and relation.target in self.nodes and relation.types
        ]
        self.links = nx.DiGraph()
        self.links.add_nodes_from(self.nodes)
        self.links.add_edges_from(
            (relation.source, relation.target)
            for relation in self.relations
            if relation.types[0] not in HORIZONTAL and relation.source != relation.target
        )
        self.roles = roles_of({number: node.type for number, node in self.nodes.items()}, self.relations)
        self.supports = nx.DiGraph(list(self.links.out_edges(self.with_role(PREMISE))))
        self.supports.add_nodes_from(self.roles)

    def with_role(self, *roles: str) -> list[int]:
        return [number for number, role in self.roles.items() if role in roles]

    def of_type(self, *types: str) -> list[int]:
        return [number for number, node in self.nodes.items() if node.type in types]

    def paragraphs_of(self, numbers: list[int]) -> set[int]:
        return {self.nodes[number].paragraph for number in numbers}

    def below(self, number: int) -> list[int]:
        """Everything that serves this component, directly or not."""
        import networkx as nx

        return sorted(nx.ancestors(self.links, number))

    @cached_property
    def structures(self) -> list[Structure]:
        import networkx as nx

        structures = []
        for root in self.with_role(MAJOR_CLAIM, CLAIM):
            depths = dict(nx.single_target_shortest_path_length(self.supports, root))
            if len(depths) > 1:
                is_chain = all(self.supports.in_degree(number) < 2 for number in depths)
                structures.append(Structure(self.nodes[root].paragraph, max(depths.values()), is_chain))
        return structures


def label_of(component_type: str) -> str:
    """A role's name, however it was spelt, becomes ours. Other types stay as they are."""
    return _ROLE_NAMES.get("".join(filter(str.isalpha, component_type.lower())), component_type)


def roles_of(labels: Mapping[int, str], relations: Iterable[Relation]) -> dict[int, str]:
    """The role of each component that has one, from their labels by number."""
    roles = {number: PREMISE if label in EVIDENCE else label for number, label in labels.items()}
    for relation in relations:
        own, above = labels.get(relation.source), labels.get(relation.target)
        if own == "restated_claim" and above == MAJOR_CLAIM and relation.types[0] not in HORIZONTAL:
            roles[relation.source] = MAJOR_CLAIM
        elif own == "elaboration" and (
            relation.types[0] in ARGUING or (relation.types[0] == "detail" and above in EVIDENCE)
        ):
            roles[relation.source] = PREMISE
    return {number: role for number, role in roles.items() if role in ROLES}


def _place(components: tuple[Component, ...], passage: Passage, text: str) -> Iterator[tuple[int, Node]]:
    sentences = passage.document.sentences
    rules = get_language(passage.document.language)
    ends = [sentence.end for sentence in sentences]
    for number, component in enumerate(components):
        held, words = [], 0
        n = bisect_right(ends, component.start)
        while n < len(sentences) and sentences[n].start < component.end:
            start, end = max(sentences[n].start, component.start), min(sentences[n].end, component.end)
            if (start, end) == (sentences[n].start, sentences[n].end):
                size = passage.sizes[n]
            else:
                clause = tidy(standardise(text[start:end], rules), rules)
                size = sum(token.part != "punctuation" for token in passage.lexicon.tokens(clause))
            # A span that takes in a neighbour's quotation mark does not hold that sentence.
            if size:
                held.append(n)
                words += size
            n += 1
        if held:
            label = label_of(component.type)
            yield number, Node(label, component.confidence, tuple(held), sentences[held[0]].paragraph, words)
