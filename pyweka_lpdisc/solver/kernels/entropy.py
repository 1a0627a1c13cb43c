"""Distances under the entropy cost, in close to linear time and still exact.

A binary tree over the end positions is walked from left to right. Each node keeps only the starts
that may still be best for one of its ends. Eight layers share one walk, a lane each, so that the
cost of an interval is worked out once for all of them.
"""

from collections.abc import Iterator

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.machine import Floats1D, SmallInts1D, inlined, kernel, packed_once
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver.kernels import lanes, short_columns
from pyweka_lpdisc.solver.kernels.costs import (
    NETWORK_VARIANTS,
    Network,
    changes,
    class_terms,
    entropy_cost,
    network_of,
    total_weight,
    x_ln_x,
)
from pyweka_lpdisc.solver.kernels.lanes import WIDTH
from pyweka_lpdisc.solver.kernels.pruning import BLOCK, Walk, new_walk, prune
from pyweka_lpdisc.solver.network import Choices, Layer, Positions, empty_layer, layer_zero

# Arcs between two returns to Python, where progress shows and Ctrl-C is seen.
_ARCS_AT_ONCE = 4_000_000


def layers(positions: Positions, n_layers: int, advance: Advance) -> Iterator[Layer]:
    """Yield the layers for 1 to `n_layers` intervals.

    The last is filled in only at m, where alone it is needed.
    """
    net = packed_once(network_of(positions))
    size = positions.last + 1
    distances, choices = empty_layer(positions)
    _first_layer(net, layer_zero(positions), distances, choices)
    yield distances, choices
    for done in range(1, n_layers - 1, WIDTH):
        table = np.empty((size, WIDTH + 1))
        chosen = np.empty((size, WIDTH), dtype=np.int32)
        firsts = positions.required[:, 0]
        table[firsts] = np.inf
        table[:, 0] = distances
        chosen[firsts] = -1
        width = min(WIDTH, n_layers - 1 - done)
        if short_columns.is_short(net):
            short_columns.try_every_arc(net, table, chosen)
            advance(width / (n_layers - 2))
        else:
            for share, _ in walk(net, table, chosen, width):
                advance(share * width / (n_layers - 2))
        yield from zip(table.T[1 : width + 1], chosen.T, strict=False)
        distances = np.ascontiguousarray(table[:, width])
    if n_layers > 1:
        final, choices = empty_layer(positions)
        _last_layer(net, distances, final, choices)
        yield final, choices


def walk(net: Network, table: Floats, choices: Choices, width: int) -> Iterator[tuple[float, int]]:
    """Fill in the ends bit by bit, yielding the share of them done and the arcs tried."""
    state = new_walk(net, table, choices, width)
    budget = _ARCS_AT_ONCE // net.cumulative.shape[1]
    done = 0
    goal = int(net.spans[-1, 1])
    while done < goal:
        reached, tried = _walk_leaves(net, state, done, budget)
        yield (reached - done) / goal, tried
        done = reached


@kernel(NETWORK_VARIANTS)
def _first_layer(net: Network, previous: Floats1D, layer: Floats1D, choices: SmallInts1D) -> None:
    for origin, last in net.spans:
        for end in range(origin + 1, last + 1):
            if previous[origin] == 0 and net.last_start[end] >= origin:
                layer[end] = entropy_cost(net, origin, end)
                choices[end] = origin


@kernel(NETWORK_VARIANTS)
def _last_layer(net: Network, previous: Floats1D, layer: Floats1D, choices: SmallInts1D) -> None:
    for span, (origin, last) in enumerate(net.spans):
        for start in range(net.last_start[last], origin - 1, -1):
            through = previous[start] + entropy_cost(net, start, last)
            if through < layer[last] + net.tolerances[span]:
                choices[last] = start
            layer[last] = min(layer[last], through)


@inlined
def _last_start(net: Network, walk: Walk, end: int) -> int:
    return max(int(net.last_start[end]), walk.origin - 1)


