"""Distances under the entropy cost, in close to linear time and still exact.

A binary tree over the end positions is walked from left to right. Each node keeps only the starts
that may still be best for one of its ends. Eight layers share one walk, a lane each, so that the
cost of an interval is worked out once for all of them.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.partition.network import lanes
from pyweka_lpdisc.partition.network.compiled import inlined, kernel
from pyweka_lpdisc.partition.network.costs import (
    Network,
    class_terms,
    entropy_cost,
    network_of,
    term_growth,
    total_weight,
    x_ln_x,
)
from pyweka_lpdisc.partition.network.lanes import WIDTH
from pyweka_lpdisc.partition.network.pruning import BLOCK, Walk, prune
from pyweka_lpdisc.partition.positions import Layer, Positions
from pyweka_lpdisc.progress import Advance

# Arcs between two returns to Python, where progress shows and Ctrl-C is seen.
_ARCS_AT_ONCE = 4_000_000


def layers(positions: Positions, n_layers: int, advance: Advance) -> Iterator[Layer]:
    """For 1 to `n_layers` intervals. The last is filled in only at m, where alone it is needed."""
    net, size = network_of(positions), positions.last + 1
    distances = np.full(size, np.inf)
    _first_layer(net, distances, positions.required[1])
    yield distances, np.where(distances < np.inf, 0, -1)
    for done in range(1, n_layers - 1, WIDTH):
        table, choices = np.empty((size, WIDTH + 1)), np.empty((size, WIDTH), dtype=np.int32)
        table[0], table[:, 0], choices[0] = np.inf, distances, -1
        width = min(WIDTH, n_layers - 1 - done)
        for origin, last in pairwise(positions.required):
            for ends, _ in walk(net, table, choices, width, origin, last):
                advance(ends / positions.last * width / (n_layers - 2))
        yield from zip(table.T[1 : width + 1], choices.T, strict=False)
        distances = np.ascontiguousarray(table[:, width])
    if n_layers > 1:
        starts, final, choice = (
            positions.starts(positions.last),
            np.empty(size),
            np.empty(size, np.int32),
        )
        final[-1], choice[-1] = _last_layer(net, distances, starts.start, starts.stop)
        yield final, choice


def walk(
    net: Network, table: Floats, choices: np.ndarray, width: int, origin: int, last: int
) -> Iterator[tuple[int, int]]:
    """Fill in the ends origin + 1 .. last bit by bit, yielding the ends done and the arcs tried."""
    n_ends, n_classes = last - origin, net.cumulative.shape[1]
    levels = ((n_ends - 1) // BLOCK).bit_length() + 1
    state = Walk(
        origin,
        last,
        (1 << width) - 1,
        table,
        choices,
        block_distances=np.empty((n_ends // BLOCK + 1, WIDTH)),
        # Room for the worst case. Only what is used takes memory.
        starts=np.empty((levels + 1) * n_ends, dtype=np.int64),
        live=np.empty(levels * n_ends, dtype=np.uint8),
        terms=np.empty(n_ends),
        bounds=np.zeros(levels + 2, dtype=np.int64),
        codes=np.zeros((n_classes + 2, WIDTH)),
        strays=np.zeros((n_classes, 3)),
    )
    done = 0
    while done < n_ends:
        leaf, tried = _walk_leaves(net, state, done // BLOCK, _ARCS_AT_ONCE // n_classes)
        yield min(leaf * BLOCK, n_ends) - done, tried
        done = leaf * BLOCK


@kernel
def _first_layer(net: Network, layer: Floats, last: int) -> None:
    for end in range(1, last + 1):
        if net.last_start[end] >= 0:
            layer[end] = entropy_cost(net, 0, end)


@kernel
def _last_layer(net: Network, previous: Floats, first: int, stop: int) -> tuple[float, int]:
    best, choice = np.inf, -1
    for start in range(first, stop):
        through = previous[start] + entropy_cost(net, start, len(previous) - 1)
        choice = start if through < best - net.tolerance else choice
        best = min(best, through)
    return best, choice


@inlined
def _last_start(net: Network, walk: Walk, end: int) -> int:
    return max(int(net.last_start[end]), walk.origin - 1)


@inlined
def _open_node(net: Network, walk: Walk, height: int, leaf: int) -> None:
    """A node has its parent's survivors, and the starts that have become usable since."""
    lo = walk.origin + 1 + leaf * BLOCK
    hi = min(lo + (BLOCK << height) - 1, walk.last)
    first = stop = walk.bounds[height + 1]
    for at in range(walk.bounds[height + 2], first):
        walk.starts[stop], walk.live[stop] = walk.starts[at], walk.live[at]
        stop += 1
    parent_lo = lo - (leaf & (1 << height)) * BLOCK
    is_root = height == len(walk.bounds) - 3
    known = walk.origin - 1 if is_root else _last_start(net, walk, parent_lo)
    for start in range(known + 1, _last_start(net, walk, lo) + 1):
        walk.starts[stop], walk.live[stop] = start, walk.layers
        stop += 1
    # Surveying a node costs more than it saves when it has many ends and few starts.
    if 16 * (stop - first) > hi - lo:
        stop = prune(net, walk, first, stop, lo, hi)
    walk.bounds[height] = stop


