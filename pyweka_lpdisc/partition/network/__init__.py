"""The LP solved as a shortest path, layer by layer, in compiled code. One pass gives every size.

`entropy` and `inconsistency` each find the distances under their cost, and the arcs that attain
them. The distances are the LP's dual solution.
"""

from pyweka_lpdisc.partition.network import entropy, inconsistency

KERNELS = {"entropy": entropy.layers, "inconsistency": inconsistency.layers}