@inlined
def _open_node(net: Network, walk: Walk, height: int, leaf: int) -> None:
    """Gather a node's starts, and prune them.

    A node has its parent's survivors, and the starts that have become usable since.
    """
    lo = walk.origin + 1 + leaf * BLOCK
    hi = min(lo + (BLOCK << height) - 1, walk.last)
    first = stop = walk.bounds[height + 1]
    inherited = walk.bounds[height + 2]
    for at in range(np.uint64(inherited), np.uint64(first)):
        walk.starts[np.uint64(stop)] = walk.starts[at]
        walk.live[np.uint64(stop)] = walk.live[at]
        stop += 1
    parent_lo = lo - (leaf & (1 << height)) * BLOCK
    is_root = height == len(walk.bounds) - 3
    known = walk.origin - 1 if is_root else _last_start(net, walk, parent_lo)
    for start in range(known + 1, _last_start(net, walk, lo) + 1):
        walk.starts[stop] = start
        walk.live[stop] = walk.layers
        stop += 1
    # Surveying a node costs more than it saves when it has many ends and few starts.
    if 16 * (stop - first) > hi - lo:
        stop = prune(net, walk, first, stop, lo, hi, known)
    walk.bounds[height] = stop


@inlined
def _solve_leaf(net: Network, walk: Walk, lo: int, hi: int) -> int:
    """Try the survivors and the newest starts for each end. Returns the number of arcs tried.

    From one end to the next only the classes that gain weight change a cost, so an arc takes the
    same time however many classes there are.
    """
    starts = walk.starts[walk.bounds[1] :]
    terms = walk.terms
    count = walk.bounds[0] - walk.bounds[1]
    newest = _last_start(net, walk, lo)
    tried = 0
    for at in range(np.uint64(count)):
        terms[at] = class_terms(net, starts[at], lo - 1)
    for end in range(lo, hi + 1):
        while newest < net.last_start[end]:
            newest += 1
            starts[count] = newest
            terms[count] = class_terms(net, newest, end - 1)
            count += 1
        for change in changes(net, end):
            label = net.changing[change]
            weights = net.cumulative[:, np.uint64(label)]
            before = weights[np.uint64(end - 1)]
            after = weights[np.uint64(end)]
            for at in range(np.uint64(count)):
                below = weights[np.uint64(starts[at])]
                terms[at] += x_ln_x(net, after - below) - x_ln_x(net, before - below)
        best = lanes.spread(np.inf)
        choice = lanes.spread(-1)
        # Going down, the last start that ties with the best so far is the lowest that ties at all.
        for left in range(count, 0, -1):
            start = starts[np.uint64(left - 1)]
            own_terms = terms[np.uint64(left - 1)]
            cost = x_ln_x(net, total_weight(net, start, end)) - own_terms
            through = lanes.load(walk.distances, start, 0) + cost
            ties = lanes.below(through - walk.tolerance, best)
            choice = lanes.where(ties, lanes.spread(start), choice)
            best = lanes.minimum(through, best)
        lanes.store(walk.distances, end, 1, best)
        lanes.store(walk.choices, end, 0, choice)
        tried += count
    return tried


@inlined
def _sum_up_block(net: Network, walk: Walk, block: int) -> None:
    last = walk.origin + (block + 1) * BLOCK - 1
    best = lanes.spread(np.inf)
    for start in range(last + 1 - BLOCK, last + 1):
        best = lanes.minimum(
            lanes.load(walk.distances, start, 0) + entropy_cost(net, start, last), best
        )
    lanes.store(walk.block_distances, block, 0, best)


@kernel(NETWORK_VARIANTS)
def _walk_leaves(net: Network, state: Walk, done: int, budget: int) -> tuple[int, int]:
    """Go on after the end `done` until `budget` is spent. Returns the same, and the arcs tried."""
    tried = 0
    for span, (origin, last) in enumerate(net.spans):
        walk = Walk(origin, last, net.tolerances[span], *state[3:])
        for lo in range(max(origin, done) + 1, last + 1, BLOCK):
            if tried >= budget:
                return lo - 1, tried
            leaf = (lo - origin - 1) // BLOCK
            for height in range(len(walk.bounds) - 3, -1, -1):
                if leaf & ((1 << height) - 1) == 0:
                    _open_node(net, walk, height, leaf)
            tried += _solve_leaf(net, walk, lo, min(lo + BLOCK - 1, last)) + BLOCK
            if lo + BLOCK <= last:
                _sum_up_block(net, walk, leaf)
    return net.spans[-1, 1], tried
