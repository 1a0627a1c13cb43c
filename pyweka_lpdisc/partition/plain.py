"""The LP as a shortest path with every arc tried: quadratic, in NumPy, for any interval cost."""

from collections.abc import Iterator

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Stack
from pyweka_lpdisc.progress import Advance

# So many class weights fit in the processor's cache.
_CELLS_AT_ONCE = 80_000
# NumPy is slow on a last axis that is shorter than this, and longer than one.
_FEWEST_TOGETHER = 4


def solve(stack: Stack, objective: Objective, largest: int, advance: Advance) -> Ints:
    """By column and size, the path, padded with m. That of an impossible size starts at -1."""
    paths = np.empty((len(stack.last), largest, largest + 1), dtype=np.int64)
    paths[:] = stack.last[:, None, None]
    paths[:, :, 0] = -1
    for columns in _of_like_length(stack.last.tolist()):
        paths[columns] = _solve_together(stack.only(columns), objective, largest, advance)
    return paths


def _of_like_length(lengths: list[int]) -> Iterator[list[int]]:
    """Padding a short column to the length of a long one would waste work."""
    waiting = sorted((at for at, length in enumerate(lengths) if length), key=lengths.__getitem__)
    while waiting:
        longest = lengths[waiting[-1]]
        alike = [at for at in waiting[-256:] if lengths[at] >= min(0.7 * longest, longest - 40)]
        alike = alike if len(alike) >= _FEWEST_TOGETHER or longest < 60 else alike[-1:]
        yield alike
        del waiting[-len(alike) :]


def _solve_together(stack: Stack, objective: Objective, largest: int, advance: Advance) -> Ints:
    distances = _find_distances(stack, objective, largest, advance)
    paths = np.empty((largest + 1, largest, len(stack.last)), dtype=np.int64)
    paths[:] = stack.last
    for layer in range(largest, 0, -1):  # all sizes walk back together, under the tie rule
        ends = np.maximum(paths[layer, layer - 1 :], 0)
        stop = max(1, ends.max()) if layer > 1 else 1
        through = _arc_costs(stack, objective, ends, stop)
        through += distances[layer - 1, :stop, None]
        best = through.min(axis=0)
        lowest = (through <= best + stack.tolerance).argmax(axis=0)
        paths[layer - 1, layer - 1 :] = np.where(best < np.inf, lowest, -1)
    return paths.T


def _find_distances(stack: Stack, objective: Objective, n_layers: int, advance: Advance) -> Floats:
    """By layer, position and column, the least cost of 0 to `n_layers` - 1 intervals."""
    length, n_columns = stack.last_start.shape
    distances = np.full((n_layers, length, n_columns), np.inf)
    distances[0, 0] = 0
    step = max(1, min(8 + length // 4, _CELLS_AT_ONCE // stack.cumulative.size))
    step = max(step, 16 // n_columns)
    for first in range(1, length if n_layers > 1 else 1, step):
        ends = slice(first, stop := min(first + step, length))
        costs = _arc_costs(stack, objective, ends, stop - 1)
        distances[1, ends], through = costs[0], np.empty_like(costs)
        for layer in range(2, n_layers):
            np.add(costs, distances[layer - 1, : stop - 1, None], out=through)
            np.minimum.reduce(through, out=distances[layer, ends])
        advance(n_columns * (stop - first) / (length - 1))
    return distances


def _arc_costs(stack: Stack, objective: Objective, ends: Ints | slice, stop: int) -> Floats:
    """By start below `stop`, end and column. Infinite where the constraints forbid the arc."""
    at = (ends,) if isinstance(ends, slice) else (ends, np.arange(len(stack.last)))
    at_ends = np.ascontiguousarray(stack.cumulative[:, *at])
    weights = at_ends[:, None] - stack.cumulative[:, :stop, None]
    costs = np.asarray(objective.cost(np.abs(weights, out=weights).transpose(1, 2, 3, 0)), float)
    starts = np.arange(stop)[:, None, None]
    forbidden = starts > stack.last_start[at]
    for cut in stack.forced:
        forbidden |= (starts < cut) & (cut < np.arange(len(stack.last_start))[:, None][at])
    np.putmask(costs, forbidden, np.inf)
    return costs
