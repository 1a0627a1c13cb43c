"""From the sums of columns to the best partition of every size, and the rules that pick one."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.checks import MAX_PLAIN_STEPS
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.options import Size
from pyweka_lpdisc.progress import Advance, ignore_progress
from pyweka_lpdisc.solver import measures
from pyweka_lpdisc.solver.constraints import TIE_SHARE, Constraints
from pyweka_lpdisc.solver.cuts import Cuts, interval_numbers
from pyweka_lpdisc.solver.kernels import entropy, no_cut
from pyweka_lpdisc.solver.network import Positions, find_positions
from pyweka_lpdisc.solver.objectives import Objective
from pyweka_lpdisc.solver.shortest_path import Solver, solve_shortest_path
from pyweka_lpdisc.solver.sums import ValueSums, require_room
from pyweka_lpdisc.solver.targets import Target
from pyweka_lpdisc.solver.trend import most_exact, solve_with_trend, trend_ceilings
from pyweka_lpdisc.text import listing

# Fewer positions are solved about as quickly as they are proven useless.
_WORTH_A_PROOF = 2_000


@dataclass
class Optima:
    """One column's best partition of every size.

    Its arrays have a row for each size from 1, possible or not, padded to the largest.
    """

    sizes: list[int]
    """Those that are possible."""
    tables: Floats
    """The sums of each interval."""
    neighbours: Floats
    """The values below and above each cut. For a forced cut, both are the cut."""
    outside: Floats
    """As in `ValueSums`."""
    constraints: Constraints
    auto_size: int
    """What `auto` picks, if that is the rule of the constraints."""
    ceilings: Mapping[int, Floats] | None = None
    """If the partitions may not be the best: by size, the optimal tables of a looser problem.

    It is empty if no such bound is known.
    """
    provable: bool = True
    """Whether a partition that equals its ceiling counts as proven."""
    keys: Floats | None = None
    """For groups of labels: each label's place in the order that was cut."""
    label_rows: Floats | None = None
    """For groups of labels: the weight of each label."""
    pooled: tuple[int, ...] = ()
    """For groups of labels: the numbers of the rare ones, if they are too many to list."""

    def size_by(self, rule: Size) -> int:
        """Return the size that the rule picks, the smaller on a tie.

        A number gives the nearest size.
        """
        if isinstance(rule, int):
            return max((size for size in self.sizes if size <= rule), default=self.sizes[0])
        if rule == "auto":
            return self.auto_size
        sizes = [size for size in self.sizes if size > 1] or self.sizes
        losses = [-measures.effcami_ratio(self.table(size)) for size in sizes]
        return sizes[int(first_lowest(np.array(losses)))]

    def gap(self, rule: Size, size: int, objective: Objective) -> float | None:
        """Return how far the best score that the rule allows may lie from this one.

        None if it is this.
        """
        if self.ceilings is None:
            return None
        if not self.ceilings:
            return math.nan
        most = rule if isinstance(rule, int) else size
        looser = (table for n_intervals, table in self.ceilings.items() if n_intervals <= most)
        best = min(looser, key=lambda table: objective.cost(table).sum())
        gap = abs(objective.score(best) - objective.score(self.table(size)))
        return None if gap < TIE_SHARE and self.provable else gap

    def groups(self, size: int) -> tuple[int, ...]:
        """Return each label's group, if labels are being grouped."""
        if self.keys is None:
            return ()
        cuts = midpoints(self.neighbours[size - 1, : size - 1])
        return tuple(cuts.searchsorted(self.keys).tolist())

    def table(self, size: int) -> Floats:
        return self.tables[size - 1, :size]

    def cuts(self, size: int) -> Cuts:
        if size == 1 or self.keys is not None:
            return ()
        return _cuts_between(self.neighbours[size - 1, : size - 1], self.constraints)


def first_lowest(losses: Floats, tie: float = TIE_SHARE) -> Any:
    """Return the first place along the last axis that ties with the lowest loss."""
    lowest = losses.min(axis=-1, keepdims=True)
    return (losses <= lowest + tie * np.maximum(1, np.abs(lowest))).argmax(axis=-1)


