"""The LP as a shortest path through its network, which gives every size in one pass."""

from collections.abc import Callable

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver.network import Positions
from pyweka_lpdisc.solver.objectives import Objective

Solver = Callable[[Positions, Objective, int, Advance], Ints]
"""Takes the largest size, and reports a progress of 1 for each column.

It gives, by column and size, the positions that bound the best intervals, padded with the last.
Those of an impossible size start with -1.
"""
Paths = dict[int, list[int]]
"""The same for one column, by possible size and without padding."""

# So many sums fit in the processor's cache.
_CELLS_AT_ONCE = 80_000


def solve_shortest_path(
    positions: Positions, objective: Objective, largest: int, advance: Advance
) -> Ints:
    """Solve by the objective's kernel, which is far quicker than the plain way.

    The distances that a kernel finds are the LP's dual solution.
    """
    if objective.kernel is None:
        return solve_plain(positions, objective, largest, advance)
    lasts = positions.required[:, -1]
    layers = objective.kernel(positions, largest, lambda share: advance(share * len(lasts)))
    choices = [chosen for _, chosen in layers]

    # All columns and sizes walk back from their last position together.
    paths = np.empty((largest + 1, largest, len(lasts)), dtype=np.int64)
    paths[:] = lasts
    for layer in range(largest, 0, -1):
        ends = paths[layer, layer - 1 :]
        paths[layer - 1, layer - 1 :] = np.where(ends < 0, -1, choices[layer - 1][ends])
    return paths.T


def each_column(solve_one: Callable[[Positions, Objective, range, Advance], Paths]) -> Solver:
    """Return a solver, made from a function of one column and the sizes that it may have."""

    def solve(positions: Positions, objective: Objective, largest: int, advance: Advance) -> Ints:
        paths = np.full((len(positions.required), largest, largest + 1), -1)
        for at, first in enumerate(positions.required[:, 0]):
            one = positions.column(at)
            sizes = range(len(one.stops) - 1, min(largest, one.last) + 1)
            is_empty = not one.offsets[-1]
            if is_empty:
                by_size = {sizes[0]: one.stops}
            else:
                by_size = solve_one(one, objective, sizes, advance)
            for size, path in by_size.items():
                paths[at, size - 1] = np.add(path + path[-1:] * (largest - size), first)
        return paths

    return solve


def as_paths(padded: Ints) -> Paths:
    """Return one column's paths by size, from a solver's result."""
    return {g: path[: g + 1] for g, path in enumerate(padded[0].tolist(), start=1) if path[0] == 0}


@each_column
def solve_plain(
    positions: Positions, objective: Objective, sizes: range, advance: Advance
) -> Paths:
    """Try every arc. That is quadratic, but it serves any interval cost."""
    length = positions.last + 1
    step = max(1, _CELLS_AT_ONCE // positions.cumulative.size)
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
    """Return the costs by end and start, infinite where the constraints forbid the arc."""
    starts = np.arange(ends[-1])
    stops = positions.required[0]
    lowest = stops[stops.searchsorted(ends) - 1, None]
    is_allowed = (lowest <= starts) & (starts <= positions.last_start[ends, None])
    by_term = np.ascontiguousarray(positions.cumulative[: ends[-1] + 1].T)
    sums = np.moveaxis(by_term[:, ends, None] - by_term[:, None, :-1], 0, -1)
    sums[~is_allowed] = 0  # A user's function is not asked about an empty interval.
    return np.where(is_allowed, objective.cost(sums), np.inf)
