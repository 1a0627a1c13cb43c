"""The best partitions of two classes whose event rate follows a trend.

A size here means at most so many intervals, so one that gains nothing on a smaller is left out.

The state of the exact search is the last interval, whose rate bounds the next one's. Sorting the
intervals that end at a position by rate makes each step a running minimum, so the whole takes
O(g m² log m).
"""

import math
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.progress import Advance, ignore_progress
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.network import Positions
from pyweka_lpdisc.solver.objectives import Objective
from pyweka_lpdisc.solver.shortest_path import Paths, as_paths, each_column, solve_shortest_path

# The shapes that a trend allows. Each is the directions of its phases: 1 rises and -1 falls.
_SHAPES: dict[str, list[tuple[int, ...]]] = {
    "increasing": [(1,)],
    "decreasing": [(-1,)],
    "monotone": [(1,), (-1,)],
    "peak": [(1, -1)],
    "valley": [(-1, 1)],
}
_MOST_EXACT = 2_000
_MOST_STATES = 100_000_000
_GRID = 800
_ROUGH_GRID = 100

# Rates that are equal may differ by this much after rounding.
_SLACK = 1e-13


@each_column
def solve_with_trend(
    positions: Positions, objective: Objective, sizes: range, advance: Advance
) -> Paths:
    constraints = positions.constraints
    shapes = _SHAPES[str(positions.constraints.trend)]
    if (np.diff(positions.offsets) == 0).any():
        raise InputError("a trend needs rows in every forced interval")
    if _is_isotonic(positions, objective):
        return _on_steps(positions, objective, sizes[-1])
    kept = _searched(positions, len(sizes))
    some = positions.only(kept)
    counts = range(sizes.start, min(sizes.stop, len(kept)))
    # No partition in one direction beats its isotonic regression, which often spares that search.
    floors = dict.fromkeys(shapes, -np.inf)
    for shape in shapes:
        if len(shape) == 1 and objective.concave:
            floors[shape] = _cost(_steps(positions, shape[0]), positions, objective)
    by_shape: dict[tuple[int, ...], Paths] = {}
    to_beat = np.inf
    for shape in sorted(shapes, key=floors.__getitem__):
        if floors[shape] <= to_beat + 2 * positions.tolerances[0]:
            paths = best_paths(some, objective, counts, shape, lambda done: advance(0))
            by_shape[shape] = {size: kept[path].tolist() for size, path in paths.items()}
            simplest = by_shape[shape].get(max(2, sizes.start))
            if simplest:
                to_beat = _cost(simplest, positions, objective)
        advance(1 / len(shapes))
    paths = _gaining(
        [by_shape[searched] for searched in shapes if searched in by_shape], positions, objective
    )
    if paths:
        return paths
    raise InputError(f"no partition with these forced cuts has the trend {constraints.trend!r}")


def trend_ceilings(
    positions: Positions, objective: Objective, largest: int
) -> dict[int, Floats] | None:
    """Return tables by size that no allowed partition can beat, if positions were left out."""
    constraints = positions.constraints
    last = positions.last
    n_sizes = min(largest, last) - len(constraints.forced)
    if (
        constraints.rough
        or _is_isotonic(positions, objective)
        or last <= most_exact(constraints, n_sizes)
    ):
        return None
    free = replace(positions, last_start=np.arange(-1, last), required=np.array([[0, last]]))
    is_monotone = len(_SHAPES[str(constraints.trend)][0]) == 1 and objective.concave
    paths = (_on_steps if is_monotone else _without_trend)(free, objective, largest)
    return {size: np.diff(positions.cumulative[path], axis=0) for size, path in paths.items()}


def _is_isotonic(positions: Positions, objective: Objective) -> bool:
    constraints = positions.constraints
    is_monotone = len(_SHAPES[str(constraints.trend)][0]) == 1
    return is_monotone and objective.concave and not constraints.min_size and not constraints.forced


def _on_steps(positions: Positions, objective: Objective, largest: int) -> Paths:
    """Return the best paths along the steps of the isotonic regression.

    Any partition of the isotonic regression's steps has the trend, and one is the best.
    """
    candidates = []
    for (direction,) in _SHAPES[str(positions.constraints.trend)]:
        steps = _steps(positions, direction)
        paths = _without_trend(positions.only(steps), objective, largest)
        candidates.append({size: steps[path].tolist() for size, path in paths.items()})
    return _gaining(candidates, positions, objective)


def _without_trend(positions: Positions, objective: Objective, largest: int) -> Paths:
    free = replace(positions, constraints=Constraints())
    largest = min(largest, positions.last)
    return as_paths(solve_shortest_path(free, objective, largest, ignore_progress))


def _steps(positions: Positions, direction: int) -> Ints:
    from scipy.optimize import isotonic_regression

    events, weights = map(np.diff, positions.target.rate(positions.cumulative))
    weights = np.maximum(weights, np.finfo(float).tiny)
    fitted = isotonic_regression(events / weights, weights=weights, increasing=direction > 0)
    return np.asarray(fitted.blocks, dtype=np.int64)


