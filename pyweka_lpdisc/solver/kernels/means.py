"""Distances for a numeric target, exact and in close to linear time.

As in `entropy`, a binary tree over the ends is walked with eight layers in lanes, and each node
keeps only the starts that may be best for one of its ends. An interval of weight W and sum S costs
the least, over a level t, of W curve(t) - 2 S t. The curve is t^2 under squared error, and
2 exp(t) for a rate. One good start at a fixed level thus bounds the optimum by a linear function of
(W, S). Another start's excess over that bound is concave, so if it is positive at the corners of a
parallelogram around the node's ends, it is positive at every end.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError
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
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver.kernels import lanes
from pyweka_lpdisc.solver.kernels.lanes import WIDTH, Lanes
from pyweka_lpdisc.solver.network import Layer, Positions, empty_layer, layer_zero
from pyweka_lpdisc.solver.targets import Rates

_LEAF = 32
# Arcs between two returns to Python, and in all, which is about a minute's work.
_AT_ONCE = 10_000_000
_MOST_WORK = 2e10
_LN_OF_NO_RATE = -80.0


class Points(NamedTuple):
    """`Positions`, in a form that kernels take."""

    weights: Floats1D
    sums: Floats1D
    last_start: Ints1D
    spans: Ints2D
    tolerances: Floats1D
    is_rate: tuple[int, ...]
    """Not empty for a rate. A tuple's length is compiled in, so each cost gets its own kernel."""


_VARIANTS: list[Variant] = [{"is_rate": tuple[()]}, {"is_rate": tuple[int]}]


class Tree(NamedTuple):
    distances: Floats2D
    """By position. Lane k reads column k and writes column k + 1."""
    choices: SmallInts2D
    starts: Ints1D
    """Those of the nodes from the root down, times 256, plus a mask of their live lanes."""
    bounds: Ints1D
    """The node of height h has starts[bounds[h + 1] : bounds[h]]."""
    scratch: Floats2D
    layers: int


def layers(positions: Positions, n_layers: int, advance: Advance) -> Iterator[Layer]:
    """Yield the layers for 1 to `n_layers` intervals.

    The last is filled in only at m, where alone it is needed.
    """
    sums, weights = map(np.ascontiguousarray, positions.target.rate(positions.cumulative))
    tolerances = positions.tolerances.repeat(positions.required.shape[1] - 1) + 1e-300
    is_rate = (1,) if isinstance(positions.target, Rates) else ()
    points = Points(weights, sums, positions.last_start, positions.spans, tolerances, is_rate)

    distances, choices = empty_layer(positions)
    _one_layer(points, layer_zero(positions), distances, choices, 1)
    yield distances, choices
    for n_done in range(1, n_layers - 1, WIDTH):
        width = min(WIDTH, n_layers - 1 - n_done)
        tree = _new_tree(points, distances, width)
        for share in _walk_all(points, tree):
            advance(share * width / (n_layers - 2))
        yield from zip(tree.distances.T[1 : width + 1], tree.choices.T, strict=False)
        distances = np.ascontiguousarray(tree.distances[:, width])
    if n_layers > 1:
        final, choices = empty_layer(positions)
        _one_layer(points, distances, final, choices, 0)
        yield final, choices


