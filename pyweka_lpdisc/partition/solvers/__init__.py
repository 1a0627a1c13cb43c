"""The solvers. All have the signature of `paths.Solver`, and where two apply they agree."""

from importlib import import_module

from pyweka_lpdisc.partition.kernels import machine, no_cut
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Positions
from pyweka_lpdisc.partition.solvers import plain, pruned
from pyweka_lpdisc.partition.solvers.paths import Solver
from pyweka_lpdisc.progress import Advance

# Past so many positions, even a kernel that runs as Python beats trying every arc.
_MOST_FOR_PLAIN = 50_000
# Fewer positions are solved about as quickly as they are proven useless.
_WORTH_A_PROOF = 2_000


def choose(positions: Positions, objective: Objective, solver: str = "network") -> Solver:
    if solver == "highs" or positions.constraints.trend:  # these two are slow to import
        name = "highs" if solver == "highs" else "trend"
        return import_module(f"{__name__}.{name}").solve  # type: ignore[no-any-return]
    if objective.kernel and (machine.is_available() or positions.last > _MOST_FOR_PLAIN):
        return pruned.solve
    return plain.solve


def largest_for_auto(
    positions: Positions, objective: Objective, largest: int, advance: Advance
) -> int:
    """1 if it is proven that `auto` would keep one interval, and otherwise `largest`."""
    is_one_span = positions.required.shape == (1, 2) and positions.last >= _WORTH_A_PROOF
    can_try = is_one_span and objective.kernel == "entropy" and machine.is_available()
    return (
        1 if can_try and largest > 2 and no_cut.is_proven(positions, largest, advance) else largest
    )
