"""Make an attribute's effects follow the order of its own bins' rates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import isotonic_regression

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.scorecard.fitting.cells import Cells
from pyweka_lpdisc.scorecard.fitting.goals import Goal


@dataclass(frozen=True)
class CellRates:
    sums: Floats
    """Of the target, by cell."""
    weights: Floats

    @classmethod
    def of(cls, cell_of_row: Ints, n_cells: int, goal: Goal) -> Self:
        sums = np.bincount(cell_of_row, goal.weights * goal.y, n_cells)
        weights = np.bincount(cell_of_row, goal.weights, n_cells)
        return cls(sums.astype(np.float64), weights.astype(np.float64))

    def of_bins(self, bins: Ints) -> Floats:
        """Return for each cell the rate of its whole bin, or NaN if that has no rows."""
        weights = np.bincount(bins, self.weights)
        rates = np.bincount(bins, self.sums) / np.where(weights > 0, weights, np.nan)
        return np.asarray(rates[bins])


def without_reversals(
    cells: Cells,
    values: Floats,
    curvatures: Floats,
    rates: CellRates,
    bins_of: Callable[[Floats], Ints],
) -> Floats:
    """Return values by cell under which no bin has a higher one than a bin with a higher rate.

    Ordinary bins are only ever joined with those next to them in value, so any trend still holds.
    """
    values = values.copy()
    is_ordinary = np.arange(len(values)) < cells.n_ordinary
    while True:
        bin_rates = rates.of_bins(bins_of(values))
        is_filled = ~np.isnan(bin_rates)
        is_judged = is_ordinary & is_filled
        clash = _narrowest_clash(values[is_judged], bin_rates[is_judged])
        if clash is None:
            break
        is_joined = is_ordinary & (values >= clash[0]) & (values <= clash[1])
        mean = np.average(values[is_joined], weights=curvatures[is_joined])
        values[is_joined] = np.clip(mean, *clash)

    # Special and missing bins are often small, so they give way and the ordinary bins do not.
    outside = np.flatnonzero(is_filled & ~is_ordinary)
    outside = outside[np.lexsort([values[outside], bin_rates[outside]])]
    if len(outside):
        values[outside] = isotonic_regression(values[outside], weights=curvatures[outside]).x
    for cell in outside:
        lowest = values[is_judged & (bin_rates < bin_rates[cell])].max(initial=-np.inf)
        highest = values[is_judged & (bin_rates > bin_rates[cell])].min(initial=np.inf)
        values[cell] = np.clip(values[cell], lowest, highest)
    return values


def has_reversal(values: Floats, rates: Floats) -> bool:
    is_filled = ~np.isnan(rates)
    return _narrowest_clash(values[is_filled], rates[is_filled]) is not None


def _narrowest_clash(values: Floats, rates: Floats) -> tuple[float, float] | None:
    """Return the closest two neighbouring values of which the lower belongs to a higher rate."""
    order = np.lexsort([rates, values])
    values = values[order]
    clashes = np.flatnonzero(np.diff(rates[order]) < 0)
    if not len(clashes):
        return None
    at = clashes[np.diff(values)[clashes].argmin()]
    return float(values[at]), float(values[at + 1])
