"""The best partitions of two classes whose event rate follows a trend.

A size here means at most so many intervals, so one that gains nothing on a smaller is left out.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.partition import solvers
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Paths, Positions
from pyweka_lpdisc.partition.trend_search import best_paths
from pyweka_lpdisc.progress import Advance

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

Solver = Callable[[Positions, range], Paths]


def solve(
    positions: Positions,
    objective: Objective,
    sizes: range,
    constraints: Constraints,
    advance: Advance,
) -> tuple[Paths, Paths | None]:
    """The paths. If they may not be the best, also paths that no allowed one can beat."""
    shapes, event = _SHAPES[str(constraints.trend)], constraints.event
    if (np.diff(positions.offsets) == 0).any():
        raise InputError("a trend needs rows in every forced interval")
    is_monotone = len(shapes[0]) == 1 and objective.concave

    def solve_freely(some: Positions, counts: range) -> Paths:
        return solvers.solve(some, objective, counts[-1], lambda done: advance(0))

    def on_steps(free: Positions) -> Paths:
        """Any partition of the isotonic regression's steps has the trend, and one is the best."""
        steps = [_steps(free, event, direction) for (direction,) in shapes]
        found = [_among(free, each, solve_freely, range(1, sizes.stop)) for each in steps]
        return _gaining(found, free, objective)

    if is_monotone and not constraints.min_size and not constraints.forced:
        return on_steps(positions), None
    affordable = math.isqrt(2 * _MOST_STATES // max(1, len(sizes)))
    exact = positions.last <= min(2 * _ROUGH_GRID if constraints.rough else _MOST_EXACT, affordable)
    grid = min(_ROUGH_GRID if constraints.rough else _GRID, affordable // 2)
    kept = np.arange(positions.last + 1) if exact else _subset(positions, event, grid)

    def search(shape: tuple[int, ...]) -> Solver:
        return lambda some, counts: best_paths(
            some, objective, counts, event, shape, lambda done: advance(done / len(shapes))
        )

    # No partition in one direction beats its isotonic regression, which often spares that search.
    floors = {
        each: _cost(_steps(positions, event, each[0]), positions, objective) if is_monotone else 0
        for each in shapes
    }
    found: dict[tuple[int, ...], Paths] = {}
    to_beat = np.inf
    for shape in sorted(shapes, key=floors.__getitem__):
        if floors[shape] > to_beat + 2 * positions.tolerance:
            advance(1 / len(shapes))
            continue
        found[shape] = _among(positions, kept, search(shape), sizes)
        if simplest := found[shape].get(max(2, sizes.start)):
            to_beat = _cost(simplest, positions, objective)
    paths = _gaining([found[each] for each in shapes if each in found], positions, objective)
    if not paths:
        raise InputError(f"no partition with these forced cuts has the trend {constraints.trend!r}")
    if exact or constraints.rough:
        return paths, None
    free = replace(
        positions, last_start=np.arange(-1, positions.last), required=(0, positions.last)
    )
    return paths, on_steps(free) if is_monotone else solve_freely(free, range(1, sizes.stop))


def _among(positions: Positions, kept: Ints, solver: Solver, sizes: range) -> Paths:
    found = solver(positions.only(kept), range(sizes.start, min(sizes.stop, len(kept))))
    return {size: kept[path].tolist() for size, path in found.items()}


def _steps(positions: Positions, event: int, direction: int) -> Ints:
    from scipy.optimize import isotonic_regression

    weights = np.maximum(np.diff(_weight_below(positions)), np.finfo(float).tiny)
    rates = np.diff(positions.cumulative[:, event]) / weights
    fitted = isotonic_regression(rates, weights=weights, increasing=direction > 0)
    return np.asarray(fitted.blocks, dtype=np.int64)


def _subset(positions: Positions, event: int, grid: int) -> Ints:
    """An even grid, the forced cuts, and the steps of the isotonic regressions."""
    below = _weight_below(positions)
    even = below.searchsorted(np.linspace(0, below[-1], grid + 1)[:-1])
    steps = np.union1d(_steps(positions, event, 1), _steps(positions, event, -1))
    return np.unique(np.concatenate([even, positions.required, steps[:: 1 + len(steps) // grid]]))


def _weight_below(positions: Positions) -> Floats:
    return np.asarray(np.einsum("ps->p", positions.cumulative))


def _gaining(candidates: list[Paths], positions: Positions, objective: Objective) -> Paths:
    kept, best = {}, np.inf
    for size in sorted({size for paths in candidates for size in paths}):
        for path in (paths[size] for paths in candidates if size in paths):
            if (cost := _cost(path, positions, objective)) < best - positions.tolerance:
                kept[size], best = path, cost
    return kept


def _cost(path: Ints | list[int], positions: Positions, objective: Objective) -> float:
    return float(objective.cost(np.diff(positions.cumulative[path], axis=0)).sum())
