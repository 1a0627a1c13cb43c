"""From the sums of columns to their optima: lay out the network, solve it, read off the result."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from pyweka_lpdisc.errors import InputError, listing
from pyweka_lpdisc.options import Size
from pyweka_lpdisc.partition import solvers
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.cuts import interval_numbers
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.optima import Optima, first_lowest
from pyweka_lpdisc.partition.positions import Positions, find_positions
from pyweka_lpdisc.partition.solvers import trend
from pyweka_lpdisc.partition.sums import ValueSums, require_room
from pyweka_lpdisc.partition.targets import Target
from pyweka_lpdisc.progress import Advance, ignore_progress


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
    """Reports a progress of 1 for each column.

    Without `every_size`, sizes that `auto` provably would not pick may be left out. If the values
    stand for an order of `n_labels` labels, `auto` pays for the choice of that order.
    """
    if constraints.trend == "auto":
        solve = partial(find_optima, sums, target, objective, solver=solver, n_labels=n_labels)
        return _with_earned_turns(solve, target, constraints, advance)
    positions, largest = _network(sums, target, objective, constraints)
    if not every_size and solver == "network" and constraints.size == "auto":
        largest = solvers.largest_for_auto(positions, objective, largest, advance)
    if largest == len(constraints.forced) + 1 and not (constraints.trend and constraints.forced):
        paths = np.full((len(sums.lengths), largest, largest + 1), -1)
        paths[:, -1] = positions.required  # there is nothing to choose
        advance(len(paths))
    else:
        paths = solvers.choose(positions, objective, solver)(positions, objective, largest, advance)

    column, is_possible = np.arange(len(paths))[:, None, None, None], paths[:, :, 0] >= 0
    tables = np.diff(positions.cumulative.take(paths, axis=0), axis=2)
    tables[~is_possible] = 0
    places = positions.offsets[paths[:, :, 1:-1, None]] + np.array([-1, 0])
    neighbours = sums.values[column, places]
    for position, cut in zip(positions.stops[1:-1], positions.constraints.forced, strict=True):
        neighbours[paths[:, :, 1:-1] == position] = cut
    sizes, picks = range(1, largest + 1), is_possible.argmax(axis=1)
    if constraints.size == "auto" and largest > 1:
        losses = target.description_lengths(tables, sizes, n_labels)
        picks = first_lowest(np.where(is_possible, losses, np.inf))
    possible = [[*compress(sizes, each)] for each in is_possible.tolist()]
    parts = zip(possible, tables, neighbours, sums.outside, (picks + 1).tolist(), strict=True)
    found = [Optima(*part[:-1], constraints, part[-1]) for part in parts]
    for at, best in enumerate(found if constraints.trend else ()):
        best.ceilings = trend.ceilings(positions.column(at), objective, largest)
    return found


def _with_earned_turns(
    solve: Callable[[Constraints], list[Optima]],
    target: Target,
    constraints: Constraints,
    advance: Advance,
) -> list[Optima]:
    """The monotone optima, unless a peak or a valley fits better by more than ln n nats."""

    def nats(best: Optima, size: Size = constraints.size) -> float:
        table = best.table(best.size_by(constraints.largest if size == "joint" else size))
        is_turned = best.constraints.trend != "monotone"
        return float(target.nats(table)) + is_turned * math.log(max(1, target.weight(table).sum()))

    found, failure = [], None
    for shape in ("monotone", "peak", "valley"):
        try:
            found.append(solve(replace(constraints, trend=shape)))
        except InputError as error:  # forced cuts may rule a shape out
            failure = failure or error
        if shape == "monotone" and found:  # no turn can beat the cuts without a trend
            free = solve(replace(constraints, trend=None, size="effcami"))
            pairs = zip(found[0], free, strict=True)
            if all(nats(monotone) <= nats(best, constraints.largest) for monotone, best in pairs):
                break
    if failure and not found:
        raise failure
    advance(len(found[0]))
    return [min(own, key=nats) for own in zip(*found, strict=True)]


def _network(
    sums: ValueSums, target: Target, objective: Objective, constraints: Constraints
) -> tuple[Positions, int]:
    """The positions, and the largest size that is worth solving."""
    forced, largest = constraints.forced, constraints.largest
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
        wanted, constraints = constraints, constraints.within_reach(held)
        if constraints is not wanted and len(totals) > 1:
            raise InputError("these columns need different minimum sizes, so solve each alone")
        if least := constraints.least_weight(totals.max()):
            largest = min(largest, max(len(forced), math.floor(totals.max() / least)) + 1)
    # A cut inside a run may be needed to fill an interval, or to keep a trend at a forced cut.
    needs_all = constraints.min_size or (constraints.trend and forced)
    positions = find_positions(sums, target, constraints, objective.concave and not needs_all)
    n_segments = int(np.ptp(positions.required, axis=1).max())
    require_room(n_segments, min(largest, n_segments), "intervals")
    return positions, min(largest, n_segments)
