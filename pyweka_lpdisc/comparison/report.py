"""A comparison as text and pictures."""

from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.comparison.methods import STOCK
from pyweka_lpdisc.comparison.ranks import MOST_DATASETS, SIGNIFICANCE, critical_difference
from pyweka_lpdisc.comparison.results import Comparison
from pyweka_lpdisc.display.figures import figure_in, given_or_new, label, legend, panels_in, style
from pyweka_lpdisc.display.tables import FOR_PROGRAMS, format_table, sentence
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.text import visible, visible_lines

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = "osD^vP*X<>ph"


def comparison_report(result: Comparison, per_fold: bool, format: str) -> str:
    if per_fold:
        return format_table(result.folds, format)
    if format in FOR_PROGRAMS:
        return format_table(result.summary, format)
    if format == "latex":
        return result.to_latex()
    summary = result.summary.dropna(axis="columns", how="all")
    if result.baseline != STOCK:
        summary = summary.drop(columns="versus_stock", errors="ignore")
    if result.modes:
        methods = summary.index.get_level_values(-1)
        summary = summary.assign(mode=methods.map(result.modes.get))
    parts = [format_table(summary, format)]
    if summary.index.nlevels > 1:
        caption = (
            f"{result.metric}: + and - mark a significant win and loss against {result.baseline}."
        )
        significant = result.wins_ties_losses.add_prefix("significant_")
        ranks = ranks_to_print(result).drop(columns=significant.columns)
        parts += [format_table(significant, format), sentence(caption, format)]
        parts += [format_table(table, format) for table in (result.table(), ranks)]
        for repeat, original in result._repeats.items():
            remark = f"{repeat} grows the same tree as {original}, so the ranks count them once."
            parts.append(sentence(remark, format))
        parts.append(sentence(overall_tests(result), format))
    if assumption := result._protocol.folding.assumption:
        parts.append(sentence(f"{result._protocol.about_folds} {assumption}", format))
    return "\n\n".join(parts)


def ranks_to_print(result: Comparison) -> pd.DataFrame:
    """Return the table of ranks under the headings that are printed.

    Readers of Weka's Experimenter would take a bare heading "wins" for significant ones.
    """
    headings = {name: f"{name}_by_any_margin" for name in ("wins", "ties", "losses")}
    return result.ranks.rename(columns=headings)


def overall_tests(result: Comparison) -> str:
    if len(result.ranks) == 2:
        return f"Wilcoxon's test: p = {result.friedman_p_value:.4g}"
    if (result.ranks["datasets"] <= MOST_DATASETS).all():
        how = ", by permutation"
    else:
        how = ""
    return (
        f"Friedman's test: p = {result.friedman_p_value:.4g}. "
        f"Iman and Davenport's{how}: p = {result.iman_davenport_p_value:.4g}"
    )


def comparison_details(result: Comparison, evaluation: bool, diff: bool) -> Iterator[str]:
    summary = result.summary[result.summary["error"].isna()]
    several = summary.index.nlevels > 1
    for key in summary.index:
        dataset, method = key if several and isinstance(key, tuple) else (None, str(key))
        title = visible(f"{method} on {dataset}" if several else method)
        if evaluation:
            yield f"##### {title}\n\n{visible_lines(result.evaluation_text(method, dataset))}"
        whole = result._run(method, dataset).whole
        has_trees = (
            whole and whole.tree_text and ((dataset, STOCK) if several else STOCK) in summary.index
        )
        if diff and method != STOCK and has_trees:
            changes = visible_lines(result.tree_diff(method, dataset)) or "The same tree as stock."
            yield f"##### {title}\n\n{changes}"


def plot_ranks(result: Comparison, *, ax: "Axes | None" = None) -> "Axes":
    """Draw the methods by mean rank. A bar joins those that Nemenyi's test cannot tell apart.

    Parameters
    ----------
    result : Comparison
        Of two or more methods, on two or more data sets.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        Those that were drawn in.
    """
    table = result.ranks
    if len(table) < 2 or table["datasets"].iloc[0] < 2:
        raise InputError("a picture of ranks needs two or more methods, and as many data sets")
    ranks = table["mean_rank"].sort_values()
    n_datasets = int(table["datasets"].iloc[0])
    count = len(ranks)
    values = ranks.to_numpy()
    reach = critical_difference(n_datasets, count)
    ax = given_or_new(ax, (8, 2 + 0.25 * count))
    ends = values.searchsorted(values + reach, side="right") - 1
    groups = [(at, end) for at, end in enumerate(ends) if end > max(at, ends[at - 1] if at else 0)]
    if count == 2:  # Nemenyi's test would be as far off as Friedman's.
        groups = [(0, 1)] if result.friedman_p_value >= SIGNIFICANCE else []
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


