"""Prove that `auto` would keep one interval, without solving the other sizes.

Noise is the solver's worst case, since all its partitions are nearly tied. Let M(i, j) be what an
interval adds to the MODL score, and call M(0, j) - M(0, i) - M(i, j) the gain of cutting the first
j segments at i. A partition is such cuts, made from the right, and its gains add up. If they cannot
add up to what MODL charges for the cuts, no partition beats one interval.
"""

import math

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.partition import measures
from pyweka_lpdisc.partition.network.chain import Chain
from pyweka_lpdisc.partition.network.compiled import inlined, kernel
from pyweka_lpdisc.partition.network.costs import (
    Network,
    class_weight,
    entropy_cost,
    ln,
    n_labels,
    network_of,
    total_weight,
)
from pyweka_lpdisc.partition.positions import Positions, Stack
from pyweka_lpdisc.progress import Advance

_GLANCES = 64
# Work between two returns to Python, where Ctrl-C is seen.
_WEIGHTS_AT_ONCE = 4_000_000
# Past this, solving is quicker.
_MOST_TESTS_PER_END = 100
# For each class, more than `_ln_factorial` can be off in the three terms of a gain.
_STIRLING_ERROR = 0.01


def is_proven(positions: Positions, largest: int, advance: Advance) -> bool:
    """False says nothing."""
    if _has_plain_cut(positions):
        return False
    net, last = network_of(Chain.of(Stack.of(positions)), may_rescale=False), positions.last
    n_classes = net.cumulative.shape[1]
    constant = math.lgamma(n_classes) + (n_classes - 1) * math.log(2 * math.pi) / 2
    error = _STIRLING_ERROR * (n_classes + 1) + 100 * positions.tolerance
    prefixes, floors = np.empty(last + 1), np.empty(last + 1)
    last_gain = _best_last_gain(net, constant, prefixes) + error
    left = measures.log_compositions(positions.total, tuple(range(2, largest + 1))) - last_gain
    if not left[0] > 0:
        return False
    most = (left[1:] / np.arange(1, largest - 1)).min(initial=np.inf) - error
    step = max(1, _WEIGHTS_AT_ONCE // (n_classes * _MOST_TESTS_PER_END))
    for first in range(1, last, step):
        advance(0)
        stop = min(first + step, last)
        if not _gains_stay_below(net, constant, prefixes, floors, most, first, stop):
            return False
    return True


def _has_plain_cut(positions: Positions) -> bool:
    """Most columns have one, and a glance at a few places shows it."""
    whole = positions.cumulative[-1]
    below = positions.cumulative[:: max(1, positions.last // _GLANCES)]
    halves = np.stack([below, np.abs(whole - below)], axis=1)
    best = halves[measures.entropy_cost(halves).sum(axis=1).argmin()]
    return bool(measures.modl(best) < measures.modl(whole[None]))


@inlined
def _ln_factorial(net: Network, number: float) -> float:
    """By Stirling, without the terms that cancel in M or are constant."""
    return (number + 0.5) * ln(net, number + 1) + 1 / (12 * (number + 1))


@inlined
def _length(net: Network, constant: float, start: int, end: int) -> float:
    """M(start, end) = ln (n + C - 1)! - ln (C - 1)! - the sum of ln n_s!"""
    length = _ln_factorial(net, total_weight(net, start, end) + n_labels(net) - 1) - constant
    for label in range(n_labels(net)):
        length -= _ln_factorial(net, class_weight(net, start, end, label))
    return length


@kernel
def _best_last_gain(net: Network, constant: float, prefixes: Floats) -> float:
    """Also sets each prefixes[j] to M(0, j)."""
    last, least = len(prefixes) - 1, np.inf
    for cut in range(1, last):
        prefixes[cut] = _length(net, constant, 0, cut)
        least = min(least, prefixes[cut] + _length(net, constant, cut, last))
    return _length(net, constant, 0, last) - least


@kernel
def _gains_stay_below(
    net: Network,
    constant: float,
    prefixes: Floats,
    floors: Floats,
    most: float,
    first: int,
    stop: int,
) -> bool:
    """For the ends first .. stop - 1. Cuts are tested in the blocks of a Fenwick tree.

    No code beats the entropy, so M(i, j) >= cost(i, b) + M(b, j). The block that ends at b can thus
    be tested as one cut, whose prefix is its floor: the least M(0, i) + cost(i, b).
    """
    tests_left = _MOST_TESTS_PER_END * (stop - first)
    for end in range(first, stop):
        cut = end - 1
        while cut > 0:
            least = prefixes[end] - _length(net, constant, cut, end) - most
            if prefixes[cut] < least or tests_left == 0:
                return False
            cut -= cut & -cut if floors[cut] >= least else 1
            tests_left -= 1
        floor = prefixes[end]
        for cut in range(end - (end & -end) + 1, end):
            floor = min(floor, prefixes[cut] + entropy_cost(net, cut, end))
        floors[end] = floor
    return True
