"""The weighted cross-table of every pair of attributes, in one square table of all their cells."""

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.machine import Floats1D, Floats2D, Shorts2D, kernel

# So many rows' cells stay in the processor's cache while each pair of attributes goes over them.
_ROWS_AT_ONCE = 8192


def cross_tables(cells: NDArray[np.uint16], weights: Floats, n_cells: int) -> Floats:
    """Return the weight of every pair of cells.

    `cells` are by attribute and row, and each attribute's numbers lie above the last one's.
    """
    table = np.zeros((n_cells, n_cells))
    for first in range(0, len(weights), _ROWS_AT_ONCE):
        part = np.ascontiguousarray(cells[:, first : first + _ROWS_AT_ONCE])
        _add_pairs(part, weights[first : first + _ROWS_AT_ONCE], table)
    diagonal = table.diagonal().copy()
    table += table.T
    np.fill_diagonal(table, diagonal)
    return table


@kernel()
def _add_pairs(cells: Shorts2D, weights: Floats1D, table: Floats2D) -> None:
    for one in range(len(cells)):
        for other in range(one, len(cells)):
            for row in range(np.uint64(len(weights))):
                table[cells[one, row], cells[other, row]] += weights[row]
