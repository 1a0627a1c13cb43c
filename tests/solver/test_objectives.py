"""A new objective is an entry among the objectives, and a name among the options."""

from itertools import combinations

import numpy as np
import pytest

from pyweka_lpdisc.options import OBJECTIVE_TARGETS
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.objectives import OBJECTIVES, Objective
from pyweka_lpdisc.solver.optima import find_optima
from pyweka_lpdisc.solver.sums import RowTerms, add_sums, sum_values
from pyweka_lpdisc.solver.targets import Target
from tests import oracles

pytestmark = pytest.mark.filterwarnings("ignore:the weights count as")


class Moments(Target):
    """A target of the test's own: the weight, and the weighted sum of numbers."""

    width = 2
    of = classmethod(lambda cls, labels, y: cls())

    def is_known(self, y):
        return ~np.isnan(y)

    def terms(self, y, weights):
        return [(0, weights), (1, weights * y)]

    def weight(self, sums):
        return sums[..., 0]

    def rate(self, sums):
        return sums[..., 1], sums[..., 0]

    def description_lengths(self, tables, sizes, n_labels):
        return squared_error(tables).sum(axis=2) + np.array(sizes)


def squared_error(sums):
    return -(sums[..., 1] ** 2) / np.maximum(sums[..., 0], 1e-300)


@pytest.mark.parametrize("solver", ["network", "highs"])
@pytest.mark.parametrize(
    "options", [{}, {"min_size": 4}, {"forced": (3.5,)}, {"trend": "increasing", "min_size": 3}]
)
def test_a_target_of_any_sums_is_solved_exactly_from_parts(options, solver):
    rng, constraints = np.random.default_rng(0), Constraints(largest=4, **options)
    objective = Objective(squared_error, lambda table: squared_error(table).sum())

    def cost(cuts):
        bins = np.searchsorted(cuts, x)
        sizes, totals = np.bincount(bins, weights), np.bincount(bins, weights * y)
        is_allowed = sizes.min() >= options.get("min_size", 0) and {*constraints.forced} <= {*cuts}
        is_allowed &= "trend" not in options or (np.diff(totals / sizes) >= 0).all()
        return weights @ (y - (totals / sizes)[bins]) ** 2 if is_allowed else np.inf

    for _ in range(10):
        x, weights = rng.permutation(18) // 2 * 1.0, rng.uniform(0.5, 2, 18)
        y = rng.normal(x / 4)
        halves = [
            sum_values(x[None, at], RowTerms.of(Moments(), y[at], weights[at]), constraints)
            for at in (slice(7), slice(7, None))
        ]
        how = "network" if "trend" in options else solver
        (best,) = find_optima(add_sums(halves), Moments(), objective, constraints, how)
        least = {g: min(map(cost, combinations(oracles.midpoints(x), g - 1))) for g in best.sizes}
        assert {g: cost(best.cuts(g)) for g in best.sizes} == pytest.approx(least)
        assert best.size_by("auto") == min(least, key=lambda g: least[g] + g)


def test_the_options_name_every_objective_with_its_kind_of_target():
    kinds = {
        name: "numbers" if o.target.is_numeric else "classes" for name, o in OBJECTIVES.items()
    }
    assert kinds == OBJECTIVE_TARGETS