def plot_tradeoff(results: "Comparison | pd.DataFrame", *, ax: "Axes | None" = None) -> "Axes":
    """Draw accuracy against tree size.

    The results are a `Comparison`, its `summary` or `SizeSearch.results_`.

    A method that builds no tree is a line across the picture.

    Parameters
    ----------
    results : Comparison or DataFrame
        It needs `accuracy` and `mean_tree_size`.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        Those that were drawn in.
    """
    table = results if isinstance(results, pd.DataFrame) else results.summary
    if "accuracy" not in table:
        raise InputError("accuracy against tree size needs classes, and the target is a number")
    trees = table.dropna(subset="accuracy")
    if trees.empty:
        raise InputError("no row has an accuracy")
    ax = given_or_new(ax)
    points = []
    names = []
    if "chosen" in trees:  # The tries of a search are too many to name.
        points += ax.plot(trees["mean_tree_size"], 100 * trees["accuracy"], ".", color="0.5")
        names.append("combinations tried")
        trees = trees[trees["chosen"] | (trees.index == trees.index[0])]
    for number, (key, row) in enumerate(trees.iterrows()):
        accuracy = 100 * row["accuracy"]
        colour = style(number)["color"]
        if np.isnan(row["mean_tree_size"]):
            # Equal results take turns along their line, so that all stay in sight.
            tied = trees["mean_tree_size"].isna() & np.isclose(trees["accuracy"], row["accuracy"])
            dashes = (3 * int(tied.iloc[:number].sum()), (2.5, 3 * int(tied.sum()) - 2.5))
            points.append(ax.axhline(accuracy, color=colour, linestyle=dashes))
        else:  # Markers are hollow, so that equal results stay in sight.
            look: dict[str, Any] = {
                "marker": _MARKERS[number % len(_MARKERS)],
                "ms": 10,
                "fillstyle": "none",
            }
            points += ax.plot(row["mean_tree_size"], accuracy, color=colour, linestyle="", **look)
        name = ", ".join(map(str, key)) if isinstance(key, tuple) else str(key)
        names.append(f"{name} (chosen)" if row.get("chosen") else name)
        names[-1] += " (no tree)" if np.isnan(row["mean_tree_size"]) else ""
    ax.margins(0.08)
    ax.set(xlabel="Nodes in the tree, mean over the folds", ylabel="Accuracy (%)")
    legend(ax, points, names)
    return ax


def draw_study(scores: pd.DataFrame, sizes: pd.DataFrame, metric: str, ax: "Axes") -> None:
    """Draw scores against intervals, with a colour for each learner. Raw values are a line."""
    handles = []
    names = [*scores.columns]
    for number, learner in enumerate(scores):
        colour = style(number)["color"]
        handles += ax.plot([], [], color=colour, linewidth=4)
        for at, (score, size) in enumerate(zip(scores[learner], sizes[learner], strict=True)):
            if pd.notna(size):
                ax.plot(
                    size, score, _MARKERS[at % len(_MARKERS)], color=colour, fillstyle="none", ms=8
                )
            elif pd.notna(score):
                ax.axhline(score, color=colour, linestyle=":", linewidth=1)
    for at, (name, has_size) in enumerate(sizes.notna().any(axis="columns").items()):
        handles += ax.plot(
            [], [], _MARKERS[at % len(_MARKERS)] if has_size else ":", color="0.2", fillstyle="none"
        )
        names.append(name)
    ax.set(xlabel="Intervals per numeric attribute", ylabel=label(f"Mean {metric}"))
    legend(ax, handles, names, most=24)


def save_tradeoff(path: Path, results: pd.DataFrame) -> None:
    """Write a picture of accuracy against size, with a panel for each data set."""
    several = results.index.nlevels > 1
    parts: dict[Hashable, pd.DataFrame] = {"": results}
    if several:
        parts = dict(list(results.dropna(subset="accuracy").groupby(level=0, sort=False)))
    with panels_in(path, list(parts)) as panels:
        for name, ax in panels:
            rows = parts[name].droplevel(0) if several else results
            plot_tradeoff(rows, ax=ax).set_title(label(name, 50, 2))


def save_ranks(path: Path, result: Comparison) -> None:
    with figure_in(path, (8, 2 + 0.25 * len(result.ranks))) as figure:
        plot_ranks(result, ax=figure.subplots())
