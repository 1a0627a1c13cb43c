"""The mutual information of a small table. NumPy's calls would cost more than the arithmetic."""

import math

from pyweka_lpdisc.machine import Floats2D, inlined, kernel


@kernel()
def mutual_information(table: Floats2D) -> float:
    """Return the mutual information in bits. Rounding may leave it just below zero."""
    total = table.sum()
    apart = 0.0
    together = 0.0
    for row in range(table.shape[0]):
        apart += _bits(table[row].sum(), total)
        for column in range(table.shape[1]):
            together += _bits(table[row, column], total)
    for column in range(table.shape[1]):
        apart += _bits(table[:, column].sum(), total)
    return apart - together


@inlined
def _bits(weight: float, total: float) -> float:
    share = weight / total if total > 0 else 0.0
    return -share * math.log2(share) if share > 0 else 0.0
