"""Drop the starts that `bounds` and `midway` rule out for a node, many at a time.

A whole block of starts is tested as one. Splitting never costs more, so none of them does better
than a start at the block's last position b that has the distance min f(i) + cost(i, b).

Other starts go in runs of neighbours. A run shares one dip, and its costs follow from each other,
so a test takes the same time however many classes there are.
"""

import numpy as np

from pyweka_lpdisc.partition.kernels import lanes
from pyweka_lpdisc.partition.kernels.bounds import (
    Node,
    costs_and_dip,
    dip_growth,
    limit,
    limit_of,
    node_of,
)
from pyweka_lpdisc.partition.kernels.costs import (
    Network,
    changing_labels,
    entropy_cost,
    n_labels,
    term_loss,
    total_weight,
    x_ln_x,
)
from pyweka_lpdisc.partition.kernels.lanes import WIDTH, Lanes
from pyweka_lpdisc.partition.kernels.machine import inlined
from pyweka_lpdisc.partition.kernels.midway import is_regular, not_midway
from pyweka_lpdisc.partition.kernels.walk import BLOCK, Walk

_LARGE_NODE = 4 * BLOCK
# A run spans at most this part of its distance from the node.
_FAR = 64
# So many new survivors, under a minimum size of so many segments, are worth a test by `midway`.
_CROWD = 64


@inlined
def prune(net: Network, walk: Walk, first: int, stop: int, lo: int, hi: int, known: int) -> int:
    """Move the survivors among starts[first:stop] to the front, and return their new stop.

    Those up to `known` are from the node's parent.
    """
    node = node_of(net, walk, _incumbents(net, walk, first, stop, lo, hi), lo, hi)
    kept = at = first
    while at < stop:
        may_win = _test_block(net, walk, node, at) if _opens_block(walk, at, stop) else -1
        if may_win >= 0:
            for own in range(at, at + BLOCK if may_win else at):
                kept = _keep(walk, own, may_win, kept)
            at += BLOCK
        else:
            run_stop = _run_stop(net, walk, at, stop, lo)
            kept, at = _prune_run(net, walk, node, at, run_stop, kept), run_stop
    is_crowded = kept - first > _CROWD and walk.starts[kept - _CROWD] > known
    if is_crowded and lo - net.last_start[lo] > _CROWD and is_regular(net, walk, node):
        return _thin_out(net, walk, node, first, kept, known)
    return kept


@inlined
def _thin_out(net: Network, walk: Walk, node: Node, first: int, stop: int, known: int) -> int:
    """Incumbents must stay, since others have gone for merely tying with them.

    That is why the parent's starts stay too.
    """
    kept, newest = first, net.last_start[node.lo]
    for at in range(first, stop):
        start, may_win = walk.starts[at], int(walk.live[at])
        if start > known:
            is_other = lanes.below(node.incumbents, start) | lanes.below(start, node.incumbents)
            may_win = not_midway(net, walk, start, newest, may_win & is_other) | ~is_other
        kept = _keep(walk, at, may_win, kept)
    return kept


@inlined
def _keep(walk: Walk, at: int, may_win: int, kept: int) -> int:
    source, target = np.uint64(at), np.uint64(kept)
    live = walk.live[source] & may_win
    walk.starts[target], walk.live[target] = walk.starts[source], live
    return kept + int(live != 0)


@inlined
def _margin(walk: Walk, node: Node, start: int) -> Lanes:
    """The lowest start wins a tie, so one above the incumbent may go if it only ties.

    Without the margin, rounding would keep every start of a column that is all ties. The incumbent
    itself stays, since its gap is never positive.
    """
    above, below = lanes.spread(walk.tolerance / 8), lanes.spread(-2 * walk.tolerance)
    return lanes.where(lanes.below(node.incumbents, start), above, below)


