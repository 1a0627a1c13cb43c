"""The optimal partition of one column, for every size."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import require_choice, require_count
from pyweka_lpdisc.limits import MAX_INTERVALS
from pyweka_lpdisc.partition import measures
from pyweka_lpdisc.partition.counts import ValueCounts, count_values, require_room
from pyweka_lpdisc.partition.cuts import Cuts, cut_between, interval_labels
from pyweka_lpdisc.partition.inputs import as_numbers, as_weights, encode_classes
from pyweka_lpdisc.progress import Advance, progress_bar

OBJECTIVES = {"cami": measures.cami, "inconsistency": measures.inconsistency_rate}
SOLVERS = ("network", "highs")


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
        whole = (self._table == np.floor(self._table)).all() and self._table.sum() < 2**53
        return pd.DataFrame(
            self._table.astype(np.int64 if whole else np.float64),
            index=pd.Index(interval_labels(self.cuts), name="interval"),
            columns=list(self._classes),
        )


def optimal_partitions(
    x: Any,
    y: Any,
    *,
    objective: str = "cami",
    max_intervals: int = 10,
    sample_weight: Any = None,
    solver: str = "network",
) -> dict[int, Partition]:
    """The best partition of the numbers `x` for the classes `y`, keyed by number of intervals.

    Rows with a missing value or class take no part. Sizes that the data cannot fill are left out.
    Among tied partitions, the one with the lowest last cut wins, then the lowest cut before it.

    >>> best = optimal_partitions([1, 2, 3, 7, 8, 9], list("aaabbb"))
    >>> best[2]
    Partition(cuts=(5.0,), score=1.0)
    """
    require_choice("objective", objective, OBJECTIVES)
    require_choice("solver", solver, SOLVERS)
    largest = require_count("max_intervals", max_intervals, 1, MAX_INTERVALS)
    values = as_numbers(x, "x")
    codes, classes = encode_classes(y, len(values))
    counts = count_values(values, codes, len(classes), as_weights(sample_weight, len(values)))
    with progress_bar("Finding cuts", 1) as advance:
        return solve_counts(counts, tuple(classes), objective, solver, largest, advance)


def solve_counts(
    counts: ValueCounts,
    classes: tuple[Any, ...],
    objective: str,
    solver: str,
    largest: int,
    advance: Advance,
) -> dict[int, Partition]:
    """Solve for sizes up to `largest`, reporting a total progress of 1."""
    if not len(counts.values):
        return {1: Partition((), 0.0, np.zeros((1, len(classes))), classes)}
    # Numba and SciPy are slow to import, and applying saved cuts needs neither.
    from pyweka_lpdisc.partition.positions import find_positions

    positions = find_positions(counts)
    sizes = range(1, min(largest, positions.last) + 1)
    require_room(positions.last, len(sizes), "intervals")
    solve = import_module(f"{__package__}.{solver}").solve
    partitions = {}
    paths = solve(positions, objective, sizes, advance)
    # Summing once between all the cuts of all sizes spares a pass over the values for each size.
    ends = np.unique(np.concatenate([positions.offsets[path[:-1]] for path in paths.values()]))
    pieces = np.add.reduceat(counts.weights, ends)
    for size, path in paths.items():
        offsets = positions.offsets[path]
        cuts = tuple(cut_between(*counts.values[at - 1 : at + 1].tolist()) for at in offsets[1:-1])
        table = np.add.reduceat(pieces, np.searchsorted(ends, offsets[:-1]))
        partitions[size] = Partition(cuts, OBJECTIVES[objective](table), table, classes)
    return partitions
