"""The best step function for one attribute's smooth effect, by the solver of all other bins."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.bin_tables import trend_of
from pyweka_lpdisc.scorecard.fitting.cells import Cells
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from pyweka_lpdisc.solver.optima import find_optima
from pyweka_lpdisc.solver.sums import ValueSums
from pyweka_lpdisc.solver.targets import SUM, WEIGHT, Amounts, squared_error

_MOST_BINS = 32
_PRICE_OF_A_TURN = 1.0
# A range of effects, in log-odds, over which a parabola no longer describes the loss.
_STEEP = 5.0
_SHAPES = ("increasing", "decreasing", "peak", "valley")
_ALLOWED = {
    "increasing": ["increasing"],
    "decreasing": ["decreasing"],
    "monotone": ["increasing", "decreasing"],
    "auto": ["increasing", "decreasing"],
    "peak": ["increasing", "decreasing", "peak"],
    "valley": ["increasing", "decreasing", "valley"],
}


@dataclass(frozen=True)
class _Effects(Amounts):
    """A cell's sums are its curvature H, H times its effect and its square, and its rows."""

    bin_cost: float = 0.0

    def weight(self, sums: Floats) -> Floats:
        return sums[..., 3]

    def description_lengths(self, tables: Floats, sizes: Sequence[int], n_labels: int) -> Floats:
        return np.asarray(squared_error(tables).sum(axis=-1) / 2 + self.bin_cost * np.array(sizes))


class _Partition(NamedTuple):
    loss: float
    shape: str
    bins: Ints
    """By cell."""


def best_steps(
    cells: Cells,
    effects: Floats,
    curvatures: Floats,
    bin_cost: float,
    attribute_cost: float,
    max_bins: int | None = None,
) -> Floats:
    """Return each cell's value, which is the mean effect of its bin.

    All are equal if that is best.
    """
    n_ordinary = cells.n_ordinary
    constraints = cells.constraints
    curvatures = np.maximum(curvatures, 1e-9 * curvatures.max())
    ordinary = effects[:n_ordinary]
    weights = curvatures[:n_ordinary]
    is_free_to_turn = cells.is_fixed and constraints.trend == "auto"
    has_trend = constraints.trend and cells.levels is not None and not is_free_to_turn
    if cells.is_stated and has_trend:
        # No stated cut can then break the trend.
        ordinary = _nearest_with_trend(ordinary, weights, str(constraints.trend))
    if cells.is_fixed:
        bins = np.arange(n_ordinary)
    else:
        bins = _best_bins(cells, ordinary, weights, bin_cost, max_bins)
    bins = np.append(bins, bins.max() + 1 + np.arange(len(effects) - n_ordinary))
    effects = np.append(ordinary, effects[n_ordinary:])
    values = (np.bincount(bins, curvatures * effects) / np.bincount(bins, curvatures))[bins]
    mean = curvatures @ values / curvatures.sum()
    gain = curvatures @ (values - mean) ** 2 / 2
    n_bins = len(np.unique(bins[cells.rows > 0]))
    if gain <= bin_cost * (n_bins - 1) + attribute_cost and not cells.is_stated:
        return np.full(len(bins), mean)
    return np.asarray(values)


def held_steps(cells: Cells, bins: Ints, shape: str, effects: Floats, curvatures: Floats) -> Floats:
    """Return each cell's value, given its bin and the `shape` that the ordinary bins keep."""
    curvatures = np.maximum(curvatures, 1e-9 * curvatures.max())
    weights = np.bincount(bins, curvatures).astype(np.float64)
    values = np.bincount(bins, curvatures * effects) / weights
    if cells.constraints.trend and cells.levels is not None and shape in _SHAPES:
        ordinary = slice(bins[cells.n_ordinary - 1] + 1)
        values[ordinary] = _nearest_with_trend(values[ordinary], weights[ordinary], shape)
    return np.asarray(values[bins])


def keeps_trend(effects: Floats, trend: str) -> bool:
    return trend_of(effects) in ("flat", *_ALLOWED[trend])


