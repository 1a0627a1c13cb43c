"""What an interval costs. Positions are cast to unsigned, which spares a test for wrap-around."""

import math
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.machine import (
    Floats1D,
    Floats2D,
    Ints1D,
    Ints2D,
    Shorts2D,
    Variant,
    inlined,
    kernel,
)
from pyweka_lpdisc.solver.network import Positions

# A table of logarithms pays only while it is not much longer than the list of positions.
_TABLE_ENTRIES_PER_POSITION = 16
_SMALL_TABLE = 100_000
# Two or three classes of whole weights get kernels of their own, which are a third faster.
_FEW_CLASSES = 3


class Network(NamedTuple):
    """`Positions`, in a form that kernels take."""

    cumulative: Floats2D
    last_start: Ints1D
    below: Floats1D
    """The weight of all classes below each position."""
    changing: Shorts2D
    """By position, the first and the stop of the classes that gain weight there. Mostly one."""
    logs: Floats1D | None
    """ln of every whole number up to twice the total weight. None gets kernels of its own."""
    row_weight: float
    """Roughly the weight of one row."""
    spans: Ints2D
    tolerances: Floats1D
    few_classes: tuple[int, ...]
    """An item per class if they are few. A tuple's length is compiled in, which unrolls loops."""


NETWORK_VARIANTS: list[Variant] = [
    {"logs": None, "few_classes": tuple[()]},
    {"logs": Floats1D, "few_classes": tuple[()]},
    {"logs": Floats1D, "few_classes": tuple[int, int]},
    {"logs": Floats1D, "few_classes": tuple[int, int, int]},
]


def network_of(positions: Positions, may_rescale: bool = True) -> Network:
    cumulative = np.ascontiguousarray(positions.cumulative)
    totals = cumulative[positions.required[:, -1]]
    tolerances = positions.tolerances.repeat(positions.required.shape[1] - 1)
    heaviest = float(totals.sum(axis=1).max())
    is_whole = heaviest < 2**52 and _is_whole(cumulative)

    logs = None
    if is_whole and 2 * heaviest < _SMALL_TABLE + _TABLE_ENTRIES_PER_POSITION * positions.last:
        logs = np.arange(2 * heaviest + 1)
        np.log(logs[1:], out=logs[1:])
    occurs = totals.any(axis=0)
    if heaviest and not occurs.all():
        cumulative = np.ascontiguousarray(cumulative[:, occurs])
    if may_rescale and not is_whole:
        # A power of two changes no digit, and keeps squares from overflowing.
        power = -math.frexp(heaviest)[1]
        cumulative = np.ldexp(cumulative, power)
        tolerances = np.ldexp(tolerances, power)

    n_positions, n_classes = cumulative.shape
    below = np.zeros(n_positions)
    changing = np.zeros((n_positions, 2), dtype=np.uint16)
    _describe_segments(cumulative, below, changing)
    row_weight = 1.0
    if not is_whole:
        row_weight = float(below[positions.required[:, -1]].sum()) / n_positions
    has_few_classes = logs is not None and 1 < n_classes <= _FEW_CLASSES
    return Network(
        cumulative,
        positions.last_start,
        below,
        changing,
        logs,
        row_weight,
        positions.spans,
        tolerances,
        few_classes=tuple(range(n_classes)) if has_few_classes else (),
    )


@kernel()
def _is_whole(cumulative: Floats2D) -> bool:
    fractions = 0
    for end in range(len(cumulative)):
        for label in range(cumulative.shape[1]):
            fractions += cumulative[end, label] != int(cumulative[end, label])
    return fractions == 0


@kernel()
def _describe_segments(cumulative: Floats2D, below: Floats1D, changing: Shorts2D) -> None:
    for end in range(1, len(cumulative)):
        total = 0.0
        first = cumulative.shape[1]
        stop = 0
        for label in range(cumulative.shape[1]):
            total += cumulative[end, label]
            gains = cumulative[end, label] > cumulative[end - 1, label]
            first = min(first, label if gains else first)
            stop = label + 1 if gains else stop
        below[end] = total
        changing[end, 0] = first
        changing[end, 1] = stop


@inlined
def n_labels(net: Network) -> int:
    return len(net.few_classes) if len(net.few_classes) else int(net.cumulative.shape[1])


@inlined
def changing_labels(net: Network, position: int) -> range:
    """The classes that gain weight in the segment before the position."""
    row = np.uint64(position)
    return range(np.uint64(net.changing[row, 0]), np.uint64(net.changing[row, 1]))


@inlined
def ln(net: Network, weight: float) -> float:
    """Zero for zero, as in 0 ln 0."""
    return _ln(net.logs, weight)


@inlined
def _ln(logs: Floats1D | None, weight: float) -> float:
    if logs is None:  # Numba settles this test while compiling, but only for an argument.
        return math.log(weight) if weight > 0 else 0.0
    return float(logs[np.uint64(int(weight))])


@inlined
def x_ln_x(net: Network, weight: float) -> float:
    return weight * ln(net, weight)


@inlined
def class_weight(net: Network, start: int, end: int, label: int) -> float:
    column = np.uint64(label)
    return float(net.cumulative[np.uint64(end), column] - net.cumulative[np.uint64(start), column])


@inlined
def total_weight(net: Network, start: int, end: int) -> float:
    return float(net.below[np.uint64(end)] - net.below[np.uint64(start)])


@inlined
def class_terms(net: Network, start: int, end: int) -> float:
    """The sum of x ln x over the interval's classes."""
    terms = 0.0
    for label in range(n_labels(net)):
        terms += x_ln_x(net, class_weight(net, start, end, label))
    return terms


@inlined
def term_growth(net: Network, start: int, end: int, label: int) -> float:
    """What the segment before `end` adds to `class_terms`, for one of its classes."""
    before = x_ln_x(net, class_weight(net, start, end - 1, label))
    return x_ln_x(net, class_weight(net, start, end, label)) - before


@inlined
def term_loss(net: Network, start: int, end: int, label: int) -> float:
    """What the segment before `start` would add to `class_terms`, for one of its classes."""
    with_it = x_ln_x(net, class_weight(net, start - 1, end, label))
    return with_it - x_ln_x(net, class_weight(net, start, end, label))


@inlined
def entropy_cost(net: Network, start: int, end: int) -> float:
    """The interval's weight times its class entropy, in nats."""
    return x_ln_x(net, total_weight(net, start, end)) - class_terms(net, start, end)
