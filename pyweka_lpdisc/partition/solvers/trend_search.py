"""The exact search under a trend. Its state is the last interval, whose rate bounds the next one's.

Sorting the intervals that end at a position by rate makes each step a running minimum, so the whole
takes O(g m² log m).
"""

from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Positions
from pyweka_lpdisc.partition.solvers.paths import Paths
from pyweka_lpdisc.progress import Advance

# Rates that are equal may differ by this much after rounding.
_SLACK = 1e-13


def best_paths(
    positions: Positions,
    objective: Objective,
    sizes: range,
    directions: tuple[int, ...],
    advance: Advance,
) -> Paths:
    """The rate goes in the first of `directions`, and from some interval on in the second."""
    search = _Search(positions, objective, sizes[-1], directions)
    for start in range(positions.last):
        search.open_intervals(start)
        advance(1 / positions.last)
    paths = {size: search.walk_back(size) for size in sizes}
    return {size: path for size, path in paths.items() if path}


class _Search:
    def __init__(
        self,
        positions: Positions,
        objective: Objective,
        largest: int,
        directions: tuple[int, ...],
    ) -> None:
        self._positions, self._objective, self._directions = positions, objective, directions
        self._events, self._below = positions.target.rate(positions.cumulative)
        self._offset = np.cumsum(np.r_[0, np.arange(positions.last + 1)])
        self._costs = np.full((len(directions), self._offset[-1], largest), np.inf)
        """By phase, last interval (offset[end] + start), and the number of intervals before it."""

    def open_intervals(self, start: int) -> None:
        """Fill in every interval that starts here, from those that end here."""
        positions = self._positions
        stop = min(each for each in positions.stops if each > start) + 1
        ends = slice(first := int(positions.last_start.searchsorted(start)), stop)
        if first >= stop or (start and not positions.starts(start)):
            return
        own = self._objective.cost(positions.cumulative[ends] - positions.cumulative[start])
        places = self._offset[ends] + start
        if start == 0:
            self._costs[:, places, 0] = own
            return
        rates_before, costs = self._arrivals(start)
        rates, ascending = self._rates(start, ends), rates_before.argsort()
        best = np.full((len(ascending) + 1, costs.shape[2]), np.inf)
        for phase, direction in enumerate(self._directions):
            order = ascending[::direction]
            reached = costs[0] if phase == 0 else np.minimum(costs[0], costs[1])
            np.minimum.accumulate(reached.take(order, axis=0)[:, :-1], axis=0, out=best[1:, 1:])
            allowed = (direction * rates_before[order]).searchsorted(
                direction * rates + _SLACK, "right"
            )
            self._costs[phase, places] = best.take(allowed, axis=0) + own[:, None]

    def walk_back(self, size: int) -> list[int]:
        """Under the tie rule. Empty if no partition of this size has the trend."""
        path, phases = [self._positions.last], np.ones(len(self._directions), dtype=bool)
        for before in range(size - 1, -1, -1):
            rates, costs = self._arrivals(path[-1])
            allowed = np.ones(costs.shape[:2], dtype=bool)
            if len(path) > 1:
                rate = self._rates(path[-1], path[-2])
                steps = np.outer(self._directions, rate - rates) >= -_SLACK
                # A phase follows itself, or the one before it.
                allowed = np.logical_or.accumulate((steps & phases[:, None])[::-1])[::-1]
            through = np.where(allowed, costs[:, :, before], np.inf)
            if (best := through.min(initial=np.inf)) == np.inf:
                return []
            tied = through <= best + self._positions.tolerances[0]
            place = int(tied.any(axis=0).argmax())
            phases = tied[:, place]
            path.append(self._positions.starts(path[-1]).start + place)
        return path[::-1]

    def _arrivals(self, end: int) -> tuple[Floats, Floats]:
        starts, offset = self._positions.starts(end), self._offset[end]
        span = slice(starts.start, starts.start + len(starts))
        return self._rates(span, end), self._costs[:, offset + span.start : offset + span.stop]

    def _rates(self, start: Any, end: Any) -> Floats:
        events, below = self._events, self._below
        return np.asarray((events[end] - events[start]) / (below[end] - below[start]))
