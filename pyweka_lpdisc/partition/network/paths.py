"""From the distances back to the optimal partitions, under the tie rule."""

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.partition.network import entropy, inconsistency
from pyweka_lpdisc.partition.network.compiled import inlined, kernel
from pyweka_lpdisc.partition.network.costs import (
    Network,
    entropy_cost,
    inconsistency_cost,
    network_of,
)
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Paths, Positions
from pyweka_lpdisc.progress import Advance

_DISTANCES = {"entropy": entropy.distances, "inconsistency": inconsistency.distances}


def solve(positions: Positions, objective: Objective, sizes: range, advance: Advance) -> Paths:
    """The positions 0, ..., m that bound the optimal intervals, for each size that is possible."""
    by_entropy = objective.kernel == "entropy"
    net = network_of(positions, by_entropy)
    # The last layer is needed only at m, where the way back works it out.
    layers = _DISTANCES[str(objective.kernel)](
        net, positions.required, sizes[-1] - 1, lambda done: advance(0.9 * done)
    )

    def lowest_best_start(size: int, end: int) -> int:
        starts = positions.starts(end)
        known = layers[size][end] if size < len(layers) else np.nan
        return _first_within(
            net, layers[size - 1], by_entropy, starts.start, starts.stop, end, known
        )

    return positions.walk_back(sizes, lowest_best_start, lambda done: advance(done / 10))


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
) -> int:
    """The lowest start that reaches `end` at its distance, which is NaN if not known; or -1."""
    if np.isnan(distance):
        distance = np.inf
        for start in range(first, stop):
            distance = min(distance, _through(net, previous, by_entropy, start, end))
    if distance < np.inf:
        for start in range(first, stop):
            if _through(net, previous, by_entropy, start, end) <= distance + net.tolerance:
                return start
    return -1
