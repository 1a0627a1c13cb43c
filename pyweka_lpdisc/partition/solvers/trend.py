"""The best partitions of two classes whose event rate follows a trend.

A size here means at most so many intervals, so one that gains nothing on a smaller is left out.
"""

import math
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition import solvers
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Positions
from pyweka_lpdisc.partition.solvers.paths import Paths, as_paths, each_column
from pyweka_lpdisc.partition.solvers.trend_search import best_paths
from pyweka_lpdisc.progress import Advance, ignore_progress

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


@each_column
def solve(positions: Positions, objective: Objective, sizes: range, advance: Advance) -> Paths:
    constraints, shapes = positions.constraints, _SHAPES[str(positions.constraints.trend)]
    if (np.diff(positions.offsets) == 0).any():
        raise InputError("a trend needs rows in every forced interval")
    if _is_isotonic(positions, objective):
        return _on_steps(positions, objective, sizes[-1])
    kept = _searched(positions, len(sizes))
    some, counts = positions.only(kept), range(sizes.start, min(sizes.stop, len(kept)))
    # No partition in one direction beats its isotonic regression, which often spares that search.
    floors = dict.fromkeys(shapes, -np.inf)
    for shape in shapes:
        if len(shape) == 1 and objective.concave:
            floors[shape] = _cost(_steps(positions, shape[0]), positions, objective)
    found: dict[tuple[int, ...], Paths] = {}
    to_beat = np.inf
    for shape in sorted(shapes, key=floors.__getitem__):
        if floors[shape] <= to_beat + 2 * positions.tolerances[0]:
            paths = best_paths(some, objective, counts, shape, lambda done: advance(0))
            found[shape] = {size: kept[path].tolist() for size, path in paths.items()}
            if simplest := found[shape].get(max(2, sizes.start)):
                to_beat = _cost(simplest, positions, objective)
        advance(1 / len(shapes))
    if paths := _gaining([found[each] for each in shapes if each in found], positions, objective):
        return paths
    raise InputError(f"no partition with these forced cuts has the trend {constraints.trend!r}")


def ceilings(positions: Positions, objective: Objective, largest: int) -> dict[int, Floats] | None:
    """If the search left positions out: by size, tables that no allowed partition can beat."""
    own, last = positions.constraints, positions.last
    n_sizes = min(largest, last) - len(own.forced)
    if own.rough or _is_isotonic(positions, objective) or last <= _most_exact(own, n_sizes):
        return None
    free = replace(positions, last_start=np.arange(-1, last), required=np.array([[0, last]]))
    is_monotone = len(_SHAPES[str(own.trend)][0]) == 1 and objective.concave
    paths = (_on_steps if is_monotone else _without_trend)(free, objective, largest)
    return {size: np.diff(positions.cumulative[path], axis=0) for size, path in paths.items()}


def _is_isotonic(positions: Positions, objective: Objective) -> bool:
    own = positions.constraints
    is_monotone = len(_SHAPES[str(own.trend)][0]) == 1
    return is_monotone and objective.concave and not own.min_size and not own.forced


def _on_steps(positions: Positions, objective: Objective, largest: int) -> Paths:
    """Any partition of the isotonic regression's steps has the trend, and one is the best."""
    found = []
    for (direction,) in _SHAPES[str(positions.constraints.trend)]:
        steps = _steps(positions, direction)
        paths = _without_trend(positions.only(steps), objective, largest)
        found.append({size: steps[path].tolist() for size, path in paths.items()})
    return _gaining(found, positions, objective)


def _without_trend(positions: Positions, objective: Objective, largest: int) -> Paths:
    free, largest = replace(positions, constraints=Constraints()), min(largest, positions.last)
    return as_paths(solvers.choose(free, objective)(free, objective, largest, ignore_progress))


def _steps(positions: Positions, direction: int) -> Ints:
    from scipy.optimize import isotonic_regression

    events, weights = map(np.diff, positions.target.rate(positions.cumulative))
    weights = np.maximum(weights, np.finfo(float).tiny)
    fitted = isotonic_regression(events / weights, weights=weights, increasing=direction > 0)
    return np.asarray(fitted.blocks, dtype=np.int64)


def _most_exact(constraints: Constraints, n_sizes: int) -> int:
    affordable = math.isqrt(2 * _MOST_STATES // max(1, n_sizes))
    return min(2 * _ROUGH_GRID if constraints.rough else _MOST_EXACT, affordable)


def _searched(positions: Positions, n_sizes: int) -> Ints:
    """All positions or, if they are too many, an even grid, forced cuts and the isotonic steps."""
    if positions.last <= (most := _most_exact(positions.constraints, n_sizes)):
        return np.arange(positions.last + 1)
    grid, below = min(_GRID, most // 2), positions.target.weight(positions.cumulative)
    even = below.searchsorted(np.linspace(0, below[-1], grid + 1)[:-1])
    steps = np.union1d(_steps(positions, 1), _steps(positions, -1))
    return np.unique(np.concatenate([even, positions.stops, steps[:: 1 + len(steps) // grid]]))


def _gaining(candidates: list[Paths], positions: Positions, objective: Objective) -> Paths:
    kept, best = {}, np.inf
    for size in sorted({size for paths in candidates for size in paths}):
        for path in (paths[size] for paths in candidates if size in paths):
            if (cost := _cost(path, positions, objective)) < best - positions.tolerances[0]:
                kept[size], best = path, cost
    return kept


def _cost(path: Ints | list[int], positions: Positions, objective: Objective) -> float:
    return float(objective.cost(np.diff(positions.cumulative[path], axis=0)).sum())