@inlined
def _test_block(net: Network, walk: Walk, node: Node, at: int) -> int:
    """The lanes in which the block stays, or -1 if its starts are worth testing one by one."""
    start, last = walk.starts[at], walk.starts[at] + BLOCK - 1
    most = limit_of(net, walk, node, last) - _margin(walk, node, start)
    may_win = lanes.below(lanes.load(walk.block_distances, (last - walk.origin) // BLOCK, 0), most)
    last_may_win = lanes.below(lanes.load(walk.distances, last, 0), most)
    # Where even its last start survives, most will, and testing them can wait.
    can_wait = last_may_win & walk.live[at] and node.hi - node.lo > _LARGE_NODE
    return -1 if may_win & walk.live[at] and not can_wait else int(may_win)


@inlined
def _run_stop(net: Network, walk: Walk, at: int, stop: int, lo: int) -> int:
    """A run stays in its block, and ends at a gap that would cost more to cross than a new run."""
    start = walk.starts[at]
    last = min(start + BLOCK - 1 - (start - walk.origin) % BLOCK, start + (lo - start) // _FAR)
    while at < stop and walk.starts[np.uint64(at)] <= min(last, start + n_labels(net)):
        start, at = walk.starts[np.uint64(at)], at + 1
    return at


@inlined
def _prune_run(net: Network, walk: Walk, node: Node, first: int, stop: int, kept: int) -> int:
    start, last, lo, hi = walk.starts[first], walk.starts[stop - 1], node.lo, node.hi
    cost_lo, cost_hi, dip = costs_and_dip(net, walk, node, start)
    terms_lo = x_ln_x(net, total_weight(net, start, lo)) - cost_lo
    terms_hi = x_ln_x(net, total_weight(net, start, hi)) - cost_hi
    deepest = dip + (dip_growth(net, walk, node, start, last) if start < last else 0.0)
    for at in range(first, stop):
        while start < walk.starts[np.uint64(at)]:
            start += 1
            for label in changing_labels(net, start):
                terms_lo -= term_loss(net, start, lo, label)
                terms_hi -= term_loss(net, start, hi, label)
        cost_lo = x_ln_x(net, total_weight(net, start, lo)) - terms_lo
        cost_hi = x_ln_x(net, total_weight(net, start, hi)) - terms_hi
        distance = lanes.load(walk.distances, start, 0) + _margin(walk, node, start)
        may_win = lanes.below(distance, limit(node, cost_lo, cost_hi, deepest))
        in_doubt = may_win ^ lanes.below(distance, limit(node, cost_lo, cost_hi, dip))
        if in_doubt & walk.live[np.uint64(at)]:  # only its own dip can tell
            may_win = lanes.below(distance, limit_of(net, walk, node, start))
        kept = _keep(walk, at, may_win, kept)
    return kept


@inlined
def _opens_block(walk: Walk, at: int, stop: int) -> bool:
    """Whether a whole block of starts follows."""
    start, last = walk.starts[at], at + BLOCK - 1
    return bool(
        (start - walk.origin) % BLOCK == 0
        and last < stop
        and walk.starts[last] == start + BLOCK - 1
    )


@inlined
def _was_chosen(walk: Walk, block_start: int, lo: int) -> bool:
    """Whether the block holds a best start for the end just before the node."""
    found = False
    for lane in range(WIDTH):
        found |= 0 <= walk.choices[lo - 1, lane] - block_start < BLOCK
    return found


@inlined
def _incumbents(net: Network, walk: Walk, first: int, stop: int, lo: int, hi: int) -> Lanes:
    """In each lane, a surviving start that does well in the middle of the node.

    Any would be correct, so one start stands for a block unless that has just held the best. Near
    ones are handicapped: a short interval gives a code that fits badly.
    """
    end, handicap = (lo + hi) // 2, (n_labels(net) - 1) * net.row_weight * (hi - lo)
    best, incumbents = lanes.spread(np.inf), lanes.spread(walk.starts[first])
    at = first
    while at < stop:
        start = walk.starts[at]
        arc = entropy_cost(net, start, end) + handicap / (end + 1 - start)
        distance = lanes.load(walk.distances, start, 0) + arc
        distance = lanes.where(walk.live[at], distance, lanes.spread(np.inf))
        incumbents = lanes.where(lanes.below(distance, best), lanes.spread(start), incumbents)
        best = lanes.minimum(distance, best)
        at += BLOCK if _opens_block(walk, at, stop) and not _was_chosen(walk, start, lo) else 1
    return incumbents
