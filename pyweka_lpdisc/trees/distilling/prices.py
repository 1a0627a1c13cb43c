"""What a distilled tree pays for a leaf, for its errors, and for risks that it lumps together."""

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.machine import packed_once
from pyweka_lpdisc.trees.distilling.examples import ClassWeights
from pyweka_lpdisc.trees.kernels.subtrees import Price

# The errors that a leaf must save in a table of up to 1,000 rows, if the teacher has no skill.
_LEAF_PRICE = 0.7
# A leaf earns its price by removing one part in so many of the impurity that the teacher removes.
# With balanced classes, impurity orders the low risks. With plain ones, it sets the high apart.
_BALANCED_PARTS = 83
_PLAIN_PARTS = 12
# If there is next to nothing to learn, chance alone would otherwise pay for leaves.
_DEAREST_IMPURITY = 0.38
# Under costs the decision is what the tree is for, so its splits come before those that only rank.
_WEIGHT_OF_COSTS = 3
# A split with a trend can follow chance in only one direction, so a leaf need not save as much.
_REBATE_FOR_TRENDS = 0.3


def price_for(
    weights: ClassWeights, skill: float, costs: Floats | None, trend_share: float = 0
) -> Price:
    """Return the prices. `trend_share` is the share of the columns that have a trend."""
    by_class = np.bincount(weights.classes, weights.weights, weights.n_classes).astype(np.float64)
    total = float(by_class.sum())
    # The small regions of a skilled teacher are more often real, and more so with more rows.
    doubt = 1 - skill / 2
    of_leaf = float(_LEAF_PRICE * doubt * max(1, total / 1000) ** (doubt / 3))
    of_impurity = [
        _priced(weights, total / len(by_class) / by_class, _BALANCED_PARTS * of_leaf),
        _priced(weights, np.ones(len(by_class)), _PLAIN_PARTS * of_leaf),
    ]
    of_errors = np.zeros((0, 0)) if costs is None else _in_errors(costs, by_class)
    of_leaf *= 1 - _REBATE_FOR_TRENDS * trend_share
    return packed_once(Price(of_leaf, np.array(of_impurity), of_errors))


def _priced(weights: ClassWeights, factors: Floats, worth: float) -> Floats:
    """Scale the factors of the classes, so that all the impurity that can go is worth so much."""
    rows = np.arange(len(weights.starts) - 1).repeat(np.diff(weights.starts))
    scaled = weights.weights * factors[weights.classes]
    by_class = np.bincount(weights.classes, scaled)
    # A leaf's impurity is its weight less its purity, which is the sum of squares over the weight.
    with_a_leaf_each = (np.bincount(rows, scaled**2) / np.bincount(rows, scaled).clip(1e-300)).sum()
    total = by_class.sum()
    as_one_leaf = (by_class**2).sum() / total
    removable = max(with_a_leaf_each - as_one_leaf, 1e-9)
    dearest = _DEAREST_IMPURITY * total * (1 - 1 / len(factors)) / max(total - as_one_leaf, 1e-9)
    return np.asarray(factors * min(worth / removable, dearest))


def _in_errors(costs: Floats, by_class: Floats) -> Floats:
    """Scale the costs by what the best single leaf costs, with them and without them."""
    regrets = costs - costs.min(axis=1, keepdims=True)
    of_one_leaf = (by_class[:, None] * regrets).sum(axis=0).min()
    errors = _WEIGHT_OF_COSTS * (by_class.sum() - by_class.max())
    return np.ascontiguousarray(regrets * (errors / of_one_leaf if of_one_leaf else 0))