def midpoints(neighbours: Floats) -> Floats:
    """Return the cuts roughly, but more quickly than `Optima.cuts`.

    They part the values that were counted in the same way.
    """
    below = neighbours[..., 0]
    above = neighbours[..., 1]
    middle = below / 2 + above / 2
    return np.asarray(np.where(middle < above, middle, below))


def find_optima(
    sums: ValueSums,
    target: Target,
    objective: Objective,
    constraints: Constraints,
    solver: str = "network",
    advance: Advance = ignore_progress,
    every_size: bool = True,
    n_labels: int = 0,
) -> list[Optima]:
    """Return each column's best partition of every size.

    It reports a progress of 1 for each column.

    Without `every_size`, sizes that `auto` provably would not pick may be left out. If the values
    stand for an order of `n_labels` labels, `auto` pays for the choice of that order.
    """
    if constraints.trend == "auto":
        under = partial(find_optima, sums, target, objective, solver=solver, n_labels=n_labels)
        return _with_best_shape(under, target, objective, constraints, advance)

    positions, largest = network_for(sums, target, objective, constraints)
    if not every_size and solver == "network" and constraints.size == "auto":
        largest = _largest_for_auto(positions, objective, largest, advance)
    paths = _shortest_paths(positions, objective, largest, solver, advance)

    # These are all by column and size.
    is_possible = paths[:, :, 0] >= 0
    tables = np.diff(positions.cumulative.take(paths, axis=0), axis=2)
    tables[~is_possible] = 0
    neighbours = _neighbours(paths, positions, sums)

    sizes = range(1, largest + 1)
    picks = is_possible.argmax(axis=1)
    if constraints.size == "auto" and largest > 1:
        losses = target.description_lengths(tables, sizes, n_labels)
        picks = first_lowest(np.where(is_possible, losses, np.inf))

    optima = []
    for column, (pick, possible) in enumerate(
        zip(picks.tolist(), is_possible.tolist(), strict=True)
    ):
        best = Optima(
            sizes=list(compress(sizes, possible)),
            tables=tables[column],
            neighbours=neighbours[column],
            outside=sums.outside[column],
            constraints=constraints,
            auto_size=pick + 1,
        )
        if constraints.trend:
            best.ceilings = trend_ceilings(positions.column(column), objective, largest)
        optima.append(best)
    return optima


def _shortest_paths(
    positions: Positions, objective: Objective, largest: int, solver: str, advance: Advance
) -> Ints:
    """Return the best paths, as a `Solver` gives them."""
    constraints = positions.constraints
    must_check_trend = constraints.trend and constraints.forced
    if largest > len(constraints.forced) + 1 or must_check_trend:
        solve = _solver(positions, solver)
        return solve(positions, objective, largest, advance)
    # The required positions are the only partition, so there is nothing to solve.
    paths = np.full((len(positions.required), largest, largest + 1), -1)
    paths[:, -1] = positions.required
    advance(len(paths))
    return paths


def _neighbours(paths: Ints, positions: Positions, sums: ValueSums) -> Floats:
    """Return the values below and above each cut, by column and size.

    For a forced cut both are the cut.
    """
    cuts = paths[:, :, 1:-1]
    firsts = np.arange(len(paths))[:, None, None] * sums.values.shape[1]
    above = positions.offsets.take(cuts) + firsts
    neighbours = np.stack([sums.values.take(above - 1), sums.values.take(above)], axis=-1)
    for position, cut in zip(positions.stops[1:-1], positions.constraints.forced, strict=True):
        neighbours[cuts == position] = cut
    return neighbours


def _with_best_shape(
    solve: Callable[[Constraints], list[Optima]],
    target: Target,
    objective: Objective,
    constraints: Constraints,
    advance: Advance,
) -> list[Optima]:
    """Return the monotone optima, unless a peak or a valley fits better by more than ln n nats."""

    def nats(best: Optima, size: Size = constraints.size) -> float:
        table = best.table(best.size_by(constraints.largest if size == "joint" else size))
        is_turned = best.constraints.trend != "monotone"
        return float(target.nats(table)) + is_turned * math.log(max(1, target.weight(table).sum()))

    by_shape = []
    failure = None
    for shape in ("monotone", "peak", "valley"):
        try:
            by_shape.append(solve(replace(constraints, trend=shape)))
        except InputError as error:  # Forced cuts may rule a shape out.
            failure = failure or error
        if shape == "monotone" and by_shape and objective.concave:
            # No turn can beat the cuts without a trend.
            free = solve(replace(constraints, trend=None, size="effcami"))
            pairs = zip(by_shape[0], free, strict=True)
            if all(nats(monotone) <= nats(best, constraints.largest) for monotone, best in pairs):
                break
    if failure and not by_shape:
        raise failure
    advance(len(by_shape[0]))
    return [min(candidates, key=nats) for candidates in zip(*by_shape, strict=True)]


