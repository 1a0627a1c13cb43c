"""One smooth fit of some attributes, and then each one's steps in turn."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.bins.bin_tables import trend_of
from pyweka_lpdisc.checks import MAX_CARD_CELLS
from pyweka_lpdisc.errors import InputError
from pyweka_lpdisc.progress import progress_bar
from pyweka_lpdisc.scorecard.fitting import smoothing
from pyweka_lpdisc.scorecard.fitting.cell_numbers import CellNumbers
from pyweka_lpdisc.scorecard.fitting.cells import Cells
from pyweka_lpdisc.scorecard.fitting.goals import Goal
from pyweka_lpdisc.scorecard.fitting.outcomes import REVERSED, Steps, merged, why_flat
from pyweka_lpdisc.scorecard.fitting.reversals import CellRates, without_reversals
from pyweka_lpdisc.scorecard.fitting.steps import best_steps, curvature_factors, held_steps
from pyweka_lpdisc.table.dataset import Dataset

_PASSES = 2
# `bin_cost` is the price in a table of this weight. Above it the price grows with the root of the
# rows, so that bins grow slowly. Below it the price falls with the rows, or few could be paid for.
_USUAL_ROWS = 1_300


@dataclass(frozen=True)
class Rules:
    """The options of these names, and what the user's edits have settled."""

    bin_cost: float
    max_attributes: int | None
    max_bins: int | None
    allow_reversals: bool
    required: Collection[str] = ()
    """Attributes that are on the card whatever they earn."""
    held: Mapping[str, Steps] = field(default_factory=dict)
    """Attributes that keep these bins, and their shape."""
    offsets: Floats | float = 0.0
    """The part of each row's score that is set by hand."""


class JointFit:
    def __init__(self, data: Dataset, cells: Mapping[str, Cells], goal: Goal, rules: Rules) -> None:
        _require_few_cells(cells)
        self._cells = cells
        self._goal = goal
        self._rules = rules
        binnings = {name: fine.binning for name, fine in cells.items()}
        self.numbers = CellNumbers(data, binnings)

        n_rows = float(goal.weights.sum())
        most_bends = max(4, int(math.sqrt(n_rows) / 2))
        shapes = [
            (len(fine.rows), None if fine.has_many_labels else fine.shapes(most_bends))
            for fine in cells.values()
        ]
        rows = smoothing.Rows(self.numbers.table, goal, np.zeros(data.n_rows) + rules.offsets)
        with progress_bar("Fitting the card", smoothing.N_STEPS) as advance:
            self.smooth = smoothing.smooth_fit(rows, shapes, advance)

        size = goal.worth_in_rows(self.smooth.curvatures) / _USUAL_ROWS
        self._bin_price = rules.bin_cost * min(size, math.sqrt(size))
        self._attribute_price = self._bin_price
        if self.smooth.evidence < 0:
            # The table looks like noise, so an attribute must pay for being the best of many.
            self._attribute_price += math.log(len(cells) + 1)

    def steps(self) -> dict[str, Steps]:
        """Return every attribute's steps.

        Each attribute makes up, as far as it can, for what the others' steps have lost.
        """
        values = {name: self._effects(name) for name in self._cells}
        curvatures = {name: self._curvatures(name) for name in self._cells}
        weights = {name: curvatures[name] * self._steepening(name) for name in self._cells}
        lost = np.zeros(len(self._goal.y))
        steps = {}
        for name in list(self._cells) * _PASSES:
            made_up = self.numbers.sums(name, self.smooth.curvatures * lost) / curvatures[name]
            best = self._best(name, values[name] + made_up, weights[name])
            allowed = self._allowed(name, best, weights[name])
            lost += (values[name] - allowed)[self.numbers.of(name)]
            values[name] = allowed
            steps[name] = self._judged(name, self._rounded(name, allowed), best)
        return steps

    def _effects(self, name: str) -> Floats:
        return self.smooth.effects[self.numbers.spans[name]]

    def _curvatures(self, name: str) -> Floats:
        return np.maximum(self.numbers.sums(name, self.smooth.curvatures), 1e-300)

    @cached_property
    def _expected_events(self) -> Floats:
        return self._goal.weights * self._goal.chances(self.smooth.scores)

    def _steepening(self, name: str) -> Floats:
        factors = np.ones(len(self._cells[name].rows))
        if not self._goal.is_quadratic:
            rows = self._cells[name].rows
            is_filled = rows > 0
            chances = self.numbers.sums(name, self._expected_events)[is_filled] / rows[is_filled]
            factors[is_filled] = curvature_factors(self._effects(name)[is_filled], chances)
        return factors

    def _best(self, name: str, wanted: Floats, weights: Floats) -> Floats:
        cells = self._cells[name]
        held = self._rules.held.get(name)
        if held:
            shape = trend_of(self._goal.effects(held.points[: held.binning.n_ordinary]))
            return held_steps(cells, held.bins, shape, wanted, weights)
        prices = (self._bin_price, self._attribute_price)
        return best_steps(cells, wanted, weights, *prices, self._rules.max_bins)

    def _allowed(self, name: str, values: Floats, weights: Floats) -> Floats:
        if self._rules.allow_reversals:
            return values
        cells = self._cells[name]
        held = self._rules.held.get(name)

        def bins_of(values: Floats) -> Ints:
            return held.bins if held else merged(cells, values).bins

        rates = CellRates.of(self.numbers.of(name), len(values), self._goal)
        return without_reversals(cells, values, weights, rates, bins_of)

    def _rounded(self, name: str, values: Floats) -> Steps:
        cells = self._cells[name]
        points = self._goal.points(values, cells.rows)
        # A special or missing bin without rows is no evidence.
        is_blank = cells.rows == 0
        is_blank[: cells.n_ordinary] = False
        points[is_blank] = self._goal.scale.neutral
        held = self._rules.held.get(name)
        if held:
            firsts = np.unique(held.bins, return_index=True)[1]
            return replace(held, points=points[firsts])
        return merged(cells, points)

    def _judged(self, name: str, steps: Steps, best: Floats) -> Steps:
        """Return the steps, with the reason why an attribute is dropped if it is.

        `best` are the values before any reversal was taken out.
        """
        if name in self._rules.required or np.ptp(steps.points):
            return steps
        if not self._rules.allow_reversals and np.ptp(self._rounded(name, best).points):
            return replace(steps, left_out_because=REVERSED)
        return replace(steps, left_out_because=why_flat(self._cells[name]))


def _require_few_cells(cells: Mapping[str, Cells]) -> None:
    n_cells = 1 + sum(len(fine.rows) for fine in cells.values() if not fine.has_many_labels)
    if n_cells > MAX_CARD_CELLS:
        raise InputError(
            f"the attributes have {n_cells:,} cells, and the limit is {MAX_CARD_CELLS:,}; pool "
            "rare labels with min_label_size=, or use fewer attributes"
        )
