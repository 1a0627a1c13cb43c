"""Groups of labels: put the labels in order, and cut that order as numbers are cut."""

from dataclasses import replace

import numpy as np

from pyweka_lpdisc.partition.constraints import Constraints
from pyweka_lpdisc.partition.objectives import Objective
from pyweka_lpdisc.partition.optima import Optima
from pyweka_lpdisc.partition.solving import find_optima
from pyweka_lpdisc.partition.sums import ValueSums
from pyweka_lpdisc.partition.targets import Target
from pyweka_lpdisc.progress import Advance


def find_groups(
    by_label: ValueSums,
    n_labels: int,
    target: Target,
    objective: Objective,
    constraints: Constraints,
    solver: str,
    advance: Advance,
) -> Optima:
    """The values that were summed are label numbers.

    With a rate to sort by and no minimum size, no grouping is better than the best cuts of it.
    """
    numbers, sums = by_label.first[0].astype(np.int64), by_label.first[1]
    keys = np.zeros(n_labels)  # a label without rows goes where the average row would
    n_ordered, is_learned = 0, constraints.label_keys is None
    if not is_learned:
        keys = np.array(constraints.label_keys)
    elif len(numbers):
        rows, least = target.weight(sums), constraints.min_label_size or 0
        is_rare = rows < (least * rows.sum() if least < 1 else least)
        pooled = np.concatenate(
            [sums[~is_rare], sums[is_rare].sum(axis=0, keepdims=True)[: int(is_rare.any())]]
        )
        order = target.label_order(pooled).round(12)  # equal rates must give one key
        keys[numbers] = order[np.where(is_rare, -1, np.cumsum(~is_rare) - 1)]
        n_ordered = len(pooled)
    values, places = np.unique(keys[numbers], return_inverse=True)
    merged = np.zeros((len(values), sums.shape[1]))
    np.add.at(merged, places, sums)
    ordered = ValueSums.of_one(values, merged, by_label.outside)
    (best,) = find_optima(
        ordered, target, objective, constraints, solver, advance, n_labels=n_ordered
    )
    if is_learned and not target.has_rate:
        best.ceilings, best.provable = {1: sums}, False
    elif is_learned and constraints.min_size and not constraints.rough:
        (free,) = find_optima(ordered, target, objective, replace(constraints, min_size=0), solver)
        best.ceilings = {size: free.table(size) for size in free.sizes}
    best.keys = keys
    best.label_rows = np.bincount(numbers, target.weight(sums), n_labels).astype(np.float64)
    return best
