"""The one place that chooses between the plain solver and the fast one. Both give the same cuts."""

import sys

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.partition import plain
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Paths, Positions, Stack
from pyweka_lpdisc.progress import Advance

# Up to this many positions the plain solver is as quick as the fast one.
_ALWAYS_PLAIN = 40
# Loading the fast solver takes a second, so it waits for a column of this many rows and positions,
_LARGE_WEIGHT, _LARGE_POSITIONS = 3_000, 200
# or until the process has given the plain one about that much work on columns that are not tiny.
_STEPS_IN_A_SECOND = 100_000_000
_TINY = 70
_plain_steps = 0
# Fewer positions are solved about as quickly as they are proven useless.
_WORTH_A_PROOF = 2_000


def solve(positions: Positions, objective: Objective, largest: int, advance: Advance) -> Paths:
    """The path of every possible size up to `largest`."""
    (paths,) = solve_stack(Stack.of(positions), objective, largest, advance).tolist()
    return {size: path[: size + 1] for size, path in enumerate(paths, start=1) if path[0] == 0}


def solve_stack(stack: Stack, objective: Objective, largest: int, advance: Advance) -> Ints:
    if objective.kernel and _needs_kernel(stack, largest):
        from pyweka_lpdisc.partition import network

        return network.solve(stack, objective, largest, advance)
    return plain.solve(stack, objective, largest, advance)


def _needs_kernel(stack: Stack, largest: int) -> bool:
    global _plain_steps
    if stack.last.max() <= _ALWAYS_PLAIN:
        return False
    if f"{__package__}.network" in sys.modules:
        return True
    arcs = int((stack.last[stack.last > _TINY] ** 2).sum()) // 2
    _plain_steps += arcs * (largest + 4 * len(stack.cumulative))
    is_large = (stack.total >= _LARGE_WEIGHT) & (stack.last >= _LARGE_POSITIONS)
    return bool(is_large.any()) or _plain_steps > _STEPS_IN_A_SECOND


def auto_keeps_one_interval(
    positions: Positions, objective: Objective, largest: int, advance: Advance
) -> bool:
    """True only if that is proven, which is tried where solving would take much longer."""
    if objective.kernel != "entropy" or positions.last < _WORTH_A_PROOF or largest < 3:
        return False
    from pyweka_lpdisc.partition.network import no_cut

    return no_cut.is_proven(positions, largest, advance)
