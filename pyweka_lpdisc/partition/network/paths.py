"""From the distances back to the optimal partitions, under the tie rule."""

from functools import cache

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.partition.compiled import inlined, kernel
from pyweka_lpdisc.partition.network import entropy, inconsistency
from pyweka_lpdisc.partition.network.costs import (
    Network,
    entropy_cost,
    inconsistency_cost,
    network_of,
)
from pyweka_lpdisc.partition.positions import Positions
from pyweka_lpdisc.progress import Advance

_DISTANCES = {"cami": entropy.distances, "inconsistency": inconsistency.distances}
_SHARE_OF_DISTANCES = 0.9


def solve(
    positions: Positions, objective: str, sizes: range, advance: Advance
) -> dict[int, list[int]]:
    """The positions 0, ..., m that bound the optimal intervals, for each size that is possible."""
    by_entropy = objective == "cami"
    net = network_of(positions, by_entropy)
    # The last layer is needed only at m, where the way back works it out.
    layers = _DISTANCES[objective](
        net, positions.required, sizes[-1] - 1, lambda done: advance(_SHARE_OF_DISTANCES * done)
    )

    @cache
    def lowest_best_start(size: int, end: int) -> int:
        starts = positions.starts(end)
        known = layers[size][end] if size < len(layers) else np.nan
        arcs = (net, layers[size - 1], by_entropy, starts.start, starts.stop, end)
        return _first_within(*arcs, known, positions.tolerance)

    paths = {}
    for size in sizes:
        path = [positions.last]
        while path[-1] > 0 and len(path) <= size:
            path.append(lowest_best_start(size + 1 - len(path), path[-1]))
        if path[-1] == 0:
            paths[size] = path[::-1]
        advance((1 - _SHARE_OF_DISTANCES) / len(sizes))
    return paths


@inlined
def _through(net: Network, previous: Floats, by_entropy: bool, start: int, end: int) -> float:
    cost = entropy_cost(net, start, end) if by_entropy else inconsistency_cost(net, start, end)
    return float(previous[start] + cost)


@kernel
def _first_within(
    net: Network,
    previous: Floats,
    by_entropy: bool,
    first: int,
    stop: int,
    end: int,
    distance: float,
    tolerance: float,
) -> int:
    """The lowest start that reaches `end` at its distance, which is NaN if not known; or -1."""
    if np.isnan(distance):
        distance = np.inf
        for start in range(first, stop):
            distance = min(distance, _through(net, previous, by_entropy, start, end))
    if distance < np.inf:
        for start in range(first, stop):
            if _through(net, previous, by_entropy, start, end) <= distance + tolerance:
                return start
    return -1
