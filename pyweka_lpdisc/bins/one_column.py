"""`optimal_partitions`: the best intervals of one column, for every number of them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import pandas as pd
from numpy.typing import ArrayLike

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.bin_tables import counts_frame
from pyweka_lpdisc.bins.chunks import are_relative, with_counts
from pyweka_lpdisc.bins.spellings import twins_at
from pyweka_lpdisc.bins.table_optima import solve_table
from pyweka_lpdisc.checks import ascending_numbers
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.cuts import Cuts, interval_labels
from pyweka_lpdisc.solver.objectives import objective_of
from pyweka_lpdisc.solver.targets import Rates, Target
from pyweka_lpdisc.table.classes import encode_target
from pyweka_lpdisc.table.columns import as_numbers, as_series, as_weights, require_apart
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.table.header import Attribute, Header
from pyweka_lpdisc.table.labels import label_text
from pyweka_lpdisc.table.short_floats import float_size, moved_clear
from pyweka_lpdisc.table.weights import as_given
from pyweka_lpdisc.user_functions import CountsFunction


@dataclass(frozen=True)
class Partition:
    """The intervals of one attribute.

    Attributes
    ----------
    cuts : tuple of float
        They ascend. A value equal to a cut belongs to the interval below it.
    score : float
        CAMI in bits, the inconsistency rate, the total cost under your own objective, or the
        share of a numeric target's variance or deviance that is explained.
    exact : bool
        Whether it is proven that no other partition is better.
    gap : float
        If not, the most by which the best score can differ.
    """

    cuts: Cuts
    score: float
    _table: Floats = field(repr=False, compare=False)
    _classes: tuple[Hashable, ...] | Target = field(repr=False, compare=False)
    exact: bool = field(default=True, repr=False, compare=False)
    gap: float = field(default=0.0, repr=False, compare=False)
    _weight_unit: float | None = field(default=None, repr=False, compare=False)

    def class_counts(self) -> pd.DataFrame:
        """Return each interval's weight by class, or the count and mean of a numeric target."""
        target = self._classes
        if isinstance(target, Target):
            unit = None if isinstance(target, Rates) else self._weight_unit
            columns = {
                "count": as_given(target.weight(self._table), unit),
                "mean": target.means(self._table),
            }
            return pd.DataFrame(columns, pd.Index(interval_labels(self.cuts), name="interval"))
        return counts_frame(
            as_given(self._table, self._weight_unit), interval_labels(self.cuts), target
        )


def optimal_partitions(
    x: ArrayLike,
    y: ArrayLike,
    *,
    objective: str | CountsFunction = "cami",
    max_intervals: int = 10,
    sample_weight: ArrayLike | None = None,
    solver: str = "network",
    min_interval_size: float | None = None,
    forced_cuts: Iterable[float] | None = None,
    resolution: float | None = None,
    relative_weights: bool | None = None,
    trend: str | None = None,
    pos_label: Hashable = None,
) -> dict[int, Partition]:
    """Return the best partition of one column, for every number of intervals.

    Rows with a missing value or class take no part. Among tied partitions, the one with the lowest
    last cut wins, then the lowest cut before it.

    Parameters
    ----------
    x : array-like of shape (n_rows,)
        The numbers to cut.
    y : array-like of shape (n_rows,)
        The classes, or a numeric target.
    objective, solver, relative_weights, trend, pos_label
        As in `LPDiscretizer`. Under a trend, a size means at most so many intervals.
    max_intervals : int, default=10
        The largest size.
    sample_weight : array-like of shape (n_rows,), optional
        The weight of each row.
    min_interval_size : float, optional
        A number of rows, or a fraction below 1.
    forced_cuts : list of float, optional
        Cuts that must be present.
    resolution : float, optional
        Every cut is a multiple of this.

    Returns
    -------
    dict from int to Partition
        By number of intervals. Sizes that the data cannot fill are left out.

    Examples
    --------
    >>> best = optimal_partitions([1, 2, 3, 7, 8, 9], list("aaabbb"))
    >>> best[2]
    Partition(cuts=(5.0,), score=1.0)
    """
    settings = Settings(
        objective=objective,
        n_intervals="joint",  # This rule keeps every size.
        max_intervals=max_intervals,
        solver=solver,
        min_interval_size=min_interval_size,
        forced_cuts=None if forced_cuts is None else ascending_numbers("a forced cut", forced_cuts),
        resolution=resolution,
        relative_weights=relative_weights,
        trend=trend,
        pos_label=pos_label,
    )
    constraints = Constraints.of(vars(settings))
    data, classes = as_table(x, y, sample_weight, settings.has_numeric_target)
    solved = solve_table(with_counts(data, settings), settings, {"x": constraints})
    optima = solved.optima["x"]
    unit = data.weight_unit(are_relative(settings))

    sizes: Iterable[int] = optima.sizes
    if trend:  # A size then means at most so many intervals.
        sizes = range(optima.sizes[0], constraints.largest + 1)
    all_cuts = {cut for size in optima.sizes for cut in optima.cuts(size)}
    twins = twins_at({data.header.by_name["x"]: all_cuts}, [data])["x"]
    measure = objective_of(objective, solved.target)
    partitions = {}
    for most in sizes:
        size = optima.size_by(most)
        table = optima.table(size)
        gap = optima.gap(most, size, measure)
        partitions[most] = Partition(
            moved_clear(optima.cuts(size), twins),
            measure.score(table),
            table,
            classes or solved.target,
            exact=gap is None,
            gap=gap or 0.0,
            _weight_unit=unit,
        )
    return partitions


def as_table(
    x: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, is_numeric: bool
) -> tuple[Dataset, tuple[Hashable, ...]]:
    """Return the column as a table of one attribute, and the classes in the user's own type."""
    column = as_series(x, "x")
    values = as_numbers(column, "x")
    require_apart(column, values, "x")
    targets, classes = encode_target(y, len(values), is_numeric)
    labels = tuple(map(label_text, classes))
    target = Attribute("y", "numeric" if is_numeric else "nominal", labels)
    header = Header("column", (Attribute("x", float_size=float_size(column.dtype)), target), "y")
    weights = as_weights(sample_weight, len(values))
    return Dataset(header, {"x": values, "y": targets}, weights), tuple(classes)
