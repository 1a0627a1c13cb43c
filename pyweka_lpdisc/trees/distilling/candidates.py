"""What the tree may split on: the columns that say most, and the LP's best intervals of each.

The rows here have a weight in every class, and their values are levels.
"""

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from pyweka_lpdisc.solver.optima import find_optima
from pyweka_lpdisc.solver.sums import ValueSums
from pyweka_lpdisc.solver.targets import Classes
from pyweka_lpdisc.table.dataset import Dataset
from pyweka_lpdisc.trees.distilling.examples import ClassWeights, Column
from pyweka_lpdisc.trees.distilling.first_splits import StatedSplit
from pyweka_lpdisc.trees.distilling.imagined import MixedRows
from pyweka_lpdisc.trees.distilling.levels import MOST_LABELS, Labels, Levels
from pyweka_lpdisc.trees.distilling.limits import Demands

_N_INTERVALS = 24
# The LP chooses among so many quantiles, since it could merge no two of these rows.
_QUANTILES = 128
# Of a wide table, the tree gets so many columns, or one for every so many real rows.
_FEWEST_COLUMNS = 64
_ROWS_PER_COLUMN = 16

RowLevels = NDArray[np.int32]


class Candidates:
    def __init__(
        self, real: Dataset, imagined: MixedRows, weights: ClassWeights, demands: Demands
    ) -> None:
        """Prepare to find cuts on these rows.

        `weights` are by row and class, for the real rows and then the imagined.
        """
        self._real = real
        self._imagined = imagined
        self._weights = weights
        self._demands = demands

    def chosen(self, offered: list[Levels]) -> list[Levels | StatedSplit]:
        """Return the attributes that the tree gets, in their old order, and any stated splits."""
        kept = {*self._most_telling(offered), *self._demands.first}
        varying = {levels.name for levels in offered}
        stated = [split for split in self._demands.stated if split.name in varying]
        return [*(levels for levels in offered if levels.name in kept), *stated]

    def columns(
        self, chosen: list[Levels | StatedSplit], is_event_second: bool, advance: Advance
    ) -> list[Column]:
        """Return the chosen attributes as binned columns. It reports a progress of 1."""
        columns = []
        for levels in chosen:
            rows = self._levels_of_rows(levels)
            if isinstance(levels, Labels):
                columns.append(Column(rows, np.arange(levels.n_levels), is_nominal=True))
            else:
                ends = self._interval_ends(rows, levels.n_levels)
                if self._demands.sizes or self._demands.first:
                    # The LP's cuts may all lie too near one end to leave enough rows there.
                    ends = np.union1d(ends, _quantile_ends(rows, levels.n_levels, _N_INTERVALS))
                trend = self._demands.trends.get(levels.name, 0) * (1 if is_event_second else -1)
                columns.append(Column(rows, ends, is_nominal=False, trend=trend))
            advance(1 / len(chosen))
        return columns

    def _most_telling(self, offered: list[Levels]) -> list[str]:
        wanted = max(_FEWEST_COLUMNS, self._real.n_rows // _ROWS_PER_COLUMN)
        if len(offered) <= wanted:
            return [levels.name for levels in offered]
        entropies = []
        for levels in offered:
            rows = self._levels_of_rows(levels)
            ends = _quantile_ends(rows, levels.n_levels, MOST_LABELS + 1)
            entropies.append(OBJECTIVES["cami"].cost(self._sums(rows, ends)).sum())
        return [offered[at].name for at in np.argsort(entropies, kind="stable")[:wanted]]

    def _levels_of_rows(self, levels: Levels | StatedSplit) -> RowLevels:
        """Return the level of each real row, and then of each imagined one."""
        real = levels.levels(self._real.columns[levels.name]).astype(np.int32)
        return np.concatenate([real, real[self._imagined.donors[levels.name]]])

    def _sums(self, rows: RowLevels, ends: Ints) -> Floats:
        """Return the weights by bin and class, and last those of missing values."""
        bins = ends.searchsorted(np.arange(ends[-1] + 2))[rows]
        weights = self._weights
        n_classes = weights.n_classes
        cells = bins.repeat(np.diff(weights.starts)) * n_classes + weights.classes
        by_cell = np.bincount(cells, weights.weights, (len(ends) + 1) * n_classes)
        return by_cell.astype(np.float64).reshape(-1, n_classes)

    def _interval_ends(self, rows: RowLevels, n_levels: int) -> Ints:
        """Return the highest level of each of the LP's intervals."""
        ends = _quantile_ends(rows, n_levels, _QUANTILES)
        if len(ends) <= _N_INTERVALS:
            return ends
        sums = self._sums(rows, ends)
        (optima,) = find_optima(
            ValueSums.of_one(ends.astype(np.float64), sums[:-1], sums[None, -1:]),
            Classes(tuple(map(str, range(sums.shape[1])))),
            OBJECTIVES["cami"],
            Constraints(size=_N_INTERVALS, largest=_N_INTERVALS),
        )
        size = optima.size_by(_N_INTERVALS)
        return np.append(optima.neighbours[size - 1, : size - 1, 0].astype(np.int64), n_levels - 1)


def _quantile_ends(rows: RowLevels, n_levels: int, most: int) -> Ints:
    """Return the highest level of each of at most so many bins of about equally many rows."""
    if n_levels <= most:
        return np.arange(n_levels)
    below = np.bincount(rows, minlength=n_levels)[:n_levels].cumsum()
    return np.unique(below.searchsorted(np.linspace(0, below[-1], most + 1)[1:]))
