"""The LP solved as a shortest path, layer by layer, in compiled code. One pass gives every size.

`entropy` and `inconsistency` each find the distances under their cost, and the arcs that attain
them. The distances are the LP's dual solution. `entropy` is quick because of `bounds` and
`pruning`.
"""

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.partition.network import entropy, inconsistency
from pyweka_lpdisc.partition.network.chain import Chain
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Stack
from pyweka_lpdisc.progress import Advance

KERNELS = {"entropy": entropy.layers, "inconsistency": inconsistency.layers}


def solve(stack: Stack, objective: Objective, largest: int, advance: Advance) -> Ints:
    """As `plain.solve`."""
    chain, find_layers = Chain.of(stack), KERNELS[str(objective.kernel)]
    layers = find_layers(chain, largest, lambda share: advance(share * len(stack.last)))
    return chain.paths([choices for _, choices in layers])
