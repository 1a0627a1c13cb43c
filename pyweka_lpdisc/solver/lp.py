"""The layered LP of Bryson and Giles, handed to HiGHS: the readable reference solver.

Variable x[k, i, j] says that interval k runs from position i to position j. One unit of flow goes
from node (0, 0) to node (g, m). A flow LP has integral vertices. The smaller LP with one variable
per interval and a row "use g intervals" does not, and gives wrong optima.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.checks import MAX_LP_VARIABLES
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver.constraints import TIE_SHARE
from pyweka_lpdisc.solver.network import Positions
from pyweka_lpdisc.solver.objectives import Objective
from pyweka_lpdisc.solver.shortest_path import Paths, each_column

# HiGHS accepts no tighter tolerance, and costs are scaled to this total to make the most of it.
_HIGHS_TOLERANCE = 1e-10
_SCALED_TOTAL = 1e3
_INFEASIBLE = 2


@dataclass(frozen=True)
class LayeredLP:
    """One arc per variable. Node (k, position) has the number k * (m + 1) + position."""

    tails: Ints
    heads: Ints
    costs: Floats
    n_nodes: int


@each_column
def solve_lp(positions: Positions, objective: Objective, sizes: range, advance: Advance) -> Paths:
    """Return the positions that bound the optimal intervals, for each size that is possible."""
    if positions.constraints.trend:
        raise InputError("the LP that 'highs' solves has no trend; use the 'network' solver")
    cure = "the 'network' solver finds the same optimum at any size"
    require_small(positions.last, max(sizes, default=1), cure)
    paths = {}
    for size in sizes:
        path = _optimal_path(layered_lp(positions, objective, size), positions)
        if path:
            paths[size] = path
        advance(1 / len(sizes))
    return paths


def layered_lp(positions: Positions, objective: Objective, size: int) -> LayeredLP:
    width = positions.last + 1
    # Without an interval in the middle, every arc leaves the first position or reaches the last.
    most = 1 if size <= 2 else width
    arcs = [(start, end) for end in range(1, width - 1) for start in positions.starts(end)[:most]]
    arcs += [(start, positions.last) for start in positions.starts(positions.last)]
    starts, ends = np.array(sorted(arcs)).T
    costs = objective.cost(positions.cumulative[ends] - positions.cumulative[starts])
    layer = np.arange(size)[:, None]
    usable = ((starts == 0) == (layer == 0)) & ((ends == positions.last) == (layer == size - 1))
    layers, intervals = np.nonzero(usable)
    return LayeredLP(
        tails=layers * width + starts[intervals],
        heads=(layers + 1) * width + ends[intervals],
        costs=costs[intervals],
        n_nodes=(size + 1) * width,
    )


def _optimal_path(lp: LayeredLP, positions: Positions) -> list[int]:
    """Return the positions of the LP's optimum, or none if this size is not possible."""
    if not len(lp.costs):
        return []
    largest_cost = positions.tolerances[0] / TIE_SHARE or np.abs(lp.costs).max() or 1
    scale = _SCALED_TOTAL / largest_cost
    arcs = np.arange(len(lp.costs))
    inflow: Any = coo_array(
        (np.repeat([1.0, -1.0], len(arcs)), (np.r_[lp.heads, lp.tails], np.r_[arcs, arcs])),
        shape=(lp.n_nodes, len(arcs)),
    )
    demand = np.zeros(lp.n_nodes)
    demand[[0, -1]] = -1, 1
    result = linprog(
        lp.costs * scale,
        A_eq=inflow,
        b_eq=demand,
        method="highs-ds",
        options={"dual_feasibility_tolerance": _HIGHS_TOLERANCE},
    )
    if result.status == _INFEASIBLE:
        return []
    if not result.success:
        raise InputError(f"HiGHS failed ({result.message}); use the 'network' solver")
    # By complementary slackness the optimal partitions are the paths of zero reduced cost.
    tight = result.lower.marginals <= _SCALED_TOTAL * TIE_SHARE
    nodes = _lowest_path(lp.tails[tight], lp.heads[tight], lp.n_nodes - 1)
    return [node % (positions.last + 1) for node in nodes]


def _lowest_path(tails: Ints, heads: Ints, sink: int) -> list[int]:
    """Return the path of the tie rule, which steps back to the lowest node that it can."""
    previous = {0: 0}
    # The arcs are ordered by their tails.
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        if tail in previous:
            previous.setdefault(head, tail)
    path = [sink]
    while path[-1]:
        path.append(previous[path[-1]])
    return path[::-1]


def require_small(n_segments: int, size: int, cure: str) -> None:
    variables = max(0, size - 2) * n_segments**2 // 2 + 2 * n_segments
    if variables > MAX_LP_VARIABLES:
        raise InputError(
            f"the LP would have about {variables:,} variables, which is past the limit of "
            f"{MAX_LP_VARIABLES:,}; {cure}"
        )
