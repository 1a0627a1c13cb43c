"""The LP as a shortest path in compiled code, which drops starts that provably cannot be best.

One pass gives every size. The distances that a kernel finds are the LP's dual solution.
"""

from importlib import import_module

import numpy as np

from pyweka_lpdisc.arrays import Ints
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.positions import Positions
from pyweka_lpdisc.progress import Advance


def solve(positions: Positions, objective: Objective, largest: int, advance: Advance) -> Ints:
    kernel = import_module(f"pyweka_lpdisc.partition.kernels.{objective.kernel}")
    lasts = positions.required[:, -1]
    layers = kernel.layers(positions, largest, lambda share: advance(share * len(lasts)))
    choices = [chosen for _, chosen in layers]
    paths = np.empty((largest + 1, largest, len(lasts)), dtype=np.int64)
    paths[:] = lasts
    for layer in range(largest, 0, -1):  # all columns and sizes walk back together
        ends = paths[layer, layer - 1 :]
        paths[layer - 1, layer - 1 :] = np.where(ends < 0, -1, choices[layer - 1][ends])
    return paths.T
