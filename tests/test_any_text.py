"""What holds for any text, from reading its sentences to its score."""

import math
from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import aes
from aes.core.scheme import COMPONENT_TYPES, GROUP, HORIZONTAL, VERTICAL, WAYS

PIECES = [
    *(
        "I think that we should read more",
        "because it helps us",
        "For example, my aunt reads",
        "Mr. Li said so",
    ),
    *("我们应当多读书", "因为读书使人明智", "例如，鲁迅说过", "《呐喊！》", "這是對的"),
    *".。!?！？,，…;\"'“”-",
    *(
        " ",
        "    ",
        "\t",
        "\n",
        "\n\n",
        "\r\n",
        "-\n",
        "\u200b",
        "\xad",
        "\ud800",
        "😀",
        "3.5",
        "e\u0301",
        "ﬁ",
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), min_size=1, max_size=60).map("".join)
quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


def assert_valid(argument, text):
    components = argument.components
    for spans in (argument.sentences, [(component.start, component.end) for component in components]):
        assert all(0 <= start < end <= len(text) for start, end in spans)
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
    for start, end in argument.sentences:
        assert sum(component.start <= start and end <= component.end for component in components) == 1
    types = [component.type for component in components]
    assert set(types) <= set(COMPONENT_TYPES)
    assert types.count("major_claim") <= 1

    parents = nx.MultiDiGraph()
    for relation in argument.relations:
        (main, *ways), source, target = relation.types, types[relation.source], types[relation.target]
        assert set(ways) <= set(WAYS)
        assert "other" not in (source, target)
        if main in HORIZONTAL:
            assert relation.source < relation.target
            assert GROUP[source] == GROUP[target]
        else:
            assert main in VERTICAL
            assert source != "major_claim"
            parents.add_edge(relation.target, relation.source)
    assert not parents or nx.is_branching(parents)


@pytest.mark.parametrize("language", ["en", "zh"])
@quick
@given(text=TEXTS)
def test_any_text_has_a_valid_argument(language, text):
    ((_, analysis),) = aes.mine([aes.Essay("any", text, language)])
    assert analysis.status in ("ok", "blank"), analysis.reason
    assert bool(analysis.argument.components) == analysis.ok
    assert_valid(analysis.argument, text)


@pytest.mark.parametrize("language", ["en", "zh"])
@quick
@given(text=TEXTS, prompt=st.sampled_from(["", "?", *PIECES[:5]]))
def test_any_text_has_finite_features_and_a_score_on_the_scale_or_a_reason(language, text, prompt):
    essay = aes.Essay("any", text, language, prompt=prompt)
    ((_, analysis),) = aes.analyse([essay])
    assert analysis.status in ("ok", "blank", "not_an_essay"), analysis.reason
    assert_valid(analysis.argument, text)
    assert all(0 <= span.start < span.end <= len(text) for span in analysis.set_aside)
    assert all(
        map(math.isfinite, [*analysis.features.values(), *analysis.signals.values(), *analysis.vector])
    )

    (scored,) = aes.score_essays([essay])
    if analysis.ok:
        assert scored.score in scored.grader.scale.levels
        assert scored.range[0] <= scored.score <= scored.range[1]
    else:
        assert scored.score is None
        assert analysis.reason
