"""What the cuts can optimise. A new objective is an entry here, and its name in `options.py`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver import measures
from pyweka_lpdisc.solver.kernels import entropy, inconsistency, means
from pyweka_lpdisc.solver.network import Layer, Positions
from pyweka_lpdisc.solver.targets import (
    Amounts,
    Classes,
    Rates,
    Target,
    explained,
    poisson_deviance,
    squared_error,
)


@dataclass(frozen=True)
class Objective:
    cost: Callable[[Floats], Floats]
    """The cost of intervals, from their sums along the last axis. The cuts minimise its total."""
    score: Callable[[Floats], float]
    """What users see, from the sums of a partition's intervals."""
    concave: bool = False
    """Whether the cost is concave, so that no optimum needs a cut between values that are alike."""
    kernel: Callable[[Positions, int, Advance], Iterator[Layer]] | None = None
    """Finds the shortest distances fast, layer by layer. Without it, every arc is tried."""
    target: type[Target] = Classes
    """The kind of target whose sums these are."""


def _inconsistent_rows(sums: Floats) -> Floats:
    return np.asarray(sums.sum(axis=-1) - sums.max(axis=-1))


OBJECTIVES = {
    "cami": Objective(measures.entropy_cost, measures.cami, concave=True, kernel=entropy.layers),
    "inconsistency": Objective(
        _inconsistent_rows, measures.inconsistency_rate, concave=True, kernel=inconsistency.layers
    ),
    "squared_error": Objective(
        squared_error, explained, concave=True, kernel=means.layers, target=Amounts
    ),
    "poisson": Objective(
        poisson_deviance, explained, concave=True, kernel=means.layers, target=Rates
    ),
}
