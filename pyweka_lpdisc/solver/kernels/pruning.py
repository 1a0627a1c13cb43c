"""Drop the starts that provably cannot be best for any end in a node lo..hi.

A start is compared with the node's incumbent `*`, whose class shares give code lengths
l = -ln(share). No code beats the entropy, so the optimum at end j is at most the linear function
U(j) = f(*) + <N_j - N_*, l>, where f is the distance in the layer before and N is cumulative class
weight. Start i cannot win if gap(j) = f(i) + cost(i, j) - U(j) is nowhere negative in the node.

A whole block of starts is tested as one. Splitting never costs more, so none of them does better
than a start at the block's last position b that has the distance min f(i) + cost(i, b). Other
starts go in runs of neighbours. A run shares one dip, and its costs follow from each other, so a
test takes the same time however many classes there are.

Labels that are balanced more evenly than chance, under a large minimum size, leave the starts
closer to a tie than that bound can tell apart. But the cost is concave in N. So a start i also goes
if it lies midway between two others: if N_i is the mean of N_a and N_b, and f(i) is at least the
mean of f(a) and f(b), then for every end a does as well as i, or b better.
"""

from typing import NamedTuple

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.machine import (
    Floats1D,
    Floats2D,
    Ints1D,
    Masks1D,
    SmallInts2D,
    inlined,
)
from pyweka_lpdisc.solver.kernels import lanes
from pyweka_lpdisc.solver.kernels.costs import (
    Network,
    changes,
    class_weight,
    entropy_cost,
    ln,
    n_labels,
    term_growth,
    terms_before,
    total_weight,
    x_ln_x,
)
from pyweka_lpdisc.solver.kernels.lanes import WIDTH, Lanes

BLOCK = 32
"""The starts in a block, and the ends in a leaf."""

_ALMOST_ZERO = 1e-200

_LARGE_NODE = 4 * BLOCK
# A run spans at most this part of its distance from the node.
_FAR = 64

# So many new survivors, under a minimum size of so many segments, are worth the midway test.
_CROWD = 64
# In that test, each pair that is tried lies closer than the last, by this part of its distance.
_SHRINK = 32
# Rounding must not save a start that ties. This much of the tolerance, times (reach / distance to
# the newest start)^2, is the bend of a logarithm, so it adds up to only its own times ln m.
_SLACK = 1 / 64


class Walk(NamedTuple):
    """The state of one walk over the ends origin + 1 .. last."""

    origin: int
    last: int
    tolerance: float
    layers: int
    """A mask of the lanes in use."""
    distances: Floats2D
    """By position. Lane k reads column k and writes column k + 1."""
    choices: SmallInts2D
    """By position and lane, the start of the last interval."""
    block_distances: Floats2D
    """By block and lane."""
    starts: Ints1D
    live: Masks1D
    """The starts of the nodes from the root down, each with the lanes in which it survives."""
    terms: Floats1D
    """For each start of the current leaf, its `class_terms` up to the current end."""
    bounds: Ints1D
    """The node of height h has starts[bounds[h + 1] : bounds[h]]."""
    codes: Floats2D
    """By class and lane: the code length l. Two more rows are scratch."""
    strays: Floats2D
    """By class: how far its weight strays above and below the node's chord; the chord's slope."""


