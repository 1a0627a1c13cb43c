"""The LP's best intervals of a number, for rows that each have a weight in every class."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.objectives import OBJECTIVES
from pyweka_lpdisc.solver.optima import find_optima
from pyweka_lpdisc.solver.sums import ValueSums
from pyweka_lpdisc.solver.targets import Classes

N_INTERVALS = 24
# The LP chooses among so many quantiles. No two of these rows are alike, so none could be merged.
_QUANTILES = 128


def interval_ends(ranks: NDArray[np.int32], n_ranks: int, weights: sparse.csr_array) -> Ints:
    """The highest rank of each interval. `weights` are by row and class."""
    ends = np.arange(n_ranks)
    if n_ranks > _QUANTILES:
        below = np.bincount(ranks, minlength=n_ranks)[:n_ranks].cumsum()
        ends = np.unique(below.searchsorted(np.linspace(0, below[-1], _QUANTILES + 1)[1:]))
    if len(ends) <= N_INTERVALS:
        return ends

    # Missing values fall into the place after the last.
    places = ends.searchsorted(np.arange(n_ranks + 1))[ranks]
    n_classes = weights.shape[1]
    cells = places.repeat(np.diff(weights.indptr)) * n_classes + weights.indices
    by_cell = np.bincount(cells, weights.data, (len(ends) + 1) * n_classes)
    sums = by_cell.astype(np.float64).reshape(-1, n_classes)
    (optima,) = find_optima(
        ValueSums.of_one(ends.astype(np.float64), sums[:-1], sums[None, -1:]),
        Classes(tuple(map(str, range(n_classes)))),
        OBJECTIVES["cami"],
        Constraints(size=N_INTERVALS, largest=N_INTERVALS),
    )
    size = optima.size_by(N_INTERVALS)
    return np.append(optima.neighbours[size - 1, : size - 1, 0].astype(np.int64), n_ranks - 1)
