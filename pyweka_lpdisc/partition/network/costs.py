"""What an interval costs. Positions are cast to unsigned, which spares a test for wrap-around."""

import math
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.network.compiled import inlined
from pyweka_lpdisc.partition.positions import Positions

# A table of logarithms pays only while it is not much longer than the list of positions.
_TABLE_ENTRIES_PER_POSITION = 16
_SMALL_TABLE = 1_000_000
# Large columns of two or three classes get kernels of their own, which are a third faster.
_FEW_CLASSES = 3
_WORTH_COMPILING = 20_000


class Network(NamedTuple):
    """`Positions`, in a form that kernels take."""

    cumulative: Floats
    last_start: Ints
    logs: Floats | None
    """ln of every whole number up to twice the total weight. None gets kernels of its own."""
    row_weight: float
    """Roughly the weight of one row."""
    tolerance: float
    few_classes: tuple[int, ...]
    """An item per class if they are few. A tuple's length is compiled in, which unrolls loops."""


def network_of(positions: Positions, needs_logs: bool) -> Network:
    entries = 2 * positions.total + 1 if needs_logs else 0.0
    logs = None
    if positions.whole and entries < _SMALL_TABLE + _TABLE_ENTRIES_PER_POSITION * positions.last:
        logs = np.arange(entries)
        np.log(logs[1:], out=logs[1:])
    cumulative, scale = positions.cumulative, 1.0
    if not cumulative[-1].all():
        cumulative = np.ascontiguousarray(cumulative[:, cumulative[-1] > 0])
    if not positions.whole:  # a power of two changes no digit, and keeps squares from overflowing
        cumulative = np.ldexp(cumulative, -math.frexp(positions.total)[1])
        scale = float(cumulative[-1].sum()) / positions.total
    row_weight = 1.0 if positions.whole else scale * positions.total / positions.last
    width = cumulative.shape[1]
    unrolled = needs_logs and width <= _FEW_CLASSES and positions.last > _WORTH_COMPILING
    few_classes = tuple(range(width if unrolled else 0))
    tolerance = scale * positions.tolerance
    return Network(cumulative, positions.last_start, logs, row_weight, tolerance, few_classes)


@inlined
def n_labels(net: Network) -> int:
    return len(net.few_classes) if len(net.few_classes) else int(net.cumulative.shape[1])


@inlined
def ln(net: Network, weight: float) -> float:
    """Zero for zero, as in 0 ln 0."""
    return _ln(net.logs, weight)


@inlined
def _ln(logs: Floats | None, weight: float) -> float:
    if logs is None:  # Numba settles this test while compiling, but only for an argument
        return math.log(weight) if weight > 0 else 0.0
    return float(logs[np.uint64(int(weight))])


@inlined
def class_weight(net: Network, start: int, end: int, label: int) -> float:
    column = np.uint64(label)
    return float(net.cumulative[np.uint64(end), column] - net.cumulative[np.uint64(start), column])


@inlined
def total_weight(net: Network, start: int, end: int) -> float:
    total = 0.0
    for label in range(n_labels(net)):
        total += class_weight(net, start, end, label)
    return total


@inlined
def entropy_cost(net: Network, start: int, end: int) -> float:
    """The interval's weight times its class entropy, in nats."""
    total = within = 0.0
    for label in range(n_labels(net)):
        weight = class_weight(net, start, end, label)
        total += weight
        within += weight * ln(net, weight)
    return total * ln(net, total) - within


@inlined
def inconsistency_cost(net: Network, start: int, end: int) -> float:
    """The weight outside the interval's largest class."""
    total = largest = 0.0
    for label in range(n_labels(net)):
        weight = class_weight(net, start, end, label)
        total += weight
        largest = weight if weight > largest else largest
    return total - largest
