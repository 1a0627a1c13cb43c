"""Every attribute's bins and points: one smooth fit, and then each attribute's steps in turn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from scipy.special import expit

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.binning.binning import Binning
from pyweka_lpdisc.binning.tables import trend_of
from pyweka_lpdisc.data.dataset import Dataset
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.limits import MAX_CARD_CELLS
from pyweka_lpdisc.options import Settings
from pyweka_lpdisc.partition.targets import Target
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.scorecard import smoothing
from pyweka_lpdisc.scorecard.cells import Cells
from pyweka_lpdisc.scorecard.steps import best_steps, held_steps, steepened
from pyweka_lpdisc.scorecard.table_cells import table_cells

_PASSES = 2
# `bin_cost` is the price in a table of this weight. Above it the price grows with the root of the
# rows, so that bins grow slowly. Below it the price falls with the rows, or few could be paid for.
_USUAL_ROWS = 1_300


@dataclass(frozen=True)
class Steps:
    """What one attribute comes to."""

    cells: Cells
    binning: Binning
    points: Floats
    bins: Ints
    """By cell."""

    @property
    def is_kept(self) -> bool:
        return bool(np.ptp(self.points) or self.cells.is_fixed or self.cells.constraints.forced)


@dataclass(frozen=True)
class Goal:
    """The target as the fit takes it, and how effects become points."""

    y: Floats
    factor: float
    digits: int
    bin_cost: float


def find_steps(data: Dataset, settings: Settings, target: Target, goal: Goal) -> dict[str, Steps]:
    """Given bins are edits to the card that the data would give. The others then stay as they are.

    So bins that are given just as they were found change nothing.
    """
    free, fixed = table_cells(data, settings, target)
    steps = _fit_steps(data, free, goal, {})
    edits = {n: own for n, own in fixed.items() if not _has_bins(steps.get(n), own.binning)}
    if not edits:
        return steps
    held = {name: own for name, own in steps.items() if own.is_kept and name not in edits}
    return _fit_steps(data, free | edits, goal, held)


def _has_bins(found: Steps | None, given: Binning) -> bool:
    if found is None or not found.is_kept:
        return False
    own = found.binning
    return (own.cuts, own.groups, {*own.pooled}) == (given.cuts, given.groups, {*given.pooled})


def _fit_steps(
    data: Dataset, cells: dict[str, Cells], goal: Goal, held: Mapping[str, Steps]
) -> dict[str, Steps]:
    n_joint = 1 + sum(len(each.rows) for each in cells.values() if not each.has_many_labels)
    if n_joint > MAX_CARD_CELLS:
        raise InputError(
            f"the attributes have {n_joint:,} cells, and the limit is {MAX_CARD_CELLS:,}; pool "
            "rare labels with min_label_size=, or use fewer attributes"
        )
    starts = np.cumsum([0, 1, *(len(each.rows) for each in cells.values())])
    numbers = np.zeros(
        (len(cells) + 1, data.n_rows), np.uint16 if starts[-1] < 2**16 else np.uint32
    )
    for at, (name, each) in enumerate(cells.items(), start=1):
        numbers[at] = starts[at] + each.binning.numbers(data.columns[name])
    rows = smoothing.Rows(numbers, goal.y, data.row_weights, data.header.has_numeric_target)
    shapes = {name: _shape(own, goal) for name, own in held.items()}
    holds = [(held[name].bins, shapes[name]) if name in held else None for name in cells]
    values = _stepped(rows, list(cells.values()), holds, starts, goal.bin_cost)
    steps = {}
    for (name, each), start in zip(cells.items(), starts[1:], strict=False):
        amounts = goal.factor * values[start : start + len(each.rows)]
        amounts -= each.rows @ amounts / each.rows.sum()
        amounts[each.n_ordinary :] *= each.rows[each.n_ordinary :] > 0  # no rows, no evidence
        amounts = amounts.round(goal.digits) + 0.0
        if name in held:
            firsts = np.unique(held[name].bins, return_index=True)[1]
            steps[name] = replace(held[name], points=amounts[firsts])
        else:
            steps[name] = _rounded(each, amounts)
    return steps


def _shape(steps: Steps, goal: Goal) -> str:
    return trend_of(steps.points[: steps.binning.n_ordinary] / goal.factor)


def _stepped(
    rows: smoothing.Rows,
    cells: list[Cells],
    holds: list[tuple[Ints, str] | None],
    starts: Ints,
    bin_cost: float,
) -> Floats:
    """The value of every cell. Those of one bin have the same.

    `holds` has each cell's bin and the bins' shape, for an attribute whose bins are settled.
    """
    total = float(rows.weights.sum())
    most_bends = max(4, int(math.sqrt(total) / 2))
    shapes = [(len(c.rows), None if c.has_many_labels else c.shapes(most_bends)) for c in cells]
    with progress_bar("Fitting the card", smoothing.N_STEPS) as advance:
        smooth = smoothing.smooth_fit(rows, shapes, advance)
    bin_price = bin_cost * min(total / _USUAL_ROWS, math.sqrt(total / _USUAL_ROWS))
    # If the whole table looks like noise, an attribute must also pay for being the best of many.
    attribute_price = bin_price + (smooth.evidence < 0) * math.log(len(cells) + 1)
    curvatures = np.maximum(rows.by_cell(smooth.curvatures, starts[-1]), 1e-300)
    events = rows.by_cell(rows.weights * expit(smooth.scores), starts[-1])
    values, lost = smooth.effects.copy(), np.zeros(len(rows.y))
    for at in [*range(1, len(cells) + 1)] * _PASSES:
        own, numbers = slice(starts[at], starts[at + 1]), rows.cells[at] - starts[at]
        # Each attribute makes up, as far as it can, for what the others' steps have lost.
        lost -= (smooth.effects[own] - values[own])[numbers]
        made_up = np.bincount(numbers, smooth.curvatures * lost, own.stop - own.start)
        wanted = smooth.effects[own] + made_up / curvatures[own]
        attribute, hold, weights = cells[at - 1], holds[at - 1], curvatures[own].copy()
        if not rows.is_numeric and (is_filled := attribute.rows > 0).any():
            chances = events[own][is_filled] / attribute.rows[is_filled]
            weights[is_filled] *= steepened(smooth.effects[own][is_filled], chances)
        if hold:
            values[own] = held_steps(attribute, hold[0], hold[1], wanted, weights)
        else:
            values[own] = best_steps(attribute, wanted, weights, bin_price, attribute_price)
        lost += (smooth.effects[own] - values[own])[numbers]
    return values


def _rounded(cells: Cells, points: Floats) -> Steps:
    """From cells to bins. Neighbours with equal points become one, unless the user parted them."""
    fine, n_ordinary = cells.binning, cells.n_ordinary
    ordinary = points[:n_ordinary]
    if cells.is_fixed:
        return Steps(cells, fine, points, np.arange(len(points)))
    if cells.levels is None:
        distinct, own = np.unique(-ordinary, return_inverse=True)
        ordinary = -distinct + 0.0
    else:
        is_cut = np.diff(ordinary) != 0
        if fine.cuts:
            is_cut |= np.isin(fine.cuts, cells.constraints.forced)
        own, ordinary = np.append(0, is_cut.cumsum()), ordinary[np.append(True, is_cut)]
        fine = replace(fine, cuts=tuple(compress(fine.cuts, is_cut)))
    bin_of_cell = np.append(own, len(ordinary) + np.arange(len(points) - n_ordinary))
    groups = tuple(bin_of_cell[list(fine.groups)].tolist()) if fine.groups else ()
    points = np.append(ordinary, points[n_ordinary:])
    return Steps(cells, replace(fine, groups=groups), points, bin_of_cell)
