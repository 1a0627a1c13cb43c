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
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels, label_text
from pyweka_lpdisc.partition.inputs import as_numbers, as_weights, encode_classes, event_last
from pyweka_lpdisc.partition.objectives import OBJECTIVES
from pyweka_lpdisc.partition.problem import Problem, solve
from pyweka_lpdisc.partition.sizes import choose_size
from pyweka_lpdisc.partition.weights import usable_weights
from pyweka_lpdisc.progress import progress_bar


@dataclass(frozen=True)
class Partition:
    """The intervals of one attribute.

    `cuts` are ascending, and a value equal to a cut belongs to the interval below it. `score` is
    CAMI in bits or the inconsistency rate, whichever was optimised. `exact` says whether no other
    partition is better; if not, `gap` is the most by which the best score can differ.
    """

    cuts: Cuts
    score: float
    _table: Floats = field(repr=False, compare=False)
    _classes: tuple[Any, ...] = field(repr=False, compare=False)
    exact: bool = field(default=True, repr=False, compare=False)
    gap: float = field(default=0.0, repr=False, compare=False)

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
    require_choice("objective", objective, OBJECTIVES)
    require_choice("solver", solver, SOLVERS)
    largest = require_count("max_intervals", max_intervals, 1, MAX_INTERVALS)
    goal = OBJECTIVES[objective]
    constraints = Constraints.checked(min_interval_size, forced_cuts, resolution, trend)
    values = constraints.snap(as_numbers(x, "x"))
    codes, classes = encode_classes(y, len(values))
    weights = usable_weights(as_weights(sample_weight, len(values)), codes, relative_weights)
    with progress_bar("Finding cuts", 1) as advance, about("x"):
        counts = count_values(values, codes, len(classes), weights)
        if trend or pos_label is not None:
            totals = counts.weights.sum(axis=0) + counts.outside[0]
            constraints = constraints.for_classes(
                event_last([*map(label_text, classes)], totals, pos_label)
            )
        optima = solve(Problem.of(counts, goal, largest, constraints), goal, solver, advance)
    best = {}
    for most in range(optima.sizes[0], largest + 1) if trend else optima.sizes:
        size = choose_size(optima, most)
        table, gap = optima.table(size), optima.gap(most, size, goal)
        best[most] = Partition(
            optima.cuts(size), goal.score(table), table, (*classes,), gap is None, gap or 0.0
        )
    return best
