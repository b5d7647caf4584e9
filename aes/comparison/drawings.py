"""Draw a comparison's networks and its essays."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from aes.comparison.result import Comparison

_COLOURS = ("#1f5fa8", "#c2570c")
_DASHES = ("solid", (0, (1.6, 0.8)))
_MARKERS = ("o", "^")
_WIDEST_EDGE = 7.0
_FAINTEST_EDGE = 0.04
"""Of the strongest. Fainter ones would only cloud the picture."""
_MOST_POINTS = 1000


def draw_means(canvas: Any, found: Comparison, labels: Mapping[str, str], names: Sequence[str]) -> None:
    """Both mean networks side by side, on one scale."""
    means = found.edges[["first", "second"]].clip(lower=0)
    for group, axes in enumerate(canvas.subplots(1, 2)):
        _network(axes, means.iloc[:, group] * (1, -1)[group], means.to_numpy().max(), labels, dashed=False)
        axes.text(0, 1.35, names[group], horizontalalignment="center", fontsize=11, fontweight="bold")


def draw_difference(canvas: Any, found: Comparison, labels: Mapping[str, str], names: Sequence[str]) -> None:
    axes, difference = canvas.subplots(), found.edges["difference"]
    _network(axes, difference, difference.abs().max(), labels, dashed=True)
    lines = [axes.plot([], [], color=_COLOURS[n], linestyle=_DASHES[n], linewidth=3)[0] for n in (0, 1)]
    canvas.legend(lines, names, loc="outside lower center", ncols=2, handlelength=3)


def draw_essays(canvas: Any, found: Comparison, axis_names: Sequence[str], names: Sequence[str]) -> None:
    axes, means = canvas.subplots(), []
    for name, colour, marker in zip(found.names, _COLOURS, _MARKERS, strict=True):
        points = found.essays.loc[found.essays["group"] == name, ["x", "y"]]
        shown = points.sample(min(len(points), _MOST_POINTS), random_state=0)
        axes.scatter(shown["x"], shown["y"], 14, colour, marker=marker, alpha=0.4, linewidths=0)
        means.append(axes.scatter(*points.mean(), 130, colour, marker=marker, edgecolors="black", zorder=3))
    axes.set(xlabel=axis_names[0], ylabel=axis_names[1])
    canvas.legend(means, names, loc="outside lower center", ncols=2)


def _network(
    axes: Any, weights: pd.Series, strongest: float, labels: Mapping[str, str], dashed: bool
) -> None:
    """Positive weights take the first group's colour, and negative ones the second's."""
    graph: nx.Graph = nx.Graph()
    graph.add_nodes_from(labels)
    places = nx.circular_layout(graph)
    for group, sign in enumerate((1, -1)):
        own = (sign * weights)[sign * weights > _FAINTEST_EDGE * strongest].sort_values() / strongest
        nx.draw_networkx_edges(
            graph,
            places,
            list(own.index),
            width=list(_WIDEST_EDGE * own),
            edge_color=_COLOURS[group],
            style=_DASHES[group * dashed],
            alpha=list(0.3 + 0.65 * own),
            ax=axes,
        )
    nx.draw_networkx_nodes(graph, places, node_size=45, node_color="#1c2430", ax=axes)
    for node, (x, y) in places.items():
        side = ("right", "center", "left")[int(np.sign(round(x, 1))) + 1]
        axes.text(1.08 * x, 1.12 * y, labels[node], horizontalalignment=side, verticalalignment="center")
    axes.set(xlim=(-1.7, 1.7), ylim=(-1.25, 1.5), aspect="equal")
    axes.set_axis_off()
