"""Passes over whole columns that NumPy makes several times more slowly."""

import math
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.machine import Floats1D, Floats2D, Floats3D, Ints1D, inlined, kernel

FEW_CUTS = 100
"""Up to here, comparing a value with every cut is quicker than a binary search."""

_ROWS_IN_CACHE = 1024


@kernel()
def add_up(sums: Floats3D, columns: Ints1D, offsets: Ints1D, cumulative: Floats2D) -> None:
    """Set each position's row of `cumulative` to the total of its column's sums below its offset.

    The positions of a column follow each other, and its first has the offset 0 and a row of zeros.
    """
    for position in range(1, len(offsets)):
        if columns[position] == columns[position - 1]:
            total = cumulative[position]
            before = cumulative[position - 1]
            for term in range(np.uint64(len(total))):
                total[term] = before[term]
            for value in range(offsets[position - 1], offsets[position]):
                own = sums[columns[position], value]
                for term in range(np.uint64(len(total))):
                    total[term] += own[term]


@kernel()
def count_cuts_below(values: Floats1D, cuts: Floats1D, missing: int, numbers: Ints1D) -> None:
    """Set each value's number to that of the cuts below it, or to `missing` for NaN."""
    for first in range(0, len(values), _ROWS_IN_CACHE):
        stop = first + _ROWS_IN_CACHE
        _count_cuts_below(values[first:stop], cuts, missing, numbers[first:stop])


class TableCuts(NamedTuple):
    """The cuts of all the columns of a table."""

    cuts: Floats1D
    firsts: Ints1D
    """Column c has cuts[firsts[c] : firsts[c + 1]]."""
    missing: Floats1D
    """By column, the number of a missing value, which may be NaN."""


def replace_by_numbers(block: Floats2D, table: TableCuts) -> None:
    """Replace each value, by column and row, with the number of the cuts below it."""
    _replace_by_numbers(block, table, np.zeros(_ROWS_IN_CACHE))


@kernel()
def _replace_by_numbers(block: Floats2D, table: TableCuts, numbers: Floats1D) -> None:
    for column in range(len(block)):
        cuts = table.cuts[table.firsts[column] : table.firsts[column + 1]]
        for first in range(0, block.shape[1], _ROWS_IN_CACHE):
            values = block[column][first : first + _ROWS_IN_CACHE]
            _count_cuts_below(values, cuts, table.missing[column], numbers)
            for row in range(np.uint64(len(values))):
                values[row] = numbers[row]


@inlined
def _count_cuts_below(
    values: Floats1D, cuts: Floats1D, missing: float, numbers: Ints1D | Floats1D
) -> None:
    for row in range(np.uint64(len(values))):
        numbers[row] = missing if math.isnan(values[row]) else 0
    for cut in cuts:
        for row in range(np.uint64(len(values))):
            numbers[row] += values[row] > cut
