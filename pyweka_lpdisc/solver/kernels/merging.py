"""Merge neighbouring intervals, the cheapest pair first, as ChiMerge and FUSINTER do.

A tournament tree over the pairs finds the cheapest, and of equal ones the leftmost.
"""

import numpy as np

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.machine import Floats1D, Floats2D, Ints1D, inlined, kernel

CHIMERGE = 0
FUSINTER = 1
_ALPHA = 0.975
# Costs are rounded to this many parts of 1, so that float noise does not break a tie.
_GRID = 1e9


def merged(cumulative: Floats2D, rule: int, limit: float) -> Ints:
    """Return the positions that are left once no merge costs less than `limit`."""
    length = len(cumulative)
    leaves = 1 << (length - 1).bit_length()
    before = np.arange(-1, length - 1)
    after = np.arange(1, length + 1)
    costs = np.full(2 * leaves, np.inf)
    winners = np.arange(-leaves, leaves)
    _merge(np.ascontiguousarray(cumulative), rule, float(limit), before, after, costs, winners)
    return np.flatnonzero(after > 0)


@inlined
def _chi_square(cumulative: Floats2D, start: int, cut: int, end: int) -> float:
    left = right = total = 0.0
    for label in range(cumulative.shape[1]):
        left += cumulative[cut, label] - cumulative[start, label]
        right += cumulative[end, label] - cumulative[cut, label]
    for label in range(cumulative.shape[1]):
        lower = cumulative[cut, label] - cumulative[start, label]
        upper = cumulative[end, label] - cumulative[cut, label]
        total += (lower * right - upper * left) ** 2 / (lower + upper) if lower + upper > 0 else 0.0
    return total / (left * right)


@inlined
def _uncertainty(cumulative: Floats2D, start: int, end: int, n_rows: float) -> float:
    """Return an interval's part of FUSINTER's score, times the number of rows."""
    n_classes = cumulative.shape[1]
    size = 0.0
    squares = 0.0
    for label in range(n_classes):
        weight = cumulative[end, label] - cumulative[start, label]
        size = size + weight
        squares = squares + (weight + 1) ** 2
    spread = 1 - squares / (size + n_classes) ** 2
    return float(_ALPHA * size * spread + (1 - _ALPHA) * n_classes * n_rows / size)


@inlined
def _cost(cumulative: Floats2D, rule: int, start: int, cut: int, end: int, n_rows: float) -> float:
    if rule == CHIMERGE:
        cost = _chi_square(cumulative, start, cut, end)
    else:
        cost = _uncertainty(cumulative, start, end, n_rows)
        cost -= _uncertainty(cumulative, start, cut, n_rows)
        cost -= _uncertainty(cumulative, cut, end, n_rows)
    return float(np.rint(cost * _GRID) / _GRID)


@inlined
def _play(costs: Floats1D, winners: Ints1D, node: int) -> None:
    child = np.uint64(2 * node + (costs[np.uint64(2 * node + 1)] < costs[np.uint64(2 * node)]))
    costs[np.uint64(node)] = costs[child]
    winners[np.uint64(node)] = winners[child]


@kernel()
def _merge(
    cumulative: Floats2D,
    rule: int,
    limit: float,
    before: Ints1D,
    after: Ints1D,
    costs: Floats1D,
    winners: Ints1D,
) -> None:
    """Merge the cheapest neighbours in turn. A position that goes gets 0 in `after`."""
    last = len(cumulative) - 1
    leaves = len(costs) // 2
    n_rows = 0.0
    for label in range(cumulative.shape[1]):
        n_rows += cumulative[last, label]
    for cut in range(1, last):
        costs[leaves + cut] = _cost(cumulative, rule, cut - 1, cut, cut + 1, n_rows)
    for node in range(leaves - 1, 0, -1):
        _play(costs, winners, node)
    while costs[1] < limit:
        cut = winners[1]
        start = before[cut]
        end = after[cut]
        after[start] = end
        before[end] = start
        after[cut] = 0
        costs[leaves + cut] = np.inf
        for neighbour in (start, end):
            if 0 < neighbour < last:
                costs[leaves + neighbour] = _cost(
                    cumulative, rule, before[neighbour], neighbour, after[neighbour], n_rows
                )
        left = leaves + start
        middle = leaves + cut
        right = leaves + end
        while middle > 1:  # The three paths to the root soon become one.
            left = left // 2
            middle = middle // 2
            right = right // 2
            if left != right:
                _play(costs, winners, left)
                _play(costs, winners, right)
            _play(costs, winners, middle)
