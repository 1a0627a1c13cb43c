"""The LP solved as a shortest path, layer by layer. One pass gives every size.

`entropy` and `inconsistency` each find the distances under their cost, and `paths` walks back
through them. The distances are the LP's dual solution.
"""

from pyweka_lpdisc.partition.network.paths import solve

__all__ = ["solve"]
