"""The optimal partition of one column, for every size."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError, require_choice, require_count
from pyweka_lpdisc.limits import MAX_INTERVALS
from pyweka_lpdisc.partition import measures
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.counts import ValueCounts, count_values, require_room
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels
from pyweka_lpdisc.partition.inputs import as_numbers, as_weights, encode_classes
from pyweka_lpdisc.progress import Advance, progress_bar

if TYPE_CHECKING:
    from pyweka_lpdisc.partition.positions import Positions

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
    min_interval_size: float | None = None,
    forced_cuts: Iterable[float] | None = None,
    resolution: float | None = None,
) -> dict[int, Partition]:
    """The best partition of the numbers `x` for the classes `y`, keyed by number of intervals.

    Rows with a missing value or class take no part. Sizes that the data cannot fill are left out.
    `min_interval_size` is a number of rows, or a fraction below 1. `forced_cuts` must be present,
    and with a `resolution` every cut is a multiple of it.

    Among tied partitions, the one with the lowest last cut wins, then the lowest cut before it.

    >>> best = optimal_partitions([1, 2, 3, 7, 8, 9], list("aaabbb"))
    >>> best[2]
    Partition(cuts=(5.0,), score=1.0)
    """
    require_choice("objective", objective, OBJECTIVES)
    require_choice("solver", solver, SOLVERS)
    largest = require_count("max_intervals", max_intervals, 1, MAX_INTERVALS)
    constraints = Constraints.checked(min_interval_size, forced_cuts, resolution)
    values = constraints.snap(as_numbers(x, "x"))
    codes, classes = encode_classes(y, len(values))
    counts = count_values(values, codes, len(classes), as_weights(sample_weight, len(values)))
    with progress_bar("Finding cuts", 1) as advance:
        return solve_counts(
            counts, tuple(classes), objective, solver, largest, constraints, advance
        )


def solve_counts(
    counts: ValueCounts,
    classes: tuple[Any, ...],
    objective: str,
    solver: str,
    largest: int,
    constraints: Constraints,
    advance: Advance,
) -> dict[int, Partition]:
    """Solve for sizes up to `largest`, reporting a total progress of 1.

    The counted values must have been snapped by the constraints.
    """
    smallest = len(constraints.forced) + 1
    if smallest > largest:
        raise InputError(
            f"the forced cuts make {smallest} intervals, but at most {largest} are allowed; "
            "raise the number of intervals"
        )
    if not len(counts.values):
        empty = np.zeros((smallest, len(classes)))
        return {smallest: Partition(constraints.forced, 0.0, empty, classes)}
    # Numba and SciPy are slow to import, and applying saved cuts needs neither.
    from pyweka_lpdisc.partition.positions import find_positions

    positions = find_positions(counts, constraints)
    _require_filled(positions, counts, constraints)
    sizes = range(smallest, min(largest, positions.last) + 1)
    require_room(positions.last, sizes[-1], "intervals")
    paths = import_module(f"{__package__}.{solver}").solve(positions, objective, sizes, advance)

    # Summing once between all the cuts of all sizes spares a pass over the values for each size.
    used = sorted({position for path in paths.values() for position in path})
    pieces = _class_table(counts, positions.offsets[used])
    cut_at = dict(zip(positions.required[1:-1], constraints.forced, strict=True))
    for position in set(used).difference(positions.required):
        above = positions.offsets[position]
        cut_at[position] = constraints.cut_between(*counts.values[above - 1 : above + 1].tolist())
    partitions = {}
    for size, path in paths.items():
        table = np.add.reduceat(pieces, np.searchsorted(used, path[:-1]))
        cuts = tuple(cut_at[position] for position in path[1:-1])
        partitions[size] = Partition(cuts, OBJECTIVES[objective](table), table, classes)
    return partitions


def _class_table(counts: ValueCounts, offsets: Ints) -> Floats:
    return np.array([np.einsum("vs->s", counts.weights[a:b]) for a, b in pairwise(offsets)])


def _require_filled(positions: "Positions", counts: ValueCounts, constraints: Constraints) -> None:
    """If the forced cuts alone leave an interval too small, so does every partition."""
    labels = interval_labels(constraints.forced)
    for label, (start, end) in zip(labels, pairwise(positions.required), strict=True):
        if start not in positions.starts(end):
            held = _class_table(counts, positions.offsets[[start, end]]).sum()
            where = f"the forced interval {label}" if constraints.forced else "the whole column"
            raise InputError(
                f"min_interval_size asks for {constraints.least_weight(counts.weights.sum()):g} "
                f"rows in each interval, but {where} has {held:g}"
            )
