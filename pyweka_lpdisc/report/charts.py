"""Charts of cuts, scores and results. Each draws on the axes it is given, and returns them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.data.inputs import as_numbers, as_weights, encode_classes
from pyweka_lpdisc.data.labels import number_text
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.report.axes import given_or_new, label, legend, style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyweka_lpdisc.experiments.results import Comparison

_BINS = 40
_MEASURE_NAMES = {
    "cami": "CAMI (bits)",
    "inconsistency": "Inconsistency rate",
    "gain_ratio": "Gain ratio",
    "cair": "CAIR",
    "effcami": "EffCAMI ratio",
    "modl": "MODL score (nats)",
}
_MARKERS = "osD^vP*X<>ph"


def plot_cuts(
    x: Any, y: Any, cuts: Sequence[float], *, sample_weight: Any = None, ax: "Axes | None" = None
) -> "Axes":
    """A stacked histogram of one attribute's classes, with its cuts."""
    values = as_numbers(x, "x")
    codes, classes = encode_classes(y, len(values))
    weights = as_weights(sample_weight, len(values))
    ax = given_or_new(ax)
    known = np.isfinite(values) & (codes >= 0)
    edges = _edges(values[known], cuts)
    bins = np.searchsorted(edges[1:-1], values)  # a value on an edge goes below it, as at a cut
    below, bars = np.zeros(len(edges) - 1), []
    # Sorted, so that a class keeps its colour in whatever order it was declared.
    order = sorted(range(len(classes)), key=lambda code: str(classes[code]))
    for number, code in enumerate(order):
        rows = known & (codes == code)
        top = below + np.bincount(
            bins[rows], None if weights is None else weights[rows], len(below)
        )
        shade = {"color": style(number)["color"], "alpha": 0.85 / (1 + number // 10)}
        bars.append(ax.stairs(top, edges, baseline=below, fill=True, **shade))
        below = top
    for cut in cuts:
        ax.axvline(cut, color="black", linewidth=1, linestyle="--")
    listed = ", ".join(map(number_text, cuts))
    ax.set_title(label(f"Cuts: {listed}" if len(cuts) else "No cuts", 64, 2), fontsize="small")
    ax.set_xlabel(label(getattr(x, "name", None) or "value", 50, 2))
    ax.set_ylabel("Rows" if weights is None else "Weight")
    legend(ax, bars, list(classes[order]))
    return ax


def _edges(values: Any, cuts: Sequence[float]) -> Any:
    """Bars end at the cuts. They span whole steps of the values, or some would hold one extra."""
    distinct = np.unique(values)
    if len(distinct) < 2:
        return np.union1d(np.histogram_bin_edges(distinct, 1), cuts)
    step = max(np.diff(distinct).min(), np.ptp(distinct) / 1e6)
    width = step * np.ceil(np.ptp(distinct) / step / _BINS)
    ends = np.union1d([distinct[0] - step / 2, distinct[-1] + step / 2], cuts)
    pieces = (
        np.linspace(a, b, 1 + min(_BINS, max(1, round((b - a) / width)))) for a, b in pairwise(ends)
    )
    grid = np.concatenate([piece[1:-1] for piece in pieces])
    between = distinct[0] + step * (np.floor((grid - distinct[0]) / step) + 0.5)
    clear = np.abs(between[:, None] - ends).min(axis=1) > step / 2
    return np.union1d(ends, between[clear])


def plot_scores(sizes: pd.DataFrame, measure: str = "cami", *, ax: "Axes | None" = None) -> "Axes":
    """A measure against the number of intervals, from `explore`'s table. Rings mark `auto`."""
    require_choice("measure", measure, _MEASURE_NAMES)
    ax = given_or_new(ax)
    lines, names = [], []
    by_attribute = sizes.dropna(subset=measure).groupby("attribute", sort=False)
    for number, (name, rows) in enumerate(by_attribute):
        lines += ax.plot(rows["intervals"], rows[measure], marker=".", **style(number))
        names.append(name)
        auto = rows[rows["picked_by"].str.contains("auto")]
        ax.scatter(auto["intervals"], auto[measure], 90, "none", edgecolors=style(number)["color"])
    ax.locator_params(axis="x", integer=True)
    ax.set(
        xlabel="Intervals (a ring marks the size that auto picks)", ylabel=_MEASURE_NAMES[measure]
    )
    legend(ax, lines, names)
    return ax


def plot_tradeoff(results: "Comparison | pd.DataFrame", *, ax: "Axes | None" = None) -> "Axes":
    """Accuracy against tree size, from a `Comparison`, its `summary` or `SizeSearch.results_`.

    A method that builds no tree is a line across the picture.
    """
    table = results if isinstance(results, pd.DataFrame) else results.summary
    if "accuracy" not in table:
        raise InputError("accuracy against tree size needs classes, and the target is a number")
    trees = table.dropna(subset="accuracy")
    if trees.empty:
        raise InputError("no row has an accuracy")
    ax = given_or_new(ax)
    points, names = [], []
    if "chosen" in trees:  # the tries of a search are too many to name
        points += ax.plot(trees["mean_tree_size"], 100 * trees["accuracy"], ".", color="0.5")
        names.append("combinations tried")
        trees = trees[trees["chosen"] | (trees.index == trees.index[0])]
    for number, (key, row) in enumerate(trees.iterrows()):
        accuracy, colour = 100 * row["accuracy"], style(number)["color"]
        if np.isnan(row["mean_tree_size"]):
            # Equal results take turns along their line, so that all stay in sight.
            tied = trees["mean_tree_size"].isna() & np.isclose(trees["accuracy"], row["accuracy"])
            dashes = (3 * int(tied.iloc[:number].sum()), (2.5, 3 * int(tied.sum()) - 2.5))
            points.append(ax.axhline(accuracy, color=colour, linestyle=dashes))
        else:  # hollow, for the same reason
            look: Any = {"marker": _MARKERS[number % len(_MARKERS)], "ms": 10, "fillstyle": "none"}
            points += ax.plot(row["mean_tree_size"], accuracy, color=colour, linestyle="", **look)
        name = ", ".join(map(str, key)) if isinstance(key, tuple) else str(key)
        names.append(f"{name} (chosen)" if row.get("chosen") else name)
        names[-1] += " (no tree)" if np.isnan(row["mean_tree_size"]) else ""
    ax.margins(0.08)
    ax.set(xlabel="Nodes in the tree, mean over the folds", ylabel="Accuracy (%)")
    legend(ax, points, names)
    return ax
