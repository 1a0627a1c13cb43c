"""One attribute's bins as a picture."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyweka_lpdisc.binning.discretization import Discretization
from pyweka_lpdisc.binning.tables import bin_table
from pyweka_lpdisc.report.axes import given_or_new, label, legend, style

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyweka_lpdisc.estimators.transformer import Discretizer


def plot_bins(bins: "Discretizer", attribute: str, *, ax: "Axes | None" = None) -> "Axes":
    """The classes in each bin of a fitted discretizer, and the event rate or the mean."""
    from pyweka_lpdisc.estimators.transformer import fitted_bins

    return draw_bins(fitted_bins(bins), str(attribute), ax)


def draw_bins(fitted: Discretization, name: str, ax: "Axes | None", suffix: str = "") -> "Axes":
    table, ordinary = bin_table(fitted, name), fitted.bins[name].n_ordinary
    ax = given_or_new(ax)
    # A gap sets the special and missing bins apart: they stand outside the trend.
    places = np.arange(len(table)) + 0.4 * (np.arange(len(table)) >= ordinary)
    names = [fitted.header.class_attribute.labels[each] for each in fitted.classes]
    below, handles = np.zeros(len(table)), list[Any]()
    for weights, each in zip(fitted.counts(name)[:, list(fitted.classes)].T, names, strict=True):
        colour = style(sorted(names).index(each))["color"]
        handles.append(ax.bar(places, weights, bottom=below, color=colour, alpha=0.75))
        below = below + weights
    if not names:
        handles, names = [ax.bar(places, table["count"], color="C0", alpha=0.6)], ["rows"]
    ticks = [label(each, 16, 3) for each in table["label"]]
    ax.set_xticks(places, ticks, rotation=30, ha="right", rotation_mode="anchor", fontsize="small")
    ax.set_ylabel("Rows")
    ax.set_title(
        label(name, 50, 2) + suffix + (f" (IV {table['iv'].sum():.3f})" if "iv" in table else "")
    )
    binning = fitted.bins[name]
    joined = 0 if binning.groups and not binning.attribute.is_ordered else ordinary
    if "event_rate" in table:
        rates, right = 100 * table["event_rate"].to_numpy(), ax.twinx()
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
