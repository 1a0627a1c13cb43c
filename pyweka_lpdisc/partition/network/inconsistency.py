"""Distances under the inconsistency cost, in linear time.

The fewest inconsistent rows are the most consistent ones. An interval that predicts class s gets
N_js - N_is right, a difference of cumulative sums, so a class's best start is a running maximum.
"""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.network.compiled import kernel
from pyweka_lpdisc.partition.positions import Layer, Positions
from pyweka_lpdisc.progress import Advance


def layers(positions: Positions, n_layers: int, advance: Advance) -> Iterator[Layer]:
    """For 1 to `n_layers` intervals."""
    by_class, size = np.ascontiguousarray(positions.cumulative.T), positions.last + 1
    below, pieces = by_class.sum(axis=0), list(product(by_class, pairwise(positions.required)))
    consistent = np.where(np.arange(size) == 0, 0, -np.inf)
    for _ in range(n_layers):
        previous, consistent, choices = (
            consistent,
            np.full(size, -np.inf),
            np.full(size, -1, np.int32),
        )
        for weights, span in pieces:
            _predict_class(
                weights,
                positions.last_start,
                previous,
                consistent,
                choices,
                span,
                positions.tolerance,
            )
            advance(1 / (n_layers * len(pieces)))
        yield below - consistent, choices


@kernel
def _predict_class(
    weights: Floats,
    last_start: Ints,
    previous: Floats,
    layer: Floats,
    choices: NDArray[np.int32],
    span: tuple[int, int],
    tolerance: float,
) -> None:
    """Improve `layer` wherever a last interval that predicts this class does better."""
    start, best_opening, choice = span[0], -np.inf, -1
    for end in range(span[0] + 1, span[1] + 1):
        while start <= last_start[end]:
            opening = previous[start] - weights[start]
            choice = start if opening > best_opening + tolerance else choice
            best_opening = max(opening, best_opening)
            start += 1
        reached = best_opening + weights[end]
        # A lower start needs only to tie, and a higher one must win.
        margin = -tolerance if choice < choices[end] else tolerance
        choices[end] = choice if reached > layer[end] + margin else choices[end]
        layer[end] = max(reached, layer[end])
