"""Groups of labels: put the labels in order, and cut that order as numbers are cut."""

from dataclasses import replace

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.progress import Advance
from pyweka_lpdisc.solver.constraints import Constraints
from pyweka_lpdisc.solver.objectives import Objective
from pyweka_lpdisc.solver.optima import Optima, find_optima
from pyweka_lpdisc.solver.sums import ValueSums
from pyweka_lpdisc.solver.targets import Target

FEWEST_UNLISTED = 10
"""From so many pooled labels on, they are not listed."""
_RARE_ROWS = 20
_MANY_LABELS = 20


def find_groups(
    by_label: ValueSums,
    n_labels: int,
    target: Target,
    objective: Objective,
    constraints: Constraints,
    solver: str,
    advance: Advance,
) -> Optima:
    """Return the best groups of labels, for every number of groups.

    The values that were summed are label numbers.

    With a rate to sort by and no minimum size, no grouping is better than the best cuts of it.
    """
    numbers = by_label.first[0].astype(np.int64)
    sums = by_label.first[1]
    keys = np.zeros(n_labels)  # A label without rows goes where the average row would.
    n_ordered = 0
    is_learned = constraints.label_keys is None
    pooled_labels = constraints.pooled
    if not is_learned:
        keys = np.array(constraints.label_keys)
    elif len(numbers):
        rows = target.weight(sums)
        is_rare = rows < _least_rows(rows, constraints.min_label_size)
        pooled = np.concatenate(
            [sums[~is_rare], sums[is_rare].sum(axis=0, keepdims=True)[: int(is_rare.any())]]
        )
        order = target.label_order(pooled).round(12)  # Equal rates must give one key.
        if is_rare.sum() >= FEWEST_UNLISTED:
            keys[:] = order[-1]
            special = [int(value) for value, _ in constraints.special.pairs]
            pooled_labels = tuple(
                np.setdiff1d(range(n_labels), [*numbers[~is_rare], *special]).tolist()
            )
        keys[numbers] = order[np.where(is_rare, -1, np.cumsum(~is_rare) - 1)]
        n_ordered = len(pooled)
    values, places = np.unique(keys[numbers], return_inverse=True)
    merged = np.zeros((len(values), sums.shape[1]))
    np.add.at(merged, places, sums)
    ordered = ValueSums.of_one(values, merged, by_label.outside)
    (best,) = find_optima(
        ordered, target, objective, constraints, solver, advance, n_labels=n_ordered
    )
    if is_learned and not objective.concave:
        best.ceilings = {}  # The best groups need not follow the order, and nothing bounds them.
    elif is_learned and not target.has_rate:
        best.ceilings = {1: sums}
        best.provable = False
    elif is_learned and constraints.min_size and not constraints.rough:
        (free,) = find_optima(ordered, target, objective, replace(constraints, min_size=0), solver)
        best.ceilings = {size: free.table(size) for size in free.sizes}
    best.keys = keys
    best.pooled = pooled_labels
    best.label_rows = np.bincount(numbers, target.weight(sums), n_labels).astype(np.float64)
    return best


def _least_rows(rows: Floats, least: float | None) -> float:
    """Return the weight below which a label is pooled.

    Groups of many rare labels overfit: they look far better in training than on new rows.
    """
    if least is not None:
        return float(least * rows.sum() if least < 1 else least)
    rare = rows[rows < _RARE_ROWS]
    if len(rare) >= _MANY_LABELS and rare.sum() > rows.sum() / 10:
        return _RARE_ROWS
    return 0
