"""What an interval costs. Positions are cast to unsigned, which spares a test for wrap-around."""

import math
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.machine import (
    Floats1D,
    Floats2D,
    Ints1D,
    Ints2D,
    SmallInts1D,
    SmallInts2D,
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
    """`Positions`, in a form that kernels take.

    Small whole weights are held as integers, whose logarithms are looked up. Others have no tables.
    """

    cumulative: Floats2D | SmallInts2D
    last_start: Ints1D
    below: Floats1D | SmallInts1D
    """The weight of all classes below each position."""
    changing: SmallInts1D
    """The classes that gain weight in each segment, one segment after another."""
    n_changes: Ints1D
    """By position, the number of items in `changing` for the segments below it."""
    logs: Floats1D | None
    """ln x for every whole number up to twice the total weight."""
    x_logs: Floats1D | None
    """x ln x for every whole number up to the total weight."""
    row_weight: float
    """Roughly the weight of one row."""
    spans: Ints2D
    tolerances: Floats1D
    few_classes: tuple[int, ...]
    """An item per class if they are few. A tuple's length is compiled in, which unrolls loops."""


_WITHOUT_TABLES = {"cumulative": Floats2D, "below": Floats1D, "logs": None, "x_logs": None}
_WITH_TABLES = {
    "cumulative": SmallInts2D,
    "below": SmallInts1D,
    "logs": Floats1D,
    "x_logs": Floats1D,
}
NETWORK_VARIANTS: list[Variant] = [
    {**_WITHOUT_TABLES, "few_classes": tuple[()]},
    {**_WITH_TABLES, "few_classes": tuple[()]},
    {**_WITH_TABLES, "few_classes": tuple[int, int]},
    {**_WITH_TABLES, "few_classes": tuple[int, int, int]},
]


def network_of(positions: Positions, may_rescale: bool = True) -> Network:
    cumulative = np.ascontiguousarray(positions.cumulative)
    totals = cumulative[positions.required[:, -1]]
    tolerances = positions.tolerances.repeat(positions.required.shape[1] - 1)
    heaviest = float(totals.sum(axis=1).max())
    is_whole = heaviest < 2**52 and _is_whole(cumulative)

    occurs = totals.any(axis=0)
    if heaviest and not occurs.all():
        cumulative = np.ascontiguousarray(cumulative[:, occurs])
    if may_rescale and not is_whole:
        # A power of two changes no digit, and keeps squares from overflowing.
        power = -math.frexp(heaviest)[1]
        cumulative = np.ldexp(cumulative, power)
        tolerances = np.ldexp(tolerances, power)

    n_positions = len(cumulative)
    below = np.zeros(n_positions)
    changing = np.empty(cumulative.size + 1, dtype=np.int32)  # Only what is used takes memory.
    n_changes = np.zeros(n_positions, dtype=np.int64)
    _describe_segments(cumulative, below, changing, n_changes)
    row_weight = 1.0
    if not is_whole:
        row_weight = float(below[positions.required[:, -1]].sum()) / n_positions
    net = Network(
        cumulative,
        positions.last_start,
        below,
        changing,
        n_changes,
        logs=None,
        x_logs=None,
        row_weight=row_weight,
        spans=positions.spans,
        tolerances=tolerances,
        few_classes=(),
    )
    longest_table = min(_SMALL_TABLE + _TABLE_ENTRIES_PER_POSITION * positions.last, 2**31)
    if is_whole and 2 * heaviest < longest_table:
        return _with_tables(net, int(heaviest))
    return net


def _with_tables(net: Network, heaviest: int) -> Network:
    logs = np.arange(2.0 * heaviest + 1)
    np.log(logs[1:], out=logs[1:])
    n_classes = net.cumulative.shape[1]
    return net._replace(
        cumulative=net.cumulative.astype(np.int32),
        below=net.below.astype(np.int32),
        logs=logs,
        x_logs=np.arange(heaviest + 1.0) * logs[: heaviest + 1],
        few_classes=tuple(range(n_classes)) if 1 < n_classes <= _FEW_CLASSES else (),
    )


@kernel()
def _is_whole(cumulative: Floats2D) -> bool:
    fractions = 0
    for end in range(len(cumulative)):
        for label in range(cumulative.shape[1]):
            fractions += cumulative[end, label] != int(cumulative[end, label])
    return fractions == 0


@kernel()
def _describe_segments(
    cumulative: Floats2D, below: Floats1D, changing: SmallInts1D, n_changes: Ints1D
) -> None:
    count = 0
    for end in range(1, len(cumulative)):
        total = 0.0
        for label in range(cumulative.shape[1]):
            total += cumulative[end, label]
            changing[np.uint64(count)] = label
            count += cumulative[end, label] > cumulative[end - 1, label]
        below[end] = total
        n_changes[end] = count


@inlined
def n_labels(net: Network) -> int:
    return len(net.few_classes) if len(net.few_classes) else int(net.cumulative.shape[1])


@inlined
def changes(net: Network, position: int) -> range:
    """Return the places in `changing` of the segment before the position."""
    first = net.n_changes[np.uint64(position - 1)]
    return range(np.uint64(first), np.uint64(net.n_changes[np.uint64(position)]))


@inlined
def ln(net: Network, weight: float) -> float:
    """Return the natural logarithm, but zero for zero, as in 0 ln 0."""
    return _ln(net.logs, weight)


@inlined
def _ln(logs: Floats1D | None, weight: float) -> float:
    if logs is None:  # Numba settles this test while compiling, but only for an argument.
        return math.log(weight) if weight > 0 else 0.0
    return float(logs[np.uint64(int(weight))])


@inlined
def x_ln_x(net: Network, weight: float) -> float:
    return _x_ln_x(net.x_logs, weight)


@inlined
def _x_ln_x(x_logs: Floats1D | None, weight: float) -> float:
    if x_logs is None:
        return weight * _ln(None, weight)
    return float(x_logs[np.uint64(int(weight))])


@inlined
def class_weight(net: Network, start: int, end: int, label: int) -> float:
    column = np.uint64(label)
    # An integer stays one, which spares two conversions on its way into a table.
    weight: float = (
        net.cumulative[np.uint64(end), column] - net.cumulative[np.uint64(start), column]
    )
    return weight


@inlined
def total_weight(net: Network, start: int, end: int) -> float:
    weight: float = net.below[np.uint64(end)] - net.below[np.uint64(start)]
    return weight


@inlined
def class_terms(net: Network, start: int, end: int) -> float:
    """Return the sum of x ln x over the interval's classes."""
    terms = 0.0
    for label in range(n_labels(net)):
        terms += x_ln_x(net, class_weight(net, start, end, label))
    return terms


@inlined
def term_growth(net: Network, start: int, end: int, label: int) -> float:
    """Return what the segment before `end` adds to `class_terms`, for one of its classes."""
    before = x_ln_x(net, class_weight(net, start, end - 1, label))
    return x_ln_x(net, class_weight(net, start, end, label)) - before


@inlined
def terms_before(net: Network, start: int, end: int) -> float:
    """Return what the segment before `start` would add to `class_terms`."""
    terms = 0.0
    for change in changes(net, start):
        label = net.changing[change]
        with_it = x_ln_x(net, class_weight(net, start - 1, end, label))
        terms += with_it - x_ln_x(net, class_weight(net, start, end, label))
    return terms


@inlined
def entropy_cost(net: Network, start: int, end: int) -> float:
    """Return the interval's weight times its class entropy, in nats."""
    return x_ln_x(net, total_weight(net, start, end)) - class_terms(net, start, end)
