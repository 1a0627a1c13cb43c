"""The one place that chooses between the plain solver and the fast one. Both give the same cuts."""

import sys

from pyweka_lpdisc.partition import plain
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Paths, Positions, Stack
from pyweka_lpdisc.progress import Advance

# Up to this many positions the plain solver is as quick as the fast one.
_ALWAYS_PLAIN = 40
# Loading the fast solver takes a second, so it waits for a column of this many rows and positions,
_LARGE = 3_000, 200
# or until the process has given the plain one about that much work on columns that are not tiny.
_STEPS_IN_A_SECOND = 100_000_000
_TINY = 70
_plain_steps = 0


def needs_kernel(
    objective: Objective, weight: float, last: int, n_classes: int, largest: int
) -> bool:
    global _plain_steps
    if not objective.kernel or last <= _ALWAYS_PLAIN:
        return False
    if f"{__package__}.network" in sys.modules:
        return True
    _plain_steps += last**2 * (largest + 4 * n_classes) // 2 if last > _TINY else 0
    return (weight >= _LARGE[0] and last >= _LARGE[1]) or _plain_steps > _STEPS_IN_A_SECOND


def solve(positions: Positions, objective: Objective, largest: int, advance: Advance) -> Paths:
    """The path of every possible size up to `largest`."""
    size = positions.total, positions.last, positions.cumulative.shape[1], largest
    return (by_kernel if needs_kernel(objective, *size) else by_numpy)(
        positions, objective, largest, advance
    )


def by_numpy(positions: Positions, objective: Objective, largest: int, advance: Advance) -> Paths:
    (paths,) = plain.solve(Stack.of(positions), objective, largest, advance).tolist()
    return {size: path[: size + 1] for size, path in enumerate(paths, start=1) if path[0] == 0}


def by_kernel(positions: Positions, objective: Objective, largest: int, advance: Advance) -> Paths:
    from pyweka_lpdisc.partition.network import KERNELS

    paths, choices = {}, []
    for _, layer in KERNELS[str(objective.kernel)](positions, largest, advance):
        choices.append(layer)
        path = [positions.last]
        for starts in reversed(choices) if layer[-1] >= 0 else ():
            path.append(starts.item(path[-1]))
        if path[-1] == 0:
            paths[len(choices)] = path[::-1]
    return paths
