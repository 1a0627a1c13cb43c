"""The same LP solved as a shortest path, layer by layer. One pass gives every size."""

import math

import numpy as np
from numba import njit

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.partition.positions import Positions
from pyweka_lpdisc.progress import Advance, ignore_progress


def solve(
    positions: Positions, objective: str, sizes: range, advance: Advance
) -> dict[int, list[int]]:
    """The positions 0, ..., m that bound the optimal intervals, for each size."""
    distances = shortest_distances(positions, objective, max(sizes), advance)
    paths = {}
    for size in sizes:
        path = [positions.last]
        for layer in range(size - 1, -1, -1):
            costs = _costs_to(positions.cumulative, path[-1], objective == "cami")
            totals = distances[layer, : path[-1]] + costs
            path.append(int(np.argmax(totals <= totals.min() + positions.tolerance)))
        paths[size] = path[::-1]
    return paths


def shortest_distances(
    positions: Positions, objective: str, n_layers: int, advance: Advance = ignore_progress
) -> Floats:
    """`distances[k, j]`: the least cost of k intervals that end at j. This is the LP's dual."""
    distances = np.full((n_layers + 1, positions.last + 1), np.inf)
    distances[0, 0] = 0
    for end in range(1, positions.last + 1):
        costs = _costs_to(positions.cumulative, end, objective == "cami")
        distances[1:, end] = (distances[:-1, :end] + costs).min(axis=1)
        advance(1 / positions.last)
    return distances


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _costs_to(cumulative: Floats, end: int, by_entropy: bool) -> Floats:
    costs = np.empty(end)
    for start in range(end):
        total = largest = logs = 0.0
        for label in range(cumulative.shape[1]):
            weight = cumulative[end, label] - cumulative[start, label]
            total += weight
            largest = max(largest, weight)
            if weight > 0:
                logs += weight * math.log(weight)
        costs[start] = total * math.log(total) - logs if by_entropy else total - largest
    return costs
