"""When a start cannot be best because it lies midway between two others.

Labels that repeat in a cycle, under a large minimum size, leave the starts closer to a tie than
`bounds` can tell apart. But the cost is concave in N. So if N_i is the mean of N_a and N_b, and
f(i) is at least the mean of f(a) and f(b), then for every end a does as well as i, or b better.
"""

from pyweka_lpdisc.partition.kernels import lanes
from pyweka_lpdisc.partition.kernels.bounds import Node
from pyweka_lpdisc.partition.kernels.costs import Network, class_weight, n_labels, total_weight
from pyweka_lpdisc.partition.kernels.machine import inlined
from pyweka_lpdisc.partition.kernels.walk import Walk

# Each pair that is tried lies closer than the last, by this part of its distance.
_SHRINK = 32
# Rounding must not save a start that ties. This much of the tolerance, times (reach / distance to
# the newest start)^2, is the bend of a logarithm, so it adds up to only its own times ln m.
_SLACK = 1 / 64


@inlined
def is_regular(net: Network, walk: Walk, node: Node) -> bool:
    """Whether the node's classes stray far less than by chance. If not, few starts lie midway."""
    squares = 0.0
    for label in range(n_labels(net)):
        squares += (walk.strays[label, 0] - walk.strays[label, 1]) ** 2
    return squares < total_weight(net, node.lo, node.hi) * net.row_weight / 8


@inlined
def not_midway(net: Network, walk: Walk, start: int, newest: int, live: int) -> int:
    """Those `live` lanes in which no two starts up to `newest` were found to rule this one out."""
    reach, own = min(start - walk.origin, newest - start), lanes.load(walk.distances, start, 0)
    while reach > 0 and live:
        if _is_midway(net, start - reach, start, start + reach):
            slack = _SLACK * walk.tolerance * (reach / (newest + 1 - start)) ** 2
            rise = own - lanes.load(walk.distances, start - reach, 0) + slack
            live &= lanes.below(rise, lanes.load(walk.distances, start + reach, 0) - own)
        reach -= 1 + reach // _SHRINK
    return live


@inlined
def _is_midway(net: Network, first: int, middle: int, last: int) -> bool:
    for label in range(n_labels(net)):
        if class_weight(net, first, middle, label) != class_weight(net, middle, last, label):
            return False
    return True
