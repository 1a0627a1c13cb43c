"""When a start provably cannot be best for any end in a node lo..hi.

A start is compared with the node's incumbent `*`, whose class shares give code lengths
l = -ln(share). No code beats the entropy, so the optimum at end j is at most the linear function
U(j) = f(*) + <N_j - N_*, l>, where f is the distance in the layer before and N is cumulative class
weight. Start i cannot win if gap(j) = f(i) + cost(i, j) - U(j) is nowhere negative in the node.
"""

from typing import NamedTuple

from pyweka_lpdisc.partition.kernels import lanes
from pyweka_lpdisc.partition.kernels.costs import (
    Network,
    changing_labels,
    class_weight,
    ln,
    n_labels,
    term_growth,
    total_weight,
    x_ln_x,
)
from pyweka_lpdisc.partition.kernels.lanes import WIDTH, Lanes
from pyweka_lpdisc.partition.kernels.machine import inlined
from pyweka_lpdisc.partition.kernels.walk import Walk

_ALMOST_ZERO = 1e-200


class Node(NamedTuple):
    lo: int
    hi: int
    incumbents: Lanes
    upper_lo: Lanes
    upper_hi: Lanes
    waste: Lanes


@inlined
def node_of(net: Network, walk: Walk, incumbents: Lanes, lo: int, hi: int) -> Node:
    """Also sets the walk's codes and strays, which hold until the next node."""
    upper_lo = upper_hi = _set_codes(net, walk, incumbents, lo, hi)
    for label in range(n_labels(net)):
        upper_hi = upper_hi + class_weight(net, lo, hi, label) * lanes.load(walk.codes, label, 0)
    return Node(lo, hi, incumbents, upper_lo, upper_hi, _survey_node(net, walk, lo, hi))


@inlined
def limit(node: Node, cost_lo: float, cost_hi: float, dip: Lanes) -> Lanes:
    """A start with these costs can win only if its distance is below this."""
    room_lo, room_hi = node.upper_lo - cost_lo, node.upper_hi - cost_hi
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
    n_classes, span = n_labels(net), total_weight(net, lo, hi)
    for label in range(n_classes):
        walk.strays[label, 0] = walk.strays[label, 1] = 0.0
        walk.strays[label, 2] = class_weight(net, lo, hi, label) / span if span > 0 else 0.0
    waste, coded, terms = lanes.spread(0.0), lanes.spread(0.0), 0.0
    for end in range(lo + 1, hi + 1):
        total, total_before = total_weight(net, lo, end), total_weight(net, lo, end - 1)
        # A class strays furthest down just before it gains weight, and up just after.
        for label in changing_labels(net, end):
            slope, weight = walk.strays[label, 2], class_weight(net, lo, end, label)
            before = class_weight(net, lo, end - 1, label)
            walk.strays[label, 0] = max(walk.strays[label, 0], weight - total * slope)
            walk.strays[label, 1] = min(walk.strays[label, 1], before - total_before * slope)
            coded = coded + (weight - before) * lanes.load(walk.codes, label, 0)
            terms += term_growth(net, lo, end, label)
        waste = lanes.maximum(coded - (x_ln_x(net, total) - terms), waste)
    return waste


@inlined
def costs_and_dip(net: Network, walk: Walk, node: Node, start: int) -> tuple[float, float, Lanes]:
    """cost(start, lo), cost(start, hi), and how far the gap can dip below its value at both.

    The gap is concave in N_j, so on the chord from N_lo to N_hi it is lowest at an end. By Taylor,
    a stray d in a class of weight x lowers it by at most d (ln share + l) + d^2 / 2x.
    """
    lo, hi = node.lo, node.hi
    ln_total_lo = ln(net, total_weight(net, start, lo))
    ln_total_hi = ln(net, total_weight(net, start, hi))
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
def dip_growth(net: Network, walk: Walk, node: Node, first: int, last: int) -> float:
    """The most by which the dip of a start up to `last` exceeds that of `first`.

    A weight that falls by k to x lowers its logarithm by at most k / x, and raises 1 / x by at most
    k / x^2.
    """
    overall = total_weight(net, first, last) / (total_weight(net, last, node.lo) + _ALMOST_ZERO)
    growth = 0.0
    for label in range(n_labels(net)):
        stray = max(walk.strays[label, 0], -walk.strays[label, 1])
        inverse = 1 / (class_weight(net, last, node.lo, label) + _ALMOST_ZERO)
        own = class_weight(net, first, last, label) * inverse
        growth += stray * max(own, overall) + (stray * own) * (stray * inverse) / 2
    return growth
