"""Draw a comparison's networks and its essays."""

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from aes.comparison.result import SIGNIFICANCE, Comparison

_COLOURS = ("#1f5fa8", "#c2570c")
_DASHES = ("solid", (0, (1.6, 0.8)))
_GREY, _DOTS, _WIDEST_BY_CHANCE = "#7b838f", (0, (1, 1.6)), 2.0
_MARKERS = ("o", "^")
_WIDEST_EDGE = 7.0
_FAINTEST_EDGE = 0.04
"""Of the strongest. Fainter ones would only cloud the picture."""
_MOST_POINTS = 1000


def draw_mean(canvas: Any, found: Comparison, group: int, labels: Mapping[str, str], name: str) -> None:
    """The mean network of the first (0) or second (1) group, on the same scale as the other's."""
    means, axes = found.edges[["first", "second"]], canvas.subplots()
    _edges(axes, labels, means.iloc[:, group] / means.to_numpy().max(), _COLOURS[group])
    _nodes(axes, labels)
    axes.set_title(name, fontweight="bold")


def draw_difference(canvas: Any, found: Comparison, labels: Mapping[str, str], legend: Sequence[str]) -> None:
    """`legend` names the edges that are stronger in the first group, in the second, and within chance."""
    axes, sure = canvas.subplots(), found.edges["p"] <= SIGNIFICANCE
    difference = found.edges["difference"] / (found.edges["difference"].abs().max() or 1)
    _edges(axes, labels, difference[~sure].abs(), _GREY, _DOTS, _WIDEST_BY_CHANCE)
    for group, sign in enumerate((1, -1)):
        _edges(axes, labels, sign * difference[sure], _COLOURS[group], _DASHES[group], faintest=0)
    _nodes(axes, labels)
    styles = [*zip(_COLOURS, _DASHES, (3, 3), strict=True), (_GREY, _DOTS, 1.5)]
    lines = [
        axes.plot([], [], color=colour, linestyle=dashes, linewidth=width)[0]
        for colour, dashes, width in styles
    ]
    canvas.legend(lines, legend, loc="outside lower center", handlelength=3)


def draw_essays(canvas: Any, found: Comparison, axis_names: Sequence[str], names: Sequence[str]) -> None:
    """Each essay on the two axes, with each group's mean."""
    axes, means = canvas.subplots(), []
    for name, colour, marker in zip(found.names, _COLOURS, _MARKERS, strict=True):
        points = found.essays.loc[found.essays["group"] == name, ["x", "y"]]
        shown = points.sample(min(len(points), _MOST_POINTS), random_state=0)
        axes.scatter(shown["x"], shown["y"], 14, colour, marker=marker, alpha=0.4, linewidths=0)
        means.append(axes.scatter(*points.mean(), 130, colour, marker=marker, edgecolors="black", zorder=3))
    axes.set(xlabel=axis_names[0], ylabel=axis_names[1])
    canvas.legend(means, names, loc="outside lower center")


def _places(labels: Mapping[str, str]) -> dict[str, Any]:
    return nx.circular_layout(list(labels))


def _edges(
    axes: Any,
    labels: Mapping[str, str],
    weights: pd.Series,
    colour: str,
    dashes: Any = "solid",
    widest: float = _WIDEST_EDGE,
    faintest: float = _FAINTEST_EDGE,
) -> None:
    """The `weights` are at most 1."""
    places = _places(labels)
    shown = weights[weights > faintest].sort_values()
    for pair, weight in zip(shown.index, shown, strict=True):
        xs, ys = np.transpose([places[label] for label in pair])
        style = {"linewidth": 0.4 + widest * weight, "alpha": 0.4 + 0.55 * weight, "solid_capstyle": "butt"}
        axes.plot(xs, ys, color=colour, linestyle=dashes, **style)


def _nodes(axes: Any, labels: Mapping[str, str]) -> None:
    for label, (x, y) in _places(labels).items():
        axes.plot(x, y, "o", color="#1c2430", markersize=6)
        side = ("right", "center", "left")[int(np.sign(round(x, 1))) + 1]
        axes.text(1.08 * x, 1.12 * y, labels[label], horizontalalignment=side, verticalalignment="center")
    axes.set(xlim=(-1.75, 1.75), ylim=(-1.25, 1.25), aspect="equal")
    axes.set_axis_off()
