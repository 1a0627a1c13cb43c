"""From a column's counts to its optima: pose the problem, solve it, and read off the result."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition import solvers, trend
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.counts import ValueCounts, require_room
from pyweka_lpdisc.partition.cuts import interval_labels, interval_numbers
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.partition.positions import Paths, Positions, find_positions
from pyweka_lpdisc.progress import Advance

_BELOW_AND_ABOVE = np.array([-1, 0])


@dataclass(frozen=True)
class Problem:
    counts: ValueCounts
    """Its values have been snapped by the constraints."""
    constraints: Constraints
    positions: Positions
    sizes: range

    @classmethod
    def of(
        cls, counts: ValueCounts, objective: Objective, largest: int, constraints: Constraints
    ) -> Self:
        smallest = len(constraints.forced) + 1
        if smallest > largest:
            raise InputError(
                f"the forced cuts make {smallest} intervals, but at most {largest} are allowed; "
                "raise the number of intervals"
            )
        if constraints.lenient:
            constraints = _within_reach(constraints, counts)
        # A cut inside a run may be needed to fill an interval, or to keep a trend at a forced cut.
        needs_all = constraints.min_size or (constraints.trend and constraints.forced)
        positions = find_positions(counts, constraints, objective.concave and not needs_all)
        if constraints.min_size and len(counts.values):
            _require_filled(positions, constraints)
            largest = min(
                largest, math.floor(positions.total / constraints.least_weight(positions.total)) + 1
            )
        require_room(positions.last, min(largest, positions.last), "intervals")
        return cls(
            counts, constraints, positions, range(smallest, min(largest, positions.last) + 1)
        )

    def optima(self, paths: Paths, unbeaten: Paths | None = None) -> Optima:
        positions, constraints, widest = self.positions, self.constraints, max(paths)
        bounds = np.array([path + path[-1:] * (widest - size) for size, path in paths.items()])
        places = positions.offsets[bounds[:, 1:-1, None]] + _BELOW_AND_ABOVE
        values = self.counts.values if len(self.counts.values) else np.zeros(1)
        neighbours = values.take(places, mode="clip")
        sums = positions.cumulative.take(bounds, axis=0)
        for position, cut in zip(positions.required[1:-1], constraints.forced, strict=True):
            neighbours[bounds[:, 1:-1] == position] = cut
        looser = {
            g: np.diff(positions.cumulative[path], axis=0) for g, path in (unbeaten or {}).items()
        }
        tables = sums[:, 1:] - sums[:, :-1]
        return Optima(
            list(paths), tables, neighbours, self.counts.outside, constraints, looser or None
        )


def solve(problem: Problem, objective: Objective, solver: str, advance: Advance) -> Optima:
    """Reports a progress of 1."""
    positions, sizes, constraints = problem.positions, problem.sizes, problem.constraints
    if not len(problem.counts.values):
        return problem.optima({sizes.start: list(positions.required)})
    if solver == "highs":
        from pyweka_lpdisc.partition import highs  # SciPy is slow to import

        if constraints.trend:
            raise InputError("the LP that 'highs' solves has no trend; use the 'network' solver")
        return problem.optima(highs.solve(positions, objective, sizes, advance))
    if constraints.trend:
        return problem.optima(*trend.solve(positions, objective, sizes, constraints, advance))
    return problem.optima(solvers.solve(positions, objective, sizes[-1], advance))


def solve_for_auto(problem: Problem, objective: Objective, advance: Advance) -> Optima:
    """As `solve`, but only with one interval if no other size can win."""
    positions, sizes = problem.positions, problem.sizes
    if 1 in sizes and solvers.auto_keeps_one_interval(positions, objective, sizes[-1], advance):
        advance(1)
        return problem.optima({1: [0, positions.last]})
    return solve(problem, objective, "network", advance)


def _within_reach(constraints: Constraints, counts: ValueCounts) -> Constraints:
    intervals = interval_numbers(counts.values, constraints.forced)
    held = np.bincount(intervals, np.einsum("vs->v", counts.weights), len(constraints.forced) + 1)
    if constraints.least_weight(held.sum()) <= held.min():
        return constraints
    return replace(constraints, min_size=math.floor(held.min()))


def _require_filled(positions: Positions, constraints: Constraints) -> None:
    """If the forced cuts alone leave an interval too small, so does every partition."""
    labels = interval_labels(constraints.forced)
    for label, (start, end) in zip(labels, pairwise(positions.required), strict=True):
        if start not in positions.starts(end):
            held = (positions.cumulative[end] - positions.cumulative[start]).sum()
            where = f"the forced interval {label}" if constraints.forced else "the whole column"
            raise InputError(
                f"min_interval_size asks for {constraints.least_weight(positions.total):g} "
                f"rows in each interval, but {where} has {held:g}"
            )
