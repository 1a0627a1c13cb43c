"""The cuts are exact, given the smooth fit."""

from itertools import combinations

import numpy as np
import pytest

from pyweka_lpdisc.bins.binning import Binning
from pyweka_lpdisc.scorecard.fitting.cells import Cells
from pyweka_lpdisc.scorecard.fitting.steps import best_steps
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.table.header import Attribute


def loss(values, effects, curvatures, trend):
    signs = np.sign(steps := np.diff(values)[np.diff(values) != 0])
    turns = np.count_nonzero(np.diff(signs))
    price = {
        None: 0,
        "increasing": np.inf if (signs < 0).any() else 0,
        "auto": [0, 1, np.inf][min(turns, 2)],
    }
    return curvatures @ (values - effects) ** 2 / 2 + 0.25 * len(steps) + price[trend]


@pytest.mark.parametrize("max_bins", [None, 2, 3])
@pytest.mark.parametrize("trend", [None, "increasing", "auto"])
def test_no_other_partition_is_better(trend, max_bins):
    rng = np.random.default_rng(0)
    for _ in range(25):
        rows = rng.integers(5, 30, 8) * 1.0
        effects = rng.normal(size=8).cumsum()
        curvatures = rng.uniform(0.2, 4, 8)
        binning = Binning(Attribute("x"), tuple(range(7)))
        cells, losses = Cells(binning, Constraints(20, trend=trend), rows, np.arange(8.0)), []
        for cuts in (each for n in range(max_bins or 8) for each in combinations(range(7), n)):
            bins = np.searchsorted(cuts, range(8))
            if np.bincount(bins, rows).min() >= 20:
                values = np.bincount(bins, curvatures * effects) / np.bincount(bins, curvatures)
                losses.append(loss(values[bins], effects, curvatures, trend))
        assert loss(
            best_steps(cells, effects, curvatures, 0.25, 0, max_bins), effects, curvatures, trend
        ) == pytest.approx(min(losses))
