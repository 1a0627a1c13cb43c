"""Drop the starts that provably cannot be best for any end in a node lo..hi.

Both bounds compare a start with the node's incumbent `*`, whose class shares give code lengths
l = -ln(share). No code beats the entropy, so the optimum at end j is at most the linear function
U(j) = f(*) + <N_j - N_*, l>, where f is the distance in the layer before and N is cumulative class
weight. Start i is dropped if gap(j) = f(i) + cost(i, j) - U(j) is nowhere negative in the node.
The lowest start wins a tie, so one above the incumbent may go if it only ties, and one below stays.

A block of neighbouring starts is tested as one. Splitting never costs more, so none of them does
better than a start at the block's last position b that has the distance min f(i) + cost(i, b).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyweka_lpdisc.arrays import Floats, Ints
from pyweka_lpdisc.partition.network import lanes
from pyweka_lpdisc.partition.network.chain import Choices
from pyweka_lpdisc.partition.network.compiled import inlined
from pyweka_lpdisc.partition.network.costs import (
    Network,
    class_weight,
    entropy_cost,
    ln,
    n_labels,
    term_growth,
    total_weight,
    x_ln_x,
)
from pyweka_lpdisc.partition.network.lanes import WIDTH, Lanes

BLOCK = 32
"""The starts in a block, and the ends in a leaf."""
_LARGE_NODE = 4 * BLOCK
_ALMOST_ZERO = 1e-300


class Walk(NamedTuple):
    """The state of one walk over the ends origin + 1 .. last."""

    origin: int
    last: int
    tolerance: float
    layers: int
    """A mask of the lanes in use."""
    distances: Floats
    """By position. Lane k reads column k and writes column k + 1."""
    choices: Choices
    """By position and lane, the start of the last interval."""
    block_distances: Floats
    """By block and lane."""
    starts: Ints
    live: NDArray[np.uint8]
    """The starts of the nodes from the root down, each with the lanes in which it survives."""
    terms: Floats
    """For each start of the current leaf, its `class_terms` up to the current end."""
    bounds: Ints
    """The node of height h has starts[bounds[h + 1] : bounds[h]]."""
    codes: Floats
    """By class and lane: l. Two more rows are scratch."""
    strays: Floats
    """By class: how far its weight strays above and below the node's chord; the chord's slope."""


@inlined
def _coded(net: Network, walk: Walk, start: int, end: int) -> Lanes:
    """<N_end - N_start, l>"""
    length = lanes.spread(0.0)
    for label in range(n_labels(net)):
        length = length + class_weight(net, start, end, label) * lanes.load(walk.codes, label, 0)
    return length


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


@inlined
def _set_codes(net: Network, walk: Walk, incumbents: Lanes, lo: int, hi: int) -> Lanes:
    """Fit l to the middle of the node, and return U(lo).

    A class of share zero has no weight up to `hi` either, so its length is never used.
    """
    n_classes = n_labels(net)
    lanes.store(walk.codes, n_classes, 0, incumbents)
    for lane in range(WIDTH):
        start = int(walk.codes[n_classes, lane])
        ln_total = ln(net, total_weight(net, start, lo) + total_weight(net, start, hi))
        upper = walk.distances[start, lane]
        for label in range(n_classes):
            weight = class_weight(net, start, lo, label)
            length = ln_total - ln(net, weight + class_weight(net, start, hi, label))
            walk.codes[label, lane] = length
            upper += weight * length
        walk.codes[n_classes + 1, lane] = upper
    return lanes.load(walk.codes, n_classes + 1, 0)


@inlined
def _survey_node(net: Network, walk: Walk, lo: int, hi: int) -> Lanes:
    """Set the strays, and return the most that a gap can shrink after `lo`.

    Splitting never costs more, so cost(i, j) >= cost(i, lo) + cost(lo, j), and a gap shrinks by at
    most what the code l wastes on the interval from `lo` to j.
    """
    n_classes, span = n_labels(net), total_weight(net, lo, hi)
    for label in range(n_classes):
        walk.strays[label, 0] = walk.strays[label, 1] = 0.0
        walk.strays[label, 2] = class_weight(net, lo, hi, label) / span if span > 0 else 0.0
    waste, coded, terms = lanes.spread(0.0), lanes.spread(0.0), 0.0
    for end in range(lo + 1, hi + 1):
        total, total_before = total_weight(net, lo, end), total_weight(net, lo, end - 1)
        # A class strays furthest down just before it gains weight, and up just after.
        for label in range(np.uint64(net.changing[end, 0]), np.uint64(net.changing[end, 1])):
            slope, weight = walk.strays[label, 2], class_weight(net, lo, end, label)
            before = class_weight(net, lo, end - 1, label)
            walk.strays[label, 0] = max(walk.strays[label, 0], weight - total * slope)
            walk.strays[label, 1] = min(walk.strays[label, 1], before - total_before * slope)
            coded = coded + (weight - before) * lanes.load(walk.codes, label, 0)
            terms += term_growth(net, lo, end, label)
        waste = lanes.maximum(coded - (x_ln_x(net, total) - terms), waste)
    return waste


@inlined
def _ends_and_dip(
    net: Network, walk: Walk, start: int, lo: int, hi: int, span: float
) -> tuple[float, float, Lanes]:
    """cost(start, lo), cost(start, hi), and how far the gap can dip below its value at both.

    The gap is concave in N_j, so on the chord from N_lo to N_hi it is lowest at an end. By Taylor,
    a stray d in a class of weight x lowers it by at most d (ln share + l) + d^2 / 2x.
    """
    total = total_weight(net, start, lo)
    ln_total_lo, ln_total_hi = ln(net, total), ln(net, total + span)
    cost_lo = cost_hi = 0.0
    dip = lanes.spread(0.0)
    for label in range(n_labels(net)):
        weight_lo = class_weight(net, start, lo, label)
        weight_hi = class_weight(net, start, hi, label)
        ln_lo, ln_hi = ln(net, weight_lo) - ln_total_lo, ln(net, weight_hi) - ln_total_hi
        cost_lo -= weight_lo * ln_lo
        cost_hi -= weight_hi * ln_hi
        up, down = walk.strays[label, 0], walk.strays[label, 1]
        length, curve = lanes.load(walk.codes, label, 0), 0.5 / (weight_lo + _ALMOST_ZERO)
        dip = dip + lanes.maximum(
            up * (length + ((ln_lo if ln_lo > ln_hi else ln_hi) + up * curve)),
            down * (length + ((ln_lo if ln_lo < ln_hi else ln_hi) + down * curve)),
        )
    return cost_lo, cost_hi, dip


@inlined
def prune(net: Network, walk: Walk, first: int, stop: int, lo: int, hi: int) -> int:
    """Move the survivors among starts[first:stop] to the front, and return their new stop."""
    incumbents = _incumbents(net, walk, first, stop, lo, hi)
    upper_lo = _set_codes(net, walk, incumbents, lo, hi)
    upper_hi = upper_lo + _coded(net, walk, lo, hi)
    waste = _survey_node(net, walk, lo, hi)
    above, below = lanes.spread(walk.tolerance / 8), lanes.spread(-2 * walk.tolerance)
    span, kept, at, singly_until = total_weight(net, lo, hi), first, first, first
    while at < stop:
        is_block = at >= singly_until and _opens_block(walk, at, stop)
        count = BLOCK if is_block else 1
        start = walk.starts[at + count - 1]
        cost_lo, cost_hi, dip = _ends_and_dip(net, walk, start, lo, hi, span)
        # A start may win if its distance is below this.
        limit = lanes.minimum(
            upper_lo - cost_lo + waste, lanes.maximum(upper_lo - cost_lo, upper_hi - cost_hi) + dip
        )
        # Without the margin, rounding would keep every start of a column that is all ties.
        margin = lanes.where(lanes.below(incumbents, walk.starts[at]), above, below)
        may_win = lanes.below(lanes.load(walk.distances, start, 0) + margin, limit)
        if is_block:
            block = lanes.load(walk.block_distances, (start - walk.origin) // BLOCK, 0)
            last_may_win, may_win = may_win, lanes.below(block + margin, limit)
            # Where even its last start survives, most will, and testing them can wait.
            if may_win & walk.live[at] and not (
                last_may_win & walk.live[at] and hi - lo > _LARGE_NODE
            ):
                singly_until = at + BLOCK
                continue
        for own in range(at, at + count):
            live = walk.live[own] & (may_win | lanes.equal(incumbents, walk.starts[own]))
            walk.starts[kept], walk.live[kept] = walk.starts[own], live
            kept += live != 0
        at += count
    return kept
