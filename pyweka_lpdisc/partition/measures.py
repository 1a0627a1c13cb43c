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


def modl(table: Floats, n_labels: int = 0) -> float:
    """Boullé's description length in nats, over the classes that occur. Lower is better.

    Groups of `n_labels` labels must also pay for their order, which was chosen with the class.
    """
    n_classes = max(1, int(np.count_nonzero(table.sum(axis=0))))
    length = (
        _log_groupings(n_labels, len(table))
        if n_labels
        else _log_compositions(float(table.sum()), len(table))
    )
    for interval in table:
        size = float(interval.sum())
        length += _log_compositions(size, n_classes)
        length += math.lgamma(size + 1) - sum(math.lgamma(weight + 1) for weight in interval)
    return length


def _log_compositions(total: float, parts: int) -> float:
    """ln C(total + parts - 1, parts - 1), extended to fractional weights."""
    return math.lgamma(total + parts) - math.lgamma(parts) - math.lgamma(total + 1)


def _log_groupings(n_labels: int, most: int) -> float:
    """ln of the number of ways to split the labels into at most so many groups."""
    sizes = np.arange(most + 1)
    log_factorials = np.cumsum(np.log(np.maximum(sizes, 1)))
    # The sum of Stirling's numbers, with its terms gathered so that none is negative.
    factors = np.cumsum((-1.0) ** sizes * np.exp(-log_factorials))[most - sizes[1:]]
    terms = n_labels * np.log(sizes[1:]) - log_factorials[1:]
    return float(terms.max() + np.log(factors @ np.exp(terms - terms.max())))


def weights_of_evidence(table: Floats) -> tuple[Floats, Floats]:
    """From non-events and events by bin: each bin's WoE, and its part of the information value.

    A bin that lacks a class gets 0.5 added to both its counts, and an empty bin has neither.
    """
    totals, filled = table.sum(axis=0), table.any(axis=1) & table.any(axis=0).all()
    shares = (table + 0.5 * ~table.all(axis=1, keepdims=True)) / np.where(totals > 0, totals, 1)
    woe = np.where(filled, np.log(shares[:, 0]) - np.log(shares[:, 1]), 0)
    return woe, (shares[:, 0] - shares[:, 1]) * woe + 0.0


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator > 0 else 0.0
