"""What a distilled tree pays for a leaf, for its log loss and for its errors."""

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.trees.distilling.examples import ClassWeights
from pyweka_lpdisc.trees.kernels.subtrees import Price

# The errors that a leaf must save in a table of up to 1,000 rows, if the teacher has no skill.
_LEAF_PRICE = 0.48
# A leaf earns its price by saving one part in so many of the nats that the teacher saves.
_PARTS = 70
_QUESTION = 1
_CHEAPEST_NAT = 0.03
_DEAREST_NAT = 2.0


def price_for(weights: ClassWeights, skill: float, costs: Floats | None) -> Price:
    by_class = np.bincount(weights.classes, weights.weights, weights.n_classes)
    total = float(by_class.sum())
    # The small regions of a skilled teacher are more often real.
    of_leaf = _LEAF_PRICE * max(1, total / 1000) ** (1 / 3) * (1 - skill / 2)
    of_nat = _PARTS * of_leaf / max(_nats_saved(weights, by_class), 1e-9)
    return Price(
        float(of_leaf),
        # One more question for every row costs as much as a leaf, so that rules stay short.
        of_question=float(_QUESTION * of_leaf / total),
        of_nat=float(np.clip(of_nat, _CHEAPEST_NAT, _DEAREST_NAT)),
        of_errors=np.zeros((0, 0)) if costs is None else _in_errors(costs, by_class),
    )


def _nats_saved(weights: ClassWeights, by_class: Floats) -> float:
    """Return the log loss that each row's own shares of the classes save over those of all rows."""
    rows = np.arange(len(weights.starts) - 1).repeat(np.diff(weights.starts))
    own = weights.weights / np.bincount(rows, weights.weights)[rows]
    overall = by_class[weights.classes] / by_class.sum()
    return float((weights.weights * np.log(own / overall)).sum())


def _in_errors(costs: Floats, by_class: Floats) -> Floats:
    """Scale the costs, so that the best single leaf costs what it does without them."""
    regrets = costs - costs.min(axis=1, keepdims=True)
    of_one_leaf = (by_class[:, None] * regrets).sum(axis=0).min()
    errors = by_class.sum() - by_class.max()
    return np.ascontiguousarray(regrets * (errors / of_one_leaf if of_one_leaf else 0))
