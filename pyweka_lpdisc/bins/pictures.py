"""Pictures of bins and of cuts."""

from collections.abc import Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.bin_tables import bin_table
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.display.figures import given_or_new, label, legend, panels_in, style
from pyweka_lpdisc.table.classes import encode_classes
from pyweka_lpdisc.table.columns import as_numbers, as_weights
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.weights import as_given
from pyweka_lpdisc.text import number_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyweka_lpdisc.bins.transformer import Discretizer


_BINS = 40


def plot_bins(bins: "Discretizer", attribute: str, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the classes in each bin of a fitted discretizer, and the event rate or the mean.

    Parameters
    ----------
    bins : LPDiscretizer or ClassicDiscretizer
        It must be fitted.
    attribute : str
        The column's name.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        Those that were drawn in.
    """
    from pyweka_lpdisc.bins.transformer import fitted_bins

    return draw_bins(fitted_bins(bins), str(attribute), ax)


def draw_bins(fitted: Discretization, name: str, ax: "Axes | None", suffix: str = "") -> "Axes":
    table = bin_table(fitted, name)
    ordinary = fitted.bins[name].n_ordinary
    ax = given_or_new(ax)
    # A gap sets the special and missing bins apart: they stand outside the trend.
    places = np.arange(len(table)) + 0.4 * (np.arange(len(table)) >= ordinary)
    names = [fitted.header.class_attribute.labels[number] for number in fitted.classes]
    below = np.zeros(len(table))
    handles = list[Any]()
    by_class = as_given(fitted.counts(name)[:, list(fitted.classes)], fitted.weight_unit)
    for weights, class_name in zip(by_class.T, names, strict=True):
        colour = style(sorted(names).index(class_name))["color"]
        handles.append(ax.bar(places, weights, bottom=below, color=colour, alpha=0.75))
        below = below + weights
    if not names:
        handles = [ax.bar(places, table["count"], color="C0", alpha=0.6)]
        names = [table.attrs["counts"]]
    ticks = [label(text, 16, 3) for text in table["label"]]
    ax.set_xticks(places, ticks, rotation=30, ha="right", rotation_mode="anchor", fontsize="small")
    ax.set_ylabel("Weight" if fitted.shows_weights else "Rows")
    ax.set_title(
        label(name, 50, 2) + suffix + (f" (IV {table['iv'].sum():.3f})" if "iv" in table else "")
    )
    binning = fitted.bins[name]
    if binning.groups and not binning.attribute.is_ordered:
        joined = 0
    else:
        joined = ordinary
    if "event_rate" in table:
        rates = 100 * table["event_rate"].to_numpy()
        right = ax.twinx()
        right.plot(places[:joined], rates[:joined], color="black")
        handles += right.plot(places, rates, "o", color="black", clip_on=False)
        right.set(ylabel="Event rate (%)", ylim=(0, None))
        names.append(f"rate of {names[-1]}")
    elif "mean" in table:
        right = ax.twinx()
        right.plot(places[:joined], table["mean"][:joined], color="black")
        handles.append(right.errorbar(places, table["mean"], table["standard_error"], fmt="ko"))
        right.set_ylabel(label(f"Mean of {fitted.header.class_name}"))
        names.append("mean and standard error")
    legend(ax, handles, names, beyond=1.13)
    return ax


def plot_cuts(
    x: ArrayLike,
    y: ArrayLike,
    cuts: Sequence[float],
    *,
    sample_weight: ArrayLike | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a stacked histogram of one attribute's classes, with its cuts.

    Parameters
    ----------
    x : array-like of shape (n_rows,)
        The attribute's numbers.
    y : array-like of shape (n_rows,)
        The classes.
    cuts : list of float
        In ascending order.
    sample_weight : array-like of shape (n_rows,), optional
        The weight of each row.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        Those that were drawn in.
    """
    values = as_numbers(x, "x")
    codes, classes = encode_classes(y, len(values))
    weights = as_weights(sample_weight, len(values))
    ax = given_or_new(ax)
    known = np.isfinite(values) & (codes >= 0)
    edges = _edges(values[known], cuts)
    bins = np.searchsorted(edges[1:-1], values)  # A value on an edge goes below it, as at a cut.
    below = np.zeros(len(edges) - 1)
    bars = []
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


def _edges(values: Floats, cuts: Sequence[float]) -> Floats:
    """Return the edges of a histogram's bars.

    Bars end at the cuts. They span whole steps of the values, or some would hold one extra.
    """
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


def save_cuts_picture(path: Path, data: Dataset, fitted: Discretization) -> None:
    with panels_in(path, list(fitted.cuts)) as panels:
        for name, ax in panels:
            if fitted.target.is_numeric or fitted.bins[name].attribute.unit:
                draw_bins(fitted, name, ax)
                continue
            special = [value for value, _ in fitted.bins[name].special.pairs]
            values = data.frame[name].mask(data.frame[name].isin(special))
            plot_cuts(values, data.y, fitted.bins[name].cuts, sample_weight=data.weights, ax=ax)


def save_bins_picture(
    path: Path, fitted: Discretization, names: list[str], later: Discretization | None = None
) -> None:
    """Write a picture of these attributes' bins.

    With `later` counts, each attribute has training on the left and those on the right.
    """
    if later:
        sides = {", training": fitted, ", later": later}
    else:
        sides = {"": fitted}
    with panels_in(path, list(product(names, sides))) as panels:
        for (name, side), ax in panels:
            draw_bins(sides[side], name, ax, side)
