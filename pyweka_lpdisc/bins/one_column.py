"""`optimal_partitions`: the best intervals of one column, for every number of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.bins.bin_tables import counts_frame
from pyweka_lpdisc.errors import about
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.cuts import Cuts, interval_labels
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from pyweka_lpdisc.solver.optima import find_optima
from pyweka_lpdisc.solver.sums import RowTerms, sum_values
from pyweka_lpdisc.solver.targets import Rates, Target
from pyweka_lpdisc.table.classes import encode_target
from pyweka_lpdisc.table.columns import as_numbers, as_series, as_weights, require_apart
from pyweka_lpdisc.table.labels import label_text
from pyweka_lpdisc.table.weights import usable_weights


@dataclass(frozen=True)
class Partition:
    """The intervals of one attribute.

    `cuts` are ascending, and a value equal to a cut belongs to the interval below it. `score` is
    CAMI in bits, the inconsistency rate, or the share of a number's variance or deviance that is
    explained. `exact` says whether no other partition is better;
    if not, `gap` is the most by which the best score can differ.
    """

    cuts: Cuts
    score: float
    _table: Floats = field(repr=False, compare=False)
    _classes: tuple[Any, ...] | Target = field(repr=False, compare=False)
    exact: bool = field(default=True, repr=False, compare=False)
    gap: float = field(default=0.0, repr=False, compare=False)

    def class_counts(self) -> pd.DataFrame:
        """For each interval (rows), the weight of each class or a number's count and mean."""
        if isinstance(target := self._classes, Target):
            columns = {"count": target.weight(self._table), "mean": target.means(self._table)}
            return pd.DataFrame(columns, pd.Index(interval_labels(self.cuts), name="interval"))
        return counts_frame(self._table, interval_labels(self.cuts), target)


def optimal_partitions(
    x: Any,
    y: Any,
    *,
    objective: str = "cami",
    max_intervals: int = 10,
    sample_weight: Any = None,
    solver: str = "network",
    min_interval_size: float | None = None,
    forced_cuts: Iterable[float] | None = None,
    resolution: float | None = None,
    relative_weights: bool | None = None,
    trend: str | None = None,
    pos_label: Any = None,
) -> dict[int, Partition]:
    """The best partition of the numbers `x` for the classes `y`, keyed by number of intervals.

    Rows with a missing value or class take no part. Sizes that the data cannot fill are left out.
    `min_interval_size` is a number of rows, or a fraction below 1. `forced_cuts` must be present,
    and with a `resolution` every cut is a multiple of it. `relative_weights`, `trend` and
    `pos_label` are as in `LPDiscretizer`; under a trend, a size means at most so many intervals.

    Among tied partitions, the one with the lowest last cut wins, then the lowest cut before it.

    >>> best = optimal_partitions([1, 2, 3, 7, 8, 9], list("aaabbb"))
    >>> best[2]
    Partition(cuts=(5.0,), score=1.0)
    """
    # The options are the parameters of the same names. joint is a rule that keeps every size.
    constraints = Constraints.of(locals() | {"n_intervals": "joint"})
    goal, values = OBJECTIVES[objective], as_numbers(x, "x")
    require_apart(as_series(x, "x"), values, "x")
    y, classes = encode_target(y, len(values), goal.target.is_numeric)
    target = goal.target.of([*map(label_text, classes)], y)
    weights = as_weights(sample_weight, len(values))
    if not isinstance(target, Rates) or relative_weights:
        weights = usable_weights(weights, y, target.is_known(y), relative_weights)
    rows = RowTerms.of(target, y, weights)
    with progress_bar("Finding cuts", 1) as advance, about("x"):
        if trend or pos_label is not None:
            target = target.with_totals(rows.totals, pos_label, rows.unweighted)
        sums = sum_values(values[None], rows, constraints)
        (optima,) = find_optima(sums, target, goal, constraints, solver, advance)
    best = {}
    for most in range(optima.sizes[0], constraints.largest + 1) if trend else optima.sizes:
        size = optima.size_by(most)
        table, gap = optima.table(size), optima.gap(most, size, goal)
        best[most] = Partition(
            optima.cuts(size),
            goal.score(table),
            table,
            (*classes,) or target,
            gap is None,
            gap or 0.0,
        )
    return best
