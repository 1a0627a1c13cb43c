"""The places where an interval may start or end: the nodes of the LP's network."""

from dataclasses import dataclass, replace

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats, Ints
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.counts import ValueCounts
from pyweka_lpdisc.partition.cuts import Cuts

# Two costs are tied when they differ by less than this share of the total weight. It is some
# hundred times the rounding error of a cost.
TIE_SHARE = 1e-12

Paths = dict[int, list[int]]
"""By size, the positions 0, ..., m that bound the intervals."""


@dataclass(frozen=True)
class Positions:
    """Positions 0..m, with one segment of the sorted values between each pair."""

    offsets: Ints
    """The number of distinct values below each position."""
    cumulative: Floats
    """The weight of each class below each position."""
    total: float
    whole: bool
    last_start: Ints
    """The highest position from which an interval may run to each position, or -1."""
    required: tuple[int, ...]
    """The positions that every partition has: 0, any forced cuts, and m."""

    @property
    def last(self) -> int:
        return len(self.offsets) - 1

    @property
    def tolerance(self) -> float:
        return TIE_SHARE * self.total

    def starts(self, end: int) -> range:
        """The positions from which an interval may run to `end`."""
        first = max(position for position in self.required if position < end)
        return range(first, int(self.last_start[end]) + 1)

    def only(self, kept: Ints) -> "Positions":
        """The network on some of the positions, which must include the required ones."""
        last_start = kept.searchsorted(self.last_start[kept], side="right") - 1
        required = tuple(kept.searchsorted(self.required).tolist())
        return Positions(
            self.offsets[kept], self.cumulative[kept], self.total, self.whole, last_start, required
        )


@dataclass(frozen=True)
class Stack:
    """The positions of several columns, which are the last axis. No arc ends in the padding."""

    cumulative: Floats
    """By class, position and column."""
    last_start: Ints
    last: Ints
    total: Floats
    whole: bool
    forced: tuple[int, ...] = ()
    """The positions of forced cuts."""

    @classmethod
    def of(cls, one: Positions) -> "Stack":
        cumulative, last_start = one.cumulative.T[:, :, None], one.last_start[:, None]
        last, total = np.array([one.last]), np.array([one.total])
        return cls(cumulative, last_start, last, total, one.whole, one.required[1:-1])

    @property
    def tolerance(self) -> Floats:
        return TIE_SHARE * self.total

    def only(self, columns: list[int]) -> "Stack":
        length = self.last[columns].max() + 1
        return replace(
            self,
            cumulative=np.ascontiguousarray(self.cumulative[:, :length, columns]),
            last_start=np.ascontiguousarray(self.last_start[:length, columns]),
            last=self.last[columns],
            total=self.total[columns],
        )


def find_positions(counts: ValueCounts, constraints: Constraints, merge_runs: bool) -> Positions:
    """With `merge_runs`, each run of values that are pure in one class becomes one segment."""
    weights = counts.weights
    opens_segment = np.ones(len(weights) + 1, dtype=bool)
    if merge_runs:
        opens_segment[1:-1] = ~_continues_run(weights)
    offsets, forced = _with_forced_cuts(opens_segment, counts.values, constraints.forced)
    cumulative = np.zeros((len(weights) + 1, weights.shape[1]))
    weights.cumsum(axis=0, out=cumulative[1:])
    cumulative = cumulative.take(offsets, axis=0)
    total, last = float(cumulative[-1].sum()), len(offsets) - 1
    last_start = np.arange(-1, last)
    if constraints.min_size:
        below = np.einsum("ps->p", cumulative)
        highest = below - constraints.least_weight(total) + TIE_SHARE * total
        last_start = np.minimum(last_start, np.searchsorted(below, highest, side="right") - 1)
    whole = total < 2**52 and bool((weights == np.floor(weights)).all())
    return Positions(offsets, cumulative, total, whole, last_start, (0, *forced, last))


def _continues_run(weights: Floats) -> Flags:
    """For each value but the first, whether it and the one before hold just one class."""
    present = weights > 0
    return np.asarray(np.einsum("vs->v", present[1:] | present[:-1], dtype=np.int16) == 1)


def _with_forced_cuts(opens_segment: Flags, values: Floats, cuts: Cuts) -> tuple[Ints, list[int]]:
    """The offsets of all positions, and the positions of the forced cuts.

    A forced cut takes the place of the free one in its gap. A second in the same gap, or one beyond
    the values, makes an empty segment.
    """
    if not cuts and len(values):
        return opens_segment.nonzero()[0], []
    forced = np.searchsorted(values, cuts, side="right")
    opens_segment[forced] = opens_segment[[0, -1]] = False
    free = np.flatnonzero(opens_segment)
    places = np.searchsorted(free, forced)
    offsets = np.concatenate([[0], np.insert(free, places, forced), [len(values)]])
    return offsets, (1 + places + np.arange(len(forced))).tolist()
