"""The best partition of one column for every size, from whichever solver suits."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from pyweka_lpdisc.arrays import Flags, Floats
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition import plain, trend
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.counts import ValueCounts, require_room
from pyweka_lpdisc.partition.cuts import Cuts, interval_labels, interval_numbers
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Paths, Positions, find_positions
from pyweka_lpdisc.progress import Advance


@dataclass(frozen=True)
class Optima:
    """Its arrays have a row for each of `sizes`, padded to the largest."""

    sizes: list[int]
    tables: Floats
    """The weight of each class in each interval."""
    neighbours: Floats
    """The values below and above each cut. For a forced cut, both are the cut."""
    outside: Floats
    """As in `ValueCounts`."""
    constraints: Constraints
    ceilings: Mapping[int, Floats] | None = None
    """If the partitions may not be the best: by size, the optimal tables of a looser problem."""
    provable: bool = True
    """Whether a partition that equals its ceiling counts as proven."""
    keys: Floats | None = None
    """For groups of labels: each label's place in the order that was cut."""
    seen: Flags | None = None
    """For groups of labels: whether a label has rows."""

    def gap(self, rule: str | int, size: int, objective: Objective) -> float | None:
        """How far the best score that the rule allows may lie from this one. None if it is this."""
        if self.ceilings is None:
            return None
        most = rule if isinstance(rule, int) else size
        looser = (table for own, table in self.ceilings.items() if own <= most)
        best = min(looser, key=lambda table: objective.cost(table).sum())
        gap = abs(objective.score(best) - objective.score(self.table(size)))
        return None if gap < 1e-12 and self.provable else gap

    def midpoints(self, size: int) -> Floats:
        """Quicker than `cuts`, and the same for the values that were counted."""
        below, above = self.neighbours[self.sizes.index(size), : size - 1].T
        middle = below / 2 + above / 2
        return np.asarray(np.where(middle < above, middle, below))

    def table(self, size: int) -> Floats:
        return np.array(self.tables[self.sizes.index(size), :size])

    def cuts(self, size: int) -> Cuts:
        pairs = self.neighbours[self.sizes.index(size), : size - 1].tolist()
        return tuple(a if a == b else self.constraints.cut_between(a, b) for a, b in pairs)


def find_optima(
    counts: ValueCounts,
    objective: Objective,
    solver: str,
    largest: int,
    constraints: Constraints,
    advance: Advance,
) -> Optima:
    """Solve for sizes up to `largest`, reporting a total progress of 1.

    The counted values must have been snapped by the constraints.
    """
    smallest = len(constraints.forced) + 1
    if smallest > largest:
        raise InputError(
            f"the forced cuts make {smallest} intervals, but at most {largest} are allowed; "
            "raise the number of intervals"
        )
    if constraints.lenient:
        constraints = _within_reach(constraints, counts)
    # A cut inside a run may be needed to fill an interval, or to keep a trend past a forced cut.
    needs_all = constraints.min_size or (constraints.trend and constraints.forced)
    positions = find_positions(counts, constraints, objective.concave and not needs_all)
    paths, unbeaten = {smallest: list(positions.required)}, None
    if len(counts.values):
        _require_filled(positions, constraints)
        sizes = range(smallest, min(largest, positions.last) + 1)
        require_room(positions.last, sizes[-1], "intervals")
        if not constraints.trend:
            paths = _solve(positions, objective, solver, sizes, advance)
        elif solver == "highs":
            raise InputError("the LP that 'highs' solves has no trend; use the 'network' solver")
        else:

            def solve_freely(some: Positions, own: range) -> Paths:
                return _solve(some, objective, solver, own, lambda done: advance(0))

            paths, unbeaten = trend.solve(
                positions, objective, sizes, constraints, solve_freely, advance
            )
    bounds = np.array([path + path[-1:] * (max(paths) - size) for size, path in paths.items()])
    values = np.concatenate([[-np.inf], counts.values, [np.inf]])
    neighbours = values[positions.offsets[bounds[:, 1:-1, None]] + [0, 1]]
    for position, cut in zip(positions.required[1:-1], constraints.forced, strict=True):
        neighbours[bounds[:, 1:-1] == position] = cut
    tables = np.diff(positions.cumulative[bounds], axis=1)
    ceilings = unbeaten and {
        size: np.diff(positions.cumulative[path], axis=0) for size, path in unbeaten.items()
    }
    return Optima(list(paths), tables, neighbours, counts.outside, constraints, ceilings or None)


def _solve(
    positions: Positions, objective: Objective, solver: str, sizes: range, advance: Advance
) -> Paths:
    # SciPy and Numba are slow to import, so each waits until it is needed.
    if solver == "highs":
        from pyweka_lpdisc.partition import highs

        return highs.solve(positions, objective, sizes, advance)
    if objective.kernel:
        from pyweka_lpdisc.partition import network

        return network.solve(positions, objective, sizes, advance)
    return plain.solve(positions, objective, sizes, advance)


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
