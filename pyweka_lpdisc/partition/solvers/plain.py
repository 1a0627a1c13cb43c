"""The LP as a shortest path with every arc tried: quadratic, in NumPy, for any interval cost."""

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Positions
from pyweka_lpdisc.partition.solvers.paths import Paths, each_column
from pyweka_lpdisc.progress import Advance

# So many sums fit in the processor's cache.
_CELLS_AT_ONCE = 80_000


@each_column
def solve(positions: Positions, objective: Objective, sizes: range, advance: Advance) -> Paths:
    length, step = positions.last + 1, max(1, _CELLS_AT_ONCE // positions.cumulative.size)
    distances = np.full((sizes.stop, length), np.inf)
    choices = np.zeros(distances.shape, dtype=np.int64)
    distances[0, 0] = 0
    for first in range(1, length, step):
        ends = np.arange(first, min(first + step, length))
        costs = _arc_costs(positions, objective, ends)
        for layer in range(1, sizes.stop):
            through = costs + distances[layer - 1, : ends[-1]]
            distances[layer, ends] = best = through.min(axis=1)
            # The tie rule: the lowest start that is as good as the best.
            choices[layer, ends] = (through <= best[:, None] + positions.tolerances).argmax(axis=1)
        advance(len(ends) / positions.last)
    paths = {size: [positions.last] for size in sizes if distances[size, -1] < np.inf}
    for size, path in paths.items():
        for layer in range(size, 0, -1):
            path.insert(0, int(choices[layer, path[0]]))
    return paths


def _arc_costs(positions: Positions, objective: Objective, ends: Ints) -> Floats:
    """By end and start. Infinite where the constraints forbid the arc."""
    starts, stops = np.arange(ends[-1]), positions.required[0]
    lowest = stops[stops.searchsorted(ends) - 1, None]
    is_allowed = (lowest <= starts) & (starts <= positions.last_start[ends, None])
    by_term = np.ascontiguousarray(positions.cumulative[: ends[-1] + 1].T)
    sums = np.moveaxis(by_term[:, ends, None] - by_term[:, None, :-1], 0, -1)
    with np.errstate(all="ignore"):  # an arc that runs backwards has no cost
        return np.where(is_allowed, objective.cost(sums), np.inf)
