"""One attribute's bins as a picture."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyweka_lpdisc.report.axes import given_or_new, label, legend, style
from pyweka_lpdisc.table.bin_tables import bin_table
from pyweka_lpdisc.table.discretization import Discretization

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyweka_lpdisc.estimators.discretizer import LPDiscretizer


def plot_bins(bins: "LPDiscretizer", attribute: str, *, ax: "Axes | None" = None) -> "Axes":
    """The classes in each bin of a fitted discretizer, and with two classes the event rate."""
    from pyweka_lpdisc.estimators.discretizer import fitted_bins

    return draw_bins(fitted_bins(bins), str(attribute), ax)


def draw_bins(fitted: Discretization, name: str, ax: "Axes | None") -> "Axes":
    table, ordinary = bin_table(fitted, name), fitted.bins[name].n_ordinary
    ax = given_or_new(ax)
    # A gap sets the special and missing bins apart: they stand outside the trend.
    places = np.arange(len(table)) + 0.4 * (np.arange(len(table)) >= ordinary)
    names = [fitted.header.class_attribute.labels[each] for each in fitted.classes]
    below, handles = np.zeros(len(table)), list[Any]()
    for weights, each in zip(fitted.counts(name)[:, fitted.classes].T, names, strict=True):
        colour = style(sorted(names).index(each))["color"]
        handles.append(ax.bar(places, weights, bottom=below, color=colour, alpha=0.75))
        below = below + weights
    ticks = [label(each, 16, 3) for each in table["label"]]
    ax.set_xticks(places, ticks, rotation=30, ha="right", rotation_mode="anchor", fontsize="small")
    ax.set_ylabel("Rows")
    ax.set_title(label(name, 50, 2) + (f" (IV {table['iv'].sum():.3f})" if "iv" in table else ""))
    if "event_rate" in table:
        rates, right = 100 * table["event_rate"].to_numpy(), ax.twinx()
        joined = 0 if fitted.bins[name].groups else ordinary
        right.plot(places[:joined], rates[:joined], color="black")
        handles += right.plot(places, rates, "o", color="black", clip_on=False)
        right.set(ylabel="Event rate (%)", ylim=(0, None))
        names.append(f"rate of {names[-1]}")
    legend(ax, handles, names, beyond=1.13)
    return ax
