"""Slow, plain calculations of what the product computes. They share no code with it."""

import math
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
from scipy.special import xlogy


def entropy(weights):
    weights = [weight for weight in np.ravel(weights) if weight > 0]
    return -sum(weight / sum(weights) * math.log2(weight / sum(weights)) for weight in weights)


def information(table):
    table = np.asarray(table, dtype=float)
    within = sum(row.sum() / table.sum() * entropy(row) for row in table if row.any())
    return entropy(table.sum(axis=0)) - within


def class_table(x, y, cuts, weights=None):
    cells = Counter()
    for value, label, weight in zip(x, y, np.ones(len(x)) if weights is None else weights):  # noqa: B905
        if not math.isnan(value):
            cells[sum(value > cut for cut in cuts), label] += weight
    return np.array([[cells[j, s] for s in sorted(set(y))] for j in range(len(cuts) + 1)], float)


def score(table, objective):
    return information(table) if objective == "cami" else 1 - table.max(axis=1).sum() / table.sum()


def midpoints(x):
    return [(low + high) / 2 for low, high in pairwise(np.unique(x[~np.isnan(x)]))]


def best_by_enumeration(x, y, size, objective, weights=None, candidates=None, allowed=None):
    """The best score of all partitions into `size` intervals, or None if none is allowed."""
    scores = []
    for cuts in combinations(midpoints(x) if candidates is None else candidates, size - 1):
        table = class_table(x, y, cuts, weights)
        if allowed is None or allowed(cuts, table):
            scores.append(score(table, objective))
    return (max if objective == "cami" else min)(scores, default=None)


def costs_to(cumulative, end, objective):
    """The cost, in nats or in weight, of the interval from each earlier position to `end`."""
    weights = cumulative[end] - cumulative[:end]
    totals = weights.sum(axis=1)
    if objective == "inconsistency":
        return totals - weights.max(axis=1)
    return xlogy(totals, totals) - xlogy(weights, weights).sum(axis=1)


def quadratic_distances(cumulative, objective, n_layers, least_weight=0, stops=()):
    """The layered shortest path with every arc tried. No arc passes over one of the `stops`."""
    distances = np.full((n_layers + 1, len(cumulative)), np.inf)
    distances[0, 0] = 0
    below = cumulative.sum(axis=1)
    for end in range(1, len(cumulative)):
        costs = costs_to(cumulative, end, objective)
        costs[below[end] - below[:end] < least_weight] = np.inf
        costs[: max((stop for stop in stops if stop < end), default=0)] = np.inf
        distances[1:, end] = (distances[:-1, :end] + costs).min(axis=1)
    return distances
