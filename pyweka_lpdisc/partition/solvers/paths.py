"""What every solver takes and gives."""

from collections.abc import Callable

import numpy as np

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Positions
from pyweka_lpdisc.progress import Advance

Solver = Callable[[Positions, Objective, int, Advance], Ints]
"""Takes the largest size, and reports a progress of 1 for each column.

It gives, by column and size, the positions that bound the best intervals, padded with the last.
Those of an impossible size start with -1.
"""
Paths = dict[int, list[int]]
"""The same for one column, by possible size and without padding."""


def each_column(solve_one: Callable[[Positions, Objective, range, Advance], Paths]) -> Solver:
    """A solver, from a function of one column and the sizes that it may have."""

    def solve(positions: Positions, objective: Objective, largest: int, advance: Advance) -> Ints:
        paths = np.full((len(positions.required), largest, largest + 1), -1)
        for at, first in enumerate(positions.required[:, 0]):
            one = positions.column(at)
            sizes = range(len(one.stops) - 1, min(largest, one.last) + 1)
            is_empty = not one.offsets[-1]
            found = {sizes[0]: one.stops} if is_empty else solve_one(one, objective, sizes, advance)
            for size, path in found.items():
                paths[at, size - 1] = np.add(path + path[-1:] * (largest - size), first)
        return paths

    return solve


def as_paths(padded: Ints) -> Paths:
    """From a solver's result for one column."""
    return {g: path[: g + 1] for g, path in enumerate(padded[0].tolist(), start=1) if path[0] == 0}
