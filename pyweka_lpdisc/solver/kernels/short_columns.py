"""Distances under the entropy cost by trying every arc, which is quickest for short columns.

Each segment keeps what it adds to the `class_terms` of an interval that ends at the current end.
Those add up to any interval's terms. When the end moves on, only the segments that share a class
with the new one change, so an arc takes about the same time however many classes there are.
"""

from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.machine import Floats1D, Floats2D, Ints1D, Ints2D, SmallInts2D, inlined, kernel
from pyweka_lpdisc.solver.kernels import lanes
from pyweka_lpdisc.solver.kernels.costs import (
    NETWORK_VARIANTS,
    Network,
    changes,
    total_weight,
    x_ln_x,
)
from pyweka_lpdisc.solver.network import Choices

# Pruning pays beyond so many segments for each class, and always beyond the second number.
_SEGMENTS_PER_CLASS = 100
_MOST_SEGMENTS = 2_000


class Segments(NamedTuple):
    """The segments below the current end. A position stands for the segment that starts there."""

    terms: Floats1D
    """By position, what its segment adds to `class_terms`."""
    n_holders: Ints1D
    holders: Ints2D
    """By class, the positions whose segments hold it."""
    parts: Floats2D
    """Beside `holders`, the part of each one's term that is due to that class."""


def is_short(net: Network) -> bool:
    """Return whether trying every arc is quicker than pruning."""
    longest = np.diff(net.spans).max()
    return bool(longest <= min(_SEGMENTS_PER_CLASS * net.cumulative.shape[1], _MOST_SEGMENTS))


def try_every_arc(net: Network, distances: Floats, choices: Choices) -> None:
    """Fill in all ends. Lane k reads column k of `distances`, and writes column k + 1."""
    shape = net.cumulative.shape[1], int(np.diff(net.spans).max())
    segments = Segments(
        terms=np.zeros(len(distances)),
        n_holders=np.zeros(shape[0], dtype=np.int64),
        holders=np.zeros(shape, dtype=np.int64),
        parts=np.zeros(shape),
    )
    _try_every_arc(net, segments, distances, choices)


@inlined
def _add_segment(net: Network, segments: Segments, end: int) -> None:
    """Take in the segment before `end`, and bring the terms of the earlier ones up to date."""
    for change in changes(net, end):
        label = np.uint64(net.changing[change])
        weights = net.cumulative[:, label]
        holders = segments.holders[label]
        parts = segments.parts[label]
        count = segments.n_holders[label]
        holders[count] = end - 1
        parts[count] = 0.0
        segments.n_holders[label] = count + 1
        weight = weights[np.uint64(end)]
        without_it = 0.0
        for at in range(count, -1, -1):
            holder = np.uint64(holders[np.uint64(at)])
            with_it = x_ln_x(net, weight - weights[holder])
            segments.terms[holder] += with_it - without_it - parts[np.uint64(at)]
            parts[np.uint64(at)] = with_it - without_it
            without_it = with_it


@kernel(NETWORK_VARIANTS)
def _try_every_arc(
    net: Network, segments: Segments, distances: Floats2D, choices: SmallInts2D
) -> None:
    for span, (origin, last) in enumerate(net.spans):
        tolerance = net.tolerances[span]
        for label in range(len(segments.n_holders)):
            segments.n_holders[label] = 0
        for end in range(origin + 1, last + 1):
            _add_segment(net, segments, end)
            newest = max(net.last_start[end], origin - 1)
            terms = 0.0
            for start in range(end - 1, newest, -1):
                terms += segments.terms[np.uint64(start)]
            best = lanes.spread(np.inf)
            choice = lanes.spread(-1)
            starts = lanes.spread(newest)
            for start in range(newest, origin - 1, -1):
                terms += segments.terms[np.uint64(start)]
                cost = x_ln_x(net, total_weight(net, start, end)) - terms
                through = lanes.load(distances, start, 0) + cost
                ties = lanes.below(through - tolerance, best)
                choice = lanes.where(ties, starts, choice)
                starts = starts - 1
                best = lanes.minimum(through, best)
            lanes.store(distances, end, 1, best)
            lanes.store(choices, end, 0, choice)
