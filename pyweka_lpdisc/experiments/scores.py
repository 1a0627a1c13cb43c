"""Accuracy, kappa and the corrected resampled t-test, as Weka defines them."""

import math
from typing import Any

import numpy as np
from scipy.special import stdtr

from pyweka_lpdisc.arrays import Floats
from pyweka_lpdisc.table.dataset import Dataset


def confusion_matrix(test: Dataset, distributions: Floats) -> Floats:
    """Weight by actual class (rows) and predicted class.

    One more column holds the rows that the classifier declined to classify.
    """
    classes = test.classes
    n_classes = distributions.shape[1]
    weights = test.row_weights
    predicted = np.where(distributions.max(axis=1) > 0, distributions.argmax(axis=1), n_classes)
    known = classes >= 0
    matrix = np.zeros((n_classes, n_classes + 1))
    np.add.at(matrix, (classes[known], predicted[known]), weights[known])
    return matrix


def accuracy(matrix: Any) -> float:
    return float(np.trace(matrix) / matrix.sum()) if matrix.any() else np.nan


def kappa(matrix: Any) -> float:
    classified = matrix[:, :-1]
    if not classified.any():
        return np.nan
    chance = float(classified.sum(axis=0) @ classified.sum(axis=1) / classified.sum() ** 2)
    return (accuracy(classified) - chance) / (1 - chance) if chance < 1 else 1.0


def corrected_p_value(differences: Floats, test_to_train: float) -> float:
    """Two-sided, after Nadeau and Bengio: overlapping training sets widen the variance."""
    differences = differences[~np.isnan(differences)]
    if len(differences) < 2:
        return np.nan
    variance = (1 / len(differences) + test_to_train) * differences.var(ddof=1)
    if variance == 0:
        return float(not differences.any())
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / math.sqrt(variance)))