@inlined
def _solve_leaf(net: Network, walk: Walk, lo: int, hi: int) -> int:
    """Try the survivors and the newest starts for each end. Returns the number of arcs tried.

    From one end to the next only the classes that gain weight change a cost, so an arc takes the
    same time however many classes there are.
    """
    starts, terms = walk.starts[walk.bounds[1] :], walk.terms
    count, newest, tried = walk.bounds[0] - walk.bounds[1], _last_start(net, walk, lo), 0
    for at in range(np.uint64(count)):
        terms[at] = class_terms(net, starts[at], lo - 1)
    for end in range(lo, hi + 1):
        while newest < net.last_start[end]:
            newest += 1
            starts[count], terms[count] = newest, class_terms(net, newest, end - 1)
            count += 1
        for label in range(net.changing[end, 0], net.changing[end, 1]):
            for at in range(np.uint64(count)):
                terms[at] += term_growth(net, starts[at], end, label)
        best, choice = lanes.spread(np.inf), lanes.spread(-1)
        for at in range(np.uint64(count)):
            cost = x_ln_x(net, total_weight(net, starts[at], end)) - terms[at]
            through = lanes.load(walk.distances, starts[at], 0) + cost
            # Starts ascend, so among ties the lowest stays.
            choice = lanes.where(
                lanes.below(through + net.tolerance, best), lanes.spread(starts[at]), choice
            )
            best = lanes.minimum(through, best)
        lanes.store(walk.distances, end, 1, best)
        lanes.store(walk.choices, end, 0, choice)
        tried += count
    return tried


@inlined
def _sum_up_block(net: Network, walk: Walk, block: int) -> None:
    last, best = walk.origin + (block + 1) * BLOCK - 1, lanes.spread(np.inf)
    for start in range(last + 1 - BLOCK, last + 1):
        best = lanes.minimum(
            lanes.load(walk.distances, start, 0) + entropy_cost(net, start, last), best
        )
    lanes.store(walk.block_distances, block, 0, best)


@kernel
def _walk_leaves(net: Network, walk: Walk, leaf: int, budget: int) -> tuple[int, int]:
    """Go on from `leaf` until `budget` is spent. Returns the next leaf, and the arcs tried."""
    tried = 0
    while tried < budget and walk.origin + leaf * BLOCK < walk.last:
        lo = walk.origin + 1 + leaf * BLOCK
        for height in range(len(walk.bounds) - 3, -1, -1):
            if leaf & ((1 << height) - 1) == 0:
                _open_node(net, walk, height, leaf)
        tried += _solve_leaf(net, walk, lo, min(lo + BLOCK - 1, walk.last)) + BLOCK
        if lo + BLOCK <= walk.last:
            _sum_up_block(net, walk, leaf)
        leaf += 1
    return leaf, tried