def _new_tree(points: Points, previous: Floats, n_lanes: int) -> Tree:
    longest = int(np.diff(points.spans).max())
    levels = ((longest - 1) // _LEAF).bit_length() + 1
    distances = np.full((len(previous), WIDTH + 1), np.inf)
    distances[:, 0] = previous
    return Tree(
        distances,
        choices=np.full((len(previous), WIDTH), -1, np.int32),
        # This is room for the worst case. Only what is used takes memory.
        starts=np.empty((levels + 1) * longest, np.int64),
        bounds=np.zeros(levels + 2, np.int64),
        scratch=np.zeros((3, WIDTH)),
        layers=2**n_lanes - 1,
    )


def _walk_all(points: Points, tree: Tree) -> Iterator[float]:
    """Fill in the ends bit by bit, and yield the share of them that each bit was."""
    last = len(points.weights) - 1
    done = work = 0
    while done < last:
        reached, tried = _walk(points, tree, done, _AT_ONCE)
        yield (reached - done) / last
        done = reached
        work += tried
        if work * last / done > _MOST_WORK:
            raise InputError(
                f"so many cuts of its {last:,} values are nearly tied that the exact "
                "ones would take too long; round the values with resolution="
            )


@inlined
def _cost(points: Points, start: int, end: int, stray: float) -> float:
    """Return an interval's cost, with `stray` added to its sum.

    No rate is negative, so then the bound says nothing.
    """
    weight = points.weights[np.uint64(end)] - points.weights[np.uint64(start)]
    total = points.sums[np.uint64(end)] - points.sums[np.uint64(start)] + stray
    if not len(points.is_rate):
        return float(-total * total / (weight + 1e-300))
    if weight <= 0 or total <= 0:
        return -np.inf if stray != 0 and total != 0 else 0.0
    return float(2 * total * (1 - math.log(total / weight)))


@kernel(_VARIANTS)
def _one_layer(
    points: Points, previous: Floats1D, layer: Floats1D, choices: SmallInts1D, is_first: int
) -> None:
    """Fill in the first or the last layer.

    The first layer has one start in each span, and the last needs only one end.
    """
    for span, (origin, last) in enumerate(points.spans):
        for end in range(origin + 1 if is_first else last, last + 1):
            for start in range(
                min(points.last_start[end], origin if is_first else last), origin - 1, -1
            ):
                through = previous[start] + _cost(points, start, end, 0.0)
                if through < layer[end] + points.tolerances[span] or through < layer[end]:
                    choices[end] = start
                layer[end] = min(layer[end], through)


@inlined
def _strays(points: Points, lo: int, hi: int) -> tuple[float, float]:
    """Return how far the sums of the node's ends lie below and above its chord."""
    width = points.weights[hi] - points.weights[lo]
    down = 0.0
    up = 0.0
    slope = (points.sums[hi] - points.sums[lo]) / width if width > 0 else 0.0
    for end in range(np.uint64(lo), np.uint64(hi + 1)):
        stray = (
            points.sums[end] - points.sums[lo] - slope * (points.weights[end] - points.weights[lo])
        )
        down = min(down, stray)
        up = max(up, stray)
    return down, up


@inlined
def _incumbents(points: Points, tree: Tree, first: int, stop: int, middle: int) -> Lanes:
    """Return in each lane the living start that is best in the middle of the node."""
    best = lanes.spread(np.inf)
    incumbents = lanes.spread(tree.starts[first] >> 8)
    for at in range(np.uint64(first), np.uint64(stop)):
        start = tree.starts[at] >> 8
        through = lanes.load(tree.distances, start, 0) + _cost(points, start, middle, 0.0)
        wins = lanes.below(through, best) & tree.starts[at]
        best = lanes.where(wins, through, best)
        incumbents = lanes.where(wins, lanes.spread(start), incumbents)
    return incumbents


@inlined
def _bound(
    points: Points, tree: Tree, incumbents: Lanes, lo: int, hi: int
) -> tuple[Lanes, Lanes, Lanes]:
    """Return the linear bound at `lo` and at `hi`, and its slope in S."""
    lanes.store(tree.scratch, 0, 0, incumbents)
    for lane in range(WIDTH):
        start = int(tree.scratch[0, lane])
        weight = points.weights[lo] - points.weights[start]
        total = points.sums[lo] - points.sums[start]
        wider = points.weights[hi] - points.weights[lo]
        more = points.sums[hi] - points.sums[lo]
        mean = (total + more / 2) / (weight + wider / 2) if weight + wider > 0 else 0.0
        level = mean
        curve = mean * mean
        if len(points.is_rate):
            level = max(math.log(mean), _LN_OF_NO_RATE) if mean > 0 else _LN_OF_NO_RATE
            curve = 2 * max(mean, math.exp(_LN_OF_NO_RATE))
        at_lo = tree.distances[start, lane] + weight * curve - 2 * total * level
        tree.scratch[0, lane] = at_lo
        tree.scratch[1, lane] = at_lo + wider * curve - 2 * more * level
        tree.scratch[2, lane] = -2 * level
    return (
        lanes.load(tree.scratch, 0, 0),
        lanes.load(tree.scratch, 1, 0),
        lanes.load(tree.scratch, 2, 0),
    )


@inlined
def _prune(
    points: Points, tree: Tree, first: int, stop: int, lo: int, hi: int, tolerance: float
) -> int:
    """Move the survivors among starts[first:stop] to the front, and return their new stop."""
    incumbents = _incumbents(points, tree, first, stop, (lo + hi) // 2)
    (down, up) = _strays(points, lo, hi)
    at_lo, at_hi, slope = _bound(points, tree, incumbents, lo, hi)
    kept = first
    for at in range(np.uint64(first), np.uint64(stop)):
        start = tree.starts[at] >> 8
        below = lanes.maximum(
            at_lo - _cost(points, start, lo, down), at_hi - _cost(points, start, hi, down)
        )
        above = lanes.maximum(
            at_lo - _cost(points, start, lo, up), at_hi - _cost(points, start, hi, up)
        )
        limit = lanes.maximum(below + slope * down, above + slope * up)
        # The lowest start wins a tie, so one above the incumbent may go if it only ties.
        is_later = lanes.below(incumbents, start)
        margin = lanes.where(is_later, lanes.spread(tolerance / 8), lanes.spread(-2 * tolerance))
        live = lanes.below(lanes.load(tree.distances, start, 0) + margin, limit) & tree.starts[at]
        tree.starts[np.uint64(kept)] = start << 8 | live
        kept += live != 0
    return kept


@inlined
def _solve_leaf(points: Points, tree: Tree, newest: int, lo: int, hi: int, tolerance: float) -> int:
    """Try the survivors and the starts after `newest` for each end. Returns the arcs tried."""
    first = tree.bounds[1]
    stop = tree.bounds[0]
    for end in range(lo, hi + 1):
        while newest < points.last_start[end]:
            newest += 1
            tree.starts[stop] = newest << 8
            stop = stop + 1
        best = lanes.spread(np.inf)
        choice = lanes.spread(-1)
        # Going down, the last start that ties with the best so far is the lowest that ties at all.
        for at in range(stop - 1, first - 1, -1):
            start = tree.starts[np.uint64(at)] >> 8
            through = lanes.load(tree.distances, start, 0) + _cost(points, start, end, 0.0)
            choice = lanes.where(
                lanes.below(through - tolerance, best), lanes.spread(start), choice
            )
            best = lanes.minimum(through, best)
        lanes.store(tree.distances, end, 1, best)
        lanes.store(tree.choices, end, 0, choice)
    return int((stop - first + 1) * _LEAF)


@kernel(_VARIANTS)
def _walk(points: Points, tree: Tree, done: int, budget: int) -> tuple[int, int]:
    """Go on after the end `done` until `budget` is spent. Returns the same, and the arcs tried."""
    tried = 0
    root = len(tree.bounds) - 3
    for span, (origin, last) in enumerate(points.spans):
        for lo in range(max(origin, done) + 1, last + 1, _LEAF):
            if tried >= budget:
                return lo - 1, tried
            leaf = (lo - origin - 1) // _LEAF
            newest = max(points.last_start[lo], origin - 1)
            for height in range(root, -1, -1):
                if leaf & ((1 << height) - 1):
                    continue
                # A node has its parent's survivors, and the starts that have become usable since.
                first = stop = tree.bounds[height + 1]
                for at in range(tree.bounds[height + 2], first):
                    tree.starts[stop] = tree.starts[at]
                    stop = stop + 1
                known = (
                    -1 if height == root else points.last_start[lo - (leaf & (1 << height)) * _LEAF]
                )
                for start in range(max(known + 1, origin), newest + 1):
                    tree.starts[stop] = start << 8 | tree.layers
                    stop = stop + 1
                hi = min(lo + (_LEAF << height) - 1, last)
                tried = tried + 5 * (stop - first)
                # With few starts, surveying the node costs more than it saves.
                if 16 * (stop - first) > hi - lo:
                    stop = _prune(points, tree, first, stop, lo, hi, points.tolerances[span])
                tree.bounds[height] = stop
            tried += _solve_leaf(
                points, tree, newest, lo, min(lo + _LEAF - 1, last), points.tolerances[span]
            )
    return points.spans[-1, 1], tried