def most_exact(constraints: Constraints, n_sizes: int) -> int:
    """Return the most segments with which every partition is searched."""
    affordable = math.isqrt(2 * _MOST_STATES // max(1, n_sizes))
    return min(2 * _ROUGH_GRID if constraints.rough else _MOST_EXACT, affordable)


def _searched(positions: Positions, n_sizes: int) -> Ints:
    """Return all positions or, if they are too many, a grid, forced cuts and the isotonic steps."""
    if positions.last <= (most := most_exact(positions.constraints, n_sizes)):
        return np.arange(positions.last + 1)
    grid = min(_GRID, most // 2)
    below = positions.target.weight(positions.cumulative)
    even = below.searchsorted(np.linspace(0, below[-1], grid + 1)[:-1])
    steps = np.union1d(_steps(positions, 1), _steps(positions, -1))
    return np.unique(np.concatenate([even, positions.stops, steps[:: 1 + len(steps) // grid]]))


def _gaining(candidates: list[Paths], positions: Positions, objective: Objective) -> Paths:
    kept = {}
    best = np.inf
    for size in sorted({size for paths in candidates for size in paths}):
        for path in (paths[size] for paths in candidates if size in paths):
            cost = _cost(path, positions, objective)
            if cost < best - positions.tolerances[0]:
                kept[size] = path
                best = cost
    return kept


def _cost(path: Ints | list[int], positions: Positions, objective: Objective) -> float:
    return float(objective.cost(np.diff(positions.cumulative[path], axis=0)).sum())


def best_paths(
    positions: Positions,
    objective: Objective,
    sizes: range,
    directions: tuple[int, ...],
    advance: Advance,
) -> Paths:
    """Return the best path of each size that has the trend.

    The rate goes in the first of `directions`, and from some interval on in the second.
    """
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
        self._positions = positions
        self._objective = objective
        self._directions = directions
        self._events, self._below = positions.target.rate(positions.cumulative)
        self._offset = np.cumsum(np.r_[0, np.arange(positions.last + 1)])
        self._costs = np.full((len(directions), self._offset[-1], largest), np.inf)
        """By phase, last interval (offset[end] + start), and the number of intervals before it."""

    def open_intervals(self, start: int) -> None:
        """Fill in every interval that starts here, from those that end here."""
        positions = self._positions
        stop = min(required for required in positions.stops if required > start) + 1
        first = int(positions.last_start.searchsorted(start))
        ends = slice(first, stop)
        if first >= stop or (start and not positions.starts(start)):
            return
        arc_costs = self._objective.cost(positions.cumulative[ends] - positions.cumulative[start])
        places = self._offset[ends] + start
        if start == 0:
            self._costs[:, places, 0] = arc_costs
            return
        rates_before, costs = self._arrivals(start)
        rates = self._rates(start, ends)
        ascending = rates_before.argsort()
        best = np.full((len(ascending) + 1, costs.shape[2]), np.inf)
        for phase, direction in enumerate(self._directions):
            order = ascending[::direction]
            reached = costs[0] if phase == 0 else np.minimum(costs[0], costs[1])
            np.minimum.accumulate(reached.take(order, axis=0)[:, :-1], axis=0, out=best[1:, 1:])
            allowed = (direction * rates_before[order]).searchsorted(
                direction * rates + _SLACK, "right"
            )
            self._costs[phase, places] = best.take(allowed, axis=0) + arc_costs[:, None]

    def walk_back(self, size: int) -> list[int]:
        """Return the path under the tie rule, or none if no path of this size has the trend."""
        path = [self._positions.last]
        phases = np.ones(len(self._directions), dtype=bool)
        for before in range(size - 1, -1, -1):
            rates, costs = self._arrivals(path[-1])
            allowed = np.ones(costs.shape[:2], dtype=bool)
            if len(path) > 1:
                rate = self._rates(path[-1], path[-2])
                steps = np.outer(self._directions, rate - rates) >= -_SLACK
                # A phase follows itself, or the one before it.
                allowed = np.logical_or.accumulate((steps & phases[:, None])[::-1])[::-1]
            through = np.where(allowed, costs[:, :, before], np.inf)
            best = through.min(initial=np.inf)
            if best == np.inf:
                return []
            tied = through <= best + self._positions.tolerances[0]
            place = int(tied.any(axis=0).argmax())
            phases = tied[:, place]
            path.append(self._positions.starts(path[-1]).start + place)
        return path[::-1]

    def _arrivals(self, end: int) -> tuple[Floats, Floats]:
        starts = self._positions.starts(end)
        offset = self._offset[end]
        span = slice(starts.start, starts.start + len(starts))
        return self._rates(span, end), self._costs[:, offset + span.start : offset + span.stop]

    def _rates(self, start: int | slice, end: int | slice) -> Floats:
        events = self._events
        below = self._below
        return np.asarray((events[end] - events[start]) / (below[end] - below[start]))
