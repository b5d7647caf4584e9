"""Our own argument features: how far the claims are developed, and how the parts sit together."""

from itertools import pairwise

from aes.core.scheme import EVIDENCE
from aes.features.graph import CLAIM, MAJOR_CLAIM, PREMISE, ArgumentGraph
from aes.features.view import EssayView
from aes.stats.summaries import mean, ratio, spread

_EVIDENCE = (*EVIDENCE, PREMISE)
_KINDS = {
    "thesis": (MAJOR_CLAIM,),
    "claim": (CLAIM,),
    "restatement": ("restated_claim",),
    "evidence": _EVIDENCE,
    "elaboration": ("elaboration",),
    "other": ("other",),
}


def features(essay: EssayView) -> dict[str, float]:
    return _thesis(essay) | _claims(essay) | _closeness(essay) | _proportions(essay) | _clarity(essay)


def _thesis(essay: EssayView) -> dict[str, float]:
    graph = essay.graph
    thesis = next((graph.nodes[number] for number in graph.of_type(MAJOR_CLAIM)), None)
    before = sum(essay.sizes[: thesis.sentences[0]]) if thesis else len(essay.all_words)
    closing = graph.of_type("restated_claim") + graph.of_type(MAJOR_CLAIM)[1:]
    last_sentence = max((graph.nodes[number].sentences[-1] for number in closing), default=-1)
    return {
        "thesis_confidence": thesis.confidence if thesis else 0,
        "thesis_position": ratio(before, len(essay.all_words)),
        "words_before_thesis": before if thesis else 0,
        "restatement_position": ratio(sum(essay.sizes[: last_sentence + 1]), len(essay.all_words)),
    }


def _claims(essay: EssayView) -> dict[str, float]:
    graph = essay.graph
    claims = graph.with_role(CLAIM)
    backing = [[graph.nodes[number] for number in graph.below(claim)] for claim in claims]
    words = [sum(node.words for node in nodes) for nodes in backing]
    evidenced = [nodes for nodes in backing if any(node.type in _EVIDENCE for node in nodes)]
    developed = sum(len(nodes) > 1 for nodes in evidenced)
    openings = {paragraph[0] for paragraph in essay.paragraphs}
    leading = sum(graph.nodes[claim].sentences[0] in openings for claim in claims)
    evidence = graph.of_type(*_EVIDENCE)
    return {
        "claims_with_evidence": len(evidenced),
        "developed_claims": developed,
        "developed_claim_share": ratio(developed, len(claims)),
        "words_per_claim": mean(words),
        "words_for_weakest_claim": min(words, default=0),
        "words_for_strongest_claim": max(words, default=0),
        "claim_imbalance": ratio(spread(words), mean(words)),
        "claims_opening_paragraphs": leading,
        "paragraph_share_led_by_claim": ratio(leading, len(essay.paragraphs)),
        "paragraphs_with_evidence": len(graph.paragraphs_of(evidence)),
        "evidence_kinds": len({graph.nodes[number].type for number in evidence}),
        "relation_kinds": len({label for relation in graph.relations for label in relation.types}),
    }


def _closeness(essay: EssayView) -> dict[str, float]:
    graph = essay.graph
    meanings = {number: essay.meaning(node.sentences) for number, node in graph.nodes.items()}
    theses, claims = graph.of_type(MAJOR_CLAIM)[:1], graph.with_role(CLAIM)
    evidence = _links_from(graph, *_EVIDENCE)

    def closeness(pairs: list[tuple[int, int]]) -> float:
        return mean(float(meanings[one] @ meanings[other]) for one, other in pairs)

    return {
        "evidence_closeness": closeness(evidence),
        "evidence_distance": mean(
            abs(graph.nodes[one].sentences[0] - graph.nodes[other].sentences[0]) for one, other in evidence
        ),
        "claim_closeness": closeness([(claim, thesis) for claim in claims for thesis in theses]),
        "claim_likeness": closeness(list(pairwise(claims))),
        "restatement_closeness": closeness(_links_from(graph, "restated_claim")),
    }


def _links_from(graph: ArgumentGraph, *types: str) -> list[tuple[int, int]]:
    return list(graph.links.out_edges(graph.of_type(*types)))


def _proportions(essay: EssayView) -> dict[str, float]:
    found: dict[str, float] = {}
    for kind, types in _KINDS.items():
        words = sum(node.words for node in essay.graph.nodes.values() if node.type in types)
        found[f"{kind}_words"] = words
        found[f"{kind}_word_share"] = ratio(words, len(essay.all_words))
    return found


def _clarity(essay: EssayView) -> dict[str, float]:
    """The miner is surer of an essay that is clearly laid out. An argument that was given counts as sure."""
    graph = essay.graph
    claims = [graph.nodes[claim].confidence for claim in graph.with_role(CLAIM)]
    return {
        "component_confidence": mean(node.confidence for node in graph.nodes.values()),
        "claim_confidence": mean(claims),
        "clear_claims": sum(claims),
        "relation_confidence": mean(relation.confidence for relation in graph.relations),
        "sentence_flow": 1 if essay.flow is None else mean(essay.flow),
    }
