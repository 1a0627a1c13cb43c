"""What the cuts can optimise: one of the entries here, or a user's own cost of an interval."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.errors import InputError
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
    explained_per_cost,
    poisson_deviance,
    squared_error,
)
from pyweka_lpdisc.user_functions import CountsFunction, name_of, one_number_each


@dataclass(frozen=True)
class Objective:
    cost: Callable[[Floats], Floats]
    """The cost of intervals, from their sums along the last axis. The cuts minimise its total."""
    score: Callable[[Floats], float]
    """What users see, from the sums of a partition's intervals."""
    slope: Callable[[Floats], float] = lambda totals: 1.0
    """What a unit of cost adds to the score, from the sums of all rows."""
    concave: bool = False
    """Whether the cost is concave, so that no optimum needs a cut between values that are alike."""
    kernel: Callable[[Positions, int, Advance], Iterator[Layer]] | None = None
    """Finds the shortest distances fast, layer by layer. Without it, every arc is tried."""
    target: type[Target] = Classes
    """The kind of target whose sums these are."""


def _inconsistent_rows(sums: Floats) -> Floats:
    return np.asarray(sums.sum(axis=-1) - sums.max(axis=-1))


OBJECTIVES = {
    "cami": Objective(
        measures.entropy_cost,
        measures.cami,
        lambda totals: -1 / (totals.sum() * math.log(2)),
        concave=True,
        kernel=entropy.layers,
    ),
    "inconsistency": Objective(
        _inconsistent_rows,
        measures.inconsistency_rate,
        lambda totals: 1 / totals.sum(),
        concave=True,
        kernel=inconsistency.layers,
    ),
    "squared_error": Objective(
        squared_error,
        explained,
        explained_per_cost,
        concave=True,
        kernel=means.layers,
        target=Amounts,
    ),
    "poisson": Objective(
        poisson_deviance,
        explained,
        explained_per_cost,
        concave=True,
        kernel=means.layers,
        target=Rates,
    ),
}


def target_kind(choice: str | CountsFunction) -> type[Target]:
    return OBJECTIVES[choice].target if isinstance(choice, str) else Classes


def objective_of(choice: str | CountsFunction, target: Target) -> Objective:
    """Return the objective of this name, or that of a user's function, whose score is its total."""
    if isinstance(choice, str):
        return OBJECTIVES[choice]
    classes = target.in_sorted_order

    def cost(sums: Floats) -> Floats:
        # A forced interval may be empty. It costs nothing, and the function never sees it.
        has_rows = target.weight(sums) > 0
        costs = np.zeros(has_rows.shape)
        if has_rows.any():
            counts = np.moveaxis(sums, -1, 0)[classes].reshape(len(classes), -1)
            # Sums over the classes are far quicker if each class lies in one piece in memory.
            counts = counts.compress(has_rows.ravel(), axis=1).T
            costs[has_rows] = one_number_each(choice, counts, "objective", "interval")
        if np.isinf(costs).any():
            raise InputError(
                f"the objective {name_of(choice)!r} returned an infinite cost; to rule an interval "
                "out, give it a high cost, or use min_interval_size"
            )
        return costs

    return Objective(cost, lambda table: float(cost(table).sum()))
