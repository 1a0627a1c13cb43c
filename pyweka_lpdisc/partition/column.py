"""`optimal_partitions`: the public face of this layer, for one column of a user's data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.choices import SOLVERS
from pyweka_lpdisc.errors import about, require_choice, require_count
from pyweka_lpdisc.limits import MAX_INTERVALS
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.counts import count_values
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels
from pyweka_lpdisc.partition.inputs import as_numbers, as_weights, encode_classes
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.optima import find_optima
from pyweka_lpdisc.partition.weights import usable_weights
from pyweka_lpdisc.progress import progress_bar


@dataclass(frozen=True)
class Partition:
    """The intervals of one attribute.

    `cuts` are ascending, and a value equal to a cut belongs to the interval below it. `score` is
    CAMI in bits or the inconsistency rate, whichever was optimised.
    """

    cuts: Cuts
    score: float
    _table: Floats = field(repr=False, compare=False)
    _classes: tuple[Any, ...] = field(repr=False, compare=False)

    def class_counts(self) -> pd.DataFrame:
        """The weight of each class (columns) in each interval (rows)."""
        return counts_frame(self._table, interval_labels(self.cuts), self._classes)


def counts_frame(table: Floats, labels: list[str], classes: Sequence[Any]) -> pd.DataFrame:
    whole = (table == np.floor(table)).all() and table.sum() < 2**53
    counts = table.astype(np.int64 if whole else np.float64)
    return pd.DataFrame(counts, pd.Index(labels, name="interval"), list(classes))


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
    relative_weights: bool = False,
) -> dict[int, Partition]:
    """The best partition of the numbers `x` for the classes `y`, keyed by number of intervals.

    Rows with a missing value or class take no part. Sizes that the data cannot fill are left out.
    `min_interval_size` is a number of rows, or a fraction below 1. `forced_cuts` must be present,
    and with a `resolution` every cut is a multiple of it. `relative_weights` is as in
    `LPDiscretizer`.

    Among tied partitions, the one with the lowest last cut wins, then the lowest cut before it.

    >>> best = optimal_partitions([1, 2, 3, 7, 8, 9], list("aaabbb"))
    >>> best[2]
    Partition(cuts=(5.0,), score=1.0)
    """
    require_choice("objective", objective, OBJECTIVES)
    require_choice("solver", solver, SOLVERS)
    largest = require_count("max_intervals", max_intervals, 1, MAX_INTERVALS)
    goal = OBJECTIVES[objective]
    constraints = Constraints.checked(min_interval_size, forced_cuts, resolution)
    values = constraints.snap(as_numbers(x, "x"))
    codes, classes = encode_classes(y, len(values))
    weights = usable_weights(as_weights(sample_weight, len(values)), codes, relative_weights)
    with progress_bar("Finding cuts", 1) as advance, about("x"):
        counts = count_values(values, codes, len(classes), weights)
        optima = find_optima(counts, goal, solver, largest, constraints, advance)
    tables = {size: optima.table(size) for size in optima.sizes}
    return {
        size: Partition(optima.cuts(size), goal.score(table), table, tuple(classes))
        for size, table in tables.items()
    }
