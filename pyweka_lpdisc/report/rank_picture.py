"""The critical-difference picture."""

from typing import TYPE_CHECKING

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.experiments.ranks import critical_difference
from pyweka_lpdisc.experiments.results import Comparison
from pyweka_lpdisc.experiments.runs import SIGNIFICANCE
from pyweka_lpdisc.report.axes import given_or_new, label

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_ranks(result: Comparison, *, ax: "Axes | None" = None) -> "Axes":
    """The methods by mean rank. A bar joins those that Nemenyi's test cannot tell apart."""
    table = result.ranks
    if len(table) < 2 or table["datasets"].iloc[0] < 2:
        raise InputError("a picture of ranks needs two or more methods, and as many data sets")
    ranks, n_datasets = table["mean_rank"].sort_values(), int(table["datasets"].iloc[0])
    count, values = len(ranks), ranks.to_numpy()
    reach = critical_difference(n_datasets, count)
    ax = given_or_new(ax, (8, 2 + 0.25 * count))
    ends = values.searchsorted(values + reach, side="right") - 1
    groups = [(at, end) for at, end in enumerate(ends) if end > max(at, ends[at - 1] if at else 0)]
    if count == 2:  # Nemenyi's test would be as far off as Friedman's
        groups = [(0, 1)] * (result.friedman_p_value >= SIGNIFICANCE)
    for level, (first, last) in enumerate(groups, start=1):
        ax.plot(values[[first, last]], [level / 3] * 2, color="black", linewidth=4, zorder=3)
    for at, (name, rank) in enumerate(ranks.items()):
        on_left = 2 * at < count
        depth = len(groups) / 3 + 0.7 * (1 + (at if on_left else count - 1 - at))
        edge = 0.9 if on_left else count + 0.1
        ax.plot([rank, rank, edge], [0, depth, depth], color="C0", linewidth=1, clip_on=False)
        text = f" {label(name, 26, 2)} ({rank:.2f}) "
        ax.text(edge, depth, text, va="center", ha="right" if on_left else "left")
    ax.set(xlim=(1, count), ylim=(len(groups) / 3 + 0.35 * count + 0.7, 0), yticks=[])
    ax.set_xticks(range(1, count + 1))
    ax.xaxis.tick_top()
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    test = "Wilcoxon" if count == 2 else "Friedman"
    ax.set_title(
        f"Mean rank by {result.metric} on {n_datasets} data sets (1 is best)\n"
        f"Critical difference {reach:.2f}; {test}'s p = {result.friedman_p_value:.2g}",
        fontsize="medium",
        pad=26,
    )
    return ax
