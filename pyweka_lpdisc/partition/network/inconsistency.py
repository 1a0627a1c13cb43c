"""Distances under the inconsistency cost, in linear time.

The fewest inconsistent rows are the most consistent ones. An interval that predicts class s gets
N_js - N_is right, a difference of cumulative sums, so a class's best start is a running maximum.
"""

from itertools import pairwise, product

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.network.compiled import kernel
from pyweka_lpdisc.partition.network.costs import Network
from pyweka_lpdisc.progress import Advance


def distances(
    net: Network, required: tuple[int, ...], n_layers: int, advance: Advance
) -> list[Floats]:
    """For k up to `n_layers`, the least cost of k intervals that end at each position."""
    consistent = np.full((n_layers + 1, len(net.cumulative)), -np.inf)
    consistent[0, 0] = 0
    by_class = np.ascontiguousarray(net.cumulative.T)
    for previous, layer in pairwise(consistent):
        for weights, (origin, last) in product(by_class, pairwise(required)):
            _predict_class(weights, net.last_start, previous, layer, origin, last)
            advance(1 / (n_layers * len(by_class) * (len(required) - 1)))
    return list(np.subtract(by_class.sum(axis=0), consistent, out=consistent))


@kernel
def _predict_class(
    weights: Floats, last_start: Ints, previous: Floats, layer: Floats, origin: int, last: int
) -> None:
    """Improve `layer` wherever a last interval that predicts this class does better."""
    start, best_opening = origin, -np.inf
    for end in range(origin + 1, last + 1):
        while start <= last_start[end]:
            opening = previous[start] - weights[start]
            best_opening = opening if opening > best_opening else best_opening
            start += 1
        reached = best_opening + weights[end]
        layer[end] = reached if reached > layer[end] else layer[end]
