"""The places where an interval may start or end: the nodes and arcs of the LP's network."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Flags, Floats, Ints
from pyweka_lpdisc.solver.constraints import TIE_SHARE, Constraints
from pyweka_lpdisc.solver.cuts import Cuts
from pyweka_lpdisc.solver.kernels.columns import add_up
from pyweka_lpdisc.solver.sums import ValueSums
from pyweka_lpdisc.solver.targets import Target

Choices = NDArray[np.int32]
"""By position, where the last interval starts, or -1 if none can end there."""
Layer = tuple[Floats, Choices]
"""By position, the least cost of so many intervals, and the choices that attain it."""


@dataclass(frozen=True)
class Positions:
    """Positions 0..m of one or more columns, laid end to end. A segment lies between each pair."""

    offsets: Ints
    """The number of the column's distinct values below each position."""
    cumulative: Floats
    """The sums below each position. They start from zero again in each column."""
    last_start: Ints
    """The highest position from which an interval may run to each position."""
    required: Ints
    """By column, the positions that every partition has: 0, any forced cuts, and m."""
    target: Target
    constraints: Constraints
    own_cost: Callable[[Floats], Floats] | None = None
    """A user's cost of intervals, whose unit may be far smaller than a row."""

    @cached_property
    def tolerances(self) -> Floats:
        """By column, how close two costs must be to count as tied."""
        totals = self.cumulative[self.required[:, -1]]
        scales = self.target.cost_scale(totals)
        if self.own_cost:
            scales = np.minimum(scales, np.abs(self.own_cost(totals)))
        return TIE_SHARE * scales

    @property
    def spans(self) -> Ints:
        """The pairs of neighbouring required positions. No arc leaves its span."""
        return np.stack([self.required[:, :-1].ravel(), self.required[:, 1:].ravel()], axis=1)

    def column(self, at: int) -> Self:
        """Return one column alone. The members below are for that case."""
        first = self.required[at, 0]
        span = slice(self.required[at, 0], self.required[at, -1] + 1)
        return replace(
            self,
            offsets=self.offsets[span],
            cumulative=self.cumulative[span],
            last_start=self.last_start[span] - first,
            required=self.required[at : at + 1] - first,
        )

    @property
    def last(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def stops(self) -> list[int]:
        return list(self.required[0].tolist())

    def starts(self, end: int) -> range:
        """Return the positions from which an interval may run to `end`."""
        return range(max(stop for stop in self.stops if stop < end), int(self.last_start[end]) + 1)

    def only(self, kept: Ints) -> Self:
        """Return the network on some of the positions, which must include the required ones."""
        return replace(
            self,
            offsets=self.offsets[kept],
            cumulative=self.cumulative[kept],
            last_start=kept.searchsorted(self.last_start[kept], side="right") - 1,
            required=kept.searchsorted(self.required),
        )


def find_positions(
    sums: ValueSums, target: Target, constraints: Constraints, merge_runs: bool
) -> Positions:
    """Return the network of one or more columns.

    With `merge_runs`, each run of values that are alike becomes one segment.
    """
    _, room, width = sums.sums.shape
    is_position = np.arange(room) < sums.lengths[:, None]
    if merge_runs:
        is_position[:, 1:] &= ~target.are_alike(sums.sums[:, :-1], sums.sums[:, 1:])

    if constraints.forced:
        offsets, required = _with_forced_cuts(is_position[0], sums.first[0], constraints.forced)
        columns = np.zeros_like(offsets)
    else:
        columns, offsets, required = _end_to_end(is_position, sums.lengths)
    cumulative = np.zeros((len(offsets), width))
    add_up(np.ascontiguousarray(sums.sums), columns, offsets, cumulative)

    last_start = np.arange(-1, len(offsets) - 1)
    if constraints.min_size:
        _keep_minimum_size(last_start, target.weight(cumulative), required, constraints)
    return Positions(offsets, cumulative, last_start, required, target, constraints)


def _end_to_end(is_position: Flags, lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """Return each position's column and offset, and each column's first and last position."""
    n_columns, room = is_position.shape
    is_position = np.concatenate([is_position, np.zeros((n_columns, 1), bool)], axis=1)
    is_position[:, 0] = True
    is_position[np.arange(n_columns), lengths.clip(1)] = True
    places = np.flatnonzero(is_position)  # This is far quicker than nonzero in two dimensions.
    columns = places // (room + 1)
    offsets = places - columns * (room + 1)
    if not lengths.all():  # A column without values gets one empty segment.
        offsets = np.minimum(offsets, lengths[columns])
    required = columns.searchsorted(np.arange(n_columns)[:, None] + [0, 1]) - np.arange(2)
    return columns, offsets, required


def _keep_minimum_size(
    last_start: Ints, weights: Floats, required: Ints, constraints: Constraints
) -> None:
    """Lower each position's last start until the interval between them has rows enough."""
    for first, last in required[:, [0, -1]].tolist():
        below = weights[first : last + 1]
        total = below[-1]
        least = constraints.least_weight(total) - TIE_SHARE * total if total else 0
        highest = below.searchsorted(below - least, "right") + (first - 1)
        starts = last_start[first : last + 1]
        np.minimum(starts, highest, out=starts)


def _with_forced_cuts(is_position: Flags, values: Floats, cuts: Cuts) -> tuple[Ints, Ints]:
    """Return the offsets of all the positions of one column, and the required positions.

    A forced cut takes the place of the free one in its gap. A second in the same gap, or one beyond
    the values, makes an empty segment.
    """
    forced = np.searchsorted(values, cuts, side="right")
    is_position[forced] = is_position[0] = False
    free = np.flatnonzero(is_position)
    places = np.searchsorted(free, forced)
    offsets = np.concatenate([[0], np.insert(free, places, forced), [len(values)]])
    return offsets, np.array([[0, *(1 + places + np.arange(len(forced))), len(offsets) - 1]])


def empty_layer(positions: Positions) -> Layer:
    return np.full(positions.last + 1, np.inf), np.full(positions.last + 1, -1, dtype=np.int32)


def layer_zero(positions: Positions) -> Floats:
    distances = np.full(positions.last + 1, np.inf)
    distances[positions.required[:, 0]] = 0
    return distances
