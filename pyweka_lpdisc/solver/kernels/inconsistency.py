"""Distances under the inconsistency cost, in linear time.

The fewest inconsistent rows are the most consistent ones. An interval that predicts class s gets
N_js - N_is right, a difference of cumulative sums, so a class's best start is a running maximum.
"""

from collections.abc import Iterator

import numpy as np

from pyweka_lpdisc.machine import Floats1D, Ints1D, Ints2D, SmallInts1D, kernel
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver.network import Layer, Positions, empty_layer, layer_zero


def layers(positions: Positions, n_layers: int, advance: Advance) -> Iterator[Layer]:
    """Yield the layers for 1 to `n_layers` intervals."""
    by_class = np.ascontiguousarray(positions.cumulative.T)
    last_start = positions.last_start
    spans = positions.spans
    tolerances = positions.tolerances.repeat(positions.required.shape[1] - 1)
    below = by_class.sum(axis=0)
    previous = -layer_zero(positions)
    for _ in range(n_layers):
        consistent, choices = empty_layer(positions)
        consistent *= -1
        for weights in by_class:
            _predict_class(weights, last_start, spans, tolerances, previous, consistent, choices)
            advance(1 / (n_layers * len(by_class)))
        yield below - consistent, choices
        previous = consistent


@kernel()
def _predict_class(
    weights: Floats1D,
    last_start: Ints1D,
    spans: Ints2D,
    tolerances: Floats1D,
    previous: Floats1D,
    layer: Floats1D,
    choices: SmallInts1D,
) -> None:
    """Improve `layer` wherever a last interval that predicts this class does better."""
    for span, tolerance in enumerate(tolerances):
        start = lowest = spans[span, 0]
        best_opening = -np.inf
        for end in range(start + 1, spans[span, 1] + 1):
            while start <= last_start[end]:
                best_opening = max(previous[start] - weights[start], best_opening)
                start += 1
            while previous[lowest] - weights[lowest] < best_opening - tolerance:
                lowest += 1
            reached = best_opening + weights[end]
            # A lower start needs only to tie, and a higher one must win.
            margin = -tolerance if lowest < choices[end] else tolerance
            choices[end] = lowest if reached > layer[end] + margin else choices[end]
            layer[end] = max(reached, layer[end])