def new_walk(net: Network, table: Floats, choices: SmallInts2D, width: int) -> Walk:
    """Return a walk with room for the longest span.

    The first three fields are set for each span.
    """
    n_ends = int(np.diff(net.spans).max())
    n_classes = net.cumulative.shape[1]
    levels = ((n_ends - 1) // BLOCK).bit_length() + 1
    return Walk(
        origin=0,
        last=0,
        tolerance=0.0,
        layers=(1 << width) - 1,
        distances=table,
        choices=choices,
        block_distances=np.empty((n_ends // BLOCK + 1, WIDTH)),
        # Room for the worst case. Only what is used takes memory.
        starts=np.empty((levels + 1) * n_ends, dtype=np.int64),
        live=np.empty(levels * n_ends, dtype=np.uint8),
        terms=np.empty(n_ends),
        bounds=np.zeros(levels + 2, dtype=np.int64),
        codes=np.zeros((n_classes + 2, WIDTH)),
        strays=np.zeros((n_classes, 3)),
    )


class Node(NamedTuple):
    lo: int
    hi: int
    incumbents: Lanes
    upper_lo: Lanes
    upper_hi: Lanes
    waste: Lanes


@inlined
def node_of(net: Network, walk: Walk, incumbents: Lanes, lo: int, hi: int) -> Node:
    """Return the node, and set the walk's codes and strays, which hold until the next node."""
    upper_lo = upper_hi = _set_codes(net, walk, incumbents, lo, hi)
    for label in range(n_labels(net)):
        upper_hi = upper_hi + class_weight(net, lo, hi, label) * lanes.load(walk.codes, label, 0)
    return Node(lo, hi, incumbents, upper_lo, upper_hi, _survey_node(net, walk, lo, hi))


@inlined
def limit(node: Node, cost_lo: float, cost_hi: float, dip: Lanes) -> Lanes:
    """Return the distance below which a start with these costs can win."""
    room_lo = node.upper_lo - cost_lo
    room_hi = node.upper_hi - cost_hi
    return lanes.minimum(room_lo + node.waste, lanes.maximum(room_lo, room_hi) + dip)


@inlined
def limit_of(net: Network, walk: Walk, node: Node, start: int) -> Lanes:
    cost_lo, cost_hi, dip = costs_and_dip(net, walk, node, start)
    return limit(node, cost_lo, cost_hi, dip)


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
    n_classes = n_labels(net)
    span = total_weight(net, lo, hi)
    for label in range(n_classes):
        walk.strays[label, 0] = walk.strays[label, 1] = 0.0
        walk.strays[label, 2] = class_weight(net, lo, hi, label) / span if span > 0 else 0.0
    waste = lanes.spread(0.0)
    coded = lanes.spread(0.0)
    terms = 0.0
    for end in range(lo + 1, hi + 1):
        total = total_weight(net, lo, end)
        total_before = total_weight(net, lo, end - 1)
        # A class strays furthest down just before it gains weight, and up just after.
        for change in changes(net, end):
            label = net.changing[change]
            slope = walk.strays[label, 2]
            weight = class_weight(net, lo, end, label)
            before = class_weight(net, lo, end - 1, label)
            walk.strays[label, 0] = max(walk.strays[label, 0], weight - total * slope)
            walk.strays[label, 1] = min(walk.strays[label, 1], before - total_before * slope)
            coded = coded + (weight - before) * lanes.load(walk.codes, label, 0)
            terms += term_growth(net, lo, end, label)
        waste = lanes.maximum(coded - (x_ln_x(net, total) - terms), waste)
    return waste


@inlined
def costs_and_dip(net: Network, walk: Walk, node: Node, start: int) -> tuple[float, float, Lanes]:
    """Return cost(start, lo), cost(start, hi), and how far the gap can dip between them.

    The gap is concave in N_j, so on the chord from N_lo to N_hi it is lowest at an end. By Taylor,
    a stray d in a class of weight x lowers it by at most d (ln share + l) + d^2 / 2x.
    """
    lo = node.lo
    hi = node.hi
    ln_total_lo = ln(net, total_weight(net, start, lo))
    ln_total_hi = ln(net, total_weight(net, start, hi))
    cost_lo = cost_hi = 0.0
    dip = lanes.spread(0.0)
    for label in range(n_labels(net)):
        weight_lo = class_weight(net, start, lo, label)
        weight_hi = class_weight(net, start, hi, label)
        ln_lo = ln(net, weight_lo) - ln_total_lo
        ln_hi = ln(net, weight_hi) - ln_total_hi
        cost_lo -= weight_lo * ln_lo
        cost_hi -= weight_hi * ln_hi
        up = walk.strays[label, 0]
        down = walk.strays[label, 1]
        length = lanes.load(walk.codes, label, 0)
        curve = 0.5 / (weight_lo + _ALMOST_ZERO)
        dip = dip + lanes.maximum(
            up * (length + ((ln_lo if ln_lo > ln_hi else ln_hi) + up * curve)),
            down * (length + ((ln_lo if ln_lo < ln_hi else ln_hi) + down * curve)),
        )
    return cost_lo, cost_hi, dip


@inlined
def dip_growth(net: Network, walk: Walk, node: Node, first: int, last: int) -> float:
    """Return the most by which the dip of a start up to `last` exceeds that of `first`.

    A weight that falls by k to x lowers its logarithm by at most k / x, and raises 1 / x by at most
    k / x^2.
    """
    overall = total_weight(net, first, last) / (total_weight(net, last, node.lo) + _ALMOST_ZERO)
    growth = 0.0
    for label in range(n_labels(net)):
        stray = max(walk.strays[label, 0], -walk.strays[label, 1])
        inverse = 1 / (class_weight(net, last, node.lo, label) + _ALMOST_ZERO)
        share = class_weight(net, first, last, label) * inverse
        growth += stray * max(share, overall) + (stray * share) * (stray * inverse) / 2
    return growth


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
            for member in range(at, at + BLOCK if may_win else at):
                kept = _keep(walk, member, may_win, kept)
            at += BLOCK
        else:
            run_stop = _run_stop(net, walk, at, stop, lo)
            kept = _prune_run(net, walk, node, at, run_stop, kept)
            at = run_stop
    is_crowded = kept - first > _CROWD and walk.starts[kept - _CROWD] > known
    if is_crowded and lo - net.last_start[lo] > _CROWD and _is_regular(net, walk, node):
        return _drop_midway_starts(net, walk, node, first, kept, known)
    return kept


@inlined
def _keep(walk: Walk, at: int, may_win: int, kept: int) -> int:
    source = np.uint64(at)
    target = np.uint64(kept)
    live = walk.live[source] & may_win
    walk.starts[target] = walk.starts[source]
    walk.live[target] = live
    return kept + int(live != 0)


@inlined
def _margin(walk: Walk, node: Node, start: int) -> Lanes:
    """Return what to add to a start's distance before it is tested.

    The lowest start wins a tie, so one above the incumbent may go if it only ties.

    Without the margin, rounding would keep every start of a column that is all ties. The incumbent
    itself stays, since its gap is never positive.
    """
    above = lanes.spread(walk.tolerance / 8)
    below = lanes.spread(-2 * walk.tolerance)
    return lanes.where(lanes.below(node.incumbents, start), above, below)


@inlined
def _test_block(net: Network, walk: Walk, node: Node, at: int) -> int:
    """Return the lanes in which the block stays, or -1 to test its starts one by one."""
    start = walk.starts[at]
    last = walk.starts[at] + BLOCK - 1
    most = limit_of(net, walk, node, last) - _margin(walk, node, start)
    may_win = lanes.below(lanes.load(walk.block_distances, (last - walk.origin) // BLOCK, 0), most)
    last_may_win = lanes.below(lanes.load(walk.distances, last, 0), most)
    # Where even its last start survives, most will, and testing them can wait.
    can_wait = last_may_win & walk.live[at] and node.hi - node.lo > _LARGE_NODE
    return -1 if may_win & walk.live[at] and not can_wait else int(may_win)


@inlined
def _run_stop(net: Network, walk: Walk, at: int, stop: int, lo: int) -> int:
    """Return where the run of starts from `at` stops.

    A run stays in its block, and ends at a gap that would cost more to cross than a new run.
    """
    start = walk.starts[at]
    last = min(start + BLOCK - 1 - (start - walk.origin) % BLOCK, start + (lo - start) // _FAR)
    while at < stop and walk.starts[np.uint64(at)] <= min(last, start + n_labels(net)):
        start = walk.starts[np.uint64(at)]
        at = at + 1
    return at


@inlined
def _prune_run(net: Network, walk: Walk, node: Node, first: int, stop: int, kept: int) -> int:
    start = walk.starts[first]
    last = walk.starts[stop - 1]
    lo = node.lo
    hi = node.hi
    cost_lo, cost_hi, dip = costs_and_dip(net, walk, node, start)
    terms_lo = x_ln_x(net, total_weight(net, start, lo)) - cost_lo
    terms_hi = x_ln_x(net, total_weight(net, start, hi)) - cost_hi
    deepest = dip + (dip_growth(net, walk, node, start, last) if start < last else 0.0)
    for at in range(first, stop):
        while start < walk.starts[np.uint64(at)]:
            start += 1
            terms_lo -= terms_before(net, start, lo)
            terms_hi -= terms_before(net, start, hi)
        cost_lo = x_ln_x(net, total_weight(net, start, lo)) - terms_lo
        cost_hi = x_ln_x(net, total_weight(net, start, hi)) - terms_hi
        distance = lanes.load(walk.distances, start, 0) + _margin(walk, node, start)
        may_win = lanes.below(distance, limit(node, cost_lo, cost_hi, deepest))
        in_doubt = may_win ^ lanes.below(distance, limit(node, cost_lo, cost_hi, dip))
        if in_doubt & walk.live[np.uint64(at)]:  # Only the start's own dip can settle it.
            may_win = lanes.below(distance, limit_of(net, walk, node, start))
        kept = _keep(walk, at, may_win, kept)
    return kept


@inlined
def _opens_block(walk: Walk, at: int, stop: int) -> bool:
    """Return whether a whole block of starts follows."""
    start = walk.starts[at]
    last = at + BLOCK - 1
    return bool(
        (start - walk.origin) % BLOCK == 0
        and last < stop
        and walk.starts[last] == start + BLOCK - 1
    )


@inlined
def _was_chosen(walk: Walk, block_start: int, lo: int) -> bool:
    """Return whether the block holds a best start for the end just before the node."""
    was_chosen = False
    for lane in range(WIDTH):
        was_chosen |= 0 <= walk.choices[lo - 1, lane] - block_start < BLOCK
    return was_chosen


@inlined
def _incumbents(net: Network, walk: Walk, first: int, stop: int, lo: int, hi: int) -> Lanes:
    """Return in each lane a surviving start that does well in the middle of the node.

    Any would be correct, so one start stands for a block unless that has just held the best. Near
    ones are handicapped: a short interval gives a code that fits badly.
    """
    end = (lo + hi) // 2
    handicap = (n_labels(net) - 1) * net.row_weight * (hi - lo)
    best = lanes.spread(np.inf)
    incumbents = lanes.spread(walk.starts[first])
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
def _is_regular(net: Network, walk: Walk, node: Node) -> bool:
    """Return whether the node's classes stray far less than by chance.

    If not, few starts lie midway.
    """
    squares = 0.0
    for label in range(n_labels(net)):
        squares += (walk.strays[label, 0] - walk.strays[label, 1]) ** 2
    return squares < total_weight(net, node.lo, node.hi) * net.row_weight / 8


@inlined
def _drop_midway_starts(
    net: Network, walk: Walk, node: Node, first: int, stop: int, known: int
) -> int:
    """Drop the new starts that lie midway between two others, and return the new stop.

    Incumbents must stay, since others have gone for merely tying with them.

    That is why the parent's starts stay too.
    """
    kept = first
    newest = net.last_start[node.lo]
    for at in range(first, stop):
        start = walk.starts[at]
        may_win = int(walk.live[at])
        if start > known:
            is_other = lanes.below(node.incumbents, start) | lanes.below(start, node.incumbents)
            may_win = _not_midway(net, walk, start, newest, may_win & is_other) | ~is_other
        kept = _keep(walk, at, may_win, kept)
    return kept


@inlined
def _not_midway(net: Network, walk: Walk, start: int, newest: int, live: int) -> int:
    """Return the `live` lanes in which no two starts up to `newest` rule this one out."""
    reach = min(start - walk.origin, newest - start)
    distance = lanes.load(walk.distances, start, 0)
    while reach > 0 and live:
        if _is_midway(net, start - reach, start, start + reach):
            slack = _SLACK * walk.tolerance * (reach / (newest + 1 - start)) ** 2
            rise = distance - lanes.load(walk.distances, start - reach, 0) + slack
            live &= lanes.below(rise, lanes.load(walk.distances, start + reach, 0) - distance)
        reach -= 1 + reach // _SHRINK
    return live


@inlined
def _is_midway(net: Network, first: int, middle: int, last: int) -> bool:
    for label in range(n_labels(net)):
        if class_weight(net, first, middle, label) != class_weight(net, middle, last, label):
            return False
    return True
