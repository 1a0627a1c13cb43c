"""Every size of every attribute, with its measures, beside the cuts of Weka's own filter."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Table
from pyweka_lpdisc.bins.attribute_options import constraints_by_name, header_for
from pyweka_lpdisc.bins.bin_tables import counts_frame
from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.bins.chunks import with_counts
from pyweka_lpdisc.bins.discretization import Discretization
from pyweka_lpdisc.bins.fitting import fit_rows, note_nothing_to_cut
from pyweka_lpdisc.bins.spellings import may_cut_at_values, twins_at
from pyweka_lpdisc.bins.table_optima import solve_table
from pyweka_lpdisc.checks import require_choice
from pyweka_lpdisc.display.figures import figure_in, given_or_new, legend, style
from pyweka_lpdisc.display.tables import FOR_PROGRAMS, format_table
from pyweka_lpdisc.errors import InputError, notify
from pyweka_lpdisc.options import Settings, named_columns
from pyweka_lpdisc.solver import measures
from pyweka_lpdisc.solver.cuts import Cuts
from pyweka_lpdisc.solver.optima import Optima
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute
from pyweka_lpdisc.table.short_floats import moved_clear
from pyweka_lpdisc.table.sklearn_input import as_dataset
from pyweka_lpdisc.table.times import under_header
from pyweka_lpdisc.table.weights import as_given
from pyweka_lpdisc.text import listing
from pyweka_lpdisc.weka.commands import mdl_cuts

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MEASURES = {
    "inconsistency": measures.inconsistency_rate,
    "cami": measures.cami,
    "gain_ratio": measures.gain_ratio,
    "cair": measures.cair,
    "effcami": measures.effcami_ratio,
    "modl": measures.modl,
}
MDL_COLUMNS = ["mdl_cami", "optimal_cami", "mdl_cuts"]
_MEASURE_NAMES = {
    "cami": "CAMI (bits)",
    "inconsistency": "Inconsistency rate",
    "gain_ratio": "Gain ratio",
    "cair": "CAIR",
    "effcami": "EffCAMI ratio",
    "modl": "MODL score (nats)",
}


def explore(
    X: Table,
    y: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    weka_mdl: bool = True,
    **settings: Any,
) -> pd.DataFrame:
    """Return the optimal cuts of every size for each numeric attribute, and every measure of them.

    Parameters
    ----------
    X : table of shape (n_rows, n_attributes)
        A DataFrame of pandas or Polars, an Arrow table, or an array of numbers.
    y : array-like of shape (n_rows,)
        The classes.
    sample_weight : array-like of shape (n_rows,), optional
        The weight of each row.
    weka_mdl : bool, default=True
        Also run Weka's MDL filter, which needs Java.
    **settings
        Those of `LPDiscretizer`, such as `objective` and `max_intervals`.

    Returns
    -------
    DataFrame
        A row for each numeric attribute and size. `picked_by` names the size rules that choose
        it. The row of the size that Weka's filter finds also has that filter's `mdl_cuts`,
        their `mdl_cami`, and the unconstrained `optimal_cami` of that size.

    Examples
    --------
    >>> sizes = explore([[1], [2], [8], [9]], list("aabb"), weka_mdl=False)
    >>> sizes[["intervals", "cami", "cuts"]].to_numpy().tolist()
    [[1, 0.0, ()], [2, 1.0, (5.0,)]]
    """
    idle = sorted(settings.keys() & {"n_intervals", "group_labels", "missing_bin"})
    if idle:
        notify(
            f"explore shows every size of the numeric attributes, so {listing(idle)} does not apply"
        )
    data, _ = as_dataset(X, y, sample_weight, named=named_columns(settings))
    return size_table(data, Settings(**settings), weka_mdl)


def size_table(
    data: Dataset, settings: Settings, weka_mdl: bool, only: str | None = None
) -> pd.DataFrame:
    if settings.has_numeric_target:
        raise InputError("explore shows measures of classes; for a numeric target, see the bins")
    data = under_header(with_counts(data, settings), header_for(settings, data.header))
    note_nothing_to_cut(None, data.header)
    constraints = constraints_by_name(replace(settings, n_intervals="auto"), data.header)
    if only is not None:
        data = data.with_columns([only])
    numeric = {name: constraints[name] for name in data.header.numeric_names}
    optima = solve_table(data, settings, numeric).optima
    rows = [row for name, best in optima.items() for row in _rows(name, best)]
    table = pd.DataFrame(rows, columns=["attribute", "intervals", *_MEASURES, "picked_by", "cuts"])
    if may_cut_at_values(settings):
        table["cuts"] = _clear_of_spellings(table, data)
    if not weka_mdl:
        return table
    table = table.merge(_beside_mdl_filter(data), how="outer", on=["attribute", "intervals"])
    place = table["attribute"].map({name: at for at, name in enumerate(optima)})
    return table.iloc[np.lexsort([table["intervals"], place])].reset_index(drop=True)


def _clear_of_spellings(table: pd.DataFrame, data: Dataset) -> list[Cuts]:
    """Return the cuts of each row of the table, moved as a fit moves them."""
    edges: dict[Attribute, list[float]] = {}
    pairs = list(zip(table["attribute"], table["cuts"], strict=True))
    for name, cuts in pairs:
        edges.setdefault(data.header.by_name[name], []).extend(cuts)
    twins = twins_at(edges, [data])
    return [moved_clear(cuts, twins[name]) for name, cuts in pairs]


def _rows(name: str, best: Optima) -> Iterator[list[object]]:
    picks = {rule: best.size_by(rule) for rule in ("auto", "effcami")}
    for size in best.sizes:
        values = (measure(best.table(size)) for measure in _MEASURES.values())
        rules = " ".join(rule for rule, pick in picks.items() if pick == size)
        yield [name, size, *values, rules, best.cuts(size)]


def _beside_mdl_filter(data: Dataset) -> pd.DataFrame:
    greedy = mdl_cuts(data)
    sizes = {name: len(cuts) + 1 for name, cuts in greedy.items()}
    optimal = fit_rows(data, Settings("cami", sizes)).bins
    theirs = (Binning(data.header.by_name[name], cuts) for name, cuts in greedy.items())
    scored = Discretization.of(data, theirs, Settings()).bins
    rows = [
        [name, sizes[name], scored[name].score, optimal[name].score, cuts]
        for name, cuts in greedy.items()
    ]
    return pd.DataFrame(rows, columns=["attribute", "intervals", *MDL_COLUMNS])


def exploration_report(sizes: pd.DataFrame, chosen: Discretization | None, format: str) -> str:
    """Return the table of `explore` as text.

    Programs get one table. People get Weka's cuts apart, and the class counts of `chosen`.
    """
    if format in FOR_PROGRAMS:
        return format_table(sizes, format)
    tables = [sizes.drop(columns=MDL_COLUMNS, errors="ignore").dropna(subset="cami")]
    if "mdl_cami" in sizes:
        tables.append(sizes.dropna(subset="mdl_cami")[["attribute", "intervals", *MDL_COLUMNS]])
    if chosen:
        classes = chosen.header.class_attribute.labels
        explored = set(sizes["attribute"])
        tables += [
            counts_frame(
                as_given(chosen.counts(name), chosen.weight_unit), list(binning.labels), classes
            ).rename_axis(name)
            for name, binning in chosen.bins.items()
            if name in explored
        ]
    return "\n\n".join(format_table(table, format) for table in tables)


def plot_scores(sizes: pd.DataFrame, measure: str = "cami", *, ax: "Axes | None" = None) -> "Axes":
    """Draw a measure of `explore`'s table against the number of intervals. Rings mark `auto`.

    Parameters
    ----------
    sizes : DataFrame
        The result of `explore`.
    measure : str, default="cami"
        One of its columns of measures.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        Those that were drawn in.
    """
    require_choice("measure", measure, _MEASURE_NAMES)
    ax = given_or_new(ax)
    lines = []
    names = []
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


def save_scores(path: Path, sizes: pd.DataFrame, measure: str) -> None:
    with figure_in(path, (8, 4.5)) as figure:
        plot_scores(sizes, measure, ax=figure.subplots())
