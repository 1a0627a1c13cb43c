"""The LP as a shortest path with every arc tried: quadratic, in NumPy, for any interval cost."""

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Paths, Positions
from pyweka_lpdisc.progress import Advance

_CELLS_AT_ONCE = 100_000


def solve(positions: Positions, objective: Objective, sizes: range, advance: Advance) -> Paths:
    """The positions 0, ..., m that bound the optimal intervals, for each size that is possible."""
    distances = np.full((sizes[-1], positions.last + 1), np.inf)
    distances[0, 0] = 0
    step = max(1, _CELLS_AT_ONCE // positions.cumulative.size)
    for first in range(1, positions.last + 1, step):
        ends = np.arange(first, min(first + step, positions.last + 1))
        costs = arc_costs(positions, objective, ends)
        for layer in range(1, len(distances)):
            distances[layer, ends] = (distances[layer - 1, : ends[-1]] + costs).min(axis=1)
        advance(len(ends) / positions.last)

    def lowest_best_start(size: int, end: int) -> int:
        through = distances[size - 1, :end] + arc_costs(positions, objective, np.array([end]))[0]
        best = through.min()
        return int(np.argmax(through <= best + positions.tolerance)) if best < np.inf else -1

    return positions.walk_back(sizes, lowest_best_start, lambda done: None)


def arc_costs(positions: Positions, objective: Objective, ends: Ints) -> Floats:
    """By end and start, the cost of the interval, or infinity where the constraints forbid it."""
    starts, required = np.arange(ends[-1]), np.array(positions.required)
    first = required[np.searchsorted(required, ends) - 1]
    allowed = (first[:, None] <= starts) & (starts <= positions.last_start[ends, None])
    weights = positions.cumulative[ends, None] - positions.cumulative[starts]
    return np.where(allowed, objective.cost(np.maximum(weights, 0)), np.inf)
