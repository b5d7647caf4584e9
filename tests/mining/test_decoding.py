from collections import Counter
from itertools import groupby, product

import networkx as nx
import numpy as np
import pytest

from aes.core import scheme
from aes.core.argument import Argument, Component, Relation
from aes.mining.decoding.links import decode_links
from aes.mining.decoding.segments import Lattice, log_softmax
from aes.mining.metrics import Tally, end_to_end_items, pair_items
from aes.mining.model.config import Architecture, Decoding, MinerConfig
from aes.mining.model.labels import SCHEME, LabelSet, labels_of
from aes.mining.model.pairs import Run, find_pairs, score_columns


def random_lattice(random, labels, paragraphs, decoding=None):
    count, types = len(paragraphs), len(labels.components)
    scores = 3 * random.normal(size=(count, types)), 3 * random.normal(size=(count, types, types + 1))
    return Lattice(*scores, np.array(paragraphs), labels, decoding or Decoding()), *scores


def random_links(random, labels, runs, paragraphs, reach=20):
    config = MinerConfig("en", Architecture("none", reach=reach), labels, 0, 0)
    pairs = find_pairs(runs, np.array(paragraphs), config)
    return decode_links(
        3 * random.normal(size=(*pairs.candidates.shape, score_columns(labels)[-1].stop)), pairs, config
    )


@pytest.mark.parametrize("seed", range(25))
def test_any_scores_decode_to_a_structure_of_the_scheme(seed):
    random = np.random.default_rng(seed)
    paragraphs = np.sort(random.integers(0, 6, random.integers(1, 60)))
    runs = random_lattice(random, SCHEME, paragraphs)[0].best_runs()
    types = [SCHEME.components[run.kind] for run in runs]
    assert [unit for run in runs for unit in range(run.start, run.end)] == list(range(len(paragraphs)))
    assert all(paragraphs[run.start] == paragraphs[run.end - 1] for run in runs)
    assert types.count("major_claim") <= 1

    relations = random_links(random, SCHEME, runs, paragraphs, reach=4)
    vertical = [link for link in relations if link.types[0] in scheme.VERTICAL]
    assert max(Counter(link.source for link in vertical).values(), default=0) <= 1
    for link in relations:
        source, target, (main, *ways) = types[link.source], types[link.target], link.types
        groups = scheme.GROUP[source], scheme.GROUP[target]
        if main in scheme.HORIZONTAL:
            assert link.source < link.target and groups[0] == groups[1] != "other" and not ways
        elif main == "restatement":
            assert source == "restated_claim" and target in ("major_claim", "claim") and not ways
        elif main in ("detail", "background"):
            assert source == "elaboration" and groups[1] in ("assertion", "evidence") and not ways
        else:
            assert (source, target) == ("claim", "major_claim") or (
                groups[0] in ("evidence", "elaboration") and groups[1] == "assertion"
            )
            assert ("example" in ways) == (source in ("fact", "anecdote"))
            assert ("citation" in ways) == (source in ("quotation", "proverb", "axiom"))


def test_labels_that_may_point_at_their_own_type_never_form_a_cycle():
    premises = (Component(0, 1, "Premise"), Component(1, 2, "Premise"))
    labels = labels_of([Argument((), premises, (Relation(0, 1, ("supports",)),))])
    for seed in range(20):
        runs = [Run(number, number + 1, 0) for number in range(8)]
        relations = random_links(np.random.default_rng(seed), labels, runs, [0] * 8)
        assert nx.is_directed_acyclic_graph(nx.DiGraph([(link.source, link.target) for link in relations]))


def test_uncovered_text_runs_on_into_the_next_paragraph():
    steps = np.zeros((6, 2, 3))
    steps[:, 1] = -10, -20, 0  # after uncovered text, the tagger is sure that there is more of it
    labels, kinds = LabelSet(["Claim", ""], ""), np.tile([-20.0, 0.0], (6, 1))
    assert Lattice(kinds, steps, np.array([0, 0, 0, 1, 1, 1]), labels, Decoding()).best_runs() == []


def test_the_search_agrees_with_trying_every_cutting():
    labels, count = LabelSet(["thesis", "a", "b"], "b", thesis="thesis"), 5
    decoding = Decoding()
    lattice, kinds, steps = random_lattice(np.random.default_rng(1), labels, [0] * count, decoding)
    cuttings = {}
    for first, *moves in product(range(3), *[range(4)] * (count - 1)):
        units, score = [(0, first)], log_softmax(kinds)[0, first]
        for unit, move in enumerate(moves, start=1):
            score += log_softmax(steps)[unit, units[-1][1], move]
            units.append(units[-1] if move == 3 else (unit, move))
        cuttings[tuple((start, start + len(list(same)), kind) for (start, kind), same in groupby(units))] = (
            np.exp(score)
        )
    exact, typed = Counter(), np.zeros((count, 3))
    for cutting, chance in cuttings.items():
        for start, end, kind in cutting:
            exact[start, end, kind] += chance
            typed[start:end, kind] += chance

    def gain(cutting):
        theses = sum(kind == 0 for _, _, kind in cutting)
        each = (
            exact[a, b, k] - decoding.component_cost + decoding.unit_gain * typed[a:b, k].sum()
            for a, b, k in cutting
        )
        return -np.inf if theses > 1 else sum(each)

    runs = lattice.best_runs()
    assert tuple((run.start, run.end, run.kind) for run in runs) == max(cuttings, key=gain)
    assert [run.confidence for run in runs] == pytest.approx(
        [typed[r.start : r.end, r.kind].mean() for r in runs]
    )


def test_measures_on_a_small_case():
    sentences = [(0, 10), (10, 20), (20, 30), (30, 40)]
    truth = Argument(
        (),
        (Component(0, 10, "major_claim"), Component(10, 20, "claim"), Component(20, 40, "fact")),
        (Relation(1, 0, ("positive",)), Relation(2, 1, ("positive", "example"))),
    )
    guess = Argument(
        (),
        (
            Component(0, 9, "major_claim"),
            Component(10, 20, "claim"),
            Component(20, 30, "fact"),
            Component(30, 40, "other"),
        ),
        truth.relations,
    )
    reference, predicted = end_to_end_items(truth, sentences), end_to_end_items(guess, sentences)
    f1 = {name: Tally.of([(reference[name], predicted[name])]).micro()["f1"] for name in reference}
    assert f1 == pytest.approx(
        {"identification": 75, "unit_type": 75, "component": 400 / 7, "link": 50, "relation": 100 / 3}
    )
    assert Tally.of([(reference["relation"], predicted["relation"])]).macro()["f1"] == 25
    assert Counter(item[-1] for item in pair_items(truth)) == {"none": 4, "positive": 2, "example": 1}
