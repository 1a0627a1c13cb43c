"""Measures of a partition, from its interval-by-class table. Entropies are in bits."""

import math

import numpy as np

from pyweka_lpdisc.arrays import Floats


def entropy(weights: Floats) -> float:
    shares = weights[weights > 0] / weights.sum()
    return abs(float(shares @ np.log2(shares)))


def entropy_cost(weights: Floats) -> Floats:
    """Each interval's weight times its class entropy, in nats. Classes are the last axis."""
    return np.asarray(_x_ln_x(weights.sum(axis=-1)) - _x_ln_x(weights).sum(axis=-1))


def _x_ln_x(weights: Floats) -> Floats:
    return np.asarray(weights * np.log(np.maximum(weights, np.finfo(float).tiny)))


def inconsistency_rate(table: Floats) -> float:
    return _ratio(float((table.sum(axis=1) - table.max(axis=1)).sum()), float(table.sum()))


def cami(table: Floats) -> float:
    """The mutual information between interval and class."""
    return max(0.0, entropy(table.sum(axis=1)) + entropy(table.sum(axis=0)) - entropy(table))


def gain_ratio(table: Floats) -> float:
    return _ratio(cami(table), entropy(table.sum(axis=1)))


def cair(table: Floats) -> float:
    return _ratio(cami(table), entropy(table))


def effcami_ratio(table: Floats) -> float:
    """CAMI as a share of the most that this number of intervals could reach."""
    return _ratio(cami(table), min(math.log2(len(table)), entropy(table.sum(axis=0))))


def modl(table: Floats) -> float:
    """Boullé's description length in nats, over the classes that occur. Lower is better."""
    n_classes = max(1, int(np.count_nonzero(table.sum(axis=0))))
    length = _log_compositions(float(table.sum()), len(table))
    for interval in table:
        size = float(interval.sum())
        length += _log_compositions(size, n_classes)
        length += math.lgamma(size + 1) - sum(math.lgamma(weight + 1) for weight in interval)
    return length


def _log_compositions(total: float, parts: int) -> float:
    """ln C(total + parts - 1, parts - 1), extended to fractional weights."""
    return math.lgamma(total + parts) - math.lgamma(parts) - math.lgamma(total + 1)


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator > 0 else 0.0
