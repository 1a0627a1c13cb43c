"""Prove that `auto` would keep one interval, without solving the other sizes.

Noise is the solver's worst case, since all its partitions are nearly tied. Let M(i, j) be what an
interval adds to the MODL score. One pass finds P(j), the least total of M over the first j segments
if each cut has one flat price. That price is set so that it never overstates what MODL charges. If
no last cut then gains what MODL charges for one, no partition beats one interval.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pyweka_lpdisc.machine import Floats1D, inlined, kernel, packed_once
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver import measures
from pyweka_lpdisc.solver.kernels.costs import (
    NETWORK_VARIANTS,
    Network,
    changes,
    class_weight,
    n_labels,
    network_of,
    terms_before,
    total_weight,
    x_ln_x,
)
from pyweka_lpdisc.solver.network import Positions

_GLANCES = 64
# Work between two returns to Python, where Ctrl-C is seen.
_WEIGHTS_AT_ONCE = 40_000_000
# Past this, solving is quicker.
_MOST_TESTS_PER_END = 1_000
# Chance seldom saves so many nats, so the column has a real cut.
_MOST_SAVING = 20
# For each class, more than `_ln_factorial` can be off in the three terms of a gain.
_STIRLING_ERROR = 0.01


class Code(NamedTuple):
    """What M is worked out from, besides the network."""

    constant: float
    """The terms that are the same for every interval."""
    ln_factorials: Floats1D | None
    """`_stirling` for every whole number that can occur, if the network has tables."""


_VARIANTS = [{**variant, "ln_factorials": variant["logs"]} for variant in NETWORK_VARIANTS]


def is_proven(positions: Positions, largest: int, advance: Advance) -> bool:
    """Return whether one interval is proven best. False means only that no proof was found."""
    if _has_plain_cut(positions):
        return False
    net = packed_once(network_of(positions, may_rescale=False))
    last = positions.last
    n_classes = net.cumulative.shape[1]
    constant = math.lgamma(n_classes) + (n_classes - 1) * math.log(2 * math.pi) / 2
    code = Code(constant, None)
    if net.logs is not None:
        code = Code(constant, _stirling(np.arange(float(net.below[-1] + n_classes))))
    error = _STIRLING_ERROR * (n_classes + 1) + 100 * positions.tolerances[0]
    prefixes = np.empty(last + 1)
    floors = np.empty(last + 1)
    least = _least_with_a_cut(net, code, prefixes)
    charges = measures.log_compositions(float(net.below[-1]), tuple(range(2, largest + 1)))
    left = charges + least - prefixes[last] - 2 * error
    if not left[0] > 0:
        return False
    price = (left[1:] / np.arange(1, largest - 1)).min(initial=np.inf) - error
    step = max(1, _WEIGHTS_AT_ONCE // (n_classes * _MOST_TESTS_PER_END))
    for first in range(1, last, step):
        advance(0)
        ends = first, min(first + step, last)
        if not _lower_prefixes(net, code, prefixes, floors, price, least - error, ends):
            return False
    return True


def _has_plain_cut(positions: Positions) -> bool:
    """Return whether one cut clearly beats none.

    Most columns have one, and a glance at a few places shows it.
    """
    whole = positions.cumulative[-1]
    below = positions.cumulative[:: max(1, positions.last // _GLANCES)]
    halves = np.stack([below, np.abs(whole - below)], axis=1)
    best = halves[measures.entropy_cost(halves).sum(axis=1).argmin()]
    return bool(measures.modl(best) < measures.modl(whole[None]))


@inlined
def _stirling(number: Any) -> Any:
    """Return about ln n!, without the terms that cancel in M or are constant."""
    return (number + 0.5) * np.log(number + 1) + 1 / (12 * (number + 1))


@inlined
def _ln_factorial(table: Floats1D | None, number: float) -> float:
    if table is None:
        return float(_stirling(number))
    return float(table[np.uint64(int(number))])


@inlined
def _length(net: Network, code: Code, start: int, end: int) -> float:
    """Return M(start, end) = ln (n + C - 1)! - ln (C - 1)! - the sum of ln n_s!"""
    table = code.ln_factorials
    length = _ln_factorial(table, total_weight(net, start, end) + (n_labels(net) - 1))
    for label in range(n_labels(net)):
        length -= _ln_factorial(table, class_weight(net, start, end, label))
    return length - code.constant


@inlined
def _growth(net: Network, code: Code, start: int, end: int) -> float:
    """Return M(start - 1, end) - M(start, end), in a time that the classes do not lengthen."""
    table = code.ln_factorials
    more = n_labels(net) - 1
    growth = _ln_factorial(table, total_weight(net, start - 1, end) + more)
    growth -= _ln_factorial(table, total_weight(net, start, end) + more)
    for change in changes(net, start):
        label = net.changing[change]
        growth -= _ln_factorial(table, class_weight(net, start - 1, end, label))
        growth += _ln_factorial(table, class_weight(net, start, end, label))
    return growth


@kernel(_VARIANTS)
def _least_with_a_cut(net: Network, code: Code, prefixes: Floats1D) -> float:
    """Return the least total of M with one cut, and set each prefixes[j] to M(0, j)."""
    last = len(prefixes) - 1
    least = np.inf
    prefixes[last] = _length(net, code, 0, last)
    for cut in range(1, last):
        prefixes[cut] = _length(net, code, 0, cut)
        least = min(least, prefixes[cut] + _length(net, code, cut, last))
    return least


@kernel(_VARIANTS)
def _lower_prefixes(
    net: Network,
    code: Code,
    prefixes: Floats1D,
    floors: Floats1D,
    price: float,
    least: float,
    ends: tuple[int, int],
) -> bool:
    """Lower the prefixes from M(0, j) to P(j), for a range of ends.

    Return False if a last cut may then cost below `least`.

    Cuts are tested in the blocks of a Fenwick tree. No code beats the entropy, so M(i, j) >=
    cost(i, b) + M(b, j). The block that ends at b can thus be tested as one cut, whose prefix is
    its floor: the least P(i) + cost(i, b).
    """
    tests_left = _MOST_TESTS_PER_END * (ends[1] - ends[0])
    last = len(prefixes) - 1
    for end in range(ends[0], ends[1]):
        best = prefixes[end]
        cut = end - 1
        length = 0.0
        has_leapt = True
        while cut > 0:
            # A leap costs a term for each class, and a step only one.
            if has_leapt:
                length = _length(net, code, cut, end) + price
            else:
                length += _growth(net, code, cut + 1, end)
            if prefixes[cut] + length < best:
                best = prefixes[cut] + length
            block = cut & -cut
            has_leapt = 5 * block >= n_labels(net) and floors[cut] + length >= best
            cut -= block if has_leapt else 1
            tests_left -= 1
        if tests_left < 0 or best < prefixes[end] - _MOST_SAVING:
            return False
        if best < prefixes[end] and best + _length(net, code, end, last) < least:
            return False
        prefixes[end] = floor = best
        terms = 0.0
        for cut in range(end - 1, end - (end & -end), -1):
            terms += terms_before(net, cut + 1, end)
            floor = min(floor, prefixes[cut] + x_ln_x(net, total_weight(net, cut, end)) - terms)
        floors[end] = floor
    return True