def curvature_factors(effects: Floats, chances: Floats) -> Floats:
    """Return a factor for each cell's curvature, given its effect and its mean chance of the event.

    Where a cell all but settles the class, or has no claims, its curvature is near 0, as if its
    effect could be lost for nothing. This gives the true loss of moving it to the effects' middle.
    """
    if np.ptp(effects) < _STEEP:
        return np.ones(len(effects))
    moves = effects - (effects.max() + effects.min()) / 2
    chances = chances.clip(1e-12, 1 - 1e-12)
    losses = np.log1p(chances * np.expm1(-moves)) + chances * moves
    quadratic = chances * (1 - chances) * moves**2 / 2
    return np.asarray(
        np.where(np.abs(moves) > 1, losses / np.maximum(quadratic, 1e-300), 1).clip(1)
    )


def _best_bins(
    cells: Cells, effects: Floats, curvatures: Floats, bin_cost: float, max_bins: int | None
) -> Ints:
    wanted = cells.constraints
    is_ordered = cells.levels is not None
    keys = np.arange(len(effects)) * 1.0 if is_ordered else effects.round(9)
    values, places = np.unique(keys.astype(np.float64), return_inverse=True)
    rows = cells.rows[: len(effects)].copy()
    least = wanted.min_size
    if cells.outliers:
        least = rows[list(cells.outliers)] = math.ceil(wanted.least_weight(rows.sum()))
    terms = (curvatures, curvatures * effects, curvatures * effects**2, rows)
    table = np.column_stack([np.bincount(places, term) for term in terms]).astype(np.float64)
    sums = ValueSums.of_one(values, table, np.zeros((1, 1, 4)))
    target = _Effects(bin_cost=bin_cost)
    forced = tuple(cells.binning.cuts.index(cut) + 0.5 for cut in wanted.forced)
    largest = _MOST_BINS + len(forced)
    free = Constraints(least, forced, largest=min(largest, max_bins or largest), lenient=True)

    def solve(trend: str | None) -> _Partition:
        constraints = replace(free, trend=trend)
        (best,) = find_optima(sums, target, OBJECTIVES["squared_error"], constraints)
        size = best.auto_size
        bin_sums = best.table(size)
        loss = float(squared_error(bin_sums).sum()) / 2 + bin_cost * size
        shape = trend_of(bin_sums[:, SUM] / bin_sums[:, WEIGHT])
        return _Partition(loss, shape, np.searchsorted(best.cuts(size), keys))

    if len(values) < 2 or not table[:, 3].any():
        return np.arange(len(values))[places]
    free_steps = solve(None)
    if not wanted.trend or not is_ordered or free_steps.shape in ("flat", *_ALLOWED[wanted.trend]):
        return free_steps.bins
    if wanted.trend != "auto":
        return solve(wanted.trend).bins
    best = monotone = solve("monotone")
    if free_steps.loss + _PRICE_OF_A_TURN < monotone.loss:
        if free_steps.shape != "none":
            turned = [free_steps]
        else:
            turned = [solve("peak"), solve("valley")]
        best = min(turned, key=lambda steps: steps.loss)
    if best.loss + _PRICE_OF_A_TURN < monotone.loss:
        return best.bins
    return monotone.bins


def _nearest_with_trend(effects: Floats, weights: Floats, trend: str) -> Floats:
    def fitted(part: slice, rises: bool) -> Floats:
        return np.asarray(
            isotonic_regression(effects[part], weights=weights[part], increasing=rises).x
        )

    candidates = [
        (0.0, fitted(slice(None), direction == "increasing")) for direction in _ALLOWED[trend][:2]
    ]
    for rises in {"peak": [True], "valley": [False], "auto": [True, False]}.get(trend, []):
        price = _PRICE_OF_A_TURN * (trend == "auto")
        turns = range(1, len(effects))
        candidates += [
            (price, np.append(fitted(slice(at), rises), fitted(slice(at, None), not rises)))
            for at in turns
        ]
    return min(
        candidates, key=lambda candidate: candidate[0] + weights @ (candidate[1] - effects) ** 2 / 2
    )[1]
