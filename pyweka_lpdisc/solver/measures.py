"""Measures of a partition, from its interval-by-class table. Entropies are in bits."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.solver.kernels.information import mutual_information

_TINY = np.finfo(float).tiny
_LOG_FACTORIALS = np.array([math.lgamma(number + 1) for number in range(2048)])


def entropy(weights: Floats) -> float:
    """Return the entropy of all the cells. Plain Python is quicker than NumPy for so few."""
    cells = weights.ravel().tolist()
    total = sum(cells) or 1
    shares = (cell / total for cell in cells)
    return abs(sum(share * math.log2(share) for share in shares if share > 0))


def entropy_cost(weights: Floats) -> Floats:
    """Return each interval's weight times its class entropy, in nats. Classes are the last axis."""
    return np.asarray(_x_ln_x(weights.sum(axis=-1)) - _x_ln_x(weights).sum(axis=-1))


def _x_ln_x(weights: Floats) -> Floats:
    terms = np.asarray(weights + _TINY)  # The tiny term makes 0 ln 0 come out as 0.
    np.log(terms, out=terms)
    terms *= weights
    return terms


def inconsistency_rate(table: Floats) -> float:
    return _ratio(float((table.sum(axis=1) - table.max(axis=1)).sum()), float(table.sum()))


def cami(table: Floats) -> float:
    """Return the mutual information between interval and class."""
    if len(table) == 1:
        return 0.0
    return max(0.0, mutual_information(np.array(table, dtype=np.float64, order="C")))


def gain_ratio(table: Floats) -> float:
    return _ratio(cami(table), entropy(table.sum(axis=1)))


def cair(table: Floats) -> float:
    return _ratio(cami(table), entropy(table))


def effcami_ratio(table: Floats) -> float:
    """Return CAMI as a share of the most that this number of intervals could reach."""
    return _ratio(cami(table), min(math.log2(len(table)), entropy(table.sum(axis=0))))


def modl(table: Floats, n_labels: int = 0) -> float:
    return float(modl_scores(table[None, None], [len(table)], n_labels).item())


def modl_scores(tables: Floats, sizes: Sequence[int], n_labels: int = 0) -> Floats:
    """Return Boullé's description length in nats, over the classes that occur. Lower is better.

    The tables are by column and size, padded with empty intervals. Groups of `n_labels` labels
    must also pay for their order, which was chosen with the class.
    """
    # On such short axes, einsum adds up several times more quickly than sum.
    classes = np.einsum("agjs->ags", tables).max(axis=1)
    more = np.maximum(np.count_nonzero(classes, axis=1) - 1.0, 0)[:, None, None]
    # ln C(n + C - 1, C - 1) + ln n! - sum of ln n_s!, in which the two n! cancel.
    rows = np.einsum("agjs->agj", tables)
    within = np.einsum("agj->ag", _log_factorials(rows + more) - _log_factorials(more))
    within -= np.einsum("agjs->ag", _log_factorials(tables))
    return np.asarray(within + size_prices(classes.sum(axis=1), sizes, n_labels))


def size_prices(totals: Floats, sizes: Sequence[int], n_labels: int) -> Floats:
    """Return the nats that it takes to say where the cuts are, by column and size."""
    if n_labels:
        return np.array([_log_groupings(n_labels, size) for size in sizes])
    distinct, places = np.unique(totals, return_inverse=True)
    return np.array([log_compositions(total, (*sizes,)) for total in distinct.tolist()])[places]


def _log_factorials(weights: Floats) -> Floats:
    """Return ln n! for each weight, fractional ones too."""
    places = np.minimum(weights, len(_LOG_FACTORIALS) - 1).astype(np.int64)
    logs = _LOG_FACTORIALS.take(places)
    others = places != weights
    logs[others] = [math.lgamma(weight + 1) for weight in weights[others].tolist()]
    return logs


@lru_cache(maxsize=64)
def log_compositions(total: float, sizes: tuple[int, ...]) -> Floats:
    """Return ln C(total + g - 1, g - 1) for each size g."""
    return np.array(
        [math.lgamma(total + g) - math.lgamma(g) - math.lgamma(total + 1) for g in sizes]
    )


def _log_groupings(n_labels: int, most: int) -> float:
    """Return ln of the number of ways to split the labels into at most so many groups."""
    sizes = np.arange(most + 1)
    log_factorials = np.cumsum(np.log(np.maximum(sizes, 1)))
    # The sum of Stirling's numbers, with its terms gathered so that none is negative.
    factors = np.cumsum((-1.0) ** sizes * np.exp(-log_factorials))[most - sizes[1:]]
    terms = n_labels * np.log(sizes[1:]) - log_factorials[1:]
    return float(terms.max() + np.log(factors @ np.exp(terms - terms.max())))


def weights_of_evidence(table: Floats, added: Floats | None = None) -> Floats:
    """Return each bin's WoE and its part of the information value, from its two counts.

    A bin that lacks a class gets one more row, shared between the classes as in the whole table,
    unless `added` says what to add. An empty bin has neither figure.
    """
    totals = table.sum(axis=0)
    filled = table.any(axis=1) & table.any(axis=0).all()
    totals = np.where(totals > 0, totals, 1)
    if added is None:
        added = totals / totals.sum()
    shares = (table + added * ~table.all(axis=1, keepdims=True)) / totals
    woe = np.where(filled, np.log(shares[:, 0]) - np.log(shares[:, 1]), 0)
    return np.array([woe, (shares[:, 0] - shares[:, 1]) * woe + 0.0])


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator > 0 else 0.0
