"""Criteria and objectives as a researcher would write them. The commands load this file too."""

import numpy as np
from scipy.special import xlogy


def impurity(counts):
    shares = counts / counts.sum(axis=-1, keepdims=True)
    return 1 - (shares**2).sum(axis=-1)


def gini(counts):
    sizes = counts.sum(axis=2)
    within = (sizes * impurity(counts)).sum(axis=1) / sizes.sum(axis=1)
    return impurity(counts.sum(axis=1)) - within


def hellinger(counts):
    """Of the class for which it is largest, against the rest."""
    rest = counts.sum(axis=2, keepdims=True) - counts
    own_shares = counts / counts.sum(axis=1, keepdims=True).clip(1e-300)
    rest_shares = rest / rest.sum(axis=1, keepdims=True)
    distances = np.sqrt(((np.sqrt(own_shares) - np.sqrt(rest_shares)) ** 2).sum(axis=1))
    return np.where(counts.sum(axis=1) > 0, distances, 0).max(axis=1)


def entropy_cost(counts):
    return xlogy(sizes := counts.sum(axis=-1), sizes) - xlogy(counts, counts).sum(axis=-1)


def information(counts):
    removed = entropy_cost(counts.sum(axis=1)) - entropy_cost(counts).sum(axis=1)
    return removed / counts.sum(axis=(1, 2)) / np.log(2)


def gini_cost(counts):
    return counts.sum(axis=-1) * impurity(counts)


def wavy(counts):
    """Neither concave nor convex, of either sign, and different for each class."""
    return np.sin(counts @ np.arange(1, counts.shape[-1] + 1) * 1.7) + 0.01 * counts[..., 0] ** 2


def quartiles(x, y):
    return np.quantile(x, [0.25, 0.5, 0.75])
