"""The places where an interval may start or end: the nodes of the LP's network."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Ints
from pyweka_lpdisc.partition.compiled import kernel
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.counts import ValueCounts
from pyweka_lpdisc.partition.cuts import Cuts

# Two costs are tied when they differ by less than this share of the total weight. It is some
# hundred times the rounding error of a cost.
_TIE_SHARE = 1e-12
_MIXED = -1


@dataclass(frozen=True)
class Positions:
    """Positions 0..m, with one segment of the sorted values between each pair."""

    offsets: Ints
    """The number of distinct values below each position."""
    cumulative: Floats
    """The weight of each class below each position. Unless `whole`, scaled to a total below 1."""
    whole: bool
    last_start: Ints
    """The highest position from which an interval may run to each position, or -1."""
    required: tuple[int, ...]
    """The positions that every partition has: 0, any forced cuts, and m."""

    @property
    def last(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def total(self) -> float:
        return float(self.cumulative[-1].sum())

    @property
    def tolerance(self) -> float:
        return _TIE_SHARE * self.total

    def starts(self, end: int) -> range:
        """The positions from which an interval may run to `end`."""
        first = max(position for position in self.required if position < end)
        return range(first, int(self.last_start[end]) + 1)


def find_positions(counts: ValueCounts, constraints: Constraints) -> Positions:
    """Merge each run of values that are pure in one class: no optimum needs a cut inside it.

    Under a minimum size it may, to fill an interval, so then every value stays a segment.
    """
    opens_segment = np.ones(len(counts.values) + 1, dtype=bool)
    whole = _mark_runs(counts.weights, opens_segment)
    opens_segment |= constraints.min_size > 0
    offsets, forced = _with_forced_cuts(opens_segment, counts.values, constraints.forced)
    cumulative = np.zeros((len(offsets), counts.weights.shape[1]))
    _accumulate(counts.weights, offsets, cumulative)
    if not cumulative[-1].all():
        cumulative = np.ascontiguousarray(cumulative[:, cumulative[-1] > 0])
    total, last = float(cumulative[-1].sum()), len(offsets) - 1
    last_start = np.arange(-1, last)
    if constraints.min_size:
        below = np.einsum("ps->p", cumulative)
        highest = below - constraints.least_weight(total) + _TIE_SHARE * total
        last_start = np.minimum(last_start, np.searchsorted(below, highest, side="right") - 1)
    whole = whole and total < 2**52
    if not whole:  # a power of two changes no digit, and keeps squares from overflowing
        cumulative = np.ldexp(cumulative, -math.frexp(total)[1])
    return Positions(offsets, cumulative, whole, last_start, (0, *forced, last))


def _with_forced_cuts(opens_segment: Flags, values: Floats, cuts: Cuts) -> tuple[Ints, list[int]]:
    """The offsets of all positions, and the positions of the forced cuts.

    A forced cut takes the place of the free one in its gap. A second in the same gap, or one beyond
    the values, makes an empty segment.
    """
    forced = np.searchsorted(values, cuts, side="right")
    opens_segment[forced] = opens_segment[[0, -1]] = False
    free = np.flatnonzero(opens_segment)
    places = np.searchsorted(free, forced)
    offsets = np.concatenate([[0], np.insert(free, places, forced), [len(values)]])
    return offsets, (1 + places + np.arange(len(forced))).tolist()


@kernel
def _mark_runs(weights: Floats, opens_segment: Flags) -> bool:
    """Unmark the values that continue a pure run. Returns whether all weights are whole numbers."""
    whole, previous = True, _MIXED
    for value in range(len(weights)):
        present = pure_class = 0
        for label in range(weights.shape[1]):
            weight = weights[value, label]
            whole &= weight == np.floor(weight)
            present += weight > 0
            pure_class += label * (weight > 0)
        pure_class = pure_class if present == 1 else _MIXED
        opens_segment[value] = (pure_class == _MIXED) | (pure_class != previous)
        previous = pure_class
    return whole


@kernel
def _accumulate(weights: Floats, offsets: Ints, cumulative: Floats) -> None:
    for position in range(1, len(offsets)):
        for label in range(weights.shape[1]):
            segment = 0.0
            for value in range(offsets[position - 1], offsets[position]):
                segment += weights[value, label]
            cumulative[position, label] = cumulative[position - 1, label] + segment
