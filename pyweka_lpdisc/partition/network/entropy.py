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
from pyweka_lpdisc.partition.network.costs import Network, entropy_cost
from pyweka_lpdisc.partition.network.lanes import WIDTH
from pyweka_lpdisc.partition.network.pruning import Walk, prune
from pyweka_lpdisc.progress import Advance

_LEAF = 16
# Arcs times classes between two returns to Python, where progress shows and Ctrl-C is seen.
_WORK_AT_ONCE = 2_000_000


def distances(
    net: Network, required: tuple[int, ...], n_layers: int, advance: Advance
) -> list[Floats]:
    """For k up to `n_layers`, the least cost of k intervals that end at each position."""
    size = len(net.cumulative)
    layers = [np.full(size, np.inf), np.full(size, np.inf)]
    layers[0][0] = 0
    _first_layer(net, layers[1], required[1])
    while len(layers) <= n_layers:
        width = min(WIDTH, n_layers + 1 - len(layers))
        table = np.full((size, WIDTH + 1), np.inf)
        table[:, 0] = layers[-1]
        for origin, last in pairwise(required):
            for ends, _ in walk(net, table, width, origin, last):
                advance(ends / required[-1] * width / (n_layers - 1))
        layers += list(np.ascontiguousarray(table[:, 1 : width + 1].T))
    return layers


def walk(
    net: Network, table: Floats, width: int, origin: int, last: int
) -> Iterator[tuple[int, int]]:
    """Fill in the ends origin + 1 .. last bit by bit, yielding the ends done and the arcs tried."""
    n_ends, n_classes = last - origin, net.cumulative.shape[1]
    levels = ((n_ends - 1) // _LEAF).bit_length() + 1
    state = Walk(
        origin,
        last,
        (1 << width) - 1,
        table,
        # Room for the worst case. Only what is used takes memory.
        starts=np.empty(levels * n_ends, dtype=np.int64),
        live=np.empty(levels * n_ends, dtype=np.uint8),
        bounds=np.zeros(levels + 2, dtype=np.int64),
        codes=np.zeros((n_classes + 2, WIDTH)),
        strays=np.zeros((n_classes, 3)),
    )
    done = 0
    while done < n_ends:
        leaf, tried = _walk_leaves(net, state, done // _LEAF, _WORK_AT_ONCE // n_classes)
        yield min(leaf * _LEAF, n_ends) - done, tried
        done = leaf * _LEAF


@kernel
def _first_layer(net: Network, layer: Floats, last: int) -> None:
    for end in range(1, last + 1):
        if net.last_start[end] >= 0:
            layer[end] = entropy_cost(net, 0, end)


@inlined
def _last_start(net: Network, walk: Walk, end: int) -> int:
    return max(int(net.last_start[end]), walk.origin - 1)


@inlined
def _open_node(net: Network, walk: Walk, height: int, leaf: int) -> None:
    """A node has its parent's survivors, and the starts that have become usable since."""
    lo = walk.origin + 1 + leaf * _LEAF
    hi = min(lo + (_LEAF << height) - 1, walk.last)
    first = stop = walk.bounds[height + 1]
    for at in range(walk.bounds[height + 2], first):
        walk.starts[stop], walk.live[stop] = walk.starts[at], walk.live[at]
        stop += 1
    parent_lo = lo - (leaf & (1 << height)) * _LEAF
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
    """Try the survivors and the newest starts for each end. Returns the number of arcs tried."""
    first, stop = walk.bounds[1], walk.bounds[0]
    newest, tried = _last_start(net, walk, lo) + 1, 0
    for end in range(lo, hi + 1):
        best = lanes.spread(np.inf)
        for at in range(first, stop):
            start = walk.starts[at]
            best = lanes.minimum(
                lanes.load(walk.distances, start, 0) + entropy_cost(net, start, end), best
            )
        for start in range(newest, net.last_start[end] + 1):
            best = lanes.minimum(
                lanes.load(walk.distances, start, 0) + entropy_cost(net, start, end), best
            )
        lanes.store(walk.distances, end, 1, best)
        tried += stop - first + _last_start(net, walk, end) + 1 - newest
    return tried


@kernel
def _walk_leaves(net: Network, walk: Walk, leaf: int, budget: int) -> tuple[int, int]:
    """Go on from `leaf` until `budget` is spent. Returns the next leaf, and the arcs tried."""
    tried = 0
    while tried < budget and walk.origin + leaf * _LEAF < walk.last:
        lo = walk.origin + 1 + leaf * _LEAF
        for height in range(len(walk.bounds) - 3, -1, -1):
            if leaf & ((1 << height) - 1) == 0:
                _open_node(net, walk, height, leaf)
        tried += _solve_leaf(net, walk, lo, min(lo + _LEAF - 1, walk.last))
        leaf += 1
    return leaf, tried
