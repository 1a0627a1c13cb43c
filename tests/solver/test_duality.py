import numpy as np
import pytest
from scipy.optimize import linprog

from pyweka_lpdisc.solver.lp import layered_lp
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from tests.support import count_values, free_positions, network_distances


@pytest.mark.parametrize("objective", ["cami", "inconsistency"])
@pytest.mark.parametrize("size", [2, 4, 5])
def test_distances_are_a_feasible_dual_with_the_value_of_the_lp(objective, size, iris):
    counts = count_values(iris.X["sepallength"].to_numpy(), iris.classes, 3)
    positions = free_positions(counts)
    lp = layered_lp(positions, OBJECTIVES[objective], size)
    potentials = network_distances(positions, objective, size).ravel()

    # A node that no path reaches may take any potential that is high enough.
    potentials = np.minimum(potentials, lp.costs.sum())
    assert (potentials[lp.heads] - potentials[lp.tails] <= lp.costs + 1e-9).all()

    inflow = np.zeros((lp.n_nodes, len(lp.costs)))
    inflow[lp.heads, range(len(lp.costs))] = 1
    inflow[lp.tails, range(len(lp.costs))] = -1
    demand = np.r_[-1, np.zeros(lp.n_nodes - 2), 1]
    primal = linprog(lp.costs, A_eq=inflow, b_eq=demand)
    assert potentials @ demand == pytest.approx(primal.fun)
    assert primal.x == pytest.approx(primal.x.round())
