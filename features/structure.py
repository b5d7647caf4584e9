"""The 33 features of Nguyen and Litman (2018), in their order, and the counts of relations and types."""

from collections import Counter
from itertools import combinations, pairwise, product

from aes.core.scheme import COMPONENT_TYPES, RELATION_TYPES
from aes.features.graph import CLAIM, MAJOR_CLAIM, PREMISE, ROLES
from aes.features.view import EssayView
from aes.stats.summaries import ratio


def components(essay: EssayView) -> dict[str, float]:
    nodes = [essay.graph.nodes[number] for number in essay.graph.roles]
    sentences = {n for node in nodes for n in node.sentences}
    paragraphs = {essay.document.sentences[n].paragraph for n in sentences}
    return {
        "components": len(nodes),
        "components_per_sentence": ratio(len(nodes), len(essay.sentences)),
        "argument_sentences": len(sentences),
        "argument_sentence_share": ratio(len(sentences), len(essay.sentences)),
        "argument_words": sum(node.words for node in nodes),
        "argument_paragraphs": len(paragraphs),
        "has_paragraph_without_argument": len(paragraphs) < len(essay.paragraphs),
    }


def labels(essay: EssayView) -> dict[str, float]:
    count = Counter(essay.graph.roles.values())
    return {
        "major_claims": count[MAJOR_CLAIM],
        "claims": count[CLAIM],
        "claims_per_sentence": ratio(count[CLAIM], len(essay.sentences)),
        "premises": count[PREMISE],
        "premises_per_sentence": ratio(count[PREMISE], len(essay.sentences)),
        "premises_per_claim": ratio(count[PREMISE], count[CLAIM]),
    }


def flow(essay: EssayView) -> dict[str, float]:
    graph = essay.graph
    holding = {role: graph.paragraphs_of(graph.with_role(role)) for role in ROLES}
    steps = Counter(pairwise(graph.roles.values()))
    return {
        f"paragraphs_with_{one}_and_{other}": len(holding[one] & holding[other])
        for one, other in combinations(ROLES, 2)
    } | {
        f"{first}_then_{second}": ratio(steps[first, second], steps.total())
        for first, second in product(ROLES, ROLES)
        if not first == second == MAJOR_CLAIM
    }


def support(essay: EssayView) -> dict[str, float]:
    graph = essay.graph
    supported = [graph.supports.in_degree(claim) > 0 for claim in graph.with_role(CLAIM)]
    supporting = [premise for premise in graph.with_role(PREMISE) if graph.supports.out_degree(premise)]
    return {
        "supported_claims": sum(supported),
        "dangling_claims": len(supported) - sum(supported),
        "supporting_premises": len(supporting),
        "paragraphs_with_support": len(graph.paragraphs_of(supporting)),
    }


def typology(essay: EssayView) -> dict[str, float]:
    chains = [structure for structure in essay.graph.structures if structure.is_chain]
    trees = [structure for structure in essay.graph.structures if not structure.is_chain]
    return {
        "chains": len(chains),
        "flat_trees": sum(tree.height == 1 for tree in trees),
        "tall_trees": sum(tree.height > 1 for tree in trees),
        "paragraphs_with_chain": len({chain.paragraph for chain in chains}),
        "paragraphs_with_tree": len({tree.paragraph for tree in trees}),
    }


def relations(essay: EssayView) -> dict[str, float]:
    count = Counter(label for relation in essay.graph.relations for label in relation.types)
    return {f"relation_{label}": count[label] for label in RELATION_TYPES}


def types(essay: EssayView) -> dict[str, float]:
    count = Counter(node.type for node in essay.graph.nodes.values())
    return {f"type_{label}": count[label] for label in COMPONENT_TYPES}
