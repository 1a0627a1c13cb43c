"""Groups of labels: put the labels in order, and cut that order as numbers are cut."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.counts import ValueCounts
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.partition.problem import Problem, solve
from pyweka_lpdisc.progress import Advance, ignore_progress


def find_groups(
    counts: ValueCounts,
    n_labels: int,
    classes: Sequence[int],
    objective: Objective,
    solver: str,
    largest: int,
    constraints: Constraints,
    advance: Advance,
) -> Optima:
    """The counted values are label numbers. `classes` are those that occur, with the event last.

    For two classes and no minimum size, no grouping is better than the best cuts of this order.
    """
    keys = _label_keys(counts, n_labels, classes)
    ordered = _by_key(counts, keys)
    optima = solve(Problem.of(ordered, objective, largest, constraints), objective, solver, advance)
    if len(classes) > 2:
        optima = replace(optima, ceilings={1: counts.weights}, provable=False)
    elif constraints.min_size and not constraints.rough:
        free = solve(
            Problem.of(ordered, objective, largest, Constraints()),
            objective,
            solver,
            ignore_progress,
        )
        optima = replace(optima, ceilings={size: free.table(size) for size in free.sizes})
    return replace(optima, keys=keys, seen=np.isin(np.arange(n_labels), counts.values))


def _label_keys(counts: ValueCounts, n_labels: int, classes: Sequence[int]) -> Floats:
    """A number for each label. One without rows gets that of all the rows together.

    Of two `classes` it is the rate of the last. For more it is the place along the first principal
    component of the class shares (Coppersmith, Hong and Hosking, 1999).
    """
    keys = np.zeros(n_labels)
    if not len(counts.values):
        return keys
    weights = counts.weights[:, list(classes)]
    sizes = weights.sum(axis=1)
    shares = weights / sizes[:, None] - weights.sum(axis=0) / sizes.sum()
    along = shares[:, -1]
    if len(classes) > 2:
        rows = np.lexsort([sizes, *shares.T])  # so that the order of the labels changes no bit
        spread = (shares[rows].T * (sizes[rows] / sizes.sum())) @ shares[rows]
        component = np.linalg.eigh(spread)[1][:, -1]
        along = shares @ (component * np.sign(component[np.abs(component).round(9).argmax()]))
    keys[counts.values.astype(np.int64)] = along.round(12)  # equal shares must give one key
    return keys


def _by_key(counts: ValueCounts, keys: Floats) -> ValueCounts:
    values, places = np.unique(keys[counts.values.astype(np.int64)], return_inverse=True)
    weights = np.zeros((len(values), counts.weights.shape[1]))
    np.add.at(weights, places, counts.weights)
    return replace(counts, values=values, weights=weights)