def network_for(
    sums: ValueSums, target: Target, objective: Objective, constraints: Constraints
) -> tuple[Positions, int]:
    """Return the positions, and the largest size that is worth solving."""
    forced = constraints.forced
    largest = constraints.largest
    if len(forced) >= largest:
        raise InputError(
            f"the forced cuts make {len(forced) + 1} intervals, but at most {largest} are allowed; "
            "raise the number of intervals"
        )
    if constraints.trend and not target.has_rate:
        classes = listing(target.present_labels)
        raise InputError(
            f"a trend needs two classes, and there are {len(target.present)}: {classes}"
        )
    if constraints.min_size:
        weights = target.weight(sums.sums)
        totals = weights.sum(axis=1)
        held = np.array([totals[totals > 0].min(initial=totals.max())])
        if forced:
            intervals = interval_numbers(sums.first[0], forced)
            held = np.bincount(intervals, weights[0, : sums.lengths[0]], len(forced) + 1)
        constraints.require_rows(held.sum())
        wanted = constraints
        constraints = constraints.within_reach(held)
        if constraints is not wanted and len(totals) > 1:
            raise InputError("these columns need different minimum sizes, so solve each alone")
        least = constraints.least_weight(totals.max())
        if least:
            largest = min(largest, max(len(forced), math.floor(totals.max() / least)) + 1)
    # A cut inside a run may be needed to fill an interval, or to keep a trend at a forced cut.
    needs_all = constraints.min_size or (constraints.trend and forced)
    positions = find_positions(sums, target, constraints, objective.concave and not needs_all)
    if objective.kernel is None:
        positions = replace(positions, own_cost=objective.cost)
    n_segments = int(np.ptp(positions.required, axis=1).max())
    require_room(n_segments, min(largest, n_segments), "intervals")
    return positions, min(largest, n_segments)


def require_within_limit(n_values: int, target: Target, constraints: Constraints) -> None:
    """Refuse a column that is too long to try every arc, as an objective without a kernel must."""
    most = math.isqrt(MAX_PLAIN_STEPS // max(10, len(target.present), constraints.largest))
    if constraints.trend and not constraints.rough:
        most = min(most, most_exact(constraints, constraints.largest) - len(constraints.forced))
    if n_values > most:
        raise InputError(
            f"an objective of your own is solved exactly, here for at most {most:,} distinct "
            f"values, and there are {n_values:,}; round them with resolution="
        )


def cuts_at_positions(positions: Positions, sums: ValueSums) -> Cuts:
    """Return the cut that each inner position of one column stands for."""
    every_position = np.arange(positions.last + 1)[None, None]
    return _cuts_between(_neighbours(every_position, positions, sums)[0, 0], positions.constraints)


def _cuts_between(neighbours: Floats, constraints: Constraints) -> Cuts:
    return tuple(a if a == b else constraints.cut_between(a, b) for a, b in neighbours.tolist())


def _solver(positions: Positions, name: str) -> Solver:
    if name == "highs":
        from pyweka_lpdisc.solver.lp import solve_lp  # SciPy is slow to import.

        return solve_lp
    if positions.constraints.trend:
        return solve_with_trend
    return solve_shortest_path


def _largest_for_auto(
    positions: Positions, objective: Objective, largest: int, advance: Advance
) -> int:
    """Return 1 if it is proven that `auto` would keep one interval, and otherwise `largest`."""
    is_one_long_span = positions.required.shape == (1, 2) and positions.last >= _WORTH_A_PROOF
    can_try = is_one_long_span and objective.kernel is entropy.layers and largest > 2
    if can_try and no_cut.is_proven(positions, largest, advance):
        return 1
    return largest
