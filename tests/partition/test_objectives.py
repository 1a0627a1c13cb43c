"""A new objective is one entry."""

from itertools import combinations

import numpy as np
import pytest

from pyweka_lpdisc import optimal_partitions
from pyweka_lpdisc.bundled import IRIS
from pyweka_lpdisc.partition.objectives import OBJECTIVES, Objective
from tests import oracles
from tests.support import run_python

pytestmark = pytest.mark.filterwarnings("ignore:the weights count as")


@pytest.mark.parametrize("solver", ["network", "highs"])
def test_any_interval_cost_is_solved_exactly_even_one_that_cuts_pure_runs(solver, monkeypatch):
    def cost(weights):
        return (weights**2).sum(axis=-1)

    monkeypatch.setitem(OBJECTIVES, "squares", Objective(cost, lambda table: cost(table).sum()))
    rng = np.random.default_rng(0)
    for _ in range(10):
        x, y, weights = np.arange(9.0), np.sort(rng.integers(0, 2, 9)), rng.uniform(1, 3, 9)
        best = optimal_partitions(
            x, y, objective="squares", max_intervals=4, sample_weight=weights, solver=solver
        )
        for size in (2, 3, 4):
            partitions = combinations(oracles.midpoints(x), size - 1)
            tables = (oracles.class_table(x, y, cuts, weights) for cuts in partitions)
            assert best[size].score == pytest.approx(min(cost(table).sum() for table in tables))


def test_the_command_line_offers_every_entry(tmp_path):
    code = """
        import sys
        from pyweka_lpdisc.partition.objectives import OBJECTIVES, Objective
        OBJECTIVES["even"] = Objective(lambda weights: weights.sum(axis=-1) ** 2, len)
        from pyweka_lpdisc.cli import main
        main(["discretize", sys.argv[1], "-o", "o.arff", "--objective", "even", "--intervals", "2"])
    """
    rows = [line.split() for line in run_python(code, IRIS, cwd=tmp_path).stdout.splitlines()]
    assert rows[0][2] == "even"
    assert rows[2] == ["sepallength", "2", "2", "5.75"]  # 73 rows and 77
